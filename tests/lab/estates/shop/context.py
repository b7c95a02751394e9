"""The shop's naming scheme, and what each building step leaves for later ones."""

from lab import Json
from lab.account import Account
from lab.estates.seed import Estate, pairs, tagged

PREFIX = "shop-dev"
NET = "10.10"
DOMAIN = "dev.shop.example.com"


class Shop(Estate):
    vpc: str
    subnets: dict[str, list[str]]
    key_arn: str
    bucket_name: str
    bucket_arn: str
    table_arn: str
    web_logs: str
    queue_url: str
    queue_arn: str
    topic_arn: str
    profile: str
    alb: Json
    test_listener: str
    prod_listener: str
    db_host: str

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.groups: dict[str, str] = {}
        self.roles: dict[str, str] = {}
        self.targets: dict[str, str] = {}


def named(name: str) -> str:
    return f"{PREFIX}-{name}"


def tag_map(name: str) -> dict[str, str]:
    return {"Name": named(name), "Environment": "dev", "Project": "shop"}


def tags(name: str, key: str = "Key", value: str = "Value") -> list[Json]:
    return pairs(tag_map(name), key, value)


def spec(kind: str, name: str) -> Json:
    return tagged(kind, tag_map(name))
