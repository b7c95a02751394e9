"""Whatever is planted, and wherever it is copied to, `git add -A` stages no secret."""

import json
import shutil

import pytest

from lab.estates import planted
from lab.judges import files, git
from lab.judges.first_apply import FirstApply
from lab.judges.plan import apply
from lab.judges.stacks import Stacks
from lab.product import CLOUDFORMATION, PARTIAL, unclick_in
from lab.tools import UNCLICK

SEEDS = [1, pytest.param(2, marks=pytest.mark.full), pytest.param(3, marks=pytest.mark.full)]


class Repository:
    """A scan, and the code of both formats, as a user would make them."""

    def __init__(self, lab, seed):
        self.planter = planted.Planter(seed)
        self.account = planted.build(lab.account(f"planted-{seed}"), self.planter).account
        self.root, self.said = self.account.work / "repository", ""
        self.root.mkdir()
        self.run("scan", "aws", "--out", "prod.json")
        self.run("generate", "prod.json", "--out", "infra")
        self.run("generate", "prod.json", "--out", "stacks", *CLOUDFORMATION)

    def run(self, *arguments):
        run = unclick_in(self.account, self.root, *arguments, "-vv").succeeded()
        self.said += run.stdout + run.stderr


@pytest.fixture(scope="module", params=SEEDS)
def repository(lab, request):
    return Repository(lab, request.param)


def test_no_secret_is_staged_or_printed(repository):
    repository.run("generate", "prod.json", "--out", "with-state", "--tfstate", "--layout", "system")
    staged = git.staged(repository.account, repository.root)
    assert {"prod.json", "infra/report.html", "stacks/report.json"} <= staged.keys()
    assert git.leaks({**staged, "messages": repository.said.encode()}, repository.planter.secrets) == []
    assert "DEBUG lambda:ListFunctions" in repository.said
    kept = {leak.rpartition(": ")[2] for leak in git.leaks(files.contents(repository.root), repository.planter.secrets)}
    assert [secret for secret in repository.planter.secrets if secret not in kept] == unplanted(repository.planter)


def unplanted(planter):
    """The secrets that only a cluster has a place for."""
    return [
        s for setting in planter.settings if setting.place in ("config-file", "annotation") for s in setting.secrets
    ]


def test_plain_values_stay_in_the_code_and_each_secret_is_listed_by_its_place(repository):
    notes = json.loads((repository.root / "infra/report.json").read_text())["notes"]
    listed = {(note["id"], note["setting"]) for note in notes if note["kind"] == "secret"}
    assert {("worker-0", "environment.variables.DBPASS"), ("worker", "description.db_password")} <= listed
    assert [each for each in listed if each[0] == "worker-4"] == []
    code = files.code(repository.root / "infra")
    assert [text for text in ("USER_SRP_AUTH", "--password-stdin", "NOPASSWD: ALL") if text not in code] == []


@pytest.mark.full
def test_the_code_is_still_proven_and_its_first_apply_writes_and_prints_nothing(repository, tmp_path):
    applied = FirstApply(repository.account, repository.root / "infra", tmp_path / "applied")
    assert (applied.writes, git.leaks({"printed": applied.printed.encode()}, repository.planter.secrets)) == ([], [])
    assert Stacks(repository.account, repository.root / "stacks").unjustified() == []


def test_a_fresh_clone_blanks_no_value_and_needs_no_package(repository, tmp_path):
    account, clone = repository.account, tmp_path / "clone"
    for name, content in git.staged(account, repository.root / "infra").items():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_bytes(content)
    account.must("terraform", "init", cwd=clone)
    assert "No value for required variable" in account.run("terraform", "plan", cwd=clone).stderr
    shutil.copy(repository.root / "infra/secrets.auto.tfvars", clone)
    assert not (clone / "files").exists()
    assert FirstApply(account, clone, tmp_path / "applied").writes == []


def test_a_scan_obeys_the_config_file(repository, tmp_path):
    (tmp_path / "unclick.toml").write_text('[secrets]\nsecret = ["AUTH_FLOW"]\nplain = ["SMTPPWD"]\n')
    unclick_in(repository.account, tmp_path, "scan", "aws", "--resources", "lambda", "--out", "prod.json").succeeded()
    snapshot, values = (tmp_path / "prod.json").read_text(), repository.planter.values("environment", secret=True)
    assert ("USER_SRP_AUTH" in snapshot, values["SMTPPWD"] in snapshot) == (False, True)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_secret_of_a_cluster_is_staged_or_planned(cluster, seed, tmp_path):
    planter, name, root = planted.Planter(seed), f"planted-{seed}", tmp_path / "repository"
    planted.build_namespace(cluster, planter, name)
    root.mkdir()
    cluster.must(UNCLICK, "scan", "kubernetes", "--namespace", name, "--out", "cluster.json", cwd=root)
    cluster.must(UNCLICK, "generate", "cluster.json", cwd=root)
    staged = git.staged(cluster, root)
    cluster.must(UNCLICK, "verify", cwd=root)
    cluster.must("terraform", "init", cwd=root / "generated")
    planned = cluster.must("terraform", "plan", cwd=root / "generated")
    assert git.leaks({**staged, "plan": planned.encode()}, planter.secrets) == []
    assert git.leaks(files.contents(root), unplanted(planter)[:1])
    notes = json.loads(staged["generated/report.json"])["notes"]
    assert {n["id"].rpartition("/")[2].rpartition("=")[2] for n in notes if n["kind"] == "secret"} == {
        "database",
        "private",
        "copy",
        "web",
    }


def test_a_clusters_decomposed_text_is_never_rewritten_unnamed(cluster, tmp_path):
    path, text = "/api/v1/namespaces/accents/configmaps", "cafe\u0301"
    cluster.request("/api/v1/namespaces", {"metadata": {"name": "accents"}})
    cluster.request(path, {"metadata": {"name": "menu"}, "data": {"place": text}})
    assert cluster.run(UNCLICK, "import", "kubernetes", "--namespace", "accents", cwd=tmp_path).returncode == PARTIAL
    report = json.loads((tmp_path / "generated/report.json").read_text())
    assert [note["setting"].rpartition(".")[2] for note in report["notes"] if "Unicode" in note["reason"]] == ["place"]
    apply(cluster, tmp_path / "generated")
    assert cluster.request(f"{path}/menu")["data"] == {"place": text}
