"""`sync` on a project that people wrote, after a week of changes in the console."""

import re
from dataclasses import replace

import pytest

from lab.judges import files, git
from lab.product import FINDINGS, PARTIAL
from lab.sync import notes
from lab.sync.project import commit, fresh_clone, replaced
from lab.sync.server import running_server

LOGS, ALARM, TOPIC = "aws_cloudwatch_log_group", "aws_cloudwatch_metric_alarm", "aws_sns_topic"
SERVICE = "modules/service/main.tf"
# The changes that have one right edit: the resource, and each file with its old text and its new one.
EDITS = {
    "an argument": (f"{LOGS}.audit", ("logs.tf", "= 30 # days", "= 90 # days")),
    "an argument that was not set": (
        f"{LOGS}.forever",
        (
            "logs.tf",
            '  name = "/${local.name}/forever"\n',
            '  name              = "/${local.name}/forever"\n  retention_in_days = 400\n',
        ),
    ),
    "a local": (f"{LOGS}.gateway", ("main.tf", "gateway_days = 14 # agreed", "gateway_days = 60 # agreed")),
    "a local whose users all changed": (f"{LOGS}.batch_in", ("main.tf", "batch_days   = 5", "batch_days   = 14")),
    "a local that another resource still needs": (
        f"{LOGS}.mail_out",
        ("logs.tf", 'mail-out"\n  retention_in_days = local.mail_days', 'mail-out"\n  retention_in_days = 120'),
    ),
    "a tfvars entry": ("aws_lambda_function.worker", ("terraform.tfvars", "= 128 # the", "= 512 # the")),
    "a variable's default": ("aws_lambda_function.worker", ("variables.tf", "default     = 30", "default     = 120")),
    "a map in a block": ("aws_lambda_function.worker", ("worker.tf", '"info"', '"debug"')),
    "an item that count picks": (f"{LOGS}.shard[1]", ("terraform.tfvars", "[7, 7, 7]", "[7, 30, 7]")),
    "a field of a for_each map": (f'{LOGS}.job["export"]', ("main.tf", "{ days = 7 } //", "{ days = 14 } //")),
    "a dynamic block": ("aws_security_group.web", ("terraform.tfvars", "[80, 443]", "[80, 443, 8443]")),
    "a tag beside merged ones": (
        f"{TOPIC}.alerts",
        ("topics.tf", '    Name = "alerts"\n', '    Name     = "alerts"\n    Reviewed = "2026-Q4"\n'),
    ),
    "a tag that was removed": (
        f"{TOPIC}.pager",
        ("topics.tf", '    Name      = "pager"\n    Temporary = "yes"\n', '    Name = "pager"\n'),
    ),
    "a default tag on one resource": (
        f"{TOPIC}.exports",
        ("topics.tf", '    Name = "exports"\n', '    Name  = "exports"\n    Owner = "data"\n'),
    ),
    "a text with a local in it": (f"{ALARM}.errors", ("alarms.tf", "} has errors", "} has too many errors")),
    "a text that looks like a template": (
        f"{ALARM}.latency",
        ("alarms.tf", '"Slow"', r'"Over $${limit} or 100%%{x}, see \"C:\\runbook\""'),
    ),
    "a further reference": (
        f"{ALARM}.errors",
        ("alarms.tf", "[aws_sns_topic.alerts.arn]", "[aws_sns_topic.alerts.arn, aws_sns_topic.pager.arn]"),
    ),
    "a policy in jsonencode": (
        "aws_iam_role_policy.publish",
        ("iam.tf", "# for failures\n", '# for failures\n          "sns:Subscribe",\n'),
    ),
    "a policy in a heredoc": ("aws_iam_role_policy.read", ("iam.tf", 'ListBucket"]', 'ListBucket", "s3:PutObject"]')),
    "a module call": (f"module.web.{LOGS}.app", ("services.tf", "= 30 # as the API", "= 90 # as the API")),
    "a call of a fetched module": (f"module.archive.{LOGS}.kept", ("services.tf", "days = 365", "days = 731")),
    "a module's literal in every caller": (f"module.web.{LOGS}.slow", (SERVICE, "days = 5\n", "days = 7\n")),
    "a deleted entry of for_each": (f'{LOGS}.job["cleanup"]', ("main.tf", "    cleanup = { days = 1 }\n", "")),
    "a new sibling in for_each": (
        f'{LOGS}.job["reindex"]',
        ("main.tf", "these\n  }\n}\n", "these\n    reindex = { days = 30 }\n  }\n}\n"),
    ),
    "the deleted last of count": (f"{TOPIC}.lane[2]", ("topics.tf", "count = 3", "count = 2")),
    "a deleted resource and its dependants": (
        f"{TOPIC}.legacy",
        (
            "topics.tf",
            '# Nobody reads this any more.\nresource "aws_sns_topic" "legacy" {\n'
            '  name = "${local.name}-legacy"\n}\n\n',
            "",
        ),
        ("alarms.tf", "[aws_sns_topic.alerts.arn, aws_sns_topic.legacy.arn]\n\n", "[aws_sns_topic.alerts.arn]\n\n"),
        ("alarms.tf", "[aws_sns_topic.legacy, aws_sns_topic.pager]", "[aws_sns_topic.pager]"),
        ("outputs.tf", '\noutput "legacy_topic" {\n  value = aws_sns_topic.legacy.arn\n}\n', ""),
    ),
}
# What the user has to see to: the result, the file, its line, and the value that it needs.
FINDINGS_LEFT = {
    f"{LOGS}.flows": ("not_editable", "logs.tf", "outputs.flow_days", 180),
    f"{ALARM}.backlog": ("not_editable", "alarms.tf", "var.workers * var.workers", 37),
    f"module.archive.{LOGS}.index": ("not_editable", ".terraform/modules/archive/main.tf", "days = 7", 30),
    f"{LOGS}.disputed": ("conflict", "pending.tf", "= 1827", 150),
}
STILL_PLANNED = [
    f"{LOGS}.ahead update retention_in_days",
    f"{LOGS}.debug update retention_in_days",
    f"{LOGS}.disputed update retention_in_days",
    f"{LOGS}.flows update retention_in_days",
    f"{LOGS}.planned create",
    f"{LOGS}.retired delete",
    f"{ALARM}.backlog update threshold",
    "aws_ecs_service.indexer update desired_count",
    f"module.archive.{LOGS}.index update retention_in_days",
]


