"""Repairs to API Gateway, Cognito, EventBridge, Lambda and Step Functions."""

import json

from lab import Json
from lab.account import Account
from lab.estates.serverless import stores
from lab.estates.serverless.stores import V2
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten


def repair(account: Account) -> None:
    gateway = account.gateway
    gateway.on("apigateway:GetRestApi*", rewritten(_escape_policies))
    gateway.on("apigateway:UpdateRestApi", rewritten(_escape_policies))
    gateway.on("apigateway:*Integration", rewritten(_complete_integration), about="/restapis/")
    gateway.on("apigateway:GetDomainName", rewritten(_complete_domain), about=V2)
    gateway.on("apigateway:GetIntegration*", rewritten(_add_payload_format), about=V2)
    gateway.on("cognito-idp:DescribeUserPool", rewritten(_complete_pool))
    gateway.on("appsync:GetGraphqlApi", rewritten(_complete_graphql_api))
    gateway.on("lambda:GetPolicy", _without_other_qualifiers)
    gateway.on("states:ValidateStateMachineDefinition", canned(lambda _: {"result": "OK", "diagnostics": []}))
    gateway.on("events:DescribeConnection", rewritten(_withhold_key))
    gateway.on("cognito-idp:DescribeUserPoolClient", rewritten(_plant_secret))
    stores.repair(account)


def _escape_policies(_: Call, data: Json) -> None:
    """API Gateway escapes a policy once more, and the provider fails on one that is not."""
    for api in data.get("items", [data]):
        if api.get("policy"):
            api["policy"] = json.dumps(api["policy"])[1:-1]


def _complete_integration(_: Call, data: Json) -> None:
    """moto leaves out the default timeout."""
    if data:
        data.setdefault("timeoutInMillis", 29000)


def _add_payload_format(_: Call, data: Json) -> None:
    """moto leaves out the default."""
    for integration in data.get("Items", [data]):
        if "IntegrationType" in integration:
            integration.setdefault("PayloadFormatVersion", "1.0")


def _complete_pool(_: Call, data: Json) -> None:
    """moto leaves out the default."""
    data["UserPool"].setdefault("DeletionProtection", "INACTIVE")


def _complete_graphql_api(_: Call, data: Json) -> None:
    """moto leaves out the defaults."""
    data["graphqlApi"] = {"apiType": "GRAPHQL", "introspectionConfig": "ENABLED", **data["graphqlApi"]}


def _without_other_qualifiers(call: Call, send: Send) -> Reply:
    """moto gives a function and its aliases one policy."""
    reply = send(call)
    if reply.status >= 300:
        return reply
    data = wire.decode(call, reply)
    document = json.loads(data["Policy"])
    qualifier = [call.params["Qualifier"]] if "Qualifier" in call.params else []
    document["Statement"] = [own for own in document["Statement"] if own["Resource"].split(":")[7:] == qualifier]
    if not document["Statement"]:
        return wire.error(call, 404, "ResourceNotFoundException", "The resource you requested does not exist.")
    return wire.encode(call, {**data, "Policy": json.dumps(document)})


def _complete_domain(_: Call, data: Json) -> None:
    """The provider waits for a status that moto does not give, and takes an empty truststore for one."""
    if not data.get("MutualTlsAuthentication"):
        data.pop("MutualTlsAuthentication", None)
    for configuration in data["DomainNameConfigurations"]:
        configuration["DomainNameStatus"] = "AVAILABLE"


def _withhold_key(_: Call, data: Json) -> None:
    """AWS never returns the key."""
    data["AuthParameters"].get("ApiKeyAuthParameters", {}).pop("ApiKeyValue", None)


def _plant_secret(_: Call, data: Json) -> None:
    """A client's secret cannot be chosen, and a leak of moto's own would go unseen."""
    if "ClientSecret" in data["UserPoolClient"]:
        data["UserPoolClient"]["ClientSecret"] = "CANARY-client-secret"
