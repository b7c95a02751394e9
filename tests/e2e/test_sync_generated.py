"""`sync` on the code that unclick wrote, after changes that a seed picks."""

from dataclasses import replace

import pytest

from lab.judges import files, git, plan
from lab.product import PROVIDER_5, import_estate
from lab.sync import chance
from lab.sync.project import Project

pytestmark = pytest.mark.full
TYPES = ("--resources", "vpc,sg,sns,logs,cloudwatch,iam,lambda")


def imported(lab, *options, env=None):
    estate = chance.build(lab.account("books"))
    project = Project(estate.account, estate.account.work / "repository")
    project.repository.mkdir()
    import_estate(estate, project.root, *TYPES, *options, env=env).succeeded()
    return estate, project


def taken_over(project):
    project.apply()
    next(project.root.glob("imports.tf*")).unlink()
    return project


def assert_applies_without_a_write(project):
    """It is a stricter judge than the plan, and it leaves the state ready for the next round."""
    project.place.gateway.calls.clear()
    printed = plan.apply(project.place, project.root)
    assert [call.name for call in project.place.gateway.calls if call.writes] == [], printed
    assert not files.CANARY.search(printed.encode())


def assert_in_step(project, run):
    assert run.edited and run.ended_with(0)
    planned = project.plan()
    assert (planned.changed(), sorted(planned.imported())) == ([], run.imports())
    assert (project.unformatted(), planned.literal_ids(files.code(project.root))) == ([], [])
    assert git.leaks(git.staged(project.place, project.root), ["CANARY"]) == []
    assert project.sync("--check").ended_with(0).diffs == {}


@pytest.mark.parametrize(
    ("seed", "options", "env"),
    [(1, (), {}), (2, (), {}), (3, ("--no-modules",), {}), (4, (), PROVIDER_5)],
    ids=["modules", "modules again", "flat", "provider 5"],
)
def test_random_changes_give_a_clean_plan_and_no_second_diff(lab, seed, options, env):
    """The second round edits the code that the first has left."""
    estate, project = imported(lab, *options, env=env)
    taken_over(project)
    clicker = chance.Clicker(estate, seed)
    for _ in range(2):
        clicker.click(12)
        print(*clicker.done, sep="\n")
        assert_in_step(project, project.sync(env=env))
        assert_applies_without_a_write(project)


def test_json_syntax_is_synced(lab):
    estate, project = imported(lab, "--output", "json")
    taken_over(project)
    estate.aws("logs").put_retention_policy(logGroupName="/books-prod/api", retentionInDays=90)
    estate.aws("lambda").update_function_configuration(FunctionName="books-dev-worker", MemorySize=1024)
    run = project.sync().ended_with(0)
    # As the manual says, only a new block is written in the native syntax.
    native = [name for name in run.edited if not name.endswith(".tf.json")]
    assert native == ["infra/modules/functions/variables.tf"] and len(run.edited) > 1
    assert project.plan().changed() == []


def test_each_environments_root_module_is_synced_and_their_module_serves_all(lab):
    estate, project = imported(lab, "--layout", "environment")
    roots = [taken_over(replace(project, name=f"infra/envs/{stage}")) for stage in chance.STAGES]
    chance.Clicker(estate, 5).click(12)
    run = project.sync().ended_with(0)
    assert len({change["folder"] for change in run.outcome["changes"]}) > 1
    assert [root.plan().changed() for root in roots] == [[], [], []]
    assert (project.unformatted(), project.sync("--check").ended_with(0).diffs) == ([], {})


def test_a_project_whose_imports_are_not_applied_yet_is_never_made_worse(lab):
    """With no state, nothing tells an edit of the code from a change in the cloud, so one of them would be lost."""
    estate, project = imported(lab)
    project.terraform("init")
    estate.aws("logs").put_retention_policy(logGroupName="/books-prod/api", retentionInDays=90)
    run = project.sync(shown=None)
    if run.edited:
        assert (run.status, run.imports(), project.plan().unclean()) == (0, [], [])
    else:
        assert run.status != 0 and "apply" in run.stderr + run.stdout
