"""Settings that reach a template under another name, and what AWS fills in where a template is silent."""

import json

import pytest

from lab.gateway import rules
from lab.product import import_stacks
from lab.stack_commands import create_stack, stack

LOGIN = {"MasterUsername": "shop", "MasterUserPassword": "not-a-secret"}
DATABASE = LOGIN | {"Engine": "postgres", "DBInstanceClass": "db.t3.micro", "AllocatedStorage": 20}


@pytest.fixture(scope="module")
def database(lab):
    account = lab.account("one-database")
    account.client("rds").create_db_instance(DBInstanceIdentifier="orders", **DATABASE)
    return account


def imported(account, out, kind):
    stacks = import_stacks(account, out, kind)
    assert [fault for fault in stacks.lint() if fault.startswith("E")] == []
    assert stacks.unplaced() == []
    return stacks


def instance_with(account, out, **members):
    edit = rules.rewritten(lambda _, data: data["DBInstances"][0].update(members))
    with account.gateway.during("rds:DescribeDBInstances", edit):
        (only,) = imported(account, out, "aws_db_instance").resources
    return only.properties


def test_a_database_keeps_its_managed_directory(database, out):
    domain = {"Domain": "d-1234567890", "FQDN": "corp.example.com", "IAMRoleName": "directory", "Status": "joined"}
    written = instance_with(database, out, DomainMemberships=[domain])
    assert {name for name in written if name.startswith("Domain")} == {"Domain", "DomainIAMRoleName"}


def test_a_database_keeps_its_own_directory(database, out):
    secret = f"arn:aws:secretsmanager:{database.region}:{database.id}:secret:join-AbCdEf"
    domain = {"FQDN": "corp.example.com", "OU": "OU=db", "AuthSecretArn": secret, "DnsIps": ["10.0.0.3", "10.0.0.2"]}
    written = instance_with(database, out, DomainMemberships=[domain])
    assert (written["DomainFqdn"], written["DomainOu"]) == ("corp.example.com", "OU=db")
    assert written["DomainDnsIps"] == domain["DnsIps"]
    assert "DomainAuthSecretArn" in written


def test_a_database_keeps_the_region_of_its_replicated_backups(database, out):
    backups = [{"DBInstanceAutomatedBackupsArn": f"arn:aws:rds:eu-north-1:{database.id}:auto-backup:ab-orders"}]
    written = instance_with(database, out, DBInstanceAutomatedBackupsReplications=backups, StorageEncrypted=True)
    assert written["AutomaticBackupReplicationRegion"] == "eu-north-1"
    assert "AutomaticBackupReplicationKmsKeyId" in written


def test_a_replica_of_a_cluster_has_no_master_user(database, out):
    written = instance_with(database, out, ReadReplicaSourceDBClusterIdentifier="primary")
    assert "SourceDBClusterIdentifier" in written
    assert {"MasterUsername", "MasterUserPassword"} & written.keys() == set()


def test_a_database_is_written_for_a_reader_who_may_not_see_security_groups(database, out):
    with database.gateway.during("ec2:DescribeSecurityGroups", rules.denied):
        written = instance_with(database, out)
    assert {"EngineVersion", "PreferredBackupWindow"} <= written.keys()
    assert "Port" not in written


def test_a_standard_keeps_its_disabled_controls(canned):
    written = canned.declared("aws_securityhub_standards_subscription", "practices").properties
    assert [each["Reason"] for each in written["DisabledStandardsControls"]] == ["The root user has no password"]


def test_variables_that_lambda_cannot_decrypt_are_named(shop, out):
    def lock(_, data):
        for function in data["Functions"]:
            function["Environment"] = {"Error": {"ErrorCode": "AccessDeniedException", "Message": "No access"}}

    with shop.gateway.during("lambda:ListFunctions", rules.rewritten(lock)):
        reasons = [note["reason"] for note in imported(shop.account, out, "aws_lambda_function").report["notes"]]
    assert "its environment variables are left out, because Lambda answers AccessDeniedException" in reasons


TRUST = {"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}
CODE = {"Runtime": "python3.12", "Handler": "index.handler", "Code": {"ZipFile": "def handler(*_): pass"}}
BARE = {
    "Key": ("KMS::Key", {}),
    "Queue": ("SQS::Queue", {}),
    "Parameter": ("SSM::Parameter", {"Type": "String", "Value": "on"}),
    "Stream": ("Kinesis::Stream", {"ShardCount": 1}),
    "Database": ("RDS::DBInstance", DATABASE | {"DBInstanceIdentifier": "orders"}),
    "Cluster": ("RDS::DBCluster", LOGIN | {"Engine": "aurora-postgresql"}),
    "Role": ("IAM::Role", {"AssumeRolePolicyDocument": {"Version": "2012-10-17", "Statement": [TRUST]}}),
    "Function": ("Lambda::Function", CODE | {"Role": {"Fn::GetAtt": ["Role", "Arn"]}}),
    "Mapping": (
        "Lambda::EventSourceMapping",
        {"FunctionName": {"Ref": "Function"}, "EventSourceArn": {"Fn::GetAtt": ["Queue", "Arn"]}},
    ),
}


def unmentioned(account, group):
    """With the database in that security group alone."""
    groups = [{"VpcSecurityGroupId": group, "Status": "active"}]
    edit = rules.rewritten(lambda _, data: data["DBInstances"][0].update(VpcSecurityGroups=groups))
    with account.gateway.during("rds:DescribeDBInstances", edit):
        found = json.loads(stack(account, "drift", "bare", "--json").stdout)["resources"]
    return sorted(each["path"] for resource in found for each in resource["unmentioned"])


def test_what_aws_fills_in_is_no_drift_until_someone_changes_it(lab):
    account = lab.ministack_account("bare")
    resources = {name: {"Type": f"AWS::{kind}", "Properties": own} for name, (kind, own) in BARE.items()}
    create_stack(account, "bare", json.dumps({"Resources": resources}))
    ec2 = account.client("ec2")
    (default,) = ec2.describe_security_groups(GroupNames=["default"])["SecurityGroups"]
    assert unmentioned(account, default["GroupId"]) == []

    other = ec2.create_security_group(GroupName="open", Description="Made by hand")
    account.client("rds").modify_db_instance(
        DBInstanceIdentifier="orders", PubliclyAccessible=True, BackupRetentionPeriod=0, ApplyImmediately=True
    )
    assert unmentioned(account, other["GroupId"]) == [
        "BackupRetentionPeriod",
        "PubliclyAccessible",
        "VPCSecurityGroups",
    ]
