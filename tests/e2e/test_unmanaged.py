"""`--unmanaged` on an account that hand-written Terraform built, and that people then changed in the console."""

import json
import shutil

import pytest

from lab.estates.seed import Estate, allow, policy, tcp
from lab.judges.plan import Plan, apply
from lab.product import CLOUDFORMATION, import_estate, unclick

PROJECT = """
provider "aws" {
  s3_use_path_style = true
}

locals {
  read = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }]
  })
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_vpc" "main" {
  cidr_block = "10.70.0.0/16"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "inline" {
  vpc_id = aws_vpc.main.id
  ingress {
    protocol    = "6"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16", "10.2.0.0/16"]
    self        = true
  }
  egress {
    protocol        = "-1"
    from_port       = 0
    to_port         = 0
    security_groups = [aws_security_group.apart.id]
  }
}

resource "aws_security_group" "apart" {
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group_rule" "apart" {
  security_group_id = aws_security_group.apart.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 80
  to_port           = 80
  cidr_blocks       = ["10.1.0.0/16", "10.2.0.0/16"]
}

resource "aws_route_table" "inline" {
  vpc_id = aws_vpc.main.id
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route_table" "apart" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "apart" {
  route_table_id         = aws_route_table.apart.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_network_acl" "inline" {
  vpc_id = aws_vpc.main.id
  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    from_port  = 443
    to_port    = 443
    cidr_block = "0.0.0.0/0"
  }
}

resource "aws_alb_target_group" "web" {
  vpc_id   = aws_vpc.main.id
  protocol = "HTTP"
  port     = 80
}

resource "aws_iam_policy" "read" {
  name   = "read"
  policy = local.read
}

resource "aws_iam_role" "inline" {
  name               = "inline"
  assume_role_policy = local.trust
  inline_policy {
    name   = "read"
    policy = local.read
  }
}

resource "aws_iam_role" "apart" {
  name               = "apart"
  assume_role_policy = local.trust
}

resource "aws_iam_policy_attachment" "read" {
  name       = "readers"
  policy_arn = aws_iam_policy.read.arn
  roles      = [aws_iam_role.apart.name]
}

resource "aws_iam_user" "ann" {
  name = "ann"
}

resource "aws_iam_group" "staff" {
  name = "staff"
}

resource "aws_iam_group_membership" "staff" {
  name  = "staff"
  group = aws_iam_group.staff.name
  users = [aws_iam_user.ann.name]
}

resource "aws_s3_bucket" "inline" {
  bucket = "unmanaged-inline"
  versioning {
    enabled = true
  }
}
"""


class HalfManaged:
    """The estate's manifest is what may be imported, and `inline` what may only be named."""

    def __init__(self, account):
        self.account, self.estate = account, Estate(account)
        self.project = account.work / "project"
        self.project.mkdir()
        (self.project / "main.tf").write_text(PROJECT)
        apply(account, self.project, "-parallelism=20")
        # No code lies beside this copy.
        self.state = shutil.copy(self.project / "terraform.tfstate", account.work / "alone.tfstate")
        resources = json.loads(self.state.read_text())["resources"]
        self.ids = {f"{own['type']}.{own['name']}": own["instances"][0]["attributes"]["id"] for own in resources}
        self.inline = sorted([*self._change_network(), *self._change_the_rest()])

    def _change_network(self):
        estate, ids, ec2 = self.estate, self.ids, self.estate.aws("ec2")
        estate.subnet("added", ids["aws_vpc.main"], "10.70.1.0/24")
        ssh = tcp(22, IpRanges=[{"CidrIp": "10.9.0.0/16"}])
        estate.admit("ssh", ids["aws_security_group.apart"], ssh)
        added = ec2.authorize_security_group_ingress(GroupId=ids["aws_security_group.inline"], IpPermissions=[ssh])
        yield added["SecurityGroupRules"][0]["SecurityGroupRuleId"]

        for table in ("aws_route_table.inline", "aws_route_table.apart"):
            gateway = ids["aws_internet_gateway.main"]
            ec2.create_route(RouteTableId=ids[table], DestinationCidrBlock="192.0.2.0/24", GatewayId=gateway)
        estate.record("aws_route", "added", f"{ids['aws_route_table.apart']}_192.0.2.0/24")
        yield f"{ids['aws_route_table.inline']}_192.0.2.0/24"

        acl = ids["aws_network_acl.inline"]
        rule = {"RuleNumber": 200, "Protocol": "6", "RuleAction": "allow", "PortRange": {"From": 0, "To": 1023}}
        for egress in (False, True):
            ec2.create_network_acl_entry(NetworkAclId=acl, Egress=egress, CidrBlock="10.9.0.0/16", **rule)
        estate.record("aws_network_acl_rule", "added", f"{acl}:200:6:true")
        yield f"{acl}:200:6:false"

    def _change_the_rest(self):
        estate, iam, read = self.estate, self.estate.aws("iam"), self.ids["aws_iam_policy.read"]
        for role in ("inline", "apart"):
            iam.put_role_policy(RoleName=role, PolicyName="added", PolicyDocument=policy(allow("sqs:*", "*")))
        estate.record("aws_iam_role_policy", "added", "apart:added")
        yield "inline:added"
        iam.attach_role_policy(RoleName="inline", PolicyArn=read)
        yield f"inline/{read}"

        iam.create_group(GroupName=estate.record("aws_iam_group", "admins", "admins"))
        iam.add_user_to_group(UserName="ann", GroupName="admins")
        estate.record("aws_iam_user_group_membership", "ann", "ann/admins")

        bucket = estate.record("aws_s3_bucket_cors_configuration", "added", self.ids["aws_s3_bucket.inline"])
        rules = [{"AllowedMethods": ["GET"], "AllowedOrigins": ["*"]}]
        estate.aws("s3").put_bucket_cors(Bucket=bucket, CORSConfiguration={"CORSRules": rules})

    def hand_made(self, *but):
        return sorted((entry.type, entry.id) for entry in self.estate.manifest if entry.type not in but)


