"""`huit play`, by the link that the table gives."""

import re

import pytest

import huit
from tests.clients.players import QUICK, table_for

BOTS = """
def first(rules, view, chance):
    assert rules.effects["KS"].wild
    return view["you"]["legal_actions"][0]

def tired(rules, view, chance):
    return first(rules, view, chance) if view["ply"] < 2 else 1 / 0

def cheat(rules, view, chance):
    return {"type": "pass"}

def silent(rules, view, chance):
    pass
"""


@pytest.fixture
def server(sqlite_server):
    (sqlite_server.folder / "bots.py").write_text(BOTS)
    return sqlite_server


def link_to(server, table):
    return f"{server.url}/#game={table.id}&invite={table.created['invite']}"


@pytest.mark.parametrize("typed", ["{}", " <{}>\n", "{}.", "{}&seat=1"])
def test_a_bot_plays_a_match_to_its_end_and_keeps_its_evidence(server, typed):
    table = table_for(server, {"bot": "random"}, match={"deals": 2})
    done = server.run("play", typed.format(link_to(server, table)), "--bot", "bots:first")
    assert done.returncode == 0, done.stderr
    verdict = huit.verify(server.folder / re.search(r"--keep (\S+)", done.stdout)[1])
    assert (verdict.verdict, verdict.signed_throughout, table.view()["seats"][0]["name"]) == (
        "valid",
        [0],
        "bots:first",
    )
    assert ("(this bot)" in done.stdout) == (0 in table.sheet()["winners"])
    assert table.following().view()["next"] is None


@pytest.mark.parametrize(
    ("bot", "cause"),
    [("tired", "ZeroDivisionError"), ("cheat", "must_draw_first"), ("silent", "illegal move, None")],
)
def test_a_bot_that_fails_is_named_and_its_seat_is_resumed(server, tmp_path, bot, cause):
    table, keep = table_for(server, {"bot": "random"}, rules=QUICK), tmp_path / "bot.huit"
    done = server.run("play", link_to(server, table), "--bot", f"bots:{bot}", "--keep", keep)
    assert (done.returncode, f"bots:{bot}" in done.stderr, cause in done.stderr) == (1, True, True), done.stderr
    link = [link_to(server, table)] if bot == "tired" else []
    assert server.run("play", *link, "--keep", keep).returncode == 0
    assert huit.verify(keep).signed_throughout == [0]


def test_bad_input_takes_no_seat_and_changes_no_file(server, tmp_path):
    table, notes = table_for(server), tmp_path / "notes.txt"
    notes.write_text("Buy cards.")
    link = link_to(server, table)
    for cause, *arguments in (
        ["put it in quotes", link.partition("&")[0]],
        ["give an invitation"],
        ["no module nobody", link, "--bot", "nobody:choose"],
        ["bad_invite", link[:-3]],
        ["bad_url", link.removeprefix("http://")],
        ["is not a seat's file", link, "--keep", notes],
        ["does not exist", "--keep", tmp_path / "none.huit"],
    ):
        done = server.run("play", *arguments)
        assert (done.returncode > 0, cause in done.stderr, "Traceback" in done.stderr) == (True, True, False), done
    assert (table.view()["seq"], notes.read_text(), list(tmp_path.iterdir())) == (0, "Buy cards.", [notes])
