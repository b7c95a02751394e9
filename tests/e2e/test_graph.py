"""`unclick graph`, read by Mermaid in Chromium and by Graphviz."""

import json
import subprocess

import pytest

from lab import snapshots, tools
from lab.browser import opened
from lab.judges.plan import references
from lab.product import unclick_in

DRAW = """async (text) => {
  mermaid.initialize({ startOnLoad: false });
  document.body.innerHTML = (await mermaid.render("graph", text)).svg;
}"""
# A label has no room for a command to a terminal.
SHOWN = " ".join(snapshots.HOSTILE.replace("\x1b", " ").replace("\x07", " ").split())


@pytest.fixture(scope="module")
def graph(shop, shop_snapshot, tmp_path_factory):
    hostile = snapshots.with_hostile_text(snapshots.load(shop_snapshot))
    path = snapshots.saved(hostile, tmp_path_factory.mktemp("graph") / "hostile.json")

    def run(*options, snapshot=path):
        done = unclick_in(shop.account, path.parent, "graph", snapshot, *options)
        assert (done.status, done.calls) == (0, []), done.stderr
        return done.stdout

    return run


def test_the_json_has_the_edges_that_terraform_sees(shop, shop_snapshot, graph):
    printed = json.loads(graph("--format", "json", snapshot=shop_snapshot))
    assert {each["address"] for each in printed["resources"]} == {change["address"] for change in shop.plan.changes}
    blocks = [each["address"].partition("[")[0] for each in printed["resources"]]

    def edges(kind):
        return {(blocks[each["from"]], blocks[each["to"]]) for each in printed["edges"] if each["kind"] == kind}

    planned = {name: each for name, each in shop.plan.resources.items() if each["mode"] == "managed"}
    used = {name: references([each["expressions"], each.get("for_each_expression")]) for name, each in planned.items()}
    assert edges("reference") == {(name, other) for name in planned for other in used[name] if other in planned}
    assert edges("ordering") == {
        (name, other) for name, each in planned.items() for other in each.get("depends_on", [])
    }


@pytest.mark.parametrize("options", [(), ("--full",)], ids=["simplified", "full"])
def test_mermaid_draws_it_and_names_stay_text(graph, browser, tmp_path, options):
    (tmp_path / "page.html").write_text('<!doctype html><meta charset="utf-8">')
    text = graph(*options)
    with opened(browser, tmp_path / "page.html") as page:
        page.add_script_tag(content=tools.MERMAID.read_text())
        page.evaluate(DRAW, text)
        page.screenshot(path=tmp_path / "mermaid.png", full_page=True)
        # Where Mermaid wraps a label, it drops the space.
        labels = ["".join(label.split()) for label in page.locator(".node").all_text_contents()]
        assert len(labels) == text.count("<br>")
        assert [label for label in labels if "onerror" in label] == ["vpc" + SHOWN.replace(" ", "")]
        assert "ecs_serviceshop-dev-web" in labels
        assert page.locator(".node :is(img, strong, code, math, i)").count() == 0
        assert page.locator(".edge-pattern-dotted").count() == text.count(" .-> ") > 0
        assert "ECS refuses a target group" in page.text_content("svg")


def test_graphviz_draws_it_and_names_stay_text(shop, graph):
    done = subprocess.run(["dot", "-Tjson"], input=graph("--format", "dot", "--full"), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    drawn = json.loads(done.stdout)
    texts = [
        [" ".join(step["text"].split()) for step in each["_ldraw_"] if "text" in step] for each in drawn["objects"]
    ]
    assert len([each for each in texts if len(each) == 2]) == len(shop.run.report["resources"])
    assert ["vpc", SHOWN] in texts
    dashed = [(texts[each["tail"]][0], texts[each["head"]][0]) for each in drawn["edges"] if each.get("style")]
    assert ("ecs_service", "lb_listener_rule") in dashed
