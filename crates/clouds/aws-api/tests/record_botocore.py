"""Records what botocore sends, and how it reads canned replies, for the parity tests in src/parity.rs.

Run it with the botocore that the tables came from. It sends nothing: a hook answers every request.
`--all` records every operation and every service's endpoints, which is too much to commit.
"""

import base64
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import botocore.session
from botocore import handlers, xform_name
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from urllib3 import HTTPResponse

Json = dict[str, Any]

HERE = Path(__file__).parent
WITHHELD = set((HERE.parent / "tables/withheld.txt").read_text().splitlines())
NOW = datetime(2024, 2, 29, 12, 0, 0, tzinfo=UTC)
AWKWARD = "a b+c/é&=<%2F>~*"
SCALARS = {"boolean": False, "integer": 7, "long": 7, "float": 1.5, "double": 1.5, "timestamp": "2024-01-02T03:04:05Z"}
# Members that must be valid in a host name or a header.
PLAIN = {"AccountId": "123456789012", "Bucket": "bucket"}

REQUESTS = {
    "apigateway": ["GetResources", "GetExport", "GetTags"],
    "autoscaling": ["DescribeAutoScalingGroups"],
    "cloudfront": ["ListDistributions", "ListTagsForResource", "GetRealtimeLogConfig", "ListDistributionTenants"],
    "cloudwatch": ["GetMetricStatistics", "DescribeAlarms"],
    "dynamodb": ["ListTables"],
    "ec2": ["DescribeInstances", "DescribeSpotPriceHistory", "DescribeVpcAttribute", "DescribeSnapshots"],
    "ecs": ["DescribeServices"],
    "efs": ["DescribeMountTargets", "ListTagsForResource"],
    "eks": ["ListClusters", "ListInsights"],
    "elbv2": ["DescribeListeners"],
    "glacier": ["ListVaults"],
    "iam": ["GetRolePolicy", "ListPolicies"],
    "lambda": ["GetFunction", "ListTags", "GetLayerVersionByArn"],
    "logs": ["DescribeLogGroups"],
    "mq": ["ListBrokers"],
    "mwaa": ["ListEnvironments"],
    "rds": ["DescribeEvents"],
    "route53": ["ListResourceRecordSets", "ListTagsForResources", "GetHostedZone"],
    "s3": ["ListBuckets", "GetBucketLocation", "GetBucketPolicy", "GetBucketMetricsConfiguration", "GetObjectTagging"],
    "s3control": ["GetPublicAccessBlock", "ListAccessPoints", "ListMultiRegionAccessPoints"],
    "sqs": ["GetQueueAttributes"],
    "sts": ["GetCallerIdentity"],
}
EDGE_REQUESTS: list[tuple[str, str, Json]] = [
    ("route53", "ListResourceRecordSets", {"HostedZoneId": "/hostedzone/Z1", "StartRecordName": "\\052.example.com."}),
    ("route53", "GetReusableDelegationSet", {"Id": "/delegationset/N1"}),
    ("elbv2", "DescribeLoadBalancers", {"Names": []}),
    ("ec2", "DescribeVpcs", {"VpcIds": []}),
    ("eks", "ListInsights", {"clusterName": "c"}),
    ("cloudfront", "ListDistributionTenants", {}),
    ("glacier", "ListVaults", {}),
    ("s3", "HeadObject", {"Bucket": "a.b", "Key": "x//../y z", "IfModifiedSince": "2024-01-02T03:04:05Z"}),
]

ENDPOINT_SERVICES = [
    *("acm", "apigateway", "budgets", "cloudfront", "cloudwatch", "dynamodb", "ec2", "ecr", "efs", "elbv2", "events"),
    *("globalaccelerator", "iam", "kinesis", "lambda", "networkmanager", "organizations", "rds", "route53", "s3"),
    *("s3control", "sesv2", "sqs", "sts", "wafv2"),
]
MAIN_REGIONS = ["eu-west-1", "us-gov-west-1", "cn-north-1"]
OTHER_REGIONS = [
    *("us-east-1", "us-iso-east-1", "us-isob-east-1", "eu-isoe-west-1", "us-isof-south-1", "eusc-de-east-1"),
    *("ap-newland-9", "cn-newland-9", "us-gov-newland-9", "moon-1"),
]
# At a custom endpoint botocore would create a session for this one, which we never do.
DIRECTORY_BUCKET = "fast--euw1-az1--x-s3"
BUCKETS = ["plain", "with.dots", "Legacy_Name", "192.168.0.1", DIRECTORY_BUCKET]
VARIANTS: list[Json] = [{"fips": True}, {"dual_stack": True}, {"fips": True, "dual_stack": True}]
CUSTOM_URLS = ["http://127.0.0.1:4566", "http://localhost:4566/", "https://gateway.example/aws"]


