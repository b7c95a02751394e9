"""Finds the operation of botocore's API models that a request calls."""

import re
from functools import cache
from typing import Any
from urllib.parse import unquote

import botocore.session
from botocore.exceptions import UnknownServiceError

from lab import Json

Operation = Any  # botocore's OperationModel

# The models of the services that sign their calls with another name than their own.
MODELS_BY_SIGNING_NAME = {
    "apigateway": ("apigateway", "apigatewayv2"),
    "elasticfilesystem": ("efs",),
    "elasticloadbalancing": ("elbv2", "elb"),
    "monitoring": ("cloudwatch",),
    "s3": ("s3", "s3control"),
    "states": ("stepfunctions",),
    "tagging": ("resourcegroupstaggingapi",),
}

_session = botocore.session.get_session()


@cache
def _models(service: str) -> list[Any]:
    try:
        return [_session.get_service_model(name) for name in MODELS_BY_SIGNING_NAME.get(service, (service,))]
    except UnknownServiceError:
        return []


def named_operation(service: str, action: str, version: str | None = None) -> Operation | None:
    for model in _models(service):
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
                    needs.add(wire["name"])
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
