"""`huit arena`, as a real command with real workers."""

import json
import re
import signal
import subprocess
import sys
from functools import partial
from random import Random

import pytest

import huit
from huit.library.arena import BotFault, Contest, load_bot, margin, play, standings
from tests.harness.environment import clean_environment
from tests.harness.server import huit as as_typed
from tests.harness.waiting import until

HUIT = [sys.executable, "-P", "-m", "huit"]  # as when it is installed, Python does not look in the current folder
BOTS = """
import os, pathlib, time

def first(rules, view, chance):
    print("thinking")
    return view["you"]["legal_actions"][0]

def quits_at_seat_0(rules, view, chance):
    return {"type": "resign"} if view["you"]["seat"] == 0 else {"type": "draw"}

def raises(rules, view, chance):
    return view["you"]["legal_actions"][0] if view["ply"] < 9 else view.clear() or 1 / 0

def passes(rules, view, chance):
    return {"type": "pass"}

def forgets(rules, view, chance):
    pass

def exits(rules, view, chance):
    raise SystemExit(0)

def dies(rules, view, chance):
    os._exit(0)

def hangs(rules, view, chance):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(60)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mes robots é")
    (folder / "my_bots.py").write_text(BOTS)
    (folder / "broken_bots.py").write_text("import a_library_that_is_missing")
    for version, action in (("v1", 'view["you"]["legal_actions"][0]'), ("v2", '{"type": "resign"}')):
        (folder / version).mkdir()
        (folder / version / "bot.py").write_text(f"def choose(rules, view, chance): return {action}")
    return folder


@pytest.fixture(autouse=True)
def in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def arena(folder, *arguments):
    return subprocess.run([*HUIT, "arena", *arguments], cwd=folder, capture_output=True, text=True, timeout=120)


def test_the_results_depend_on_the_seed_and_not_on_the_workers(folder):
    asked = ["strong", "my_bots:first", "random", "--games", "60", "--preset", "Cumul", "--rules", '{"hand_size": 5}']
    one, two = (json.loads(arena(folder, *asked, "--seed", "7", "--json", "--workers", n).stdout) for n in "12")
    assert one == two
    assert (one["bots"], one["games"], one["seed"], sum(one["wins"])) == (asked[:3], 60, 7, 60)
    contest = Contest(("strong", "./my_bots.py:first", "random"), {"preset": "cumul", "hand_size": 5}, 7)
    assert standings(contest, [play(contest, number) for number in range(60)])["wins"] == one["wins"]
    table = arena(folder, *asked, "--seed", "7").stdout.splitlines()
    assert table[0].split() == [
        "strong",
        f"{one['shares'][0]:.1%}",
        "±",
        f"{one['margins'][0]:.1%}",
        str(one["wins"][0]),
        "won",
    ]


def test_two_files_of_one_name_are_two_bots(folder):
    contest = Contest(("v1/bot.py:choose", f"{folder}/v2/bot.py:choose"), {}, 1)
    assert {play(contest, number) for number in range(4)} == {(0,)}


def test_the_seats_rotate():
    contest = Contest(("my_bots:quits_at_seat_0",) * 2, {"effects": {}, "after_draw": "none"}, 0)
    assert [play(contest, number) for number in range(4)] == [(1,), (0,), (1,), (0,)]


def test_a_shared_win_counts_for_each_winner():
    found = standings(Contest(("a", "b", "c"), {}, 0), [(0,), (0, 1), (1,), (0,)])
    assert (found["wins"], found["shares"], found["shared"]) == ([3, 2, 0], [0.75, 0.5, 0], 1)


def test_the_margin_is_wilsons_and_is_never_nothing():
    assert [round(margin(*count), 4) for count in ((5000, 10_000), (0, 10), (10, 10))] == [0.0098, 0.2775, 0.2775]


def test_a_bot_that_raises_is_named_with_a_seed_and_a_position_that_repeat_it(folder):
    done = arena(folder, "random", "my_bots:raises", "--seed", "3", "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.match(
        r"Error: bot 2, my_bots:raises, raised an error, at seat 1 and ply \d+ of huit.Game\(2, {}, seed='3/0'\)",
        done.stderr,
    )
    assert "ZeroDivisionError" in done.stderr and "huit/library" not in done.stderr
    view, game = json.loads(done.stderr.partition("position: ")[2]), huit.Game(2, {}, seed="3/0")
    assert view["id"] == game.view()["id"]
    with pytest.raises(ZeroDivisionError):
        load_bot("my_bots:raises")(game.rules, view, Random())


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("my_bots:passes", r"made an illegal move, {'type': 'pass'}, at seat 1 .*\nmust_draw_first \(rule II.B\)"),
        ("my_bots:forgets", r"made an illegal move, None, .*\naction: must be an object"),
        ("my_bots:exits", "raised an error"),
        ("my_bots:absent", "my_bots.py has no function absent"),
        ("my_bots", "is not a bot: give random, strong, or module:function"),
        ("absent:first", "there is no module absent in"),
        (".absent:first", "must be in the current folder"),
        ("../my_bots.py:first", "must be in the current folder"),
        ("broken_bots:first", "(?s)cannot be loaded.*a_library_that_is_missing"),
    ],
)
def test_a_bot_that_fails_gets_its_cause(bot, cause):
    with pytest.raises(BotFault, match=cause):
        play(Contest(("random", bot), {}, 1), 0)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["strong"], 2, "at least two bots"),
        (["strong"] * 6, 2, "for 2 to 5 players, not 6"),
        (["strong", "random", "--preset", "uno"], 2, '"uno" is not a preset'),
        (["strong", "random", "--rules", "[]"], 2, "must be an object"),
        (["strong", "my_bots:dies"], 1, "a process died"),
    ],
)
def test_the_command_ends_with_the_cause_and_no_traceback(folder, arguments, code, cause):
    done = arena(folder, *arguments)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (code, True, False), done.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(tmp_path, ending):
    (tmp_path / "my_bots.py").write_text(BOTS)
    arguments = [*HUIT, "arena", "strong", "my_bots:hangs", "--workers", "2"]
    # Tests that a script starts in the background ignore Ctrl-C, and the command would inherit that.
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(arguments, cwd=tmp_path, preexec_fn=hear_ctrl_c) as command:
        until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        command.send_signal(ending)
        assert command.wait(30) != 0

    def running():
        pids = ",".join(path.stem for path in tmp_path.glob("*.pid"))
        return subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True).stdout.split()

    until(lambda: all(state.startswith("Z") for state in running()))


def test_the_arena_and_the_library_know_the_operators_presets(tmp_path):
    (tmp_path / "short.json").write_text('{"options": {"hand_size": 2}}')
    environment = clean_environment(HUIT_PRESETS_DIR=tmp_path)
    done = as_typed("arena", "random", "random", "--games", "2", "--preset", "short", environment=environment)
    assert done.returncode == 0, done.stderr
    program = "import huit; print(len(huit.Game(2, 'short').view(0)['you']['hand']))"
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"2\n"
