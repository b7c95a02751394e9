"""How AWS answers changes nothing: the same account gives the same bytes."""

import re
from dataclasses import replace

import pytest

from lab.estates.seed import Estate
from lab.gateway import rules
from lab.judges import files
from lab.product import UNPACED, import_estate


def assert_same_output(imported, out):
    run = import_estate(imported.estate, out).succeeded()
    assert files.differences(imported.root, out) == []
    return run


@pytest.mark.full(but="awkward")
@pytest.mark.parametrize("estate", ["shop", "services", "awkward"])
def test_listing_order_changes_nothing(request, estate, out):
    imported = request.getfixturevalue(estate)
    with imported.gateway.during("*", rules.reversed_listings):
        assert_same_output(imported, out)


def test_ordered_lists_keep_their_order(services):
    stages = services.resource("aws_codepipeline", "site").written("stage")
    assert [stage["name"] for stage in stages] == ["Source", "Approval", "Deploy"]


def test_throttling_changes_nothing(small, out):
    with (
        small.gateway.during("kms:ListKeys", rules.throttled(5)),
        small.gateway.during("ec2:*", rules.throttled(1)),
        small.gateway.during("iam:*", rules.throttled(1)),
    ):
        run = assert_same_output(small, out)
    assert sum(call.name == "kms:ListKeys" for call in run.calls) > 5


def test_fields_newer_than_the_tool_change_nothing(small, out):
    def with_new_field(call, send):
        reply = send(call)
        if call.service not in ("ec2", "iam", "kms"):
            return reply
        body = re.sub(rb"<(vpcId|RoleName)>", rb"<futureField><item>1</item></futureField>\g<0>", reply.body)
        return replace(reply, body=re.sub(rb'^\{(?=\s*")', rb'{"FutureField":{"a":[1]},', body))

    with small.gateway.during("*", with_new_field):
        assert_same_output(small, out)


def test_every_page_is_read_in_nested_lists_too(lab, out):
    estate = Estate(lab.account("crowd"))
    iam, gateway = estate.aws("iam"), estate.account.gateway
    roles = [f"role-{number:03}" for number in range(101)]
    users = [f"user-{number:03}" for number in range(150)]
    for role in roles:
        estate.role(role, "ec2")
    iam.create_group(GroupName="everyone")
    for user in users:
        iam.create_user(UserName=user)
        iam.add_user_to_group(GroupName="everyone", UserName=user)
    for action in ("ListRoles", "ListUsers", "GetGroup", "ListGroupsForUser"):
        gateway.on(f"iam:{action}", rules.paged(100))

    run = import_estate(estate, out, "--resources", "iam", *UNPACED).succeeded()
    assert run.proven("aws_iam_role") == roles
    assert run.proven("aws_iam_user_group_membership") == [f"{user}/everyone" for user in users]
