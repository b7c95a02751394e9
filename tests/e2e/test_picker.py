"""`--interactive`, through a real pseudo-terminal."""

import json
import re
import signal

import pytest

from lab import snapshots
from lab.estates import neighbours
from lab.judges import files
from lab.judges.plan import Plan
from lab.product import CLOUDFORMATION, unclick, unclick_in
from lab.terminal import CONTROL_C, DOWN, END, ENTER, ESCAPE, LEFT, RIGHT, in_terminal
from lab.tools import UNCLICK

SAVED = "unclick-selection.json"
COLOUR = re.compile(rb"\x1b\[(\d*;)*[34][0-8](;\d*)*m")


@pytest.fixture
def pick(shop, shop_snapshot, tmp_path):
    def start(*options, snapshot=shop_snapshot, env=None, **size):
        command = [UNCLICK, "generate", snapshot, "--interactive", *options]
        return in_terminal(command, tmp_path, shop.account.env(env), **size)

    return start


def find(terminal, words, name):
    """Leaves the cursor on the first match."""
    terminal.press(f"/{words}", f"Search: {words}")
    screen = terminal.press(ENTER, "Space tick", gone="Preparing")
    assert re.search(rf"> +\[.\] {name}", screen), screen
    return screen


def clear(terminal):
    terminal.press(ESCAPE, gone="matching")


def written(folder):
    return {each["address"] for each in json.loads((folder / "report.json").read_text())["resources"]}


def test_search_tick_leave_out_and_rename_then_replay_without_the_picker(shop, shop_snapshot, pick, tmp_path, out):
    with pick() as terminal:
        terminal.expect("0 of 87 resources picked")
        screen = find(terminal, "db_instance", "aws_db_instance")
        assert "[ ] aws_db_subnet_group" in screen and 'resource "aws_db_instance" "' in screen
        brought = int(re.search(r"A tick brings (\d+) more", screen)[1])
        terminal.press(" ", f"{brought + 1} of 87 resources picked", "[+] aws_db_subnet_group")

        terminal.press(f"r1st{ENTER}", "A label has letters")
        terminal.press(ESCAPE, "Space tick")
        terminal.press(f"rorders{ENTER}", "as orders", 'resource "aws_db_instance" "orders"')
        clear(terminal)

        assert "It comes with aws_db_instance" in find(terminal, "aws_kms_key", "aws_kms_key")
        screen = terminal.press("x", "[-] aws_kms_key", "It is left out")
        picked = int(re.search(r"(\d+) of 87", screen)[1])
        assert terminal.finish(ENTER) == 0
        assert terminal.echoes and f"--selection {SAVED} replays it".encode() in terminal.received

    addresses = written(out)
    assert len(addresses) == picked <= brought
    assert {"aws_db_instance.orders", "aws_vpc.main"} <= addresses
    assert not [address for address in addresses if address.startswith(("aws_kms_key", "aws_ecs"))]
    assert not (out / "moved.tf").exists()
    replay = unclick(shop.account, "generate", shop_snapshot, "--selection", tmp_path / SAVED, out=tmp_path / "replay")
    assert (replay.status, files.differences(out, replay.out)) == (0, [])
    assert Plan(shop.account, out).unclean() == []

    with pick() as terminal:  # it starts from what was saved
        terminal.expect(f"{picked} of 87 resources picked")
        terminal.press("p", "Picked resources", "as orders", gone="aws_ecs_service")
        assert terminal.finish("q") == 130


def test_import_ticks_whole_systems_and_a_replay_takes_what_has_joined_them(lab, tmp_path, out):
    estate = neighbours.build(lab.account("picked-neighbours"), suffix="-2")
    account, command = estate.account, ["import", "aws", "--excludes", "s3"]
    with in_terminal([UNCLICK, *command, "--interactive"], tmp_path, account.env()) as terminal:
        terminal.expect("> \u25b8 [ ] crm_dev")
        terminal.press(DOWN, "> \u25b8 [ ] crm_prod", "of other systems' resources", "[ ] aws_vpc  company")
        terminal.press(" ", "[x] crm_prod", "[+] aws_vpc  company")
        terminal.press(RIGHT, "[x] aws_instance  crm-prod")
        terminal.press(DOWN + LEFT, "> \u25b8 [x] crm_prod")
        assert terminal.finish(ENTER) == 0
    assert json.loads((tmp_path / SAVED).read_text())["systems"] == ["crm_prod"]
    assert "crm-prod" in files.code(out) and "crm-dev" not in files.code(out) and "wiki" not in files.code(out)

    before = written(out)
    estate.queue("crm-prod-letters")
    estate.queue("crm-dev-letters")
    assert unclick_in(account, tmp_path, *command, "--selection", SAVED).status == 0
    assert [address.partition(".")[0] for address in written(out) ^ before] == ["aws_sqs_queue"]
    assert Plan(account, out).unclean() == []


def test_a_label_that_is_taken_is_refused(pick):
    with pick() as terminal:
        terminal.expect("0 of 87")
        terminal.press("a", "87 of 87")
        find(terminal, "aws_iam_role worker", "aws_iam_role ")
        terminal.press(f"rtask{ENTER}", "aws_iam_role.task is taken")
        assert terminal.finish(CONTROL_C) == 130


def test_stacks_are_picked_and_previewed_too(pick, out):
    with pick(*CLOUDFORMATION) as terminal:
        terminal.expect("0 of ")
        find(terminal, "dynamodb_table", "aws_dynamodb_table")
        terminal.press(f" rvisits{ENTER}", "VisitsTable:", "Type: AWS::DynamoDB::Table")
        assert terminal.finish(ENTER) == 0
    assert "VisitsTable" in written(out)


@pytest.mark.parametrize(("ending", "status"), [("qy", 130), (CONTROL_C, 130), (signal.SIGTERM, 143)])
def test_giving_up_writes_nothing_and_restores_the_terminal(pick, tmp_path, ending, status):
    with pick() as terminal:
        terminal.expect("0 of 87")
        terminal.press(ENTER, "Tick something first")
        terminal.press(" q", "87 of 87", "Quit, and lose")
        terminal.press("n", "Space tick")
        assert not terminal.echoes
        if ending == signal.SIGTERM:
            terminal.process.send_signal(ending)
        assert terminal.finish(ending if isinstance(ending, str) else "") == status
        assert terminal.echoes
        assert b"Nothing was written" in terminal.received.rpartition(b"\x1b[?1049l")[2]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("no_color", [None, "1"])
def test_any_name_and_any_size_stay_on_the_screen_and_no_color_is_heeded(pick, shop_snapshot, tmp_path, no_color):
    snapshot = snapshots.saved(snapshots.with_hostile_text(snapshots.load(shop_snapshot)), tmp_path / "hostile.json")
    with pick(snapshot=snapshot, env={"NO_COLOR": no_color}, columns=300) as terminal:
        terminal.expect("0 of 87")
        assert "]0;title<!--" in find(terminal, "onerror", "aws_vpc")
        terminal.press(" ", "[x] aws_vpc")
        clear(terminal)
        for columns, lines in [(3, 2), (80, 24)]:
            terminal.resize(columns, lines)
            terminal.press(f"{END}JJJJrab")
            terminal.press(ENTER)
        terminal.expect("resources picked", "as ab", "Space tick")
        assert terminal.finish(CONTROL_C) == 130
        assert b"\x1b]0;" not in terminal.received
        assert bool(COLOUR.search(terminal.received)) == (no_color is None)
