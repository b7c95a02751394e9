"""`unclick verify`, with the real Terraform and OpenTofu."""

import json
import os
import signal
import subprocess
import threading

import pytest

from lab import tools
from lab.estates.seed import Estate
from lab.gateway import rules
from lab.judges import files
from lab.product import FAILED, FINDINGS, living_processes, unclick_in

IMPORT = ("import", "aws", "--resources", "sqs,aws_lambda_function,aws_iam_role,aws_vpc,aws_dynamodb_table")


@pytest.fixture(scope="module")
def estate(lab):
    estate = Estate(lab.account("verified"))
    for name in ("changed", "kept", "unlisted"):
        estate.queue(name, Attributes={"VisibilityTimeout": "60"})
    estate.network("main", "10.60", zones="")
    estate.function("mailer", estate.role("mailer", "lambda"), Environment={"Variables": {"API_TOKEN": "CANARY-old"}})
    key = [{"AttributeName": "id", "KeyType": "HASH"}], [{"AttributeName": "id", "AttributeType": "S"}]
    estate.aws("dynamodb").create_table(
        TableName="orders", KeySchema=key[0], AttributeDefinitions=key[1], BillingMode="PAY_PER_REQUEST"
    )
    return estate


@pytest.fixture(scope="module")
def first(estate):
    """With a stand-in on PATH that notes each command, and passes it on."""
    spy = estate.account.work / "spy/terraform"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$1" >> "$0.log"\nexec {tools.PROGRAMS}/terraform "$@"\n')
    spy.chmod(0o755)
    path = os.pathsep.join([str(spy.parent), os.environ["PATH"]])
    return unclick_in(estate.account, estate.account.work, *IMPORT, "--verify", env={"PATH": path})


@pytest.fixture
def code(first, tmp_path):
    return files.copy(first.out, tmp_path / "generated")


def verify(estate, code, *options, env=None):
    return unclick_in(estate.account, code.parent, "verify", code.name, *options, env=env)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_import_verifies_without_applying_and_its_folder_can_still_be_replaced(estate, first):
    verdict = "only imports: 7 resources; 1 update only to record a value in the state or mark it as sensitive"
    assert (first.status, first.stdout) == (0, f"generated: the plan {verdict}\n"), first.stderr
    assert (estate.account.work / "spy/terraform.log").read_text().split() == ["init", "validate", "plan", "show"]
    assert [call.name for call in first.calls if call.writes] == []
    assert files.leaked_secrets(first.out) == []
    assert unclick_in(estate.account, estate.account.work, *IMPORT).status == 0


@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_each_difference_is_explained_and_no_secret_shown(estate, code, program):
    edit(code / "network.tf", "10.60.0.0/16", "10.61.0.0/16")
    (code / "imports.tf").write_text(
        "".join(
            f"{each}\n"
            for each in files.IMPORT_BLOCK.findall((code / "imports.tf").read_text())
            if "unlisted" not in each
        )
    )

    def drift(_, reply):
        if "Attributes" in reply:
            reply["Attributes"]["VisibilityTimeout"] = "90"
        else:
            reply["Configuration"]["Environment"]["Variables"] |= {"API_TOKEN": "CANARY-new", "DB_PASSWORD": "CANARY-2"}

    gateway = estate.account.gateway
    with (
        gateway.during("sqs:GetQueueAttributes", rules.rewritten(drift), about="changed"),
        gateway.during("lambda:GetFunction", rules.rewritten(drift)),
    ):
        run = verify(estate, code, "--terraform", program, *(["--json"] if program == "tofu" else []))
    assert run.status == FINDINGS, run.stderr
    assert not files.CANARY.search((run.stdout + run.stderr).encode())
    if program == "tofu":
        document = json.loads(run.stdout)
        (module,) = document["modules"]
        assert (document["version"], document["only_imports"], module["imports"]) == (1, False, 3)
        found = {(each["kind"], *(own["path"] for own in each["settings"])) for each in module["differences"]}
        secrets = [f"environment[0].variables.{name}" for name in ("API_TOKEN", "DB_PASSWORD")]
        assert found == {
            ("create",),
            ("replace", "cidr_block"),
            ("update", "visibility_timeout_seconds"),
            ("update", *secrets),
        }
        return
    for line in [
        "    ~ visibility_timeout_seconds: 90 -> 60",
        '    ~ cidr_block: "10.60.0.0/16" -> "10.61.0.0/16"',
        "    ~ environment[0].variables.API_TOKEN: (secret) changed",
        "generated: 4 differences from a plan that only imports",
    ]:
        assert line in run.stdout.splitlines(), run.stdout
    for words in ["unlisted", "would be created", "destroyed and made again", "Do not apply this", "import again"]:
        assert words in run.stdout


