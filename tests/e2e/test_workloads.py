"""Brokers, caches, models, devices, media and desktops."""

import json
import re

import pytest

from lab.estates.workloads import learning, metrics
from lab.gateway import rules
from lab.judges import files
from lab.judges.first_apply import FirstApply
from lab.judges.parity import Side, refused
from lab.product import import_estate


@pytest.mark.parametrize(
    ("kind", "name", "argument", "target"),
    [
        ("aws_dms_replication_task", "sales", "source_endpoint_arn", ("aws_dms_endpoint", "erp")),
        ("aws_dms_replication_task", "sales", "target_endpoint_arn", ("aws_dms_s3_endpoint", "lake")),
        ("aws_iot_thing", "lobby", "thing_type_name", ("aws_iot_thing_type", "thermostat")),
        ("aws_iot_thing_group", "osaka", "parent_group_name", ("aws_iot_thing_group", "japan")),
        ("aws_medialive_channel", "launches", "destinations", ("aws_media_package_channel", "launches")),
        ("aws_medialive_channel", "launches", "input_attachments", ("aws_medialive_input", "studio")),
        ("aws_memorydb_cluster", "shadows", "subnet_group_name", ("aws_memorydb_subnet_group", "shadows")),
        ("aws_mq_broker", "orders", "configuration", ("aws_mq_configuration", "scheduler")),
        ("aws_msk_cluster", "readings", "logging_info", ("aws_cloudwatch_log_group", "/msk/readings")),
        ("aws_prometheus_alert_manager_definition", "fleet", "definition", ("aws_sns_topic", "operations")),
        ("aws_sagemaker_model", "demand", "primary_container", ("aws_s3_bucket", "workloads-telemetry")),
        ("aws_sagemaker_endpoint_configuration", "demand", "production_variants", ("aws_sagemaker_model", "demand")),
    ],
)
def test_a_name_or_id_becomes_a_reference(workloads, kind, name, argument, target):
    assert workloads.address(*target) in workloads.resource(kind, name).references(argument)


def test_a_desktop_waits_for_its_directory_to_be_registered(workloads):
    """The directory and its registration go by the same id."""
    registered = workloads.resource("aws_workspaces_directory", "corp")
    assert registered.address in workloads.resource("aws_workspaces_workspace", "hanako").references("directory_id")
    assert workloads.address("aws_directory_service_directory", "corp") in registered.references("directory_id")


def test_a_model_waits_for_its_roles_policy(workloads):
    waits = workloads.waits_for("aws_sagemaker_model", "demand")
    assert workloads.address("aws_iam_role_policy", "models") in waits


def test_the_configuration_that_came_with_a_broker_is_skipped_and_not_named(workloads):
    (note,) = workloads.run.notes("skipped", workloads.estate.left_out["jobs-configuration"])
    assert "came with a broker" in note["reason"]
    assert "configuration" not in workloads.resource("aws_mq_broker", "jobs").expressions
    assert "Configuration" not in workloads.declared("aws_mq_broker", "jobs").properties


def test_a_brokers_users_are_written_without_their_passwords(workloads):
    code, _, ignored = workloads.resource("aws_mq_broker", "orders").text.partition("ignore_changes")
    assert '"factory"' in code
    assert "user" in ignored
    (user,) = workloads.declared("aws_mq_broker", "orders").properties["Users"]
    assert (user["Groups"], user["ConsoleAccess"], [*user["Password"]]) == (["lines"], True, ["Ref"])
    (note,) = workloads.run.notes("inexpressible", workloads.estate.id("aws_mq_broker", "jobs"))
    assert "first user" in note["reason"]


def test_an_s3_endpoint_and_a_serverless_cluster_have_one_owner(workloads):
    assert workloads.run.proven("aws_dms_endpoint") == ["erp"]
    assert workloads.run.proven("aws_dms_s3_endpoint") == ["lake"]
    assert workloads.run.proven("aws_msk_cluster") == [workloads.estate.id("aws_msk_cluster", "readings")]


