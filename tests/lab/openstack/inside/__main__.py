"""`migrate SERVICE`, or `serve SERVICE SOCKET` with the descriptor of a listening socket, in the service's folder."""

import gc
import os
import socket
import sys
from pathlib import Path

from lab.openstack.inside import applications, migrations, swift
from lab.openstack.inside.confinement import confine

THREADS = {"nova": 6, "cinder": 4, "heat": 2}  # the others answer one call at a time, as SQLite likes
WITH_WORKERS = {"nova", "cinder", "designate", "octavia", "neutron", "heat"}


def share_sqlite(*, autocommit: bool) -> None:
    """Without autocommit, SQLite cannot turn a reader into a writer while another thread writes."""
    from sqlalchemy import engine, event

    def connected(connection: applications.Untyped, _: object) -> None:
        connection.execute("pragma journal_mode=wal")
        connection.execute("pragma busy_timeout=30000")

    def without_begin(_connection: object, _cursor: object, statement: str, values: object, *_: object) -> object:
        return ("SELECT 1" if statement == "BEGIN" else statement), values

    event.listen(engine.Engine, "connect", connected)
    if autocommit:
        event.listen(engine.Engine, "before_cursor_execute", without_begin, retval=True)


def serve(service: str, listening: socket.socket) -> None:
    from cheroot import wsgi

    share_sqlite(autocommit=service in WITH_WORKERS)
    os.environ[f"OS_{service.upper()}_CONFIG_DIR"] = str(Path.cwd())
    sys.argv = [service]
    application = getattr(applications, service)()
    gc.freeze()
    threads = THREADS.get(service, 1)
    server = wsgi.Server(listening.getsockname(), application, threads, "127.0.0.1", request_queue_size=1024)
    server.bind = lambda *_: setattr(server, "socket", listening)
    server.start()


def main(command: str, service: str, descriptor: str = "") -> None:
    gc.set_threshold(100_000)  # importing a service makes millions of objects, and frees few
    confine()
    if command == "migrate":
        migrations.migrate(service)
    elif service == "swift":
        swift.serve(int(descriptor))
    else:
        serve(service, socket.socket(fileno=int(descriptor)))


main(*sys.argv[1:])
