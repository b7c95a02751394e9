"""`sync` on projects of every shape, and on bad ones. Most use the restapi provider, which plans in a moment."""

import itertools
import json
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from lab import tools
from lab.gateway import rules
from lab.judges import files
from lab.kills import Killer
from lab.product import FAILED, FINDINGS, PARTIAL
from lab.sync.project import Project, commit, everything, fresh_clone, write
from lab.sync.server import running_server

REQUIRED = 'terraform {\n  required_providers {\n    restapi = { source = "hashicorp/restapi" }\n  }\n}\n'
SIZE = 'variable "size" {\n  type = number\n}\n'
STAGES = ("dev", "prod")


def thing(name, size, key=None):
    return f"""resource "restapi_object" "{name}" {{
  path        = "/things"
  create_path = "/things/{{id}}"
  object_id   = {key or json.dumps(name)}
  data        = jsonencode({{ size = {size} }}) # größe
}}
"""


@pytest.fixture(scope="module")
def account(lab):
    return lab.account("projects")


@pytest.fixture
def server():
    with running_server() as server:
        yield server


@pytest.fixture
def made(account, server, tmp_path):
    """Makes a project of these files, which is not initialised."""

    def make(texts, name="infra", program="terraform"):
        project = Project(account, tmp_path / "repository", name, server, program)
        provider = f'{REQUIRED}\nprovider "restapi" {{\n  uri = "{server.url}"\n}}\n'
        write(project.root, {"provider.tf": provider, **texts})
        return project

    return make


@pytest.fixture
def drifted(made, server):
    """`a` has grown from 1 to 10, and `b` from 2 to 20."""
    values = {"variables.tf": SIZE, "terraform.tfvars": "size = 2\n"}
    project = made({"a.tf": thing("a", 1), "b.tf": thing("b", "var.size"), **values}).apply()
    server.change("/things/a", size=10)
    server.change("/things/b", size=20)
    return project


def assert_edits(run, edits):
    """These files have the new text in place of the old, and no other byte has changed."""
    assert run.edited == sorted(edits), run.summary
    for name, (old, new) in edits.items():
        assert run.after[name] == run.before[name].replace(old.encode(), new.encode())


BOTH = {"infra/a.tf": ("size = 1 ", "size = 10 "), "infra/terraform.tfvars": ("2", "20")}


def test_check_shows_the_diff_and_sync_makes_it_and_then_none_is_left(drifted):
    checked = drifted.sync("--check", shown=None).ended_with(FINDINGS)
    assert checked.edited == [] and "\n-size = 2\n+size = 20\n" in checked.stdout
    assert_edits(drifted.sync().ended_with(0), BOTH)
    assert drifted.plan().changed() == []
    again = drifted.sync("--check").ended_with(0)
    assert (again.outcome["changes"], again.diffs) == ([], {})


def test_only_narrows_the_diff(drifted):
    run = drifted.sync("--only", "restapi_object.b").ended_with(0)
    assert_edits(run, {"infra/terraform.tfvars": ("2", "20")})
    assert run.changes("restapi_object.a") == []
    assert_edits(drifted.sync("--only", "restapi_*").ended_with(0), {"infra/a.tf": BOTH["infra/a.tf"]})


def test_an_only_that_matches_nothing_is_not_taken_for_no_change(drifted):
    run = drifted.sync("--only", "restapi_object.mistyped", "--check", shown=None)
    assert run.status not in (0, FINDINGS) and "restapi_object.mistyped" in run.stderr + run.stdout


@pytest.mark.full
def test_a_value_that_moves_again_before_the_apply_is_never_lost(drifted, server):
    drifted.sync().ended_with(0)
    server.change("/things/a", size=30)
    run = drifted.sync().ended_with(PARTIAL)
    assert (run.results("restapi_object.a"), run.edited) == ({"conflict"}, [])


@pytest.mark.full
@pytest.mark.parametrize("name", [".", "absolute"])
def test_the_folder_can_be_the_current_one_or_an_absolute_path(drifted, name):
    inside = replace(drifted, repository=drifted.root, name=str(drifted.root) if name == "absolute" else name)
    assert inside.sync().ended_with(0).edited == ["a.tf", "terraform.tfvars"]


