"""Records every call and runs it through the rules.

The gateway is also the HTTP proxy of every client. It refuses tunnels, so no request can leave the machine.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from lab.gateway.messages import Call, Send
from lab.gateway.router import Router


class Gateway(Router[Call], ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 4096  # a scan of two regions opens more than 512 connections at once

    def __init__(self, upstream: Send) -> None:
        Router.__init__(self, upstream)
        ThreadingHTTPServer.__init__(self, ("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    @contextmanager
    def running(self) -> Iterator[Self]:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield self
        finally:
            self.shutdown()
            self.server_close()
        self.raise_crashes()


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
