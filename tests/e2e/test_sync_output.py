"""What `sync` prints, who it says made a change, and the manual's nightly job."""

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml
from test_sync_template import Orders, sync

from lab.account import Account
from lab.estates.seed import allow, policy
from lab.gateway import rules
from lab.kubernetes.cluster import running_cluster
from lab.product import FINDINGS, unclick_in
from lab.terminal import in_terminal
from lab.tools import REPOSITORY, UNCLICK

LOOKUP = "cloudtrail:LookupEvents"
IN_A_REQUEST = "only-in-the-event-4f9c2b7e"
TERRAFORM = "APN/1.0 HashiCorp/1.0 Terraform/1.9.5 (+https://www.terraform.io) terraform-provider-aws/6.0.0"
START = datetime(2026, 3, 4, 5, 0, tzinfo=UTC)
AUTHOR = ("-c", "user.name=lab", "-c", "user.email=lab@example.com")

CODE = """provider "aws" {}

resource "aws_sqs_queue" "jobs" {
  name                       = "jobs"
  visibility_timeout_seconds = 30 # \x1b]0;a title\x07
  delay_seconds              = 1

  tags = {
    Team = "web"
  }
}

resource "aws_iam_role" "worker" {
  name        = "worker"
  description = "Old"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}
"""


def event(user, call, request, **more):
    service, name = call.split(":")
    identity = {"type": "IAMUser", "userName": user, "arn": f"arn:aws:iam::123456789012:user/{user}"}
    source = {"eventSource": f"{service}.amazonaws.com", "eventName": name, "userAgent": "Mozilla/5.0"}
    return {"userIdentity": identity, **source, "requestParameters": request, "readOnly": False, **more}


def trail(by_region):
    """Serves each region's events, which are given in the order in which they happened, a minute apart."""

    def answer(call):
        assert call.params["LookupAttributes"] == [{"AttributeKey": "ReadOnly", "AttributeValue": "false"}]
        summaries = [
            {
                "EventId": f"{call.region}-{at}",
                "EventName": record["eventName"],
                "EventSource": record["eventSource"],
                "EventTime": START + timedelta(minutes=at),
                "Username": record["userIdentity"]["userName"],
                "ReadOnly": "false",
                "Resources": [],
                "CloudTrailEvent": json.dumps(record),
            }
            for at, record in enumerate(by_region.get(call.region, []))
        ][::-1]
        start = int(call.params.get("NextToken", 0))
        end = start + call.params["MaxResults"]
        return {"Events": summaries[start:end]} | ({"NextToken": str(end)} if end < len(summaries) else {})

    return rules.canned(answer)


@dataclass
class Drifted:
    account: Account
    folder: Path
    events: dict[str, list[object]]

    def sync(self, *options):
        return unclick_in(self.account, self.folder, "sync", "infra", *options)


@pytest.fixture(scope="module")
def drifted(lab):
    account = lab.account("sync-output")
    root = account.work / "repository/live/infra"
    root.mkdir(parents=True)
    (root / "main.tf").write_bytes(CODE.replace("\n", "\r\n").encode())
    account.must("git", "init", "--quiet", cwd=account.work / "repository")
    account.must("terraform", "init", cwd=root)
    account.must("terraform", "apply", "-auto-approve", cwd=root)
    sqs = account.client("sqs")
    url = sqs.get_queue_url(QueueName="jobs")["QueueUrl"]
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"VisibilityTimeout": "60", "DelaySeconds": "5"})
    sqs.tag_queue(QueueUrl=url, Tags={"Team": "@ops"})
    account.client("iam").update_role(RoleName="worker", Description="New")
    document = policy(allow("sqs:ListQueues", "*"))
    account.client("iam").put_role_policy(RoleName="worker", PolicyName="list", PolicyDocument=document)

    def set_timeout(user, seconds, **more):
        request = {"queueUrl": url, "attributes": {"VisibilityTimeout": seconds, "Policy": IN_A_REQUEST}}
        return event(user, "sqs:SetQueueAttributes", request, **more)

    regional = [
        set_timeout("ci", "30", userAgent=TERRAFORM),
        set_timeout("alice", "60"),
        *[event("agent", "ssm:PutParameter", {"name": "jobs", "description": IN_A_REQUEST})] * 110,
        event("bob", "sqs:TagQueue", {"queueUrl": url, "tags": {"Team": "@ops"}}),
        set_timeout("mallory", "60", errorCode="AccessDenied"),
    ]
    in_iam = [
        event("carol", "iam:UpdateRole", {"roleName": "worker", "description": "New"}),
        event("dave", "iam:PutRolePolicy", {"roleName": "worker", "policyName": "list", "policyDocument": document}),
        event("erin", "iam:PutRolePolicy", {"roleName": "other", "policyName": "list", "policyDocument": document}),
    ]
    return Drifted(account, root.parent, {account.region: regional, "us-east-1": in_iam})


