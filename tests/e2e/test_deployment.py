"""The templates and their README at work, in the emulator that really builds and imports stacks."""

import re

import pytest

from lab.estates import storefront
from lab.judges import files
from lab.judges.stacks import Stacks
from lab.product import import_stacks
from lab.stack_commands import create_stack, statuses


def storefront_stacks(account, out, *excluded):
    """The emulator gives a topic another default policy than AWS does, and knows no type for it."""
    return import_stacks(account, out, storefront.TYPES, "--excludes", ",".join(["aws_sns_topic_policy", *excluded]))


@pytest.fixture(scope="module")
def source(lab):
    return storefront.build(lab.ministack_account("storefront")).account


@pytest.fixture(scope="module")
def stacks(source):
    return storefront_stacks(source, source.work / "stacks")


def test_deployed_to_an_empty_account_it_gives_the_same_templates(lab, stacks, out):
    empty = lab.ministack_account("storefront-copy")
    client = empty.client("cloudformation")
    for name in stacks.order():
        create_stack(empty, name, stacks.paths[name].read_text())
    # A stack's resources are skipped, so the stacks go and leave them behind.
    for name in reversed(stacks.order()):
        client.delete_stack(StackName=name)
        client.get_waiter("stack_delete_complete").wait(StackName=name, WaiterConfig={"Delay": 1})
    assert stacks.templates.keys() == {"shared", "orders", "reviews"}
    assert storefront_stacks(empty, out).templates == stacks.templates


def test_the_readme_commands_adopt_everything(source, stacks, tmp_path, out):
    root = files.copy(storefront_stacks(source, tmp_path / "adopted", "aws_s3_bucket_policy").root, out)
    adopted = Stacks(source, root)
    for commands in re.findall(r"```sh\n(.*?)```", (root / "README.md").read_text(), re.S):
        source.must("bash", "-c", commands, cwd=root)

    client = source.client("cloudformation")
    assert statuses(source) == {"shared": "UPDATE_COMPLETE", "orders": "IMPORT_COMPLETE", "reviews": "IMPORT_COMPLETE"}
    for name, template in adopted.templates.items():
        owned = client.list_stack_resources(StackName=name)["StackResourceSummaries"]
        assert {each["LogicalResourceId"] for each in owned} == template["Resources"].keys()
    assert storefront_stacks(source, tmp_path / "again", "aws_s3_bucket_policy").resources == []
