"""The commands in the manual work, and its links lead somewhere."""

import os
import re
import shlex

import pytest

from lab.gateway import rules
from lab.manual import commands, shape
from lab.product import FINDINGS, WRONG_USAGE, unclick
from lab.terminal import ENTER, in_terminal
from lab.tools import REPOSITORY, UNCLICK

PAGES = sorted(str(path.relative_to(REPOSITORY)) for path in [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])
TASKS = [
    "README.md",
    *(f"docs/{name}.md" for name in ["first-import", "one-system", "existing-projects", "cloudformation", "ci"]),
]


@pytest.mark.full(but="README.md")
@pytest.mark.parametrize("page", TASKS)
def test_a_task_can_be_followed_from_top_to_bottom(shop, shop_snapshot, tmp_path, page):
    account, folder = shop.account, tmp_path / "work"
    folder.mkdir()
    if "existing" in page:
        for name, kinds in [("network", "vpc,subnet"), ("infra", "sqs")]:
            assert unclick(account, "generate", shop_snapshot, "-r", kinds, "--tfstate", out=folder / name).status == 0
    env = {"PATH": os.pathsep.join([str(UNCLICK.parent), account.env()["PATH"]]), "TF_CLI_ARGS_apply": "-auto-approve"}
    assert commands(page)
    account.gateway.calls.clear()
    for command, promised in commands(page):
        shell = ["bash", "-eo", "pipefail", "-c", command]
        if "--interactive" in command:
            with in_terminal(shell, folder, account.env(env)) as terminal:
                terminal.expect("resources picked")
                assert terminal.finish(f"/ecs_service{ENTER} {ENTER}") == 0, terminal.text
            continue
        in_region = rules.canned(lambda _: {"LocationConstraint": account.region})
        with account.gateway.during("s3:GetBucketLocation", in_region, about="my-templates"):
            done = account.run(*shell, cwd=folder, env=env)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        for line in promised.splitlines():
            assert shape(line) in shape(done.stderr + done.stdout), f"{command}\n{done.stdout}{done.stderr}"
    if "cloudformation" not in page:
        assert [call.name for call in account.gateway.calls if call.writes] == []


def test_the_japanese_readme_has_the_same_commands_and_links():
    def links(page):
        return set(re.findall(r"\]\((docs/[^)]+)\)", (REPOSITORY / page).read_text()))

    assert commands("README.ja.md", only_runnable=False) == commands("README.md", only_runnable=False)
    assert links("README.ja.md") == links("README.md")


def test_every_other_command_is_at_least_right_usage(lab, dead_endpoint, tmp_path):
    account = lab.account("manual")
    lines = {line for page in PAGES for line, _ in commands(page, only_runnable=False)}
    lines -= {line for page in TASKS for line, _ in commands(page)}
    calls = {
        call for line in lines for call in re.findall(r"(?:^|[|&] )unclick ([^|>&]+)", line) if "--catalog" not in call
    }
    assert len(calls) > 10
    for call in calls:
        done = account.run(UNCLICK, *shlex.split(call), cwd=tmp_path, env=dead_endpoint | {"AWS_MAX_ATTEMPTS": "1"})
        assert done.returncode not in (WRONG_USAGE, FINDINGS) or "doctor" in call, f"{call}\n{done.stderr}"


def test_every_link_leads_to_a_file_and_a_heading():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in (REPOSITORY / name for name in PAGES):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert broken == []
