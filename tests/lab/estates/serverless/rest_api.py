"""A REST API that was deployed twice, with a Cognito authorizer, a mock for CORS and a usage plan."""

import json
from typing import Any

from lab import Json
from lab.estates.seed import Estate, allow, policy
from lab.estates.serverless.functions import Functions, execution_arn, invoke_arn
from lab.estates.serverless.identity import Users

ORIGIN = "method.response.header.Access-Control-Allow-Origin"


def build(estate: Estate, functions: Functions, users: Users) -> str:
    """Returns the API's id."""
    client = estate.aws("apigateway")
    created = client.create_rest_api(
        name="tickets-shop", description="Sells tickets", endpointConfiguration={"types": ["REGIONAL"]}
    )
    api = estate.record("aws_api_gateway_rest_api", "shop", created["id"])
    anyone = allow("execute-api:Invoke", f"{execution_arn(estate, api)}/*", Principal="*")
    client.update_rest_api(restApiId=api, patchOperations=_replace({"/policy": policy(anyone)}))
    estate.record("aws_api_gateway_rest_api_policy", "shop", api)

    root = created["rootResourceId"]
    orders = _resource(estate, api, root, "orders", "orders")
    order = _resource(estate, api, orders, "order", "{id}")
    proxy = {"type": "AWS_PROXY", "integrationHttpMethod": "POST", "uri": invoke_arn(estate, functions.live)}
    _method(estate, "buy", _at(api, orders, "POST"), proxy, **_guards(estate, api, users))
    _method(estate, "show", _at(api, order, "GET"), proxy, apiKeyRequired=True)
    _preflight(estate, _at(api, root, "OPTIONS"))
    estate.permit("shop", functions.live, "apigateway", SourceArn=f"{execution_arn(estate, api)}/*/*/orders*")
    client.put_gateway_response(
        restApiId=api,
        responseType="UNAUTHORIZED",
        statusCode="401",
        responseTemplates={"application/json": '{"error": $context.error.messageString}'},
    )
    estate.record("aws_api_gateway_gateway_response", "unauthorized", f"{api}/UNAUTHORIZED")
    _stage(estate, api)
    _usage_plan(estate, api)
    return api


def _at(api: str, resource: str, method: str) -> Json:
    return {"restApiId": api, "resourceId": resource, "httpMethod": method}


def _replace(values: dict[str, str]) -> list[Json]:
    return [{"op": "replace", "path": path, "value": value} for path, value in values.items()]


def _resource(estate: Estate, api: str, parent: str, name: str, part: str) -> str:
    resource: str = estate.aws("apigateway").create_resource(restApiId=api, parentId=parent, pathPart=part)["id"]
    estate.record("aws_api_gateway_resource", name, f"{api}/{resource}")
    return resource


def _method(estate: Estate, name: str, at: Json, integration: Json, **options: Any) -> None:
    estate.aws("apigateway").put_method(**at, **{"authorizationType": "NONE", **options})
    estate.aws("apigateway").put_integration(**at, **integration)
    for kind in ("aws_api_gateway_method", "aws_api_gateway_integration"):
        estate.record(kind, name, "/".join(at.values()))


def _guards(estate: Estate, api: str, users: Users) -> Json:
    """A method's options for a signed-in caller and a checked body."""
    client = estate.aws("apigateway")
    authorizer = client.create_authorizer(
        restApiId=api,
        name="customers",
        type="COGNITO_USER_POOLS",
        providerARNs=[users.arn],
        identitySource="method.request.header.Authorization",
    )["id"]
    validator = client.create_request_validator(restApiId=api, name="body", validateRequestBody=True)["id"]
    schema = json.dumps({"type": "object", "required": ["seat"], "properties": {"seat": {"type": "string"}}})
    for name, description in (("Order", "What a customer buys"), ("Empty", "This is a default empty schema model")):
        client.create_model(
            restApiId=api, name=name, description=description, contentType="application/json", schema=schema
        )
    estate.left_out["default model"] = f"{api}/Empty"
    estate.record("aws_api_gateway_authorizer", "customers", f"{api}/{authorizer}")
    estate.record("aws_api_gateway_request_validator", "body", f"{api}/{validator}")
    estate.record("aws_api_gateway_model", "order", f"{api}/Order")
    return {
        "authorizationType": "COGNITO_USER_POOLS",
        "authorizerId": authorizer,
        "requestValidatorId": validator,
        "requestModels": {"application/json": "Order"},
    }


def _preflight(estate: Estate, at: Json) -> None:
    client = estate.aws("apigateway")
    _method(estate, "preflight", at, {"type": "MOCK", "requestTemplates": {"application/json": '{"statusCode": 200}'}})
    client.put_method_response(**at, statusCode="200", responseParameters={ORIGIN: True})
    client.put_integration_response(**at, statusCode="200", responseParameters={ORIGIN: "'*'"})
    for kind in ("aws_api_gateway_method_response", "aws_api_gateway_integration_response"):
        estate.record(kind, "preflight", "/".join([*at.values(), "200"]))


def _stage(estate: Estate, api: str) -> None:
    client = estate.aws("apigateway")
    role = estate.role_that_may("tickets-api-logs", "apigateway", "logs:*", "*")
    client.update_account(patchOperations=_replace({"/cloudwatchRoleArn": role}))
    estate.record("aws_api_gateway_account", "logs", estate.account.id)

    earlier, current = (client.create_deployment(restApiId=api, description=text)["id"] for text in ("Trial", "Launch"))
    estate.left_out["earlier deployment"] = f"{api}/{earlier}"
    estate.record("aws_api_gateway_deployment", "launch", f"{api}/{current}")
    client.create_stage(
        restApiId=api, stageName="v1", deploymentId=current, variables={"currency": "EUR"}, tracingEnabled=True
    )
    settings = {
        "/accessLogSettings/destinationArn": estate.log_group_arn("/aws/apigateway/tickets-shop"),
        "/accessLogSettings/format": "$context.requestId $context.status",
        "/*/*/logging/loglevel": "ERROR",
        "/*/*/throttling/burstLimit": "50",
    }
    client.update_stage(restApiId=api, stageName="v1", patchOperations=_replace(settings))
    estate.record("aws_api_gateway_stage", "v1", f"{api}/v1")
    estate.record("aws_api_gateway_method_settings", "all", f"{api}/v1/*/*")


def _usage_plan(estate: Estate, api: str) -> None:
    client = estate.aws("apigateway")
    key = client.create_api_key(name="agency", enabled=True, value="CANARY-agency-api-key-0123456789")["id"]
    plan = client.create_usage_plan(
        name="resellers",
        apiStages=[{"apiId": api, "stage": "v1"}],
        throttle={"burstLimit": 20, "rateLimit": 10},
        quota={"limit": 5000, "period": "DAY"},
    )["id"]
    client.create_usage_plan_key(usagePlanId=plan, keyId=key, keyType="API_KEY")
    estate.record("aws_api_gateway_api_key", "agency", key)
    estate.record("aws_api_gateway_usage_plan", "resellers", plan)
    estate.record("aws_api_gateway_usage_plan_key", "agency", f"{plan}/{key}")
