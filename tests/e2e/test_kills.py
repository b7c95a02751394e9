"""A run that is killed at any rename leaves no secret for git, and the next run mends the folder."""

import itertools
import json
import shutil
import signal
from pathlib import Path

import pytest

from lab.estates.seed import Estate
from lab.judges import files, git
from lab.kills import Killer
from lab.product import CLOUDFORMATION, FAILED, unclick_in
from lab.tools import REPOSITORY

FIXTURES = REPOSITORY / "crates/unclick/tests/fixtures/v1"
SECRETS = ["not-a-real-key", "CANARY"]
GENERATE = ("generate", FIXTURES / "library.json")


@pytest.fixture(scope="module")
def account(lab):
    return lab.account("killed")


@pytest.fixture(scope="module")
def killer(account):
    return Killer(account.work)


def kills(account, killer, start, *command):
    """Copies of `start`, in which the command was killed at its first step, its second, and so on."""
    for step in itertools.count(1):
        folder = shutil.copytree(start, start.with_name(f"killed-{step}"))
        run = unclick_in(account, folder, *command, env=killer.at(step, Path("infra")))
        if run.status != -signal.SIGKILL:
            assert (run.status, step > 3) == (0, True), run.stderr
            return
        assert git.leaks(git.staged(account, folder), SECRETS) == [], step
        yield folder


def whole_run(account, start, *command):
    folder = shutil.copytree(start, start.with_name("whole"))
    unclick_in(account, folder, *command).succeeded()
    return folder


@pytest.fixture
def start(tmp_path):
    (tmp_path / "start").mkdir()
    return tmp_path / "start"


@pytest.mark.full
def test_a_new_folder_appears_whole_or_not_at_all(account, killer, start):
    command = (*GENERATE, "--out", "infra/new")
    (start / "infra").mkdir()
    whole = whole_run(account, start, *command)
    for folder in kills(account, killer, start, *command):
        assert files.contents(folder / "infra/new") in ({}, files.contents(whole / "infra/new"))
        unclick_in(account, folder, *command).succeeded()
        assert files.differences(folder, whole) == []


@pytest.mark.full
def test_a_rerun_is_undone_and_then_done(account, killer, start):
    unclick_in(account, start, *GENERATE, "--out", "infra", "--resources", "sqs,vpc", "--as-module").succeeded()
    (start / "infra/backend.tf").write_text("# mine\n")
    command = (*GENERATE, "--out", "infra")
    whole = whole_run(account, start, *command)
    for folder in kills(account, killer, start, *command):
        undone = shutil.copytree(folder, folder.with_name(f"{folder.name}-undone"))
        assert unclick_in(account, undone, *command, "--names", "absent.json").status == FAILED
        assert files.contents(undone) in (files.contents(start), files.contents(whole))
        unclick_in(account, folder, *command).succeeded()
        assert files.differences(folder, whole) == []


@pytest.mark.full
def test_undoing_can_be_killed_too_and_keeps_an_edit_that_was_made_in_between(account, killer, start):
    unclick_in(account, start, *GENERATE, "--out", "infra").succeeded()
    command = (*GENERATE, "--out", "infra", "--as-module")
    whole = whole_run(account, start, *command)
    assert unclick_in(account, start, *command, env=killer.at(30, Path("infra"))).status == -signal.SIGKILL
    (start / "infra/imports.tf").write_text("# typed after the kill\n")
    for folder in kills(account, killer, start, *command):
        unclick_in(account, folder, *command).succeeded()
        assert files.differences(folder, whole) == ["infra/imports.tf.1.backup"]
        assert (folder / "infra/imports.tf.1.backup").read_text() == "# typed after the kill\n"


@pytest.mark.parametrize(
    "options",
    [pytest.param((), marks=pytest.mark.full), ("--tfstate", "--merge", "infra/terraform.tfstate", "--overwrite")],
)
def test_an_append_and_its_retry_give_one_whole_append(account, killer, start, options):
    unclick_in(account, start, *GENERATE, "--out", "infra", "--resources", "vpc", "--tfstate").succeeded()
    (start / "infra/.gitignore").write_text("terraform.tfstate\n")
    command = (*GENERATE, "--append", "--out", "infra", *options)
    whole = whole_run(account, start, *command)
    for folder in kills(account, killer, start, *command):
        unclick_in(account, folder, *command).succeeded()
        assert files.code(folder) == files.code(whole)
        state = "infra/terraform.tfstate"
        assert json.loads((folder / state).read_text()) == json.loads((whole / state).read_text())
        assert [name for name in files.differences(folder, whole) if "tfstate" not in name] == []


def test_a_snapshot_and_its_secrets_and_packages_change_together(lab, killer, start):
    estate = Estate(lab.account("rescanned"))
    account = estate.account
    command = ("scan", "aws", "--resources", "lambda", *CLOUDFORMATION, "--out", "infra/prod.json")
    estate.function("worker", estate.role("worker", "lambda"), Environment={"Variables": {"API_KEY": "CANARY-old"}})
    unclick_in(account, start, *command).succeeded()
    (start / "infra/prod.files/mine.txt").write_text("mine")
    variables = {"Variables": {"DB_PASSWORD": "CANARY-new"}}
    estate.aws("lambda").update_function_configuration(FunctionName="worker", Environment=variables)
    whole = whole_run(account, start, *command)
    assert (whole / "infra/prod.files/mine.txt").read_text() == "mine"
    for folder in kills(account, killer, start, *command):
        unclick_in(account, folder, "graph", "infra/prod.json").succeeded()
        assert files.contents(folder) in (files.contents(start), files.contents(whole))


def test_another_accounts_snapshot_and_folder_are_refused_before_the_scan(account, start):
    for name in ("library.json", "secrets.library.json"):
        shutil.copy(FIXTURES / name, start)
    unclick_in(account, start, *GENERATE, "--out", "infra").succeeded()
    before = files.contents(start)
    for command in (("scan", "aws", "--out", "library.json"), ("import", "aws", "--out", "infra")):
        run = unclick_in(account, start, *command)
        assert (run.status, f"123456789012, not of {account.id}" in run.stderr) == (FAILED, True), run.stderr
        assert {call.service for call in run.calls} == {"sts"}
    assert files.contents(start) == before
