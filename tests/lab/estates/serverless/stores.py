"""Repairs that remember what moto does not: listings, packages and settings of the objects that it stores."""

import base64
from collections import defaultdict
from collections.abc import Callable

from lab import Json
from lab.account import Account
from lab.gateway.messages import Call
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import served_packages

V2 = "/v2/"  # both versions of API Gateway sign as one service


def repair(account: Account) -> None:
    gateway = account.gateway
    for kind, parent in (("Authorizer", "apiId"), ("Model", "apiId"), ("RouteResponse", "routeId")):
        _list_created(gateway, f"apigateway:Create{kind}", f"apigateway:Get{kind}s", parent, "Items", about=V2)
    _list_created(
        gateway, "lambda:CreateFunctionUrlConfig", "lambda:ListFunctionUrlConfigs", "FunctionName", "FunctionUrlConfigs"
    )
    _list_machine_versions(gateway)
    _keep_schemas(gateway)
    _serve_layers(gateway)
    _keep_function_settings(account)
    _keep_pool_settings(gateway)


def _list_created(gateway: Gateway, create: str, listing: str, parent: str, member: str, about: str = "") -> None:
    """moto stores these, and cannot list them."""
    made: dict[str, list[Json]] = defaultdict(list)
    gateway.on(create, rewritten(lambda call, data: made[call.params[parent]].append(data)), about)
    gateway.on(listing, canned(lambda call: {member: made[call.params[parent]]}), about)


def _list_machine_versions(gateway: Gateway) -> None:
    """moto publishes versions, and cannot list them."""
    versions: dict[str, list[Json]] = defaultdict(list)

    def remember(_: Call, data: Json) -> None:
        if version := data.get("stateMachineVersionArn"):
            versions[data["stateMachineArn"]].append({"stateMachineVersionArn": version})

    gateway.on("states:CreateStateMachine", rewritten(remember))
    gateway.on(
        "states:ListStateMachineVersions",
        canned(lambda call: {"stateMachineVersions": versions[call.params["stateMachineArn"]]}),
    )


def _keep_schemas(gateway: Gateway) -> None:
    """moto adds AppSync's own directives and scalars to a schema, and then refuses the result."""
    schemas: dict[str, bytes] = {}

    def remember(call: Call, _: Json) -> None:
        schemas[call.params["apiId"]] = base64.b64decode(call.params["definition"])

    gateway.on("appsync:StartSchemaCreation", rewritten(remember))
    gateway.on("appsync:GetIntrospectionSchema", canned(lambda call: {"schema": schemas[call.params["apiId"]]}))


def _serve_layers(gateway: Gateway) -> None:
    """moto gives no address for a layer's package."""
    packages = served_packages(gateway, "layer-code")

    def remember(call: Call, _: Json) -> None:
        packages[call.params["LayerName"]] = base64.b64decode(call.params["Content"]["ZipFile"])

    def point_here(_: Call, data: Json) -> None:
        data["Content"]["Location"] = f"{gateway.url}/layer-code/{data['LayerArn'].rpartition(':')[2]}"

    gateway.on("lambda:PublishLayerVersion", rewritten(remember))
    gateway.on("lambda:GetLayerVersion", rewritten(point_here))


def _keep(gateway: Gateway, put: str, get: str, key: str, answer: Callable[[Json], Json]) -> None:
    """For a setting that moto lacks, of an object that it has. `answer` makes the reply from the last write, if any."""
    written: dict[str, Json] = {}

    def write(call: Call) -> Json:
        written[call.params[key]] = call.params
        return answer(call.params) if call.operation and call.operation.output_shape else {}

    gateway.on(put, canned(write))
    gateway.on(get, canned(lambda call: answer(written.get(call.params[key], {key: call.params[key]}))))


def _keep_function_settings(account: Account) -> None:
    gateway, name = account.gateway, "FunctionName"
    _keep(
        gateway,
        "lambda:PutFunctionRecursionConfig",
        "lambda:GetFunctionRecursionConfig",
        name,
        lambda put: {"RecursiveLoop": put.get("RecursiveLoop", "Terminate")},
    )
    _keep(
        gateway,
        "lambda:PutRuntimeManagementConfig",
        "lambda:GetRuntimeManagementConfig",
        name,
        lambda put: {"UpdateRuntimeOn": put.get("UpdateRuntimeOn", "Auto")},
    )
    provisioned: dict[str, dict[str, Json]] = defaultdict(dict)  # by function and qualifier

    def provision(call: Call) -> Json:
        count = call.params["ProvisionedConcurrentExecutions"]
        config = {f"{kind}ProvisionedConcurrentExecutions": count for kind in ("Requested", "Allocated")}
        provisioned[call.params[name]][call.params["Qualifier"]] = {**config, "Status": "READY"}
        return config

    def listing(call: Call) -> Json:
        arn = f"arn:aws:lambda:{call.region}:{account.id}:function:{call.params[name]}"
        configs = provisioned[call.params[name]].items()
        return {"ProvisionedConcurrencyConfigs": [{**own, "FunctionArn": f"{arn}:{at}"} for at, own in configs]}

    gateway.on("lambda:PutProvisionedConcurrencyConfig", canned(provision))
    gateway.on(
        "lambda:GetProvisionedConcurrencyConfig",
        canned(lambda call: provisioned[call.params[name]][call.params["Qualifier"]]),
    )
    gateway.on("lambda:ListProvisionedConcurrencyConfigs", canned(listing))


def _keep_pool_settings(gateway: Gateway) -> None:
    _keep(
        gateway,
        "cognito-idp:SetRiskConfiguration",
        "cognito-idp:DescribeRiskConfiguration",
        "UserPoolId",
        lambda put: {"RiskConfiguration": put},
    )
    _keep(
        gateway,
        "cognito-idp:SetUICustomization",
        "cognito-idp:GetUICustomization",
        "UserPoolId",
        lambda put: {"UICustomization": {"ClientId": "ALL", **put}},
    )
    _keep(
        gateway,
        "cognito-identity:SetIdentityPoolRoles",
        "cognito-identity:GetIdentityPoolRoles",
        "IdentityPoolId",
        lambda put: put,
    )