def test_the_output_names_each_author_and_nothing_else_of_an_event(drifted, tmp_path):
    gateway, quota = drifted.account.gateway, rules.TokenBucket(rate=2, burst=2)

    def limited(call, send):
        return quota(call, send) if call.region == drifted.account.region else send(call)

    with gateway.during(LOOKUP, trail(drifted.events)), gateway.during(LOOKUP, limited):
        run = drifted.sync("--check", "-vv", "--record", tmp_path / "recording").ended_with(FINDINGS)
    assert run.stdout.startswith("5 changes to write in ")
    assert re.search(r"\(worker:list\) was made in the cloud\n    at infra/.*, by dave on", run.stdout), run.stdout
    for part in [
        "30 -> 60\n      at infra/main.tf:5, by alice on 2026-03-04T05:01:00Z with SetQueueAttributes\n",
        'tags.Team: "web" -> "@ops"\n      at infra/main.tf:9, by bob on',
        'description: "Old" -> "New"\n      at infra/main.tf:15, by carol on',
        "delay_seconds: 1 -> 5\n      at infra/main.tf:6\n",
    ]:
        assert part in run.stdout
    assert (quota.served, quota.refused) == (3, 0)
    recorded = "".join(path.read_text() for path in (tmp_path / "recording").iterdir())
    assert "GetCallerIdentity" in recorded
    assert IN_A_REQUEST not in run.stdout + run.stderr + recorded


def test_a_stacks_changes_have_authors_too(lab):
    orders = Orders(lab.account("stack-authors"))
    account = orders.account
    orders.set(VisibilityTimeout="90")
    account.client("sqs").tag_queue(QueueUrl=orders.jobs, Tags={"Cost": "yes"})
    account.client("logs").delete_log_group(logGroupName="/web/worker")
    events = [
        event("alice", "sqs:SetQueueAttributes", {"queueUrl": orders.jobs, "attributes": {"VisibilityTimeout": "90"}}),
        event("bob", "sqs:TagQueue", {"queueUrl": orders.jobs, "tags": {"Cost": "yes"}}),
        event("carol", "logs:DeleteLogGroup", {"logGroupName": "/web/worker"}),
        event("dave", "logs:DeleteLogStream", {"logGroupName": "/web/worker", "logStreamName": "old"}),
    ]

    def authors(rule):
        with account.gateway.during(LOOKUP, rule):
            run = sync(account, "--check", "--json").ended_with(FINDINGS)
        changes = json.loads(run.stdout)["changes"]
        return {change["setting"]: change["author"]["name"] for change in changes if change["author"]}

    assert authors(trail({account.region: events})) == {"VisibilityTimeout": "alice", "Tags.Cost": "bob", None: "carol"}
    assert authors(rules.denied) == {}


@pytest.mark.full
def test_the_printed_diff_makes_the_edit_and_undoes_it(drifted):
    account, file = drifted.account, drifted.folder / "infra/main.tf"
    before = file.read_bytes()

    def shell(command):
        account.must("bash", "-c", command, "bash", UNCLICK, cwd=drifted.folder)
        return file.read_bytes()

    with account.gateway.during(LOOKUP, trail({})):
        edited = shell('"$1" sync infra > changes.txt')
    assert edited != before
    assert shell("git apply --reverse changes.txt") == before
    assert shell("patch -p1 --binary -i changes.txt") == edited
    assert shell("git apply --reverse changes.txt") == before


@pytest.mark.full
def test_a_terminal_gets_no_control_character_of_a_file(drifted):
    account, command = drifted.account, [UNCLICK, "--quiet", "sync", "infra", "--check", "--only", "aws_sqs_queue.*"]
    with account.gateway.during(LOOKUP, trail({})), in_terminal(command, drifted.folder, account.env()) as terminal:
        assert terminal.finish() == FINDINGS
    assert r"= 60 # \u{1b}]0;a title\u{7}" in terminal.text


