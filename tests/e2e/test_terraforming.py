"""Terraforming's subcommands print blocks that stand alone, and states with the same labels."""

import json
import re

import pytest

from lab.estates.seed import policy, trust
from lab.gateway import rules
from lab.judges.plan import diagnostics, pending
from lab.product import FAILED, unclick_in

PROVIDER = 'provider "aws" {}\n'
HEADER = re.compile(r'^(\w+) (?:"([^"]+)" )?(?:"([^"]+)" )?\{', re.M)
# Where an estate of the lab has what each subcommand prints.
SUBCOMMANDS = {
    "shop": "alb asg cwa dbpg dbsn ec2 ecc ecsn eip iamip iamp iampa iamr iamrp igw kmsa kmsk nat r53r r53z rds rt rta "
    "s3 sg sn snss snst sqs vpc",
    "servers": "elb lc nacl nif",
    "services": "ddb iamg iamgm iamgp iamu iamup",
    "backends": "efs rs vgw",
}


def terraforming(account, folder, *arguments, status=0, env=None):
    return unclick_in(account, folder, "terraforming", *arguments, env=env).ended_with(status)


def test_every_subcommand_is_tried(small, tmp_path):
    listed = [line.split()[0] for line in terraforming(small.account, tmp_path, "help").stdout.splitlines()]
    assert sorted([*" ".join(SUBCOMMANDS.values()).split(), "dbsg"]) == listed


@pytest.mark.full(but="services")
@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_the_outputs_stand_together_in_one_folder(request, name, tmp_path):
    account = request.getfixturevalue(name).account
    (tmp_path / "provider.tf").write_text(PROVIDER)
    for subcommand in SUBCOMMANDS[name].split():
        code = terraforming(account, tmp_path, subcommand).stdout
        assert {"resource"} <= {kind for kind, _, _ in HEADER.findall(code)} <= {"resource", "variable"}, subcommand
        assert "CANARY" not in code
        (tmp_path / f"{subcommand}.tf").write_text(code)
    assert diagnostics(account, tmp_path) == []


def test_code_and_merged_states_plan_no_changes(small, tmp_path):
    account, state = small.account, tmp_path / "terraform.tfstate"
    merge = ("--tfstate", "--merge", state.name, "--overwrite")
    (tmp_path / "provider.tf").write_text(PROVIDER)
    (tmp_path / "vpc.tf").write_text(terraforming(account, tmp_path, "vpc").stdout)
    state.write_text(first := terraforming(account, tmp_path, "vpc", "--tfstate").stdout)

    assert "does not declare aws_s3_bucket." in terraforming(account, tmp_path, "s3", *merge, status=FAILED).stderr
    printed = terraforming(account, tmp_path, "s3", *merge, "--no-overwrite").stdout
    assert state.read_text() == first

    (tmp_path / "s3.tf").write_text(terraforming(account, tmp_path, "s3", "--tfstate", "--no-tfstate").stdout)
    assert terraforming(account, tmp_path, "s3", *merge).stdout == ""
    assert state.read_text() == printed
    assert json.loads(printed)["lineage"] == json.loads(first)["lineage"]
    assert state.stat().st_mode & 0o777 == 0o600
    assert "/terraform.tfstate\n" in (tmp_path / ".gitignore").read_text()

    assert "Skipped aws_s3_bucket small-open" in terraforming(account, tmp_path, "s3", *merge).stderr
    assert state.read_text() == printed
    assert pending(account, tmp_path) == ""


def test_roles_keep_descriptions_and_attachments_are_apart(lab, tmp_path):
    account = lab.account("terraforming")
    iam, managed = account.client("iam"), "arn:aws:iam::aws:policy/ReadOnlyAccess"
    iam.create_role(RoleName="audit", Description="Reads it all", AssumeRolePolicyDocument=policy(trust("ec2")))
    for kind in ("user", "group"):
        getattr(iam, f"create_{kind}")(**{f"{kind.title()}Name": "audit"})
    for kind in ("role", "user", "group"):
        getattr(iam, f"attach_{kind}_policy")(**{f"{kind.title()}Name": "audit"}, PolicyArn=managed)
    assert re.search(r'description += "Reads it all"', terraforming(account, tmp_path, "iamr").stdout)
    run = terraforming(account, tmp_path, "iampa")
    types = sorted(kind for _, kind, _ in HEADER.findall(run.stdout))
    assert types == [f"aws_iam_{kind}_policy_attachment" for kind in ("group", "role", "user")]
    assert "aws_iam_policy_attachment is exclusive" in run.stderr


def test_profile_region_and_assume_choose_who_reads_where(small, tmp_path):
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/credentials").write_text("[old]\naws_access_key_id = OLD\naws_secret_access_key = testing\n")
    role, env = f"arn:aws:iam::{small.account.id}:role/app", {"HOME": str(tmp_path), "AWS_REGION": "eu-west-1"}
    flags = ("--profile", "old", "--region", small.estate.region, "--assume", role, "--use-bundled-cert")
    assumed = rules.rewritten(lambda _, data: data["Credentials"].update(AccessKeyId="ASSUMED"))
    with small.gateway.during("sts:AssumeRole", assumed):
        run = terraforming(small.account, tmp_path, "sqs", *flags, env=env)
    assert run.stdout.count('resource "aws_sqs_queue"') == 2
    assert {(call.name == "sts:AssumeRole", call.access_key) for call in run.calls} == {
        (True, "OLD"),
        (False, "ASSUMED"),
    }
    assert "AWS_CA_BUNDLE" in run.stderr

    undone = ("--no-profile", "--no-region", "--no-assume", "--no-use-bundled-cert")
    run = terraforming(small.account, tmp_path, "sqs", *flags, *undone, env=env)
    assert (run.stdout, {call.access_key for call in run.calls}) == ("", {"testing"})
    assert "AWS_CA_BUNDLE" not in run.stderr
