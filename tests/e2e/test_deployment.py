"""The templates and their README at work, in the emulator that really builds and imports stacks."""

import re

import pytest

from lab.estates import storefront
from lab.judges import files
from lab.judges.stacks import Stacks
from lab.product import unclick

CAPABILITIES = ["CAPABILITY_NAMED_IAM"]


def import_stacks(account, out, *excluded):
    """The emulator gives a topic another default policy than AWS does, and knows no type for it."""
    options = ("--excludes", ",".join(["aws_sns_topic_policy", *excluded]))
    run = unclick(
        account, "import", "aws", "--format", "cloudformation", "--resources", storefront.TYPES, *options, out=out
    )
    assert run.status == 0, run.stderr
    return Stacks(account, out)


@pytest.fixture(scope="module")
def source(lab):
    return storefront.build(lab.ministack_account("storefront")).account


@pytest.fixture(scope="module")
def stacks(source):
    return import_stacks(source, source.work / "stacks")


def test_deployed_to_an_empty_account_it_gives_the_same_templates(lab, stacks, out):
    empty = lab.ministack_account("storefront-copy")
    client = empty.client("cloudformation")
    for name in stacks.order():
        client.create_stack(StackName=name, TemplateBody=stacks.paths[name].read_text(), Capabilities=CAPABILITIES)
        client.get_waiter("stack_create_complete").wait(StackName=name, WaiterConfig={"Delay": 1})
    # A stack's resources are skipped, so the stacks go and leave them behind.
    for name in reversed(stacks.order()):
        client.delete_stack(StackName=name)
        client.get_waiter("stack_delete_complete").wait(StackName=name, WaiterConfig={"Delay": 1})
    assert stacks.templates.keys() == {"shared", "orders", "reviews"}
    assert import_stacks(empty, out).templates == stacks.templates


def test_the_readme_commands_adopt_everything(source, stacks, tmp_path, out):
    root = files.copy(import_stacks(source, tmp_path / "adopted", "aws_s3_bucket_policy").root, out)
    adopted = Stacks(source, root)
    for commands in re.findall(r"```sh\n(.*?)```", (root / "README.md").read_text(), re.S):
        source.must("bash", "-c", commands, cwd=root)

    client = source.client("cloudformation")
    statuses = {stack["StackName"]: stack["StackStatus"] for stack in client.describe_stacks()["Stacks"]}
    assert statuses == {"shared": "UPDATE_COMPLETE", "orders": "IMPORT_COMPLETE", "reviews": "IMPORT_COMPLETE"}
    for name, template in adopted.templates.items():
        owned = client.list_stack_resources(StackName=name)["StackResourceSummaries"]
        assert {each["LogicalResourceId"] for each in owned} == template["Resources"].keys()
    assert import_stacks(source, tmp_path / "again", "aws_s3_bucket_policy").resources == []