@pytest.fixture(scope="module")
def server():
    with running_server() as server:
        yield server


def clicked(account, server, program="terraform"):
    project = notes.applied(account, server, program)
    notes.edit_without_applying(project)
    commit(account, project.repository)
    notes.click_around(account)
    return project


@pytest.fixture(scope="module")
def project(lab, server):
    return clicked(lab.account("notes"), server)


@pytest.fixture(scope="module")
def synced(project):
    return project.sync()


@pytest.fixture(scope="module")
def plan(project, synced):
    return project.plan()


@pytest.fixture(scope="module")
def checked(project):
    """In a clone of the code as it was, which has no secrets file and no package."""
    return fresh_clone(project, project.place.work / "clone").sync("--check")


def block(synced, name, opening):
    found = re.search(rf"(?ms)^{opening} \{{$.*?^\}}$", synced.text(f"infra/{name}"))
    assert found, f"no `{opening}` in\n{synced.text(f'infra/{name}')}"
    return " ".join(found[0].split())


def still_planned(plan):
    return sorted(re.sub(r"(create|delete) .*", r"\1", each) for each in plan.changed())


@pytest.mark.parametrize("case", EDITS)
def test_a_value_is_edited_where_it_is_defined(synced, case):
    address, *edits = EDITS[case]
    assert synced.results(address) == {"written"}, synced.changes(address)
    for name, old, new in edits:
        text = synced.text(f"infra/{name}")
        assert new in text if new else old not in text, text


def test_nothing_else_changes(synced):
    wanted = dict(synced.before)
    for name, old, new in (edit for _, *edits in EDITS.values() for edit in edits):
        wanted[f"infra/{name}"] = replaced(wanted[f"infra/{name}"].decode(), old, new).encode()
    further = replace(synced, before=wanted)
    with_a_choice = ["imports.tf", "main.tf", "network.tf", "pending.tf", "secrets.auto.tfvars", "services.tf"]
    with_a_choice += ["topics.tf", "variables.tf", "worker.tf", "modules/alarm/main.tf"]
    with_a_choice += [f"modules/service/{name}.tf" for name in ("main", "moved", "outputs", "variables")]
    assert set(further.edited) <= {f"infra/{name}" for name in with_a_choice}
    assert sorted(further.lines("-")) == [
        'api_token = "CANARY-old-token"',
        "retention_in_days = 3 # they are large",
        'tags = { Tier = "bronze" }',
        "threshold = 5",
        "value = aws_sns_topic.deployments.arn",
    ]
    # The new rule lacks the default tags, so it needs a provider without them.
    assert [line for line in further.lines("+", "infra/main.tf") if "=" in line] == [
        'alias = "no_default_tags"',
        'region = "ap-northeast-1"',
    ]
    assert len(further.lines("+")) < 80, further.lines("+")


def test_the_next_plan_has_only_what_was_left_on_purpose(synced, plan):
    assert (synced.status, synced.outcome["problems"]) == (PARTIAL, [])
    assert still_planned(plan) == STILL_PLANNED
    assert (sorted(plan.imported()), sorted(synced.diffs)) == (synced.imports(), synced.edited)


