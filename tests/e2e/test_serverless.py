"""APIs, functions, user pools, workflows and events: their references, orderings, skips and secrets."""

import re

import pytest

from lab.judges.first_apply import FirstApply
from lab.judges.plan import pending
from lab.product import import_estate


def test_a_deployment_comes_after_the_whole_api(serverless):
    parts = ("method", "integration", "method_response", "integration_response", "gateway_response", "rest_api_policy")
    kinds = {f"aws_api_gateway_{part}" for part in parts}
    needed = {serverless.address(own.type, own.name) for own in serverless.estate.manifest if own.type in kinds}
    assert needed <= serverless.waits_for("aws_api_gateway_deployment", "launch")
    methods = {serverless.declared("aws_api_gateway_method", name).name for name in ("buy", "show", "preflight")}
    assert methods <= set(serverless.declared("aws_api_gateway_deployment", "launch").depends_on)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        (("aws_api_gateway_integration", "buy"), ("aws_api_gateway_method", "buy")),
        (("aws_api_gateway_integration_response", "preflight"), ("aws_api_gateway_integration", "preflight")),
        (("aws_api_gateway_integration_response", "preflight"), ("aws_api_gateway_method_response", "preflight")),
        (("aws_api_gateway_method", "buy"), ("aws_api_gateway_model", "order")),
        (("aws_api_gateway_stage", "v1"), ("aws_api_gateway_account", "logs")),
        (("aws_api_gateway_usage_plan", "resellers"), ("aws_api_gateway_stage", "v1")),
        (("aws_apigatewayv2_stage", "default"), ("aws_apigatewayv2_route", "shows")),
        (("aws_cognito_user_pool_client", "web"), ("aws_cognito_identity_provider", "partner")),
        (("aws_cognito_user_pool_client", "web"), ("aws_cognito_resource_server", "orders")),
        (("aws_pipes_pipe", "refunds"), ("aws_iam_role_policy", "tickets-pipe")),
    ],
    ids=lambda own: own[0],
)
def test_what_aws_checks_comes_first(serverless, later, earlier):
    assert serverless.address(*earlier) in serverless.waits_for(*later)


@pytest.mark.parametrize(
    ("user", "argument", "target", "attribute"),
    [
        (
            ("aws_api_gateway_method", "preflight"),
            "resource_id",
            ("aws_api_gateway_rest_api", "shop"),
            "root_resource_id",
        ),
        (("aws_api_gateway_resource", "order"), "parent_id", ("aws_api_gateway_resource", "orders"), "id"),
        (("aws_api_gateway_integration", "buy"), "uri", ("aws_lambda_alias", "live"), "invoke_arn"),
        (("aws_apigatewayv2_route", "shows"), "target", ("aws_apigatewayv2_integration", "search"), "id"),
        (("aws_lambda_permission", "shop"), "source_arn", ("aws_api_gateway_rest_api", "shop"), "execution_arn"),
        (("aws_lambda_permission", "shop"), "qualifier", ("aws_lambda_alias", "live"), "name"),
        (("aws_sfn_state_machine", "refund"), "definition", ("aws_sfn_activity", "approval"), "arn"),
    ],
    ids=lambda own: own if isinstance(own, str) else own[0],
)
def test_assigned_values_are_references(serverless, user, argument, target, attribute):
    assert f"{serverless.address(*target)}.{attribute}" in serverless.resource(*user).references(argument)


def test_an_apis_resources_are_labelled_by_their_whole_path(serverless):
    assert serverless.resource("aws_api_gateway_resource", "order").label == "orders_id"
    assert serverless.resource("aws_api_gateway_method", "show").label == "orders_id_get"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("earlier deployment", "no stage uses"),
        ("default model", "every API"),
        ("replaced layer", "a later version replaces it"),
        ("partner's group", "Cognito made it"),
        ("archive's rule", "manages it"),
        ("reminder", "deletes itself"),
    ],
)
def test_what_nobody_keeps_by_hand_is_skipped_with_the_reason(serverless, name, reason):
    notes = [note for note in serverless.run.notes("skipped", "") if note["id"] == serverless.estate.left_out[name]]
    assert [reason in note["reason"] for note in notes] == [True]


def test_settings_at_their_default_are_no_resources(serverless):
    assert serverless.run.proven("aws_lambda_function_recursion_config") == ["tickets-search"]
    assert serverless.run.proven("aws_lambda_runtime_management_config") == ["tickets-welcome,$LATEST"]
    assert len(serverless.run.proven("aws_cognito_risk_configuration")) == 1


