"""A call to a service as the gateway sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote_plus, urlsplit

from lab.gateway.messages import Reply

LOGIN = "keystone:POST /v3/auth/tokens"


@dataclass(frozen=True)
class Call:
    service: str  # such as "neutron"
    method: str
    target: str  # the path and query
    headers: dict[str, str]  # with names in lower case
    body: bytes

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def name(self) -> str:
        """Such as `neutron:GET /v2.0/ports`."""
        return f"{self.service}:{self.method} {self.path}"

    @property
    def writes(self) -> bool:
        return self.method not in ("GET", "HEAD") and self.name != LOGIN

    def mentions(self, text: str) -> bool:
        return text in unquote_plus(self.target + self.body.decode(errors="replace"))


Send = Callable[[Call], Reply]
Rule = Callable[[Call, Send], Reply]  # answers a call itself, or passes it on
