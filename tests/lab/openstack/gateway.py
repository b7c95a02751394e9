"""Stands in front of the services, with a port for each. It records every call and runs it through the rules.

Replies name the gateway wherever they named a service, so the catalogue and every link lead back to it.
"""

import http.client
import re
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from typing import Any, Self, cast
from urllib.parse import urlsplit

from lab.emulator import HOP_HEADERS
from lab.gateway.messages import Reply
from lab.gateway.router import Router
from lab.openstack.messages import Call
from lab.workplace import PATIENCE_SECONDS

ORIGIN = re.compile(r"https?://127\.0\.0\.1:\d+")


class Gateway(Router[Call]):
    def __init__(self, services: Mapping[str, str], tls: ssl.SSLContext | None = None) -> None:
        super().__init__(self._pass_on)
        self._services, self._tls = services, tls
        self._sockets = {service: _bound(0) for service in services}
        scheme = "https" if tls else "http"
        self.urls = {name: f"{scheme}://127.0.0.1:{own.getsockname()[1]}" for name, own in self._sockets.items()}
        self._outward = {services[name]: url for name, url in self.urls.items()}
        self._inward = {url: services[name] for name, url in self.urls.items()}

    @contextmanager
    def running(self) -> Iterator[Self]:
        for service in self._sockets:
            self._listen(service)
        try:
            yield self
        finally:
            for service in self._sockets:
                self._close(service)
        self.raise_crashes()

    @contextmanager
    def stopped(self, service: str) -> Iterator[None]:
        """Its port refuses connections."""
        port = self._sockets[service].getsockname()[1]
        self._close(service)
        self._sockets[service] = _bound(port)
        try:
            yield
        finally:
            self._listen(service)

    def _listen(self, service: str) -> None:
        def accept(listening: socket.socket) -> None:
            with suppress(OSError):  # it was closed
                while True:
                    threading.Thread(target=self._serve, args=(service, *listening.accept()), daemon=True).start()

        self._sockets[service].listen(1024)
        threading.Thread(target=accept, args=(self._sockets[service],), daemon=True).start()

    def _close(self, service: str) -> None:
        self._sockets[service].shutdown(socket.SHUT_RDWR)  # which ends the wait in `accept`
        self._sockets[service].close()

    def _serve(self, service: str, connection: socket.socket, address: object) -> None:
        try:
            with self._tls.wrap_socket(connection, server_side=True) if self._tls else connection as stream:
                Handler(stream, address, self, service)
        except ssl.SSLError:
            pass  # the client does not trust the certificate, or hung up
        except Exception:
            self.handle_error(connection, address)

    def _pass_on(self, call: Call) -> Reply:
        headers = {name: value for name, value in call.headers.items() if name not in {*HOP_HEADERS, "host"}}
        body = _translated_body(call.body, headers.get("content-type", ""), self._inward)
        port = urlsplit(self._services[call.service]).port
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        try:
            connection.request(call.method, call.target, body or None, {**headers, "connection": "close"})
            response = connection.getresponse()
            body = _translated_body(response.read(), response.headers.get("Content-Type", ""), self._outward)
        finally:
            connection.close()
        dropped = HOP_HEADERS - {"content-length"} if call.method == "HEAD" else HOP_HEADERS
        kept = {name: value for name, value in response.getheaders() if name.lower() not in dropped}
        return Reply(response.status, {name: _translated(value, self._outward) for name, value in kept.items()}, body)


def _bound(port: int) -> socket.socket:
    own = socket.socket()
    own.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    own.bind(("127.0.0.1", port))
    return own


def _translated(text: str, origins: Mapping[str, str]) -> str:
    return ORIGIN.sub(lambda found: origins.get(found[0], found[0]), text)


def _translated_body(body: bytes, content_type: str, origins: Mapping[str, str]) -> bytes:
    return _translated(body.decode("latin-1"), origins).encode("latin-1") if "json" in content_type else body


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, stream: socket.socket, address: object, gateway: Gateway, service: str) -> None:
        self._gateway, self._service = gateway, service
        super().__init__(stream, address, cast(Any, gateway))

    def handle_call(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        is_chunked = headers.get("transfer-encoding") == "chunked"
        body = b"".join(self._chunks()) if is_chunked else self.rfile.read(int(headers.get("content-length", 0)))
        reply = self._gateway.answer(Call(self._service, self.command, self.path, headers, body))
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        if self.command != "HEAD":
            self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body[: reply.cut_after])
        self.close_connection |= reply.cut_after is not None

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_COPY = do_OPTIONS = handle_call

    def _chunks(self) -> Iterator[bytes]:
        while size := int(self.rfile.readline(), 16):
            yield self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()

    def log_message(self, format: str, *args: object) -> None:
        """Calls are recorded on the gateway instead."""