def test_an_apis_policy_has_one_owner(serverless):
    assert "policy" not in serverless.resource("aws_api_gateway_rest_api", "shop").expressions
    assert "policy" in serverless.resource("aws_api_gateway_rest_api_policy", "shop").expressions


def test_an_alias_gets_a_version_in_a_new_account_and_stays_put_in_this_one(serverless):
    function = serverless.resource("aws_lambda_function", "tickets-orders")
    alias = serverless.resource("aws_lambda_alias", "live")
    assert "publish" in function.expressions
    assert "publish" not in serverless.resource("aws_lambda_function", "tickets-search").expressions
    assert f"{function.address}.version" in alias.references("function_version")
    assert "ignore_changes = [function_version]" in alias.text


def test_readable_secrets_become_variables(serverless):
    key = serverless.resource("aws_api_gateway_api_key", "agency")
    partner = serverless.resource("aws_cognito_identity_provider", "partner")
    assert any(own.startswith("var.") for own in key.references("value"))
    assert any(own.startswith("var.") for own in partner.references("provider_details"))
    assert "CANARY" not in serverless.code


def test_a_client_with_a_secret_gets_one_again(serverless):
    assert "generate_secret" in serverless.resource("aws_cognito_user_pool_client", "box-office").expressions
    assert "generate_secret" not in serverless.resource("aws_cognito_user_pool_client", "web").expressions
    assert serverless.declared("aws_cognito_user_pool_client", "box-office").properties["GenerateSecret"] is True


def test_a_state_machine_is_proven_without_sending_its_definition_to_aws(serverless):
    assert len(serverless.run.proven("aws_sfn_state_machine")) == 1
    assert [call.name for call in serverless.run.calls if call.writes or call.action.startswith("Validate")] == []


def test_a_key_that_aws_withholds_cannot_be_overwritten(serverless):
    connection = serverless.resource("aws_cloudwatch_event_connection", "venue")
    assert any(own.startswith("var.") for own in connection.references("auth_parameters"))
    assert "ignore_changes" in connection.text


def test_a_graphql_api_keeps_the_schema_that_an_import_does_not_read(serverless):
    assert "seats(show: ID!)" in serverless.resource("aws_appsync_graphql_api", "seats").text


def test_a_template_holds_the_integration_and_responses_within_the_method(serverless):
    method = serverless.declared("aws_api_gateway_method", "preflight").properties
    assert method["Integration"]["Type"] == "MOCK"
    assert [own["StatusCode"] for own in method["Integration"]["IntegrationResponses"]] == ["200"]
    assert [own["StatusCode"] for own in method["MethodResponses"]] == ["200"]


def test_a_template_names_the_api_in_its_own_policy_without_the_id(serverless):
    (statement,) = serverless.declared("aws_api_gateway_rest_api", "shop").properties["Policy"]["Statement"]
    assert statement["Resource"] == "execute-api:/*"


def test_a_template_has_the_settings_that_the_api_spells_differently(serverless):
    (settings,) = serverless.declared("aws_api_gateway_stage", "v1").properties["MethodSettings"]
    assert (settings["ResourcePath"], settings["HttpMethod"]) == ("/*", "*")
    (attribute,) = serverless.declared("aws_cognito_user_pool", "customers").properties["Schema"]
    assert attribute["Name"] == "seat"
    alias = serverless.declared("aws_lambda_alias", "live").properties
    assert alias["ProvisionedConcurrencyConfig"] == {"ProvisionedConcurrentExecutions": 2}
    assert not isinstance(alias["FunctionVersion"], str)
    roles = serverless.declared("aws_cognito_identity_pool_roles_attachment", "visitors").properties["Roles"]
    assert roles.keys() == {"authenticated"}


@pytest.mark.full
def test_the_comments_step_publishes_a_new_layer(serverless, out):
    assert import_estate(serverless.estate, out, "--resources", "aws_lambda_layer_version").status == 0
    root = FirstApply(serverless.account, out, out.with_name("applied")).root
    code = (path := root / "functions.tf").read_text()
    assert "set source_code_hash to its filebase64sha256" in code
    path.write_text(re.sub(r"(  filename += (.+))", r"\1\n  source_code_hash = filebase64sha256(\2)", code))
    assert "must be replaced" in pending(serverless.account, root)
