"""An emulated AWS account, and the clients and programs that run against it."""

import itertools
import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import boto3
from botocore.config import Config

from lab import tools
from lab.emulator import Emulator, running_emulator, running_ministack
from lab.gateway import rules
from lab.gateway.memory import Memory
from lab.gateway.messages import Send
from lab.gateway.router import Watched
from lab.gateway.server import Gateway
from lab.repairs import repair

REGION = "ap-northeast-1"

_session = boto3.Session("testing", "testing")
MINISTACK_ACCOUNT = "000000000000"
# It refuses these otherwise than a region that lacks them would.
MINISTACK_LACKS = (
    "application-autoscaling:*",
    "route53resolver:*",
    "route53:GetDNSSEC",
    "route53:ListQueryLoggingConfigs",
)
_account_ids = itertools.count(111122220001)


class Account(Watched):
    gateway: Gateway

    def __init__(self, account_id: str, gateway: Gateway, work: Path, shared_env: dict[str, str], region: str) -> None:
        self.id = account_id
        self.gateway = gateway
        self.work = work
        self.region = region
        self._shared_env = shared_env
        self._clients: dict[tuple[str, str], Any] = {}

    def client(self, service: str, region: str | None = None) -> Any:
        key = (service, region or self.region)
        if key not in self._clients:
            config = Config(
                s3={"addressing_style": "path"},
                inject_host_prefix=False,
                proxies={"http": self.gateway.url, "https": self.gateway.url},
                retries={"total_max_attempts": 1},
            )
            self._clients[key] = _session.client(service, key[1], endpoint_url=self.gateway.url, config=config)
        return self._clients[key]

    def variables(self) -> dict[str, str]:
        """Dummy keys, every endpoint and proxy on loopback, and no metadata service."""
        return {
            **self._shared_env,
            **endpoint_env(self.gateway.url),
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_REGION": self.region,
            "AWS_EC2_METADATA_DISABLED": "true",
        }


def endpoint_env(url: str) -> dict[str, str]:
    """The proxies matter too: the provider sends S3 Control calls to a host name made from the account id."""
    return {"AWS_ENDPOINT_URL": url, "HTTP_PROXY": url, "HTTPS_PROXY": url}


def shared_env(work: Path, cache: Path) -> dict[str, str]:
    return {
        "TF_CLI_CONFIG_FILE": str(tools.write_terraform_config(work)),
        "UNCLICK_CACHE_DIR": str(cache),
        **{name: os.environ[name] for name in ["UNCLICK_CATALOG", "GOGC"] if name in os.environ},
    }


class Lab:
    """Opens accounts in one emulator. They share unclick's schema cache."""

    def __init__(self, work: Path, emulator: Emulator, cleanup: ExitStack, cache: Path) -> None:
        self._work = work
        self._emulator = emulator
        self._cleanup = cleanup
        self.cache = cache
        self._shared_env = shared_env(work, cache)

    def account(self, name: str, region: str = REGION) -> Account:
        account_id = str(next(_account_ids))
        upstream = Memory(account_id, partial(self._emulator.send, account_id))
        gateway = self._cleanup.enter_context(Gateway(upstream).running())
        repair(gateway, account_id)
        return Account(account_id, gateway, self._new_folder(name), self._shared_env, region)

    def ministack_account(self, name: str) -> Account:
        work = self._new_folder(name)
        emulator = self._cleanup.enter_context(running_ministack(work / "emulator.log"))
        gateway = self._cleanup.enter_context(Gateway(partial(emulator.send, MINISTACK_ACCOUNT)).running())
        for calls in MINISTACK_LACKS:
            gateway.on(calls, rules.absent)
        return Account(MINISTACK_ACCOUNT, gateway, work, self._shared_env, REGION)

    def _new_folder(self, name: str) -> Path:
        """A name that was used before gets a suffix."""
        folder = Path(mkdtemp(prefix=f"{name}-", dir=self._work)) if (self._work / name).exists() else self._work / name
        folder.mkdir(exist_ok=True)
        return folder


@contextmanager
def open_lab(work: Path, cache: Path | None = None) -> Iterator[Lab]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the emulator is stopped too
    with running_emulator(work / "emulator.log") as emulator, ExitStack() as cleanup:
        yield Lab(work, emulator, cleanup, cache or work / "cache")


@contextmanager
def answered_account(
    answer: Send, account_id: str, region: str, work: Path, cache: Path, catalog: Path
) -> Iterator[Account]:
    """One that no emulator serves."""
    with Gateway(answer).running() as gateway:
        yield Account(account_id, gateway, work, shared_env(work, cache) | {"UNCLICK_CATALOG": str(catalog)}, region)