@dataclass
class Wire:
    """Stands in for the network: it keeps the last request, and gives the canned replies in turn."""

    replies: list[Json]
    request: Any = None

    def answer(self, request: Any, **_: object) -> AWSResponse:
        self.request = request
        if not self.replies:
            raise InterruptedError
        reply = self.replies.pop(0)
        body = HTTPResponse(io.BytesIO(reply["body"].encode()), preload_content=False)
        return AWSResponse(request.url, reply.get("status", 200), reply.get("headers", {}), body)


WIRE = Wire([])


def compact_json(request: Any, **_: object) -> None:
    """Removes a JSON body's spaces and sorts its keys before signing, so that signatures can be compared."""
    if isinstance(request.data, bytes) and request.data.startswith(b"{"):
        body = json.dumps(json.loads(request.data), separators=(",", ":"), sort_keys=True, ensure_ascii=False)
        request.data = body.encode()


@cache
def session() -> botocore.session.Session:
    made = botocore.session.get_session()
    made.set_credentials("AKIDEXAMPLE", "dummy-secret", "dummy-token")
    made.register("before-send", WIRE.answer)
    made.register("before-sign", compact_json)
    # We leave these as text, where botocore parses them.
    made.unregister("after-call.iam", handlers.json_decode_policies)
    made.register("after-call.iam", unquote_policies)
    return made


def unquote_policies(**arguments: Any) -> None:
    with patch("botocore.handlers.json.loads", str):
        handlers.json_decode_policies(**arguments)


def client(service: str, region: str = "eu-west-1", options: Json | None = None) -> Any:
    options = options or {}
    config = Config(
        retries={"total_max_attempts": 1},
        parameter_validation=False,
        response_checksum_validation="when_required",
        use_fips_endpoint=options.get("fips"),
        use_dualstack_endpoint=options.get("dual_stack"),
        s3={"us_east_1_regional_endpoint": "regional"},
    )
    return session().create_client(service, region, endpoint_url=options.get("url"), config=config)


def sent(api: Any, operation: str, params: Json) -> Any:
    """The request that botocore would send, or None if it refuses the call."""
    WIRE.request = None
    try:
        getattr(api, xform_name(operation))(**params)
    except (InterruptedError, BotoCoreError):
        return WIRE.request
    raise AssertionError(f"{operation} got a reply")


def example(shape: Any, name: str = "", depth: int = 0, *, minimal: bool = False) -> Any:
    """An awkward value for a shape, with its members in the model's order."""
    if shape is None:
        return {}
    match shape.type_name:
        case "structure":
            wanted = shape.required_members if minimal or depth > 3 else shape.members
            members = [item for item in shape.members.items() if item[0] in wanted]
            return {key: example(member, key, depth + 1, minimal=minimal) for key, member in members}
        case "list":
            return [example(shape.member, name, depth + 1, minimal=minimal)] * (2 if depth < 2 else 1)
        case "map":
            return {"k y": example(shape.value, name, depth + 1, minimal=minimal)}
        case "string":
            is_plain = (
                minimal or shape.serialization.get("hostLabel") or shape.serialization.get("location") == "header"
            )
            return PLAIN.get(name, "plain" if is_plain else AWKWARD)
        case "blob":
            return b"\x00\xff"
        case _:
            return SCALARS[shape.type_name]


def reads(api: Any) -> list[str]:
    model = api.meta.service_model
    names = (name for name in model.operation_names if name.startswith(("List", "Describe", "Get")))
    return [name for name in names if f"{model.service_name} {name}" not in WITHHELD]


def example_params(api: Any, operation: str, *, minimal: bool = False) -> Any:
    return example(api.meta.service_model.operation_model(operation).input_shape, minimal=minimal)


