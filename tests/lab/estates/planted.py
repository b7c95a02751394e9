"""An account and a cluster with seeded random secrets all over them, and copies where nothing gives them away."""

import base64
import gzip
import io
import json
import random
import re
import string
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from lab.account import Account
from lab.estates.seed import Estate, allow, pairs, policy, principal
from lab.kubernetes.cluster import Cluster
from lab.tools import REPOSITORY

CASES = REPOSITORY / "crates/core/secrets/tests/secrets/cases.tsv"
ALPHABETS = {"alnum": string.ascii_letters + string.digits, "hex": "0123456789abcdef"}


@dataclass(frozen=True)
class Setting:
    place: str
    name: str
    value: str
    secrets: list[str]  # none if it is plain


class Planter:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self.settings = list(self._fill())
        self.secrets = [secret for setting in self.settings for secret in setting.secrets]

    def _fill(self) -> Iterator[Setting]:
        for row in CASES.read_text().splitlines()[1:]:
            place, name, pattern, expected = row.split("\t")
            pieces = re.split(r"\{(alnum|hex):(\d+)\}", pattern.replace("\\n", "\n"))
            texts = pieces[::3]
            holes = zip(pieces[1::3], pieces[2::3], strict=True)
            parts = ["".join(self._random.choices(ALPHABETS[kind], k=int(length))) for kind, length in holes]
            value = "".join(text + part for text, part in zip(texts, [*parts, ""], strict=True))
            yield Setting(place, name, value, [part for part in parts if len(part) >= 8 and expected == "secret"])

    def values(self, place: str, *, secret: bool) -> dict[str, str]:
        return {s.name: s.value for s in self.settings if s.place == place and bool(s.secrets) == secret}

    def password(self) -> str:
        """One that looks like nothing where it stands alone."""
        words = self._random.sample(["Blue", "Horse", "Table", "River", "Stone", "Cloud"], 2)
        self.secrets.append("-".join([*words, f"x{self._random.randrange(1000, 9999)}"]))
        return self.secrets[-1]


def build(account: Account, planter: Planter) -> Estate:
    estate, shared, packed = Estate(account), planter.password(), planter.password()
    role = estate.role("worker", "lambda", Description=f"Logs in with {shared}")
    secret = list(planter.values("environment", secret=True).items())
    groups = [dict(secret[start : start + 10]) for start in range(0, len(secret), 10)]
    for number, variables in enumerate([*groups, planter.values("environment", secret=False), {"DB_PASSWORD": shared}]):
        estate.function(f"worker-{number}", role, Environment={"Variables": variables})
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(zipfile.ZipInfo(".env"), f"DB_PASSWORD={packed}\n")
    settings = {"Runtime": "python3.12", "Handler": "main.handler", "Code": {"ZipFile": archive.getvalue()}}
    estate.aws("lambda").create_function(FunctionName="packed", Role=role, **settings)

    # The emulator lists no more than 15 templates.
    scripts = list(planter.values("user-data", secret=True).values())
    contents = {f"pair-{at}": "".join(scripts[at : at + 2]).encode() for at in range(0, len(scripts), 2)}
    contents["plain"] = "".join(planter.values("user-data", secret=False).values()).encode()
    contents |= {"copy": f"#!/bin/sh\nrun {shared}\n".encode(), "packed": gzip.compress(f"run {shared}".encode())}
    for name, content in contents.items():
        data = {"UserData": base64.b64encode(content).decode(), "InstanceType": "t3.micro"}
        estate.launch_template(name, data, LaunchTemplateName=f"run-{name}")

    container = {"name": "web", "image": "web:1", "memory": 128, "command": ["serve", shared]}
    container["environment"] = pairs(groups[0], "name", "value")
    estate.aws("ecs").register_task_definition(family="web", containerDefinitions=[container])
    bucket = estate.bucket(f"planted-{account.id}")
    from_cdn = {"Principal": principal("cloudfront"), "Condition": {"StringEquals": {"aws:Referer": shared}}}
    estate.aws("s3").put_bucket_policy(
        Bucket=bucket, Policy=policy(allow("s3:GetObject", f"arn:aws:s3:::{bucket}/*", **from_cdn))
    )
    estate.queue("jobs", tags={"Note": shared})
    estate.aws("ssm").put_parameter(Name="/web/greeting", Type="String", Value=json.dumps({"word": shared}))
    return estate


def build_namespace(cluster: Cluster, planter: Planter, name: str) -> None:
    shared, path = planter.password(), f"/api/v1/namespaces/{name}"
    cluster.request("/api/v1/namespaces", {"metadata": {"name": name}})
    data = {"password": base64.b64encode(shared.encode()).decode(), "database": base64.b64encode(b"planted").decode()}
    cluster.request(f"{path}/secrets", {"metadata": {"name": "database"}, "data": data})
    for kind, is_secret in (("private", True), ("open", False)):
        metadata = {"name": kind, "annotations": planter.values("annotation", secret=is_secret)}
        cluster.request(
            f"{path}/configmaps", {"metadata": metadata, "data": planter.values("config-file", secret=is_secret)}
        )
    copy = {"name": "copy", "annotations": {"example.com/note": f"try {shared}"}}
    cluster.request(f"{path}/configmaps", {"metadata": copy, "data": {"greeting": shared}})
    container = {"name": "web", "image": "example.com/web:1", "args": ["serve", shared]}
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}
    spec = {"replicas": 0, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    cluster.request(f"/apis/apps/v1/namespaces/{name}/deployments", {"metadata": {"name": "web"}, "spec": spec})
