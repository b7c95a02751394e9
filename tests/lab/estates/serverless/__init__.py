"""A ticket shop without servers: three kinds of API in front of functions, a user pool, a workflow and its events."""

from lab.estates.seed import Estate
from lab.estates.serverless import domains, events, functions, http_apis, identity, repairs, rest_api, workflows
from lab.estates.systems import System


def fill(estate: Estate) -> None:
    code = functions.build(estate)
    users = identity.build(estate, code)
    rest = rest_api.build(estate, code, users)
    http = http_apis.build(estate, code, users)
    domains.build(estate, rest, http)
    events.build(estate, code, workflows.build(estate, code))


SYSTEM = System(
    fill,
    repairs.repair,
    invented=["aws_sfn_state_machine.publish"],
    not_rebuilt={
        "aws_api_gateway_rest_api": {"put_rest_api_mode"},  # only an import sets it; AWS keeps no such thing
        "aws_sfn_state_machine": {"publish"},  # likewise, and a new alias needs a version
    },
    differences={
        "that format's default": ["terraform lacks aws_api_gateway_api_key Enabled"],
        "another spelling": [
            "cloudformation lacks aws_apigatewayv2_integration response_parameters.status_code",
            "terraform lacks aws_api_gateway_method_settings MethodSettings.ResourcePath",
            "terraform lacks aws_apigatewayv2_integration ResponseParameters.*",
        ],
        "Terraform writes the schema within its API": ["terraform lacks aws_appsync_graphql_schema ApiId"],
        "the default bus takes a statement, not a document": [
            "cloudformation lacks aws_cloudwatch_event_bus_policy policy.Version"
        ],
        "Terraform publishes a version through its owner": [
            "terraform lacks aws_lambda_version *",
            "terraform lacks aws_sfn_state_machine_version *",
            "cloudformation lacks aws_lambda_function publish",
            "cloudformation lacks aws_sfn_state_machine publish",
        ],
    },
)