@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_what_stops_a_plan_is_a_difference_too(estate, code, program):
    edit(code / "imports.tf", estate.id("aws_vpc", "main"), "vpc-0123456789abcdef0")
    edit(code / "database.tf", '"orders"\n', '"renamed"\n')
    run = verify(estate, code, "--terraform", program, "--json")
    (module,) = json.loads(run.stdout)["modules"]
    found = {each["kind"]: each["subject"] for each in module["differences"]}
    assert (run.status, module["errors"]) == (FINDINGS, [])
    assert found["missing"] == "aws_vpc.main"
    assert found["protected"] == "aws_dynamodb_table.orders"


def test_invalid_code_is_named_by_its_line(estate, code):
    (code / "extra.tf").write_text('\nresource "aws_sqs_queue" "extra" {\n  colour = "red"\n}\n')
    run = verify(estate, code)
    assert run.status == FINDINGS
    assert "! extra.tf:3 is not valid" in run.stdout and '"colour"' in run.stdout


def test_after_the_apply_it_finds_nothing_until_code_is_deleted(estate, code):
    estate.account.must("terraform", "init", cwd=code)
    estate.account.must("terraform", "apply", "-auto-approve", cwd=code)
    (code / "imports.tf").unlink()
    assert verify(estate, code).stdout == "generated: the plan changes nothing, with 7 resources in the state\n"
    state = (code / "terraform.tfstate").read_bytes()
    (code / "network.tf").unlink()
    run = verify(estate, code)
    assert (run.status, run.stdout.splitlines()[0]) == (FINDINGS, "- aws_vpc.main would be destroyed")
    assert (code / "terraform.tfstate").read_bytes() == state


def test_a_plan_that_cannot_be_made_fails_and_says_why(estate, code):
    with estate.account.gateway.during("ec2:DescribeVpcs", rules.denied):
        run = verify(estate, code)
    assert (run.status, run.stdout) == (FAILED, "")
    assert "UnauthorizedOperation" in run.stderr
    (code / "secrets.auto.tfvars").unlink()
    run = verify(estate, code)
    assert (run.status, run.stdout) == (FAILED, "")
    assert "bring secrets.auto.tfvars" in run.stderr


def test_without_terraform_an_import_fails_before_it_reads(estate, tmp_path):
    run = unclick_in(estate.account, tmp_path, *IMPORT, "--verify", env={"PATH": str(tmp_path)})
    assert (run.status, run.calls) == (FAILED, [])
    assert "install Terraform or OpenTofu" in run.stderr


def test_stopping_it_ends_terraform_and_removes_the_plan(estate, code, tmp_path):
    reached, released, scratch = threading.Event(), threading.Event(), tmp_path / "scratch"
    scratch.mkdir()
    # Providers put their sockets elsewhere, since that path would be too long for one.
    env = estate.account.env({"TMPDIR": str(scratch), "PLUGIN_UNIX_SOCKET_DIR": "/tmp"})
    with (
        estate.account.gateway.during("ec2:DescribeVpcs", rules.held(reached, released)),
        subprocess.Popen([tools.UNCLICK, "verify", code], env=env) as process,
    ):
        while not reached.wait(0.1):
            assert process.poll() is None
        (terraform,) = (pid for pid, parent in living_processes().items() if parent == process.pid)
        family = {terraform, *(pid for pid, parent in living_processes().items() if parent == terraform)}
        process.send_signal(signal.SIGTERM)
        released.set()
        assert process.wait() == 143
    assert (family & living_processes().keys(), list(scratch.iterdir())) == (set(), [])