@pytest.mark.full
def test_a_file_keeps_its_mode_and_a_linked_one_that_others_may_share_is_not_edited(drifted):
    (drifted.root / "a.tf").chmod(0o640)
    (drifted.root / "terraform.tfvars").rename(drifted.repository / "common.tfvars")
    (drifted.root / "terraform.tfvars").symlink_to("../common.tfvars")
    run = drifted.sync().ended_with(0)
    assert (drifted.root / "terraform.tfvars").is_symlink()
    assert (run.text("infra/a.tf"), (drifted.root / "a.tf").stat().st_mode & 0o777) == (thing("a", 10), 0o640)
    assert (run.text("common.tfvars"), drifted.plan().changed()) == ("size = 2\n", [])


@pytest.mark.full
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("  ", "\t").replace(" = ", "   =  ").replace("size   =  ", "size = "),
    ],
    ids=["crlf", "bom", "no last newline", "not formatted"],
)
def test_a_file_stays_as_it_was_saved(drifted, saved):
    write(drifted.root, {name: saved((drifted.root / name).read_text()) for name in ("a.tf", "terraform.tfvars")})
    assert_edits(drifted.sync().ended_with(0), BOTH)


@pytest.mark.full
def test_a_new_line_gets_the_files_line_ending(made, server):
    text = (
        thing("a", 1)
        .replace("{ size = 1 }", "{\n    size = 1\n  }")
        .replace("data       ", "data")
        .replace("\n", "\r\n")
    )
    project = made({"a.tf": text}).apply()
    server.change("/things/a", weight=5)
    assert_edits(project.sync().ended_with(0), {"infra/a.tf": ("size = 1\r\n", "size   = 1\r\n    weight = 5\r\n")})


@pytest.mark.full
def test_a_document_that_the_provider_compares_as_text_gets_the_clouds_spelling(drifted, server):
    server.documents["/things/a"] = b'{ "size": 10 }'
    assert drifted.sync().ended_with(0).edited == sorted(BOTH)
    assert drifted.plan().changed() == []


@pytest.mark.full
def test_json_syntax_is_edited_in_place(made, server):
    code = {"locals": {"small": 1}, "variable": {"size": {"type": "number"}}}
    texts = {"values.tf.json": json.dumps(code, indent=4), "terraform.tfvars.json": '{"size":  2}\n'}
    project = made({"main.tf": thing("a", "local.small") + thing("b", "var.size"), **texts}).apply()
    server.change("/things/a", size=10)
    server.change("/things/b", size=20)
    edits = {"infra/terraform.tfvars.json": ("2", "20"), "infra/values.tf.json": ("1", "10")}
    assert_edits(project.sync().ended_with(0), edits)


@pytest.mark.full
def test_the_file_that_wins_is_edited(made, server):
    values = {"terraform.tfvars": "size = 1\n", "a.auto.tfvars": "size = 1\n", "z.auto.tfvars": "size = 1\n"}
    override = 'resource "restapi_object" "b" {\n  data = jsonencode({ size = 2 })\n}\n'
    code = SIZE + thing("a", "var.size") + thing("b", 2)
    project = made({"main.tf": code, "override.tf": override, **values}).apply()
    server.change("/things/a", size=10)
    server.change("/things/b", size=20)
    assert_edits(project.sync().ended_with(0), {"infra/override.tf": ("2", "20"), "infra/z.auto.tfvars": ("1", "10")})


@pytest.mark.full
def test_a_value_from_the_environment_is_not_written_where_it_would_not_count(made, server):
    project = made({"main.tf": SIZE.replace("type = number", "default = 1") + thing("a", "var.size")})
    project.apply("-var=size=2")
    server.change("/things/a", size=20)
    run = project.sync(env={"TF_VAR_size": "2"}).ended_with(PARTIAL)
    assert (run.results("restapi_object.a"), run.edited) == ({"not_editable"}, [])