def request_case(api: Any, operation: str, params: Json) -> Iterator[Json]:
    if request := sent(api, operation, params):
        body = request.body or ""
        authorization = request.headers.get("Authorization", b"").decode()
        yield {
            "call": [api.meta.service_model.service_name, operation, params],
            "method": request.method,
            "url": request.url,
            "body": body.decode() if isinstance(body, bytes) else body,
            "authorization": authorization,
        }


def requests(everything: list[str]) -> Iterator[Json]:
    for service in everything or REQUESTS:
        api = client(service)
        for operation in reads(api) if everything else REQUESTS[service]:
            yield from request_case(api, operation, example_params(api, operation))
    for service, operation, params in EDGE_REQUESTS:
        yield from request_case(client(service), operation, params)


def endpoint_case(service: str, operation: str, params: Json, options: Json, regions: list[str]) -> Json:
    found: Json = {}
    for region in regions:
        request = sent(client(service, region, options), operation, params)
        scope = request and request.headers.get("Authorization", b"").decode().split("/")[2:4]
        found[region] = request and " ".join([request.url, *scope])
    return {"call": [service, operation, params], "options": options, "regions": found}


def endpoints(everything: list[str]) -> Iterator[Json]:
    calls: list[tuple[str, str, Json]] = []
    for service in everything or ENDPOINT_SERVICES:
        api = client(service)
        candidates = [(service, name, example_params(api, name, minimal=True)) for name in reads(api)]
        calls += sorted(candidates, key=lambda call: (len(call[2]), call[1][0] != "L", len(call[1])))[:1]
    calls += [("s3", "GetBucketPolicy", {"Bucket": bucket}) for bucket in BUCKETS]
    calls += [("s3", "GetBucketLocation", {"Bucket": "plain"})]
    for call in calls:
        yield endpoint_case(*call, {}, MAIN_REGIONS + OTHER_REGIONS)
        yield from (endpoint_case(*call, options, MAIN_REGIONS) for options in VARIANTS)
        if call[0] in ("ec2", "iam", "lambda", "s3", "s3control") and call[2].get("Bucket") != DIRECTORY_BUCKET:
            yield from (endpoint_case(*call, {"url": url}, MAIN_REGIONS[:1]) for url in CUSTOM_URLS)


def outcomes() -> Iterator[Json]:
    """What botocore makes of each canned conversation, and the requests that it makes on the way."""
    for case in json.loads((HERE / "fixtures/canned_replies.json").read_text()):
        service, operation, params = case["call"]
        api, method = client(service), xform_name(operation)
        WIRE.replies = list(case["replies"])
        try:
            if api.can_paginate(method):
                output = api.get_paginator(method).paginate(**params).build_full_result()
            else:
                output = getattr(api, method)(**params)
            output.pop("ResponseMetadata", None)
            outcome = {"output": output}
        except ClientError as error:
            outcome = {"code": error.response["Error"]["Code"], "message": error.response["Error"]["Message"]}
        body = WIRE.request.body or ""
        yield {**outcome, "last_request": [WIRE.request.url, body.decode() if isinstance(body, bytes) else body]}


def as_json(value: object) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f").rstrip("0").rstrip(".") + "Z"
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    raise TypeError(value)


def write(name: str, cases: Iterable[Json]) -> None:
    lines = (json.dumps(case, default=as_json, ensure_ascii=False, separators=(",", ":")) + "\n" for case in cases)
    (HERE / "fixtures" / name).write_text("".join(lines))


def main() -> None:
    index = json.loads((HERE.parent / "tables/index.json").read_text())
    if index["botocore_version"] != botocore.__version__:
        sys.exit(f"the tables are from botocore {index['botocore_version']}, and this is {botocore.__version__}")
    everything = list(index["services"]) if "--all" in sys.argv else []
    isolated = {"AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}
    isolated |= {"AWS_EC2_METADATA_DISABLED": "true", "AWS_STS_REGIONAL_ENDPOINTS": "regional"}
    isolated |= {"HTTP_PROXY": "http://127.0.0.1:9", "HTTPS_PROXY": "http://127.0.0.1:9"}
    with patch.dict(os.environ, isolated, clear=True), patch("botocore.auth.get_current_datetime", lambda: NOW):
        write("requests.jsonl", requests(everything))
        write("endpoints.jsonl", endpoints(everything))
        write("outcomes.jsonl", outcomes())


if __name__ == "__main__":
    main()
