"""What is particular to a container platform: EKS, ECS with Cloud Map, Batch, and the operations around them."""

import pytest

from lab.judges import files


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("node group's template", "the EKS node group general made it"),
        ("task's instance", "ECS registered it"),
        ("Service Connect's service", "Service Connect made it"),
        ("Batch's cluster", "AWS Batch made it"),
        ("older job definition", "an older revision"),
        ("older configuration", "an older version"),
        ("snapshot", "--resources aws_ebs_snapshot imports it"),
        ("image", "--resources aws_ami imports it"),
    ],
)
def test_what_is_left_out_is_named_with_the_reason(containers, name, reason):
    left_out = containers.estate.left_out[name]
    assert left_out not in [resource["id"] for resource in containers.run.report["resources"]]
    assert any(reason in note["reason"] for note in containers.run.notes("skipped", left_out))


def test_a_node_group_waits_for_its_cluster_and_its_permissions(containers):
    waited_for = containers.waits_for("aws_eks_node_group", "general")
    assert containers.address("aws_eks_cluster", "platform") in waited_for
    assert containers.address("aws_iam_role_policy", "eks-nodes") in waited_for


def test_a_node_group_names_its_template_once_and_pins_no_image(containers):
    group = containers.resource("aws_eks_node_group", "spot")
    assert containers.address("aws_launch_template", "eks-nodes") in group.references("launch_template")
    assert group.expressions["launch_template"][0].keys() == {"id", "version"}
    assert not {"release_version", "disk_size"} & group.expressions.keys()


@pytest.mark.parametrize(("name", "needs_them"), [("platform", True), ("experiments", False)])
def test_a_rebuilt_cluster_gets_the_networking_add_ons_unless_it_is_in_auto_mode(containers, name, needs_them):
    cluster = containers.resource("aws_eks_cluster", name).expressions
    assert cluster.get("bootstrap_self_managed_addons", {"constant_value": True}) == {"constant_value": needs_them}


def test_a_service_is_found_through_its_namespace(containers):
    registry = containers.resource("aws_service_discovery_service", "orders")
    namespace = containers.resource("aws_service_discovery_private_dns_namespace", "internal")
    assert registry.address in containers.resource("aws_ecs_service", "orders").references("service_registries")
    assert namespace.address in registry.references("dns_config")
    assert containers.address("aws_vpc", "platform") in namespace.references("vpc")


def test_a_namespace_alone_owns_its_zone(containers):
    assert not {"aws_route53_zone", "aws_route53_record"} & {*containers.types()}


def test_a_job_refers_to_its_image_and_bucket(containers):
    used = containers.resource("aws_batch_job_definition", "invoices").references("container_properties")
    assert containers.address("aws_ecr_repository", "orders") in used
    assert containers.address("aws_s3_bucket", "containers-artifacts") in used


def test_secrets_of_jobs_and_configurations_reach_no_code(containers):
    assert "CANARY-batch-env" in (containers.root / "secrets.auto.tfvars").read_text()
    assert files.leaked_secrets(containers.root) == files.leaked_secrets(containers.stacks.root) == []


def test_a_maintenance_task_refers_to_its_document_and_target(containers):
    task = containers.resource("aws_ssm_maintenance_window_task", "prune")
    assert containers.address("aws_ssm_document", "prune-images") in task.references("task_arn")
    assert containers.address("aws_ssm_maintenance_window_target", "nodes") in task.references("targets")


def test_an_environment_has_the_options_that_the_provider_does_not_read(containers):
    options = containers.resource("aws_elastic_beanstalk_environment", "wiki-live").expressions["setting"]
    assert {option["name"]["constant_value"] for option in options} == {"EnvironmentType", "SESSION_KEY"}


def test_a_template_lists_the_logs_that_a_cluster_keeps(containers):
    logging = containers.declared("aws_eks_cluster", "platform").properties["Logging"]
    assert logging == {"ClusterLogging": {"EnabledTypes": [{"Type": "api"}, {"Type": "audit"}]}}


def test_a_template_has_patch_groups_in_their_baseline(containers):
    assert containers.declared("aws_ssm_patch_baseline", "nodes").properties["PatchGroups"] == ["nodes"]


def test_a_template_has_an_environments_options_without_its_variables(containers):
    options = containers.declared("aws_elastic_beanstalk_environment", "wiki-live").properties["OptionSettings"]
    assert [option["OptionName"] for option in options] == ["EnvironmentType"]
    assert containers.stacks_run.notes("inexpressible", "SESSION_KEY")
