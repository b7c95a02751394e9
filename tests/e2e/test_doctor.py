"""`unclick doctor` names what is wrong, and nothing else."""

import re

import pytest

from lab.estates import small
from lab.gateway import rules
from lab.judges.policy import Policy
from lab.product import CLOUDFORMATION, FINDINGS, unclick_in

FEW = ("--resources", "sqs,kms,s3")
SOUND = dict.fromkeys(["identity", "region", "provider", "terraform", "permissions"], "ok")


@pytest.fixture(scope="module")
def estate(lab):
    estate = small.build(lab.account("doctored"), prefix="doctored")
    for number in range(30):
        estate.queue(f"spare-{number}")
    return estate


@pytest.fixture
def doctor(estate, tmp_path):
    def run(*options, env=None, **expected):
        done = unclick_in(estate.account, tmp_path, "doctor", *options, env=env)
        found = {subject: word for word, subject in re.findall(r"^(\w+) +(\w+)", done.stdout, re.M)}
        assert found == {name: word for name, word in (SOUND | expected).items() if word}, done.stdout + done.stderr
        assert done.status == (FINDINGS if "failed" in expected.values() else 0)
        assert done.stdout.count("To mend:") == sum(word in ("failed", "warning") for word in expected.values())
        assert list(tmp_path.iterdir()) == []
        return done

    return run


def test_a_healthy_account_passes_under_the_least_policy_with_one_sample_of_each_type(estate, doctor):
    run = doctor()
    assert estate.account.id in run.stdout and "hashicorp/aws 6.46.0" in run.stdout and "1.15.5" in run.stdout
    assert [call.name for call in run.calls if call.writes] == []
    assert Policy(estate.account, "--format", "terraform").lacks(run.calls) == []
    assert len({call.body for call in run.calls if call.is_providers and call.name == "sqs:ListQueueTags"}) == 1


def test_denials_are_named_as_actions_also_those_of_the_provider(estate, doctor):
    gateway = estate.account.gateway
    with (
        gateway.during("kms:ListKeys", rules.denied),
        gateway.during("sqs:ListQueueTags", rules.for_the_provider(rules.denied)),
    ):
        run = doctor(*FEW, permissions="failed")
    assert re.findall(r"^ +(\w+:\w+)$", run.stdout, re.M) == ["kms:ListKeys", "sqs:ListQueueTags"]
    assert "unclick policy" in run.stdout


def test_missing_or_expired_credentials_are_the_identitys_fault(estate, doctor):
    blocked = {"identity": "failed", "region": "untried", "permissions": "untried"}
    assert "credentials" in doctor(env={"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}, **blocked).stdout
    with estate.account.gateway.during("sts:*", rules.expired):
        assert "expired" in doctor(**blocked).stdout


def test_a_missing_misspelt_or_disabled_region_is_not(estate, doctor):
    def only_elsewhere(call, send):
        is_disabled = "/ap-east-1/" in call.headers["authorization"]
        return rules.failing(403, "InvalidClientTokenId")(call, send) if is_disabled else send(call)

    blocked = {"region": "failed", "permissions": "untried"}
    assert "no region is set" in doctor(env={"AWS_REGION": None}, **blocked).stdout
    assert '"tokyo" is not the name of a region' in doctor("--regions", "tokyo", **blocked).stdout
    with estate.account.gateway.during("sts:*", only_elsewhere):
        assert "ap-east-1" in doctor("--regions", "ap-east-1", **blocked).stdout


def test_the_provider_and_terraform_are_checked_only_for_terraform(doctor, tmp_path_factory):
    empty = str(tmp_path_factory.mktemp("empty"))
    bare = {"UNCLICK_PLUGIN_DIR": None, "TF_CLI_CONFIG_FILE": None, "PATH": empty}
    run = doctor(*FEW, env=bare, provider="warning", terraform="warning", permissions="warning")
    assert "the first import downloads 6.46.0" in run.stdout and "install Terraform or OpenTofu" in run.stdout
    assert empty in doctor(*FEW, "--plugin-dir", empty, provider="failed", permissions="warning").stdout
    doctor(*FEW, *CLOUDFORMATION, env=bare, provider=None, terraform=None)
