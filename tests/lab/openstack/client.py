"""A client of the services' APIs. It calls them directly, so no gateway records it."""

import time
from typing import Any

import requests

from lab import Json
from lab.openstack.services import CATALOGUE, PASSWORD
from lab.workplace import PATIENCE_SECONDS

NOVA_VERSION = "2.100"  # the first that gives a server's scheduler hints
DEFAULT_DOMAIN = "Default"


class RefusedError(RuntimeError):
    def __init__(self, reply: requests.Response) -> None:
        super().__init__(f"{reply.request.method} {reply.url}: {reply.status_code} {reply.text}")
        self.status = reply.status_code


def direct_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # no proxy
    session.headers.update({"Accept": "application/json", "Connection": "close"})
    return session


class Client:
    """One user, signed in to one project. A service is named by its type in the catalogue."""

    def __init__(self, urls: dict[str, str], user: str, project: str, domain_name: str = DEFAULT_DOMAIN) -> None:
        self._session = direct_session()
        self._session.headers["X-OpenStack-Nova-API-Version"] = NOVA_VERSION
        self.endpoints = {"identity": f"{urls['keystone']}/v3"}
        domain = {"domain": {"name": domain_name}}
        identity = {"methods": ["password"], "password": {"user": {"name": user, "password": PASSWORD, **domain}}}
        login = {"identity": identity, "scope": {"project": {"name": project, **domain}}}
        reply = self.send("identity", "POST", "/auth/tokens", {"auth": login})
        self.token = self._session.headers["X-Auth-Token"] = reply.headers["X-Subject-Token"]
        self.user_id: str = reply.json()["token"]["user"]["id"]
        self.project_id: str = reply.json()["token"]["project"]["id"]
        for kind, (service, path) in CATALOGUE.items():
            self.endpoints[kind] = urls[service] + path % {"project_id": self.project_id}

    def send(self, service: str, method: str, path: str, body: Any = None, **headers: str) -> requests.Response:
        """A body is JSON unless it is bytes. `X_Name` stands for the header `X-Name`."""
        is_data = isinstance(body, bytes)
        named = {"Content-Type": "application/octet-stream"} if is_data else {}
        named |= {name.replace("_", "-"): value for name, value in headers.items()}
        url, content = self.endpoints[service] + path, {"data" if is_data else "json": body}
        reply = self._session.request(method, url, headers=named, timeout=PATIENCE_SECONDS, **content)
        if not reply.ok:
            raise RefusedError(reply)
        return reply

    def call(self, service: str, method: str, path: str, body: Any = None, **headers: str) -> Any:
        reply = self.send(service, method, path, body, **headers)
        return reply.json() if reply.content and "json" in reply.headers.get("Content-Type", "") else {}

    def get(self, service: str, path: str, **headers: str) -> Any:
        return self.call(service, "GET", path, **headers)

    def create(self, service: str, path: str, key: str, /, **fields: Any) -> str:
        """For the APIs that wrap an object in `key`. It gives the id."""
        return str(self.call(service, "POST", path, {key: fields})[key]["id"])

    def wait(self, service: str, path: str, key: str, **wanted: str | None) -> Json:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            found: Json = self.get(service, path)[key]
            if all(found[field] == value for field, value in wanted.items()):
                return found
            has_failed = any(str(found[field]).upper().endswith(("ERROR", "FAILED")) for field in wanted)
            if has_failed or time.monotonic() > deadline:
                raise RuntimeError(f"{path} did not reach {wanted}: {found}")
            time.sleep(0.3)
