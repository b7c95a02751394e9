"""Secrets never reach the code, and no placeholder can overwrite one."""

import json
import re

import pytest

from lab.estates.seed import lambda_package
from lab.judges import files
from lab.judges.plan import Plan
from lab.product import import_estate


def secret_values(root):
    return (root / "secrets.auto.tfvars").read_text()


@pytest.mark.parametrize(
    ("estate", "kind", "name", "argument", "secret"),
    [
        ("shop", "aws_lambda_function", "worker", "environment", "CANARY-lambda-env"),
        ("shop", "aws_ecs_task_definition", "web", "container_definitions", "CANARY-ecs-env"),
        ("shop", "aws_instance", "bastion", "user_data", "CANARY-userdata"),
        ("shop", "aws_cloudfront_distribution", "web", "origin", "CANARY-cdn-header"),
        ("backends", "aws_vpn_connection", "office", "tunnel1_preshared_key", "CANARY_tunnel_1"),
    ],
)
def test_readable_secret_becomes_a_variable_without_a_default(request, estate, kind, name, argument, secret):
    imported = request.getfixturevalue(estate)
    resource = imported.resource(kind, name)
    assert secret in json.dumps(resource.written(argument))
    assert secret in secret_values(imported.root)
    declared = imported.plan.configuration["root_module"]["variables"]
    kept = set(re.findall(r"^(\w+)\s*=", secret_values(imported.root), re.M))
    variables = [each for each in kept if f"var.{each}" in resource.references(argument)]
    assert variables
    assert [each for each in variables if "default" in declared[each]] == []


def test_git_ignores_secrets_and_state(shop, out):
    files.copy(shop.root, out)
    shop.account.must("git", "init", "--quiet", cwd=out)
    private = ["secrets.auto.tfvars", "terraform.tfstate"]
    assert shop.account.must("git", "check-ignore", *private, "imports.tf", cwd=out).split() == private


def test_secure_string_and_secret_version_are_never_read(services):
    assert services.run.notes("skipped", services.estate.left_out["SecureString"])
    assert "secretsmanager:GetSecretValue" not in [call.name for call in services.run.calls]
    assert [
        call.name for call in services.run.calls if call.mentions("signing-key") and call.params.get("WithDecryption")
    ] == []


def test_with_secrets_imports_the_secure_string_into_the_private_file(services, out):
    run = import_estate(services.estate, out, "--with-secrets").succeeded()
    assert services.estate.left_out["SecureString"] in run.proven("aws_ssm_parameter")
    assert "CANARY-secure-string" in secret_values(out)
    assert files.leaked_secrets(out) == []
    assert Plan(services.account, out).unclean() == []


@pytest.mark.parametrize(
    ("kind", "name", "argument"),
    [("aws_db_instance", "crm", "password"), ("aws_rds_cluster", "ledger", "master_password")],
)
def test_unreadable_password_is_an_optional_variable(backends, kind, name, argument):
    database = backends.resource(kind, name)
    assert database.written(argument) is None
    (variable,) = database.references(argument)
    assert re.search(r"default\s*= null", files.block(backends.root, "variable", variable.removeprefix("var.")))
    assert backends.run.notes("unread", name)


def test_function_package_is_saved_beside_the_code(shop):
    (package,) = (name for name, content in files.contents(shop.root).items() if content == lambda_package())
    assert package.startswith("files/")
    assert package in shop.resource("aws_lambda_function", "worker").text