@pytest.fixture
def workspaces(made, server):
    """`prod` is selected. Its `a` has grown from 2 to 20."""
    code = SIZE + thing("a", "var.size", '"a-${terraform.workspace}"') + thing("b", 5, '"b-${terraform.workspace}"')
    project = made({"main.tf": code, "vars/dev.tfvars": "size = 2\n", "vars/prod.tfvars": "size = 2\n"})
    project.terraform("init")
    for name in STAGES:
        project.terraform("workspace", "new", name)
        project.apply(f"-var-file=vars/{name}.tfvars")
    server.change("/things/a-prod", size=20)
    return project


@pytest.mark.full
def test_the_selected_workspace_is_synced_into_its_own_file(workspaces):
    in_dev = {"TF_WORKSPACE": "dev"}
    assert workspaces.sync("--var-file", "infra/vars/dev.tfvars", env=in_dev).ended_with(0).edited == []
    run = workspaces.sync("--var-file", "infra/vars/prod.tfvars").ended_with(0)
    assert_edits(run, {"infra/vars/prod.tfvars": ("2", "20")})


@pytest.mark.full
def test_an_edit_never_changes_what_another_workspace_would_apply(workspaces, server):
    server.change("/things/b-prod", size=50)
    run = workspaces.sync("--var-file", "infra/vars/prod.tfvars")
    assert run.results("restapi_object.b") in ({"written"}, {"not_editable"})
    workspaces.terraform("workspace", "select", "dev")
    assert "No changes" in workspaces.terraform("plan", "-var-file=vars/dev.tfvars")


@pytest.fixture
def environments(made, server):
    """Two root modules that call one module outside their folders. The thing of `prod` has grown from 1 to 10."""
    module = f'{REQUIRED}\nvariable "name" {{\n  type = string\n}}\n\n{thing("this", 1, "var.name")}'
    calls = {name: f'module "app" {{\n  source = "../../modules/app"\n\n  name = "{name}"\n}}\n' for name in STAGES}
    dev, prod = (made({"main.tf": calls[name]}, f"envs/{name}") for name in STAGES)
    write(dev.repository, {"modules/app/main.tf": module, ".gitignore": ".terraform/\n*.tfstate*\n"})
    commit(dev.place, dev.repository)
    dev.apply()
    prod.apply()
    server.change("/things/prod", size=10)
    return dev, prod


@pytest.mark.full(but="envs/prod")
@pytest.mark.parametrize("folder", ["envs/prod", "envs", "."])
def test_a_module_that_another_root_module_shares_stays_the_same_for_that_one(environments, folder):
    dev, prod = environments
    run = replace(prod, name=folder).sync().ended_with(0)
    assert "envs/prod/main.tf" in run.edited and not any(name.startswith("envs/dev") for name in run.edited)
    assert (dev.plan().changed(), prod.plan().changed(), prod.unformatted()) == ([], [], [])


@pytest.mark.full
def test_two_root_modules_get_their_own_values_of_one_literal(environments, server):
    dev, prod = environments
    server.change("/things/dev", size=5)
    run = replace(prod, name="envs").sync().ended_with(0)
    assert len({change["folder"] for change in run.outcome["changes"]}) == 2
    assert (dev.plan().changed(), prod.plan().changed()) == ([], [])


@pytest.mark.full(but="oldest")
@pytest.mark.parametrize("program", ["terraform", "tofu"])
@pytest.mark.parametrize("version", ["newest", "oldest"])
def test_a_remote_state_is_neither_locked_nor_written(made, server, program, version):
    program = str(tools.OLDEST / program) if version == "oldest" else program
    code = {"main.tf": thing("a", "local.sizes.a") + "locals {\n  sizes = { for k, v in { a = 1 } : k => v }\n}\n"}
    project = made({**code, "b.tf": thing("b", 2), "backend.tf": server.backend("app")}, program=program).apply()
    assert {"LOCK /states/app", "POST /states/app"} <= set(server.writes)  # so a sync's would be seen too
    server.change("/things/a", size=10)
    server.change("/things/b", size=20)
    assert project.sync("--terraform", program).text("infra/b.tf") == thing("b", 20)


