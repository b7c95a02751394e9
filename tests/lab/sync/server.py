"""Keeps documents by path, on loopback. It is Terraform's `http` backend, and the restapi provider's API."""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from lab import Json


class Server(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.documents: dict[str, bytes] = {}
        self.writes: list[str] = []  # every request but a GET, so locks too

    def backend(self, name: str) -> str:
        """The code that keeps a state here."""
        address = f'"{self.url}/states/{name}"'
        settings = [f"    {key:14} = {address}\n" for key in ("address", "lock_address", "unlock_address")]
        return f'terraform {{\n  backend "http" {{\n{"".join(settings)}  }}\n}}\n'

    def change(self, path: str, **settings: object) -> None:
        """It is spelt as by `jsonencode`, since the provider compares the text."""
        document: Json = json.loads(self.documents[path])
        text = json.dumps(document | settings, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
        self.documents[path] = text.encode()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # clients hang up when they exit
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def handle_call(self) -> None:
        path, documents = self.path.partition("?")[0], self.server.documents
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command != "GET":
            self.server.writes.append(f"{self.command} {path}")
        if self.command in ("POST", "PUT"):
            documents[path] = body
        elif self.command == "DELETE":
            documents.pop(path, None)
        reply = documents.get(path, b"")
        self.send_response(404 if self.command == "GET" and path not in documents else 200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PUT = do_DELETE = do_LOCK = do_UNLOCK = handle_call

    def log_message(self, format: str, *args: object) -> None:
        """Writes are recorded on the server instead."""


@contextmanager
def running_server() -> Iterator[Server]:
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
