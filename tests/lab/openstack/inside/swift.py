"""Swift's proxy and its three storage servers, which need eventlet."""

import importlib
import logging
import logging.handlers
import sys
from pathlib import Path

SERVERS = {"account": "account", "container": "container", "object": "obj"}  # by ring, the package


class NoSyslog(logging.handlers.SysLogHandler):
    def __init__(self, *_: object, **__: object) -> None:
        logging.Handler.__init__(self)
        vars(self)["socket"] = None

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


def serve(descriptor: int) -> None:
    import eventlet.wsgi
    from eventlet.green import socket

    vars(logging.handlers)["SysLogHandler"] = NoSyslog
    from swift.common import http_protocol, ring, utils, wsgi

    utils.HASH_PATH_PREFIX = utils.HASH_PATH_SUFFIX = b"lab"
    folder, protocol = Path.cwd(), http_protocol.SwiftHttpProtocol
    (folder / "node/d1").mkdir(parents=True)
    settings = {"swift_dir": str(folder), "devices": str(folder / "node"), "mount_check": "false"}
    for name, package in SERVERS.items():
        listening = eventlet.listen(("127.0.0.1", 0))
        address = {"ip": "127.0.0.1", "port": listening.getsockname()[1]}
        device = {"id": 0, "region": 1, "zone": 1, "device": "d1", "weight": 1, "meta": "", **address}
        builder = ring.RingBuilder(4, 1, 0)
        builder.add_dev(device | {f"replication_{key}": value for key, value in address.items()})
        builder.rebalance()
        builder.get_ring().save(str(folder / f"{name}.ring.gz"))
        application = importlib.import_module(f"swift.{package}.server").app_factory(settings)
        eventlet.spawn(eventlet.wsgi.server, listening, application, protocol=protocol)
    proxy = wsgi.loadapp(str(folder / "swift.conf"))
    eventlet.wsgi.server(socket.socket(fileno=descriptor), proxy, protocol=protocol)