@pytest.mark.full
def test_a_project_that_opentofu_initialised_is_planned_with_opentofu(made, server):
    project = made({"a.tofu": thing("a", 1), "a.tf": thing("a", 1)}, program="tofu").apply()
    server.change("/things/a", size=10)
    assert_edits(project.sync().ended_with(0), {"infra/a.tofu": BOTH["infra/a.tf"]})


@pytest.mark.full
def test_a_resource_that_the_code_has_moved_is_synced_under_its_new_name(drifted):
    moved = "moved {\n  from = restapi_object.a\n  to   = restapi_object.first\n}\n"
    write(drifted.root, {"a.tf": thing("first", 1, '"a"'), "moved.tf": moved})
    assert_edits(drifted.sync().ended_with(0), BOTH)


def test_a_file_that_is_saved_during_the_run_is_not_overwritten(drifted, tmp_path):
    saving = f"case \"$*\" in *plan*) echo '# typed meanwhile' >> {drifted.root / 'a.tf'};; esac"
    write(tmp_path, {"terraform": f'#!/bin/sh\n{saving}\necho "$*" >> {tmp_path}/runs\nexec terraform "$@"\n'})
    (tmp_path / "terraform").chmod(0o755)
    run = drifted.sync("--terraform", str(tmp_path / "terraform"))
    plans = sum("plan" in line for line in (tmp_path / "runs").read_text().splitlines())
    assert run.text("infra/a.tf").count("# typed meanwhile") == plans > 1
    assert ("size = 10" in run.text("infra/a.tf")) == ("infra/terraform.tfvars" in run.edited) == (run.status == 0)


def test_a_fresh_clone_is_synced_without_its_secrets_file(made, server, tmp_path):
    code = 'variable "size" {\n  sensitive = true\n}\n' + thing("a", "var.size") + thing("b", 2)
    private = {".gitignore": ".terraform/\nsecrets.*\n", "secrets.auto.tfvars": 'size = "CANARY-old"\n'}
    project = made({"main.tf": code, "backend.tf": server.backend("app"), **private}).apply()
    commit(project.place, project.repository)
    clone = fresh_clone(project, tmp_path / "clone")
    server.change("/things/b", size=20)
    assert_edits(clone.sync().ended_with(0), {"infra/main.tf": ("size = 2 ", "size = 20 ")})
    server.change("/things/a", size="CANARY-new")
    run = clone.sync(shown="--markdown").ended_with(PARTIAL)
    assert run.edited == [] and "restapi_object.a" in run.stdout


@pytest.mark.full
@pytest.mark.parametrize("path", ["path.cwd", "abspath(path.root)", "basename(path.cwd)"])
def test_code_that_uses_its_own_path_has_not_changed_by_being_planned_elsewhere(made, server, path):
    project = made({"a.tf": thing("a", f"1, home = {path}")}, "größe $x").apply()
    assert project.sync().ended_with(0).outcome["changes"] == []
    server.change("/things/a", size=10)
    run = project.sync().ended_with(0)
    assert_edits(run, {f"{project.name}/a.tf": ("size = 1,", "size = 10,")})
    assert run.results("restapi_object.a") == {"written"}


@pytest.mark.full
def test_terraforms_own_variables_count_and_cannot_make_it_lock(made, server, tmp_path):
    project = made(
        {"a.tf": SIZE + thing("a", "var.size"), "backend.tf": server.backend("app"), "my.tfvars": "size = 2\n"}
    )
    env = {"TF_DATA_DIR": ".terraform-prod", "TF_CLI_ARGS_plan": "-lock=true -var-file=my.tfvars"}
    for command in (["init"], ["apply", "-auto-approve", "-var-file=my.tfvars"]):
        assert project.place.run("terraform", *command, cwd=project.root, env=env).returncode == 0
    server.change("/things/a", size=20)
    run = project.sync(env=env)
    assert (run.status, run.edited) in [(0, ["infra/my.tfvars"]), (PARTIAL, [])], run.summary


FORMS = {
    "conditional": ('local.stage == "prod" ? 1 : 0', "main.tf", "? 1 :", "? 10 :"),
    "lookup": ("lookup(local.sizes, local.stage, 0)", "main.tf", "prod = 1", "prod = 10"),
    "try": ("try(local.sizes[local.stage], 0)", "main.tf", "prod = 1", "prod = 10"),
    "json file": ('jsondecode(file("${path.module}/sizes.json")).prod', "sizes.json", '"prod": 1', '"prod": 10'),
}