@pytest.mark.parametrize(
    ("kind", "name", "argument"),
    [("aws_dms_endpoint", "erp", "password"), ("aws_memorydb_user", "ingest", "authentication_mode")],
)
def test_an_unreadable_password_is_a_variable(workloads, kind, name, argument):
    assert "var." in json.dumps(workloads.resource(kind, name).expressions[argument])


def test_keys_in_headers_environments_and_streams_are_only_in_the_secrets_file(workloads):
    secrets = (workloads.root / "secrets.auto.tfvars").read_text()
    assert all(key in secrets for key in ("CANARY-partner", "CANARY-weather", "CANARY-4k2m", "CANARY-8d2k"))
    assert files.leaked_secrets(workloads.root) == files.leaked_secrets(workloads.stacks.root) == []


def test_a_notebooks_script_is_readable(workloads):
    kind = "aws_sagemaker_notebook_instance_lifecycle_configuration"
    assert "pip install" in workloads.resource(kind, "libraries").text
    assert workloads.declared(kind, "libraries").properties["OnStart"] == [
        {"Content": {"Fn::Base64": learning.ON_START}}
    ]


def test_a_user_without_a_password_says_so(workloads):
    assert "no_password_required" in workloads.resource("aws_elasticache_user", "nobody").expressions
    mode = workloads.declared("aws_elasticache_user", "nobody").properties["AuthenticationMode"]
    assert mode == {"Type": "no-password-required"}


def test_a_template_has_prometheus_rules_as_text_and_alerting_in_the_workspace(workloads):
    assert workloads.declared("aws_prometheus_rule_group_namespace", "availability").properties["Data"] == metrics.RULES
    assert "AlertManagerDefinition" in workloads.declared("aws_prometheus_workspace", "fleet").properties


def test_a_template_takes_a_clusters_replicas_from_its_shards(workloads):
    cluster = workloads.declared("aws_memorydb_cluster", "shadows").properties
    assert (cluster["NumShards"], cluster["NumReplicasPerShard"]) == (2, 2)


def test_a_task_keeps_its_settings_and_leaves_dms_to_name_its_logs(workloads):
    code = workloads.resource("aws_dms_replication_task", "sales").text
    template = workloads.declared("aws_dms_replication_task", "sales").properties["ReplicationTaskSettings"]
    assert all("EnableLogging" in text and "CloudWatchLog" not in text for text in (code, template))


def applied_alone(workloads, out, kind):
    assert import_estate(workloads.estate, out, "--resources", kind).status == 0
    applied = FirstApply(workloads.account, out, out.with_name("applied"))
    assert (applied.writes, applied.second_plan) == ([], "")
    return applied.root


@pytest.mark.full
def test_the_comments_step_changes_a_brokers_user(workloads, out):
    root = applied_alone(workloads, out, "aws_mq_broker")
    assert "set the variable of each password and remove it here" in files.code(root)
    root = files.edited_copy(root, out.with_name("edited"), re.compile(r"ignore_changes = \[user\]|\n +user,"), "")
    workloads.account.must("terraform", "init", cwd=root)
    options = ("-target=aws_mq_broker.orders", "-var=orders_password=A-new-password-1")
    calls = refused(Side(workloads.account, root), *options).writes
    assert {(call.action, call.params.get("password")) for call in calls} == {("UpdateUser", "A-new-password-1")}


@pytest.mark.full
def test_a_running_task_is_recorded_as_running_without_a_write(workloads, out):
    def running(_, reply):
        for task in reply["ReplicationTasks"]:
            task["Status"] = "running"

    with workloads.gateway.during("dms:DescribeReplicationTasks", rules.rewritten(running)):
        root = applied_alone(workloads, out, "aws_dms_replication_task")
    assert '"start_replication_task": true' in (root / "terraform.tfstate").read_text()