def test_the_code_is_formatted_and_has_no_literal_id(project, plan):
    assert (project.unformatted(), plan.literal_ids(files.code(project.root))) == ([], [])


@pytest.mark.parametrize(
    ("module", "argument", "default", "caller", "value"),
    [("service", "retention_in_days = VAR # they are large", 3, "api", 14), ("alarm", "threshold = VAR", 5, "web", 50)],
)
def test_a_literal_that_changed_for_one_caller_becomes_a_variable(synced, module, argument, default, caller, value):
    added = "\n".join(synced.lines("+", f"infra/modules/{module}/main.tf"))
    (variable,) = re.findall(rf"(?m)^{argument.replace('VAR', r'var[.]([a-z_]+)')}$", added)
    home = SERVICE.replace("main", "variables") if module == "service" else "modules/alarm/main.tf"
    declared = block(synced, home, f'variable "{variable}"')
    assert "type = number" in declared and f"default = {default} " in declared
    calls = {name: block(synced, "services.tf", f'module "{name}"') for name in ("api", "web", "search")}
    assert [name for name, call in calls.items() if re.search(rf"\w+ = {value} ", call)] == [caller]


def test_a_variables_default_stays_if_only_one_caller_changed(synced):
    assert 'tier = "gold"' in block(synced, "services.tf", 'module "search"')
    assert 'default = "standard"' in block(synced, "modules/service/variables.tf", 'variable "tier"')


def test_a_resource_that_one_caller_lost_is_switched_off_for_that_caller(synced):
    assert synced.results(f"module.search.{TOPIC}.deployments") == {"written"}
    (switch,) = re.findall(r"count = var\.(\w+) \? 1 : 0", block(synced, SERVICE, f'resource "{TOPIC}" "deployments"'))
    assert "default = true" in block(synced, "modules/service/variables.tf", f'variable "{switch}"')
    assert f"{switch} = false" in block(synced, "services.tf", 'module "search"')
    assert synced.text("infra/services.tf").count(switch) == 1


def test_an_inline_rule_joins_its_siblings(synced):
    group = block(synced, "network.tf", 'resource "aws_security_group" "admin"')
    old, new = re.findall(r"ingress \{ (.*?) \}", group)
    assert old.endswith("[aws_vpc.main.cidr_block]")
    assert sorted(re.findall(r"\w+ = \S+", new)) == [
        'cidr_blocks = ["192.0.2.0/24"]',
        'description = "office"',
        "from_port = 22",
        'protocol = "tcp"',
        "to_port = 22",
    ]


def test_what_was_made_inside_the_system_is_imported_beside_its_kind(synced):
    assert [re.sub(r"\.\w+$", "", address) for address in synced.imports()] == [
        f'{LOGS}.job["reindex"]',
        TOPIC,
        "aws_vpc_security_group_ingress_rule",
    ]
    rule = synced.lines("+", "infra/network.tf")
    assert "security_group_id = aws_security_group.db.id" in rule
    assert "referenced_security_group_id = aws_security_group.admin.id" in rule
    assert re.search(r'name = "(notes|\$\{local.name\})-invoices"', " ".join(synced.lines("+", "infra/topics.tf")))
    assert "payroll" not in " ".join(synced.lines("+"))


def test_what_a_controller_moves_or_the_code_ignores_is_left_alone(synced):
    assert synced.results("aws_ecs_service.indexer") == {"controlled"}
    assert synced.results(f"{LOGS}.tuned") <= {"controlled"}


@pytest.mark.parametrize("address", FINDINGS_LEFT)
def test_what_cannot_be_written_is_named_with_its_file_its_line_and_its_value(synced, address):
    result, name, line, value = FINDINGS_LEFT[address]
    (change,) = synced.changes(address)
    assert (change["result"], change["cloud"], change["place"]["file"]) == (result, value, f"infra/{name}")
    assert line in synced.text(f"infra/{name}").splitlines()[change["place"]["line"] - 1]
    assert change["reason"] or result == "conflict"  # its two values say all


def test_a_conflict_is_named_with_both_values(synced):
    (change,) = synced.changes(f"{LOGS}.disputed")
    assert (change["setting"], change["code"], change["cloud"]) == ("retention_in_days", 1827, 150)


def test_code_that_is_ahead_stays_while_another_setting_of_its_resource_is_written(synced):
    assert synced.text("infra/pending.tf") == synced.old("infra/pending.tf").replace("bronze", "silver")
    results = {change["setting"]: change["result"] for change in synced.changes(f"{LOGS}.ahead")}
    assert results.pop("tags.Tier") == "written" and set(results.values()) <= {"code_ahead"}
    for name in ("agreed", "planned", "retired"):
        assert synced.results(f"{LOGS}.{name}") <= {"code_ahead"}