@pytest.mark.full
@pytest.mark.parametrize("form", FORMS)
def test_the_branch_or_the_entry_that_is_in_use_is_edited(made, server, form):
    expression, name, old, new = FORMS[form]
    values = 'locals {\n  stage = "prod"\n  sizes = { dev = 1, prod = 1 }\n}\n'
    project = made({"main.tf": values + thing("a", expression), "sizes.json": '{"dev": 1, "prod": 1}\n'}).apply()
    server.change("/things/a", size=10)
    assert_edits(project.sync().ended_with(0), {f"infra/{name}": (old, new)})


@pytest.mark.full
def test_one_instance_of_a_module_with_for_each_changes_alone(made, server):
    call = 'module "app" {\n  source   = "./app"\n  for_each = toset(["x", "y", "z"])\n\n  name = each.key\n}\n'
    module = f'{REQUIRED}\nvariable "name" {{\n  type = string\n}}\n\n{thing("this", 1, "var.name")}'
    project = made({"main.tf": call, "app/main.tf": module}).apply()
    server.change("/things/y", size=10)
    project.sync().ended_with(0)
    assert (project.plan().changed(), project.unformatted()) == ([], [])


def test_no_secret_is_left_outside_the_project(made, server, tmp_path):
    secret = 'variable "size" {\n  sensitive = true\n}\n'
    project = made({"main.tf": secret + thing("a", "var.size"), "secrets.auto.tfvars": 'size = "CANARY-old"\n'}).apply()
    server.change("/things/a", size="CANARY-new")
    (tmp_path / "elsewhere").mkdir()
    elsewhere = dict.fromkeys(["TMPDIR", "UNCLICK_CACHE_DIR"], str(tmp_path / "elsewhere"))
    run = project.sync(env=elsewhere).ended_with(0)
    assert run.text("infra/secrets.auto.tfvars") == 'size = "CANARY-new"\n' and "CANARY" not in run.text(
        "infra/main.tf"
    )
    assert [name for name, text in everything(tmp_path / "elsewhere").items() if files.CANARY.search(text)] == []


@pytest.mark.full
def test_a_run_that_is_killed_while_it_replaces_files_is_finished_by_the_next(drifted, tmp_path):
    def copy(name):
        return replace(drifted, repository=shutil.copytree(drifted.repository, tmp_path / name, symlinks=True))

    killer, whole = Killer(tmp_path), copy("whole").sync().ended_with(0)
    for step in itertools.count(1):
        project = copy(f"killed-{step}")
        run = project.sync(env=killer.at(step, Path("infra")) | {"TMPDIR": str(tmp_path)})
        if run.status != -signal.SIGKILL:
            assert (run.status, step > 2) == (0, True), run.stderr
            return
        assert project.sync().ended_with(0).after == whole.after, step


def assert_refused(run, *words):
    assert (run.status, run.edited, run.stdout) == (FAILED, [], ""), run.stderr
    assert all(word in run.stderr for word in words), run.stderr


@pytest.mark.full(but=thing("c", "local.absent"))
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('resource "restapi_object" "c" {\n  path = \n', ["bad.tf"]),
        (thing("c", 3).replace("create_path", "colour"), ["bad.tf", "colour"]),
        (thing("c", "local.absent"), ["bad.tf", "absent"]),
        ('variable "region" {}\n' + thing("c", "var.region"), ["region"]),
        ('module "new" {\n  source = "./new"\n}\n', ["init"]),
    ],
    ids=["syntax", "argument", "reference", "no value", "module not installed"],
)
def test_a_project_that_does_not_validate_is_refused(drifted, text, words):
    write(drifted.root, {"bad.tf": text, "new/main.tf": ""})
    assert_refused(drifted.sync(), *words)