@pytest.mark.full
def test_a_throttled_lookup_is_made_again(drifted):
    gateway = drifted.account.gateway
    with gateway.during(LOOKUP, trail(drifted.events)), gateway.during(LOOKUP, rules.throttled(2)):
        run = drifted.sync("--check", "--json").ended_with(FINDINGS)
    outcome = json.loads(run.stdout)
    authors = {change["setting"]: (change["author"] or {}).get("name") for change in outcome["changes"]}
    assert authors == {
        "visibility_timeout_seconds": "alice",
        "tags.Team": "bob",
        "description": "carol",
        "delay_seconds": None,
        None: "dave",
    }
    assert '`tags.Team`: `"web"` → `"@ops"`' in outcome["markdown"]


@pytest.mark.full
@pytest.mark.parametrize(("fault", "said"), [(rules.denied, "is denied"), (rules.busy, "is throttled")])
def test_without_cloudtrail_only_the_authors_are_missing(drifted, fault, said):
    with drifted.account.gateway.during(LOOKUP, fault):
        run = drifted.sync("--check", "--json", "--retry-number=2").ended_with(FINDINGS)
    outcome = json.loads(run.stdout)
    assert (outcome["complete"], outcome["problems"]) == (True, [])
    assert [change["author"] for change in outcome["changes"]] == [None] * 5
    assert run.stderr.count(f"{LOOKUP} {said}") == 1
    assert "warning" not in run.stderr


GH = """import json, os, sys
from pathlib import Path

file = Path(os.environ["PULL_REQUESTS"])
pulls = json.loads(file.read_text())
_, command, *words = sys.argv[1:]
number = None if words[0].startswith("--") else int(words.pop(0))
flags = dict(zip(words[::2], words[1::2], strict=True))
if command == "list":
    found = [pull for pull in pulls if (pull["head"], pull["state"]) == (flags["--head"], flags["--state"])]
    print(json.dumps([{name: pull[name] for name in flags["--json"].split(",")} for pull in found]))
elif command == "create":
    new = {"number": len(pulls), "head": flags["--head"], "base": flags["--base"], "title": flags["--title"]}
    pulls.append(new | {"state": "open", "isCrossRepository": False, "body": Path(flags["--body-file"]).read_text()})
elif command == "edit":
    pulls[number]["body"] = Path(flags["--body-file"]).read_text()
else:
    assert command == "close"
    pulls[number]["state"] = "closed"
file.write_text(json.dumps(pulls))
"""

NIGHTLY = """terraform {
  backend "local" {
    path = "STATE"
  }
}

provider "aws" {}

variable "token" {
  type      = string
  sensitive = true
}

resource "aws_ssm_parameter" "token" {
  name  = "/jobs/token"
  type  = "String"
  value = var.token
}

resource "aws_sqs_queue" "jobs" {
  name          = "jobs"
  delay_seconds = 1
}
"""


class Nightly:
    """The manual's workflow, with a bare repository in place of GitHub."""

    def __init__(self, account, folder):
        self.account, self.folder, self.origin = account, folder, folder / "origin.git"
        page = (REPOSITORY / "docs/ci.md").read_text()
        self.workflow = yaml.safe_load(page.split("```yaml\n")[1].split("```")[0])
        account.must("git", "init", "--quiet", "--bare", "--initial-branch=main", self.origin)
        (folder / "bin").mkdir()
        (folder / "bin/gh").write_text(f"#!{sys.executable}\n{GH}")
        (folder / "bin/gh").chmod(0o755)
        of_a_fork = {"number": 0, "head": "unclick-sync", "state": "open", "isCrossRepository": True}
        (folder / "pulls.json").write_text(json.dumps([of_a_fork]))

    def git(self, *arguments):
        return self.account.must("git", *arguments, cwd=self.origin)

    @property
    def pulls(self):
        of_a_fork, *own = json.loads((self.folder / "pulls.json").read_text())
        assert (of_a_fork["state"], "body" in of_a_fork) == ("open", False)
        return own

    def run(self):
        """The name of the step that failed, if any did, and the run's summary page."""
        temporary = self.folder / "runner"
        shutil.rmtree(temporary, ignore_errors=True)
        self.account.must("git", "clone", "--quiet", "--depth=1", self.origin.as_uri(), temporary / "clone")
        (temporary / "summary.md").touch()
        env = self.workflow["env"] | {
            "PATH": os.pathsep.join([str(self.folder / "bin"), str(UNCLICK.parent), self.account.env()["PATH"]]),
            "PULL_REQUESTS": str(self.folder / "pulls.json"),
            "RUNNER_TEMP": str(temporary),
            "GITHUB_STEP_SUMMARY": str(temporary / "summary.md"),
            "GITHUB_REF_NAME": "main",
        }
        for step in self.workflow["jobs"]["sync"]["steps"][-3:]:
            done = self.account.run("bash", "-eo", "pipefail", "-c", step["run"], cwd=temporary / "clone", env=env)
            print(step["name"], done.stdout, done.stderr)
            if done.returncode:
                return step["name"], (temporary / "summary.md").read_text()
        return None, (temporary / "summary.md").read_text()


