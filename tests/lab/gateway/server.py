"""Records every call and runs it through the rules.

The gateway is also the HTTP proxy of every client. It refuses tunnels, so no request can leave the machine.
"""

import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from lab.gateway.messages import Call, Reply, Rule, Send


class Gateway(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 4096  # a scan of two regions opens more than 512 connections at once

    def __init__(self, upstream: Send) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self._upstream = upstream
        self._rules: list[tuple[str, str, Rule]] = []
        self._crashes: list[str] = []

    @contextmanager
    def running(self) -> Iterator[Self]:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield self
        finally:
            self.shutdown()
            self.server_close()
        if self._crashes:  # clients retry a dropped connection, which would hide a fault of the lab
            raise RuntimeError(f"the gateway failed {len(self._crashes)} times, first with\n{self._crashes[0]}")

    def on(self, actions: str, rule: Rule, about: str = "") -> None:
        """Apply a rule to the calls that match a pattern such as `kms:List*` and mention `about`.

        The newest rule sees a call first.
        """
        self._rules.append((actions, about, rule))

    @contextmanager
    def during(self, actions: str, rule: Rule, about: str = "") -> Iterator[None]:
        self.on(actions, rule, about)
        try:
            yield
        finally:
            self._rules.remove((actions, about, rule))

    def answer(self, call: Call) -> Reply:
        self.calls.append(call)
        send = self._upstream
        for actions, about, rule in list(self._rules):
            if fnmatchcase(call.name, actions) and call.mentions(about):
                send = partial(_apply, rule, send)
        return send(call)

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # clients hang up when they exit
            self._crashes.append(traceback.format_exc())
            traceback.print_exc()


def _apply(rule: Rule, send: Send, call: Call) -> Reply:
    return rule(call, send)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Gateway

    def handle_call(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionError("the client left in the middle of its request")
        reply = self.server.answer(Call.parse(self.command, self.path, dict(self.headers), body))
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body[: reply.cut_after])
        self.close_connection |= reply.cut_after is not None

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = handle_call

    def log_message(self, format: str, *args: object) -> None:
        """Calls are recorded on the gateway instead."""
