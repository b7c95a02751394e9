"""Decides, as IAM would, whether the output of `unclick policy` allows a call.

The action comes from the request on the wire, and from none of the product's tables.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from lab import Json
from lab.account import Account
from lab.gateway import rules
from lab.gateway.messages import Call, Reply, Send
from lab.tools import UNCLICK

MAX_CHARACTERS = 6144
PREFIX_BY_SIGNING_NAME = {"monitoring": "cloudwatch", "tagging": "tag"}
# S3 names an action after the part of the bucket that the query asks for.
S3_SUBRESOURCES = {
    "accelerate": "GetAccelerateConfiguration",
    "acl": "GetBucketAcl",
    "analytics": "GetAnalyticsConfiguration",
    "cors": "GetBucketCORS",
    "encryption": "GetEncryptionConfiguration",
    "intelligent-tiering": "GetIntelligentTieringConfiguration",
    "inventory": "GetInventoryConfiguration",
    "lifecycle": "GetLifecycleConfiguration",
    "location": "GetBucketLocation",
    "logging": "GetBucketLogging",
    "metrics": "GetMetricsConfiguration",
    "notification": "GetBucketNotification",
    "object-lock": "GetBucketObjectLockConfiguration",
    "ownershipControls": "GetBucketOwnershipControls",
    "policy": "GetBucketPolicy",
    "publicAccessBlock": "GetBucketPublicAccessBlock",
    "replication": "GetReplicationConfiguration",
    "requestPayment": "GetBucketRequestPayment",
    "tagging": "GetBucketTagging",
    "versioning": "GetBucketVersioning",
    "website": "GetBucketWebsite",
}
RENAMED = {
    "budgets:DescribeBudget": "budgets:ViewBudget",
    "budgets:DescribeBudgets": "budgets:ViewBudget",
    "budgets:DescribeNotificationsForBudget": "budgets:ViewBudget",
    "budgets:DescribeSubscribersForNotification": "budgets:ViewBudget",
    "lambda:GetLayerVersionByArn": "lambda:GetLayerVersion",
    "s3:GetPublicAccessBlock": "s3:GetAccountPublicAccessBlock",
}
# What the API references ask for besides an operation's own action.
ALSO = {
    "elasticfilesystem:DescribeMountTargetSecurityGroups": "ec2:DescribeNetworkInterfaceAttribute",
    "lambda:GetFunction": "lambda:ListTags",
}
# As if each had a customer's key.
DECRYPTING = {"lambda:GetFunction", "lambda:GetEventSourceMapping", "s3:GetObject", "secretsmanager:GetSecretValue"}


@dataclass(frozen=True)
class Request:
    action: str
    resource: str = "some resource"
    context: dict[str, str] = field(default_factory=dict)


def decryption(service: str, region: str) -> Request:
    return Request("kms:Decrypt", context={"kms:ViaService": f"{service}.{region}.amazonaws.com"})


def requests(call: Call) -> Iterator[Request]:
    if not call.access_key:  # a presigned download, which the service has authorised
        return
    if call.service == "s3" and not call.writes and "AccountId" not in _members(call):
        yield _s3_request(call)
    elif call.service == "apigateway":
        yield Request(f"apigateway:{call.method}")
    elif call.name in RENAMED:
        yield Request(RENAMED[call.name])
    else:
        yield Request(f"{PREFIX_BY_SIGNING_NAME.get(call.service, call.service)}:{call.action}")
    if call.name in ALSO:
        yield Request(ALSO[call.name])
    if call.name in DECRYPTING:
        yield decryption(call.service, call.region)


def _members(call: Call) -> Iterable[str]:
    return call.operation.input_shape.members if call.operation and call.operation.input_shape else ()


def _s3_request(call: Call) -> Request:
    url = urlsplit(call.target)
    query, path = dict(parse_qsl(url.query, keep_blank_values=True)), url.path.strip("/")
    if not path:
        return Request("s3:ListAllMyBuckets")
    if "/" in path:
        return Request("s3:GetObject", f"arn:aws:s3:::{call.params['Bucket']}/{call.params['Key']}")
    if call.method == "HEAD" or "list-type" in query:
        return Request("s3:ListBucket", f"arn:aws:s3:::{path}", {"s3:prefix": query.get("prefix", "")})
    action = next((S3_SUBRESOURCES[key] for key in query if key in S3_SUBRESOURCES), f"unknown to the lab: {url.query}")
    return Request(f"s3:{action}", f"arn:aws:s3:::{path}")


def _like(patterns: str | list[str], text: str) -> bool:
    return bool(_any_of((patterns,) if isinstance(patterns, str) else tuple(patterns)).fullmatch(text))


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    def piece(found: re.Match[str]) -> str:
        return {"*": ".*", "?": "."}.get(found[0]) or re.escape(found[1] or found[0])

    return re.compile("|".join(re.sub(r"\$\{(.)\}|.", piece, pattern) for pattern in patterns))


def _applies(statement: Json, request: Request) -> bool:
    conditions = statement.get("Condition", {"StringLike": {}})["StringLike"]
    return (
        _like(statement["Action"], request.action)
        and _like(statement["Resource"], request.resource)
        and all(key in request.context and _like(own, request.context[key]) for key, own in conditions.items())
    )


class Policy:
    def __init__(self, account: Account, *options: str | Path) -> None:
        self.statements: list[Json] = []
        rest = account.must(UNCLICK, "policy", *options)
        while rest:
            document, end = json.JSONDecoder().raw_decode(rest)
            if len("".join(rest[:end].split())) > MAX_CHARACTERS:
                raise ValueError(f"IAM would refuse this document for its size:\n{rest[:end]}")
            self.statements += document["Statement"]
            rest = rest[end:].lstrip()

    def allows(self, request: Request) -> bool:
        return {own["Effect"] for own in self.statements if _applies(own, request)} == {"Allow"}

    def lacks(self, calls: Iterable[Call]) -> list[str]:
        """The actions that these calls need in vain."""
        return sorted({request.action for call in calls for request in requests(call) if not self.allows(request)})

    def enforce(self, call: Call, send: Send) -> Reply:
        return rules.denied(call, send) if self.lacks([call]) else send(call)
