"""Nothing in a service's process may bind, connect to or resolve anything but loopback."""

import socket
import sys
from typing import Any


def _refuse_other_hosts(event: str, arguments: tuple[Any, ...]) -> None:
    if not event.startswith("socket."):
        return
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "localhost"):
        raise OSError(f"lab: {event} {host!r} is not 127.0.0.1")


def confine() -> None:
    sys.addaudithook(_refuse_other_hosts)
    socket.getfqdn = lambda name="": "localhost"
    from oslo_utils import netutils

    netutils.get_my_ipv4 = lambda: "127.0.0.1"
    netutils.get_my_ipv6 = lambda: "::1"
