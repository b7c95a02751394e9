"""Look-alike environments share modules. test_every_estate.py and test_rebuild.py judge the same code."""

import re

import pytest

from lab.judges import files
from lab.judges.plan import Plan, diagnostics
from lab.product import import_estate


def call(imported, name):
    """The arguments of a module call, as code."""
    return dict(re.findall(r"^  (\w+) += (.*)$", files.block(imported.root, "module", name), re.M))


def test_each_environment_is_a_call_of_one_module(stages):
    calls = stages.plan.configuration["root_module"]["module_calls"]
    assert {name: each["source"] for name, each in calls.items()} == dict.fromkeys(
        ["orders_dev", "orders_prod", "orders_staging"], "./modules/orders"
    )
    assert stages.address("aws_subnet", "orders-staging-app-c") == (
        'module.orders_staging.module.network.aws_subnet.app["c"]'
    )


def test_a_call_gives_only_what_differs(stages):
    staging, prod = call(stages, "orders_staging"), call(stages, "orders_prod")
    assert (staging["environment"], staging["vpc_cidr_block"]) == ('"staging"', '"10.2.0.0/16"')
    assert (staging["domain_name"], prod["domain_name"]) == ('"staging.orders.example.com"', '"orders.example.com"')
    assert "web_instance_type" not in staging
    assert (prod["web_instance_type"], prod["worker_memory_size"]) == ('"t3.large"', "1024")
    assert not [value for value in staging.values() if "orders-staging" in value or "/24" in value]


def test_extras_and_the_unrelated_system_stay_outside(stages):
    assert stages.address("aws_s3_bucket_versioning", "orders-prod-exports").startswith("aws_s3_bucket_versioning.")
    assert stages.address("aws_lambda_function", "blog-render") == "aws_lambda_function.blog_render"
    assert "module.orders_prod.exports_bucket_arn" in stages.resource("aws_iam_role_policy", "blog-publisher-read").text


def test_an_ordering_crosses_modules_as_a_value(stages):
    modules = files.code(stages.root / "modules")
    assert re.search(r"depends_on = \[module\.network\.internet_gateway_id\]", modules)
    assert not re.search(r'^module "\w+" \{[^}]*depends_on', stages.code, re.M)


def test_every_module_is_documented(stages):
    folders = {path.parent for path in (stages.root / "modules").rglob("*.tf")}
    assert len(folders) > 1
    for folder in folders:
        assert {"variables.tf", "outputs.tf", "README.md"} <= {path.name for path in folder.iterdir()}


@pytest.mark.full
def test_opentofu_plans_the_modules_clean(stages, out):
    plan = Plan(stages.account, files.copy(stages.root, out), "tofu")
    assert (plan.missing(stages.estate.manifest), plan.unclean()) == ([], [])


def test_one_system_becomes_a_reusable_module(shop, out):
    import_estate(shop.estate, out, "--as-module").succeeded()
    assert diagnostics(shop.account, out) == []
    plan = Plan(shop.account, out)
    assert (plan.missing(shop.estate.manifest), plan.unclean()) == ([], [])
    assert {change["address"].split(".")[1] for change in plan.changes} == {"shop_dev"}
    modules = files.code(out / "modules")
    assert "depends_on = [var.internet_gateway_id]" in modules
    assert re.findall(r".*(?:\bdev\b|10\.10\.).*", modules) == []