def test_an_edit_that_gives_no_clean_plan_is_dropped_and_named(synced):
    (change,) = synced.changes(f"{LOGS}.debug")
    assert (change["result"], change["cloud"]) == ("unproven", 365)
    assert "Debug logs hold personal data" in change["reason"]


def test_secrets_go_to_the_secrets_file_and_nowhere_else(project, synced):
    (variable,) = re.findall(r"DB_PASSWORD = var\.(\w+)", " ".join(synced.lines("+", "infra/worker.tf")))
    declared = block(synced, "variables.tf", f'variable "{variable}"')
    assert "sensitive = true" in declared and "default" not in declared
    secrets = "infra/secrets.auto.tfvars"
    assert synced.lines("+", secrets) == ['api_token = "CANARY-new-token"', f'{variable} = "CANARY-database"']
    assert synced.text(secrets).startswith("# From the vault.\n")
    assert files.leaked_secrets(project.root) == git.leaks(git.staged(project.place, project.root), ["CANARY"]) == []


def secrets_named(run):
    changes = [change for change in run.changes("aws_lambda_function.worker") if change["is_secret"]]
    return sorted((change["setting"].rpartition(".")[2], change["code"], change["cloud"]) for change in changes)


@pytest.mark.full
def test_a_fresh_clone_shows_the_same_diff_and_names_the_secrets(synced, checked):
    def of_code(run):
        return {name: diff for name, diff in run.diffs.items() if "secrets." not in name}

    assert (checked.status, checked.edited) == (FINDINGS, [])
    assert of_code(checked) == of_code(synced)
    assert secrets_named(checked) == secrets_named(synced) == [("API_TOKEN", None, None), ("DB_PASSWORD", None, None)]


@pytest.mark.full
def test_the_printed_diff_is_one_that_git_applies(project, synced, checked, tmp_path):
    project.place.must("git", "clone", "--quiet", project.repository, tmp_path / "patched")
    (tmp_path / "diff").write_text("".join(diff or "" for diff in checked.diffs.values()))
    project.place.must("git", "apply", tmp_path / "diff", cwd=tmp_path / "patched")
    assert files.code(tmp_path / "patched/infra") == files.code(project.root)


@pytest.mark.full
def test_a_second_sync_finds_no_diff(project, synced):
    again = project.sync().ended_with(PARTIAL)
    assert (again.edited, again.diffs) == ([], {})
    assert "written" not in {change["result"] for change in again.outcome["changes"]}


@pytest.mark.full
def test_a_nightly_job_leaves_nothing_for_git_but_code(project, synced, tmp_path):
    clone = fresh_clone(project, tmp_path / "clone")
    run = clone.sync(shown="--markdown").ended_with(PARTIAL)
    assert "API_TOKEN" in run.stdout and "DB_PASSWORD" in run.stdout
    assert files.code(clone.root) == files.code(project.root)
    # Only the secret whose variable is new is stored, where git ignores it.
    secrets = "infra/secrets.auto.tfvars"
    assert [name for name in run.edited if not name.endswith((".tf", "terraform.tfvars"))] == [secrets]
    assert re.findall(r"CANARY[\w-]*", run.text(secrets)) == ["CANARY-database"]
    assert files.leaked_secrets(clone.root) == git.leaks(git.staged(clone.place, clone.root), ["CANARY"]) == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("options", "edited"),
    [
        (("--only", f"{LOGS}.audit", "--only", "module.web"), {"logs.tf", "services.tf"}),
        (("--resources", "iam"), {"iam.tf"}),
    ],
    ids=["only", "resources"],
)
def test_a_selection_narrows_the_diff(project, tmp_path, options, edited):
    run = fresh_clone(project, tmp_path / "clone").sync(*options).ended_with(0)
    assert {name.removeprefix("infra/") for name in run.edited if "/modules/" not in name} == edited
    chosen = (f"{LOGS}.audit", "module.web.") if "--only" in options else ("aws_iam_",)
    assert all(change["address"].startswith(chosen) for change in run.outcome["changes"])


@pytest.mark.full
def test_opentofu_gives_the_same_code_and_an_apply_then_writes_only_what_was_left(lab, server, project, synced):
    other = clicked(lab.account("notes-tofu"), server, "tofu")
    other.sync("--terraform", "tofu").ended_with(PARTIAL)
    code = files.code(other.root).replace("notes-tofu", "notes").replace(other.place.id, project.place.id)
    assert code == files.code(project.root)
    assert still_planned(other.plan()) == STILL_PLANNED
    other.place.gateway.calls.clear()
    other.apply()
    assert {call.name for call in other.place.gateway.calls if call.writes} == {
        *("logs:CreateLogGroup", "logs:DeleteLogGroup", "logs:PutRetentionPolicy"),
        *("ecs:UpdateService", "monitoring:PutMetricAlarm"),
    }
    assert other.sync("--terraform", "tofu", "--check").ended_with(0).outcome["changes"] == []