@pytest.mark.full
def test_the_nightly_job_keeps_one_pull_request_and_is_never_silent(lab, tmp_path):
    account, needs_a_person = lab.account("nightly"), "Fail if something needs a person"
    account.gateway.on(LOOKUP, rules.denied)
    job, root = Nightly(account, tmp_path), tmp_path / "laptop/infra"
    root.mkdir(parents=True)
    (root / "main.tf").write_text(NIGHTLY.replace("STATE", str(tmp_path / "state")))
    (root / "secrets.auto.tfvars").write_text('token = "first-9d2c41f7be"\n')

    def push():
        account.must("git", "add", "main.tf", cwd=root)
        account.must("git", *AUTHOR, "commit", "--quiet", "--message=Edit", cwd=root)
        account.must("git", "push", "--quiet", job.origin, "HEAD:main", cwd=root)

    account.must("git", "init", "--quiet", cwd=root.parent)
    account.must("terraform", "init", cwd=root)
    account.must("terraform", "apply", "-auto-approve", cwd=root)
    push()
    sqs, ssm = account.client("sqs"), account.client("ssm")
    url = sqs.get_queue_url(QueueName="jobs")["QueueUrl"]

    sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "5"})
    failed, summary = job.run()
    assert (failed, [(pull["base"], pull["body"]) for pull in job.pulls]) == (None, [("main", summary)])
    assert "+  delay_seconds = 5" in job.git("diff", "main", "unclick-sync")

    sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "7"})
    ssm.put_parameter(Name="/jobs/token", Value="second-6e81a0c3df", Type="String", Overwrite=True)
    failed, summary = job.run()
    assert (failed, [pull["body"] for pull in job.pulls]) == (needs_a_person, [summary])
    assert "`1` → `7`" in summary
    assert "`value`: a secret has changed" in summary
    assert job.git("rev-list", "--count", "main..unclick-sync") == "1\n"
    assert set(job.git("diff", "--name-only", "main", "unclick-sync").split()) <= {"infra/main.tf", "infra/.gitignore"}
    everything = job.git("log", "--all", "--patch") + summary
    assert "9d2c41f7be" not in everything
    assert "6e81a0c3df" not in everything

    ssm.put_parameter(Name="/jobs/token", Value="first-9d2c41f7be", Type="String", Overwrite=True)
    (root / "main.tf").write_text((root / "main.tf").read_text().replace("delay_seconds = 1", "delay_seconds = 9"))
    push()
    failed, summary = job.run()
    assert (failed, [pull["state"] for pull in job.pulls]) == (needs_a_person, ["open"])
    assert "### Conflicts" in summary

    sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "9"})
    assert job.run() == (None, "**No changes.**\n\n")
    assert [pull["state"] for pull in job.pulls] == ["closed"]


SETTINGS = """provider "kubernetes" {}

resource "kubernetes_config_map_v1" "authors" {
  metadata {
    name = "authors"
  }

  data = {
    "app.conf" = "old"
    gone       = "soon"
    level      = "info"
  }
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec     = { containers = [{ name = "web", image = "web:1" }] }
      }
    }
  }
}
"""


@pytest.mark.full
def test_a_cluster_names_the_program_that_owns_each_field(tmp_path):
    root = tmp_path / "infra"
    root.mkdir()
    (root / "main.tf").write_text(SETTINGS)
    with running_cluster(tmp_path, tmp_path / "cache") as cluster:
        cluster.must("terraform", "init", cwd=root)
        cluster.must("terraform", "apply", "-auto-approve", cwd=root)
        for manager, data in [("k9s", {"app.conf": "new"}), ("kubectl-edit", {"level": "debug", "gone": None})]:
            patch = json.dumps({"data": data})
            cluster.kubectl("patch", "configmap", "authors", f"--field-manager={manager}", "--patch", patch)
        cluster.kubectl("set", "image", "deployment/web", "web=web:2")
        changes = json.loads(cluster.must(UNCLICK, "sync", root, "--json"))["changes"]
    authors = {change["setting"]: (change["author"] or {}).get("name") for change in changes}
    assert authors.pop("manifest.spec.template.spec.containers.image") == "kubectl-set"
    assert authors == {"data.app.conf": "k9s", "data.level": "kubectl-edit", "data.gone": None}
