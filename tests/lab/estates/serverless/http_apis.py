"""An HTTP API behind a JWT authorizer, a WebSocket API and a GraphQL API."""

import json

from lab.estates.seed import Estate
from lab.estates.serverless.functions import Functions, execution_arn, invoke_arn
from lab.estates.serverless.identity import Users

SCHEMA = b"type Query {\n  seats(show: ID!): [String]\n}\n"


def build(estate: Estate, functions: Functions, users: Users) -> str:
    """Returns the HTTP API's id."""
    _websocket(estate)
    _graphql(estate, users)
    return _http(estate, functions, users)


def _http(estate: Estate, functions: Functions, users: Users) -> str:
    client = estate.aws("apigatewayv2")
    cors = {"AllowOrigins": ["https://tickets.example.com"], "AllowMethods": ["GET"]}
    created = client.create_api(Name="tickets-catalogue", ProtocolType="HTTP", CorsConfiguration=cors)
    api = estate.record("aws_apigatewayv2_api", "catalogue", created["ApiId"])
    authorizer = client.create_authorizer(
        ApiId=api,
        Name="customers",
        AuthorizerType="JWT",
        IdentitySource=["$request.header.Authorization"],
        JwtConfiguration={"Issuer": f"https://{users.endpoint}", "Audience": [users.client]},
    )["AuthorizerId"]
    integration = client.create_integration(
        ApiId=api,
        IntegrationType="AWS_PROXY",
        IntegrationMethod="POST",
        IntegrationUri=invoke_arn(estate, functions.search),
        PayloadFormatVersion="2.0",
        ConnectionType="INTERNET",
        ResponseParameters={"404": {"overwrite:statuscode": "204"}},
    )["IntegrationId"]
    route = client.create_route(
        ApiId=api,
        RouteKey="GET /shows",
        Target=f"integrations/{integration}",
        AuthorizationType="JWT",
        AuthorizerId=authorizer,
    )["RouteId"]
    limits = {"GET /shows": {"ThrottlingBurstLimit": 100, "ThrottlingRateLimit": 50}}
    client.create_stage(ApiId=api, StageName="$default", AutoDeploy=True, RouteSettings=limits)
    estate.permit("catalogue", functions.search, "apigateway", SourceArn=f"{execution_arn(estate, api)}/*/*/shows")
    estate.record("aws_apigatewayv2_authorizer", "customers", f"{api}/{authorizer}")
    estate.record("aws_apigatewayv2_integration", "search", f"{api}/{integration}")
    estate.record("aws_apigatewayv2_route", "shows", f"{api}/{route}")
    estate.record("aws_apigatewayv2_stage", "default", f"{api}/$default")
    return api


def _websocket(estate: Estate) -> None:
    client = estate.aws("apigatewayv2")
    api = client.create_api(
        Name="tickets-queue", ProtocolType="WEBSOCKET", RouteSelectionExpression="$request.body.action"
    )["ApiId"]
    model = client.create_model(
        ApiId=api, Name="Ping", ContentType="application/json", Schema=json.dumps({"type": "object"})
    )["ModelId"]
    integration = client.create_integration(
        ApiId=api,
        IntegrationType="MOCK",
        ConnectionType="INTERNET",
        RequestTemplates={"$default": '{"statusCode": 200}'},
    )["IntegrationId"]
    answer = client.create_integration_response(
        ApiId=api, IntegrationId=integration, IntegrationResponseKey="$default", ResponseTemplates={"$default": "pong"}
    )["IntegrationResponseId"]
    route = client.create_route(
        ApiId=api,
        RouteKey="ping",
        Target=f"integrations/{integration}",
        RequestModels={"$default": "Ping"},
        RouteResponseSelectionExpression="$default",
    )["RouteId"]
    reply = client.create_route_response(ApiId=api, RouteId=route, RouteResponseKey="$default")["RouteResponseId"]
    estate.record("aws_apigatewayv2_api", "queue", api)
    estate.record("aws_apigatewayv2_model", "ping", f"{api}/{model}")
    estate.record("aws_apigatewayv2_integration", "ping", f"{api}/{integration}")
    estate.record("aws_apigatewayv2_integration_response", "ping", f"{api}/{integration}/{answer}")
    estate.record("aws_apigatewayv2_route", "ping", f"{api}/{route}")
    estate.record("aws_apigatewayv2_route_response", "ping", f"{api}/{route}/{reply}")


def _graphql(estate: Estate, users: Users) -> None:
    client = estate.aws("appsync")
    api = client.create_graphql_api(
        name="tickets-seats",
        authenticationType="AMAZON_COGNITO_USER_POOLS",
        userPoolConfig={"userPoolId": users.pool, "awsRegion": estate.region, "defaultAction": "ALLOW"},
    )["graphqlApi"]["apiId"]
    client.start_schema_creation(apiId=estate.record("aws_appsync_graphql_api", "seats", api), definition=SCHEMA)
