"""Makes an estate's account give replies that its emulator cannot."""

from datetime import UTC, datetime
from typing import Any

from lab import Json
from lab.estates.seed import Estate
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send

ONCE = datetime(2025, 3, 4, 9, 30, tzinfo=UTC)
GLOBAL = {"cloudfront", "ecr-public", "iam", "route53", "waf"}


def answer(estate: Estate, actions: str, about: str = "", /, **reply: Any) -> None:
    """For the calls that match a pattern and mention `about`."""

    def rule(call: Call, send: Send) -> Reply:
        return wire.encode(call, reply) if call.region == estate.region or call.service in GLOBAL else send(call)

    estate.account.gateway.on(actions, rule, about)


def some(item: Json, *names: str) -> Json:
    """What a listing shows of it."""
    return {name: item[name] for name in names}


def uuid(number: int) -> str:
    return f"{number:08x}-5b1e-4c7a-9d42-7f3a6c0e81b5"