@pytest.mark.full(but="local")
@pytest.mark.parametrize("backend", ["local", "http"])
def test_a_project_that_is_not_initialised_is_refused(made, server, backend):
    project = made({"a.tf": thing("a", 1), "backend.tf": server.backend("app") if backend == "http" else ""}).apply()
    shutil.rmtree(project.root / ".terraform")
    assert_refused(project.sync(), "terraform init")


def test_a_replay_is_refused_since_the_plan_would_not_be_one(made, tmp_path):
    run = made({"a.tf": thing("a", 1)}).sync("--replay", tmp_path).ended_with(2)
    assert "--replay cannot be used with sync" in run.stderr


def test_a_project_without_a_state_is_refused(made):
    project = made({"a.tf": thing("a", 1)})
    project.terraform("init")
    assert_refused(project.sync(), "its state has no resources")


@pytest.mark.full
@pytest.mark.parametrize("state", ["", '{"version": 4, "resources": [{"mo'], ids=["empty", "cut off"])
def test_a_damaged_state_is_refused(drifted, state):
    write(drifted.root, {"terraform.tfstate": state})
    assert_refused(drifted.sync(), "state")


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "options", "word"),
    [
        ("absent", (), "absent"),
        ("empty", (), "empty"),
        ("infra/a.tf", (), "a.tf"),
        ("infra", ("--var-file", "absent.tfvars"), "absent.tfvars"),
        ("infra", ("--terraform", "absent-program"), "absent-program"),
    ],
)
def test_a_path_that_leads_nowhere_is_named(drifted, name, options, word):
    (drifted.repository / "empty").mkdir()
    assert_refused(replace(drifted, name=name).sync(*options), word)


AWS = """provider "aws" {}

resource "aws_cloudwatch_log_group" "app" {
  name              = "/app"
  retention_in_days = 7
}
"""


@pytest.fixture(scope="module")
def on_aws(lab):
    account = lab.account("ours")
    project = Project(account, account.work / "repository")
    write(project.root, {"main.tf": AWS})
    return project.apply()


def test_a_project_of_another_account_is_refused(lab, on_aws):
    """Its plan there would make everything anew, just as if everything had been deleted."""
    other = lab.account("theirs")
    assert_refused(replace(on_aws, place=other).sync(), on_aws.place.id, other.id)


@pytest.mark.full
def test_another_region_is_not_taken_for_a_deletion(on_aws):
    run = on_aws.sync(env={"AWS_REGION": "eu-west-1"})
    assert run.edited == [], run.stdout


@pytest.mark.full
def test_a_read_that_is_denied_is_not_taken_for_a_deletion(on_aws):
    with on_aws.place.gateway.during("logs:DescribeLogGroups", rules.denied):
        run = on_aws.sync(shown=None)
    assert (run.status in (FAILED, PARTIAL), run.edited) == (True, [])
    assert "DescribeLogGroups" in run.stderr + run.stdout


def with_a_longer_retention(lab, server, name, provider, program="terraform"):
    account = lab.account(name)
    project = Project(account, account.work / "repository", server=server, program=program)
    write(project.root, {"main.tf": AWS.replace('provider "aws" {}', provider), "backend.tf": server.backend(name)})
    project.apply()
    account.client("logs").put_retention_policy(logGroupName="/app", retentionInDays=30)
    return project


@pytest.mark.full
def test_settings_are_synced_where_only_the_projects_provider_has_credentials(lab, server):
    provider = 'provider "aws" {\n  access_key = "testing"\n  secret_key = "testing"\n}'
    project = with_a_longer_retention(lab, server, "own-keys", provider)
    run = project.sync(env={"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}).ended_with(PARTIAL)
    assert run.lines("+") == ["retention_in_days = 30"]
    assert "was not searched for new resources" in run.outcome["problems"][0]


@pytest.mark.full
def test_opentofu_is_not_asked_for_a_value_if_that_would_lock_the_state(lab, server):
    provider = 'provider "aws" {\n  default_tags {\n    tags = { Team = format("%s", "web") }\n  }\n}'
    run = with_a_longer_retention(lab, server, "unlocked", provider, "tofu").sync().ended_with(PARTIAL)
    assert run.lines("+") == ["retention_in_days = 30"]
    assert "would lock the state" in run.outcome["problems"][0]
