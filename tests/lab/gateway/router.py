"""What the gateways of all clouds share: the record of calls, and the rules that they run through."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from lab.gateway.messages import Reply
from lab.workplace import Workplace


class Named(Protocol):
    @property
    def name(self) -> str: ...

    def mentions(self, text: str) -> bool: ...


C = TypeVar("C", bound=Named)
RuleFor = Callable[[C, Callable[[C], Reply]], Reply]


class Router(Generic[C]):
    def __init__(self, upstream: Callable[[C], Reply]) -> None:
        self.calls: list[C] = []
        self._upstream = upstream
        self._rules: list[tuple[str, str, RuleFor[C]]] = []
        self._crashes: list[str] = []

    def on(self, actions: str, rule: RuleFor[C], about: str = "") -> None:
        """Apply a rule to the calls that match a pattern such as `kms:List*` and mention `about`.

        The newest rule sees a call first.
        """
        self._rules.append((actions, about, rule))

    @contextmanager
    def during(self, actions: str, rule: RuleFor[C], about: str = "") -> Iterator[None]:
        self.on(actions, rule, about)
        try:
            yield
        finally:
            self._rules.remove((actions, about, rule))

    def answer(self, call: C) -> Reply:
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

    def raise_crashes(self) -> None:
        """Clients retry a dropped connection, which would hide a fault of the lab."""
        if self._crashes:
            raise RuntimeError(f"the gateway failed {len(self._crashes)} times, first with\n{self._crashes[0]}")


def _apply(rule: RuleFor[C], send: Callable[[C], Reply], call: C) -> Reply:
    return rule(call, send)


class Watched(Workplace):
    """A place whose every call goes through a gateway."""

    gateway: Router[Any]
