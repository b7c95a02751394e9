"""Databases, streams, the lake and search: what is particular to them."""

import pytest


def refers(data, source, argument, target):
    return any(own.startswith(data.address(*target)) for own in data.resource(*source).references(argument))


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("orders", ["aws_rds_cluster", "aws_db_subnet_group"]),
        ("products", ["aws_docdb_cluster", "aws_docdb_cluster_parameter_group", "aws_docdb_subnet_group"]),
        ("fraud", ["aws_neptune_cluster", "aws_neptune_cluster_parameter_group", "aws_neptune_subnet_group"]),
    ],
)
def test_what_the_engines_share_has_one_owner(data, name, kinds):
    assert sorted(own["type"] for own in data.run.report["resources"] if own["id"] == name) == sorted(kinds)


def test_an_event_subscription_goes_with_its_clusters_engine(data):
    assert data.run.proven("aws_db_event_subscription") == []
    assert refers(data, ("aws_docdb_event_subscription", "products"), "source_ids", ("aws_docdb_cluster", "products"))


def test_a_clusters_role_is_written_once_in_each_format(data):
    assert "iam_roles" not in data.resource("aws_rds_cluster", "orders").expressions
    assert data.resource("aws_rds_cluster_role_association", "orders").written("feature_name") == "s3Export"
    (role,) = data.declared("aws_rds_cluster", "orders").properties["AssociatedRoles"]
    assert role["FeatureName"] == "s3Export"


def test_a_cluster_joins_its_global_cluster(data):
    assert refers(
        data, ("aws_rds_cluster", "orders"), "global_cluster_identifier", ("aws_rds_global_cluster", "orders")
    )


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        (("aws_db_proxy_target", "orders"), ("aws_rds_cluster_instance", "orders")),
        (("aws_redshift_logging", "finance"), ("aws_s3_bucket_policy", "lake")),
        (("aws_kinesis_firehose_delivery_stream", "archive"), ("aws_iam_role_policy", "lake-delivery")),
        (("aws_kinesis_firehose_delivery_stream", "archive"), ("aws_glue_catalog_table", "clicks")),
        (("aws_glue_trigger", "exported"), ("aws_glue_crawler", "exports")),
        (("aws_glue_trigger", "exported"), ("aws_glue_job", "export")),
        (
            ("aws_opensearchserverless_collection", "embeddings"),
            ("aws_opensearchserverless_security_policy", "encryption"),
        ),
    ],
)
def test_orderings(data, later, earlier):
    assert data.address(*earlier) in data.waits_for(*later)


def test_locations_in_the_lake_refer_to_its_bucket(data):
    assert "s3://data-lake" not in data.code
    assert refers(data, ("aws_glue_catalog_table", "clicks"), "storage_descriptor", ("aws_s3_bucket", "data-lake"))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("crawled table", "the crawler exports maintains it"),
        ("primary workgroup", "AWS's default"),
        ("activity stream", "RDS made it"),
        ("transient cluster", "it ends when its steps are done"),
        ("snapshot", "it holds data rather than settings"),
    ],
)
def test_skips_give_their_reason(data, name, reason):
    assert data.estate.left_out[name] in [note["id"] for note in data.run.notes("skipped", reason)]


@pytest.mark.parametrize("secret", ["CANARY-erp", "CANARY-splunk-token"])
def test_readable_credentials_are_only_in_the_secrets_file(data, secret):
    assert secret not in data.code
    assert secret in (data.root / "secrets.auto.tfvars").read_text()


def test_a_proxys_target_group_holds_its_cluster_in_a_template(data):
    group = data.declared("aws_db_proxy_default_target_group", "orders").properties
    assert group["ConnectionPoolConfigurationInfo"]["MaxConnectionsPercent"] == 80
    assert len(group["DBClusterIdentifiers"]) == 1


def test_a_delivery_stream_has_one_destination_in_a_template(data):
    stream = data.declared("aws_kinesis_firehose_delivery_stream", "archive").properties
    assert [name for name in stream if "Destination" in name] == ["ExtendedS3DestinationConfiguration"]
    assert stream["KinesisStreamSourceConfiguration"].keys() == {"KinesisStreamARN", "RoleARN"}


def test_an_emr_cluster_holds_all_but_its_task_nodes(data):
    instances = data.declared("aws_emr_cluster", "notebooks").properties["Instances"]
    assert [instances[f"{role}InstanceGroup"]["InstanceCount"] for role in ("Master", "Core")] == [1, 2]
    assert data.declared("aws_emr_instance_group", "tasks").properties["InstanceRole"] == "TASK"