@pytest.fixture(scope="module")
def half(lab):
    return HalfManaged(lab.account("unmanaged"))


def imported(run):
    return sorted((resource["type"], resource["id"]) for resource in run.succeeded().report["resources"])


def noted(run, kind):
    return sorted(note["id"] for note in run.notes(kind, ""))


def test_only_what_was_added_by_hand_is_imported(half, out):
    run = import_estate(half.estate, out, "--unmanaged", half.project)
    assert imported(run) == half.hand_made()
    assert noted(run, "inline") == half.inline
    (note,) = run.notes("managed", "aws_alb_target_group.web")
    assert note["id"] == half.ids["aws_alb_target_group.web"]
    assert "terraform.tfstate" in note["reason"]
    assert not run.notes("inline", "seems")
    operations = {call.action for call in run.calls}
    assert "GetGroup" in operations  # only the provider makes these calls, and it has read the new group alone
    assert not operations & {"GetRole", "GetUser", "DescribeVpcAttribute"}
    assert Plan(half.account, out).unclean() == []


def test_a_state_alone_gives_the_same_and_admits_to_guessing(half, out):
    run = import_estate(half.estate, out, "--unmanaged", half.state)
    assert imported(run) == half.hand_made()
    assert noted(run, "inline") == half.inline
    assert run.notes("inline", "seems to list") and run.notes("managed", "seems to manage it through aws_s3_bucket")


def test_a_whole_snapshot_names_the_routes_and_rules_that_it_cannot_import(half, out):
    snapshot = out.with_name("whole.json")
    assert unclick(half.account, "scan", "aws", out=snapshot).status == 0
    run = unclick(half.account, "generate", snapshot, "--unmanaged", half.project, out=out)
    assert imported(run) == half.hand_made("aws_route", "aws_network_acl_rule")
    assert noted(run, "inline") == half.inline
    lacking = sorted((note["type"], note["id"]) for note in run.notes("inexpressible", "a resource of its own"))
    assert sorted(imported(run) + lacking) == half.hand_made()


def test_a_selection_reaches_through_what_is_managed(half, out):
    run = import_estate(half.estate, out, "--unmanaged", half.project, "--from", half.ids["aws_vpc.main"])
    network = {"aws_subnet", "aws_route", "aws_network_acl_rule"}
    assert imported(run) == [own for own in half.hand_made() if own[0] in network]


def test_templates_leave_out_the_same(half, out):
    run = import_estate(half.estate, out, "--unmanaged", half.project, *CLOUDFORMATION)
    within = ("aws_iam_user_group_membership", "aws_s3_bucket_cors_configuration")  # a managed user's and bucket's
    assert [kind for kind, _ in imported(run)] == [kind for kind, _ in half.hand_made(*within)]
    assert all(run.notes("inexpressible", kind) for kind in within)
    assert len(noted(run, "inline")) == len(half.inline)
