"""Finds the operation of botocore's API models that a request calls."""

import gzip
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import botocore.session

from lab import Json

Operation = Any  # botocore's OperationModel

HEAD = 2000  # bytes at the start of a model, which hold its metadata

_session = botocore.session.get_session()


@cache
def _services_by_signing_name() -> dict[str, list[str]]:
    """Loading all the models would take a quarter of a minute."""
    found = defaultdict(list)
    for path in sorted(Path(botocore.__file__).parent.glob("data/*/*/service-2.json.gz")):
        with gzip.open(path, "rt") as file:
            metadata = dict(reversed(re.findall(r'"(signingName|endpointPrefix)": ?"([^"]+)"', file.read(HEAD))))
        found[metadata.get("signingName") or metadata.get("endpointPrefix", "")].append(path.parts[-3])
    # Neptune and DocumentDB speak a part of RDS's API, under its name.
    return {name: sorted(set(own), key=lambda service: (service != name, service)) for name, own in found.items()}


@cache
def _models(service: str) -> list[Any]:
    return [_session.get_service_model(name) for name in _services_by_signing_name().get(service, [])]


def named_operation(service: str, action: str, version: str | None = None, target: str = "") -> Operation | None:
    for model in sorted(_models(service), key=lambda model: model.metadata.get("targetPrefix") != target):
        if action in model.operation_names and version in (None, model.api_version):
            return model.operation_model(action)
    return None


@cache
def _routes(service: str) -> list[tuple[Operation, re.Pattern[str], set[str]]]:
    """Each REST operation with its path and the query keys and headers it needs, the most specific first."""
    routes = []
    for model in _models(service):
        for operation in map(model.operation_model, model.operation_names):
            path, _, query = operation.http["requestUri"].partition("?")
            needs = {pair.partition("=")[0] for pair in query.split("&") if pair}
            for name in operation.input_shape.required_members if operation.input_shape else ():
                wire = operation.input_shape.members[name].serialization
                if wire.get("location") in ("querystring", "header"):
                    needs.add(wire["name"].lower() if wire["location"] == "header" else wire["name"])
            pattern = re.sub(r"\{([\w-]+)(\+?)\}", _label_pattern, path.rstrip("/"))
            literal = len(re.sub(r"\{.*?\}", "", path))
            routes.append(((literal, len(needs), not operation.deprecated), (operation, re.compile(pattern), needs)))
    return [route for _, route in sorted(routes, key=lambda ranked: ranked[0], reverse=True)]


def _label_pattern(label: re.Match[str]) -> str:
    return f"(?P<{label[1].replace('-', '_')}>{'.+' if label[2] else '[^/]+'})"


def rest_operation(service: str, method: str, path: str, keys: set[str]) -> tuple[Operation | None, Json]:
    """The operation and its path labels. `keys` are the request's query keys and header names."""
    for operation, pattern, needs in _routes(service):
        if operation.http["method"] == method and needs <= keys and (found := pattern.fullmatch(path.rstrip("/"))):
            return operation, {name: unquote(value) for name, value in found.groupdict().items()}
    return None, {}


def paginator(operation: Operation) -> Json:
    pages: Json = _session.get_paginator_model(operation.service_model.service_name).get_paginator(operation.name)
    return pages
