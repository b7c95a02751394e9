"""A region that is forbidden, down or rejects the credentials costs only itself, and is one finding."""

import json

import pytest

from lab.estates.seed import Estate
from lab.gateway import rules, wire
from lab.product import FAILED, PARTIAL, unclick, unclick_in

OPEN, LOST = "eu-west-1", "eu-west-2"
# As in the policy that Control Tower attaches.
EXEMPT = {"sts", "iam", "kms", "acm", "config", "wafv2", "directconnect"}
SOME = "--resources=sqs,sns,vpc,kms"


@pytest.fixture(scope="module")
def account(lab):
    account = lab.account("lost-regions", OPEN)
    Estate(account).queue("kept")
    account.client("sqs", LOST).create_queue(QueueName="hidden")
    return account


def there(fault, spared=()):
    return lambda call, send: fault(call, send) if call.region == LOST and call.service not in spared else send(call)


def forbidden(call, _):
    said = f"User: scan is not authorized to perform: {call.name} with an explicit deny in a service control policy"
    return wire.error(call, 403, "AccessDenied", said)


def scan(account, out, *options, regions=(OPEN, LOST)):
    options = ("--format=cloudformation", "--retry-number=1", f"--regions={','.join(regions)}", *options)
    run = unclick(account, "scan", "aws", *options, out=out)
    return run, json.loads(out.read_text()) if out.exists() else None


def lost_in(snapshot):
    return [(own["kind"], own["reason"]) for own in snapshot["cloudformation"]["findings"] if own.get("region") == LOST]


def test_a_region_that_a_policy_forbids_is_one_note(account, tmp_path):
    with account.gateway.during("*", there(forbidden, EXEMPT)):
        run, snapshot = scan(account, tmp_path / "new.json")
    assert run.status == 0, run.stderr
    [(kind, reason)] = [own for own in lost_in(snapshot) if own[0] != "skipped"]
    assert (kind, reason.split(":")[0]) == ("unavailable", f"a service control policy denies {LOST}")

    scan(account, tmp_path / "old.json", SOME)
    diff = json.loads(unclick_in(account, tmp_path, "diff", "old.json", "new.json", "--json").stdout)
    assert diff["removed"] == []
    assert any("hidden" in gap["id"] and "service control policy" in gap["reason"] for gap in diff["not_compared"])


def test_a_policy_against_one_service_stays_a_problem_in_the_words_of_aws(account, tmp_path):
    with account.gateway.during("sqs:*", there(forbidden)):
        run, _ = scan(account, tmp_path / "new.json", SOME)
    assert (run.status, "explicit deny in a service control policy" in run.stderr) == (PARTIAL, True), run.stderr


@pytest.mark.parametrize("regions", [(OPEN, LOST), (LOST, OPEN)])
@pytest.mark.parametrize("fault", [rules.failing(403, "InvalidClientTokenId"), rules.failing(503, "Unavailable")])
def test_a_region_that_does_not_answer_is_one_problem(account, tmp_path, fault, regions):
    with account.gateway.during("*", there(fault)):
        run, snapshot = scan(account, tmp_path / "new.json", SOME, regions=regions)
    assert (run.status, snapshot["regions"]) == (PARTIAL, [OPEN]), run.stderr
    assert [(kind, reason.split(":")[0]) for kind, reason in lost_in(snapshot)] == [
        ("unreadable", f"cannot use {LOST}")
    ]
    assert "kept" in json.dumps(snapshot["cloudformation"]["resources"])


def test_so_is_one_that_stops_answering_after_the_login(account, tmp_path):
    logins = []

    def rejecting(call, send):
        logins.extend([call] * (call.service == "sts"))
        is_first_login = call.service == "sts" and len(logins) == 1
        return send(call) if is_first_login else rules.failing(403, "InvalidClientTokenId")(call, send)

    with account.gateway.during("*", there(rejecting)):
        run, snapshot = scan(account, tmp_path / "new.json", SOME)
    assert (run.status, [kind for kind, _ in lost_in(snapshot)]) == (PARTIAL, ["unreadable"]), run.stderr
    assert "kept" in json.dumps(snapshot["cloudformation"]["resources"])


def test_a_key_that_every_region_comes_to_reject_ends_the_run(account, tmp_path):
    calls = []

    def revoked(call, send):
        calls.append(call)
        return send(call) if len(calls) <= 2 else rules.failing(403, "InvalidClientTokenId")(call, send)

    with account.gateway.during("*", revoked):
        run, snapshot = scan(account, tmp_path / "new.json", SOME)
    assert (run.status, snapshot) == (FAILED, None), run.stderr
