"""A game keeps its engine and its entry 0, and what is signed keeps its shape, whatever is added later."""

import dataclasses
import json
from pathlib import Path

import pytest

from huit.presets import resolve
from huit.record.findings import finding_facts
from huit.record.game import Game
from huit.record.narrator import Narrator
from huit.record.verify.game import verify_game
from huit.rules.actions import DRAW, PASS, RESIGN, Action
from huit.rules.describe import describe
from huit.rules.options import EFFECT_PARTS, OPTIONS, Added
from huit.rules.play import MAX_PLIES, apply
from huit.rules.readers import flag
from huit.rules.ruleset import Effect, Ruleset
from huit.rules.versions import LATEST_ENGINE
from huit.storage.saved_game import write_snapshot
from tests.record.making import PRESETS, Scribe, edited, sealed_again
from tests.rules.errors import bad_value
from tests.rules.games import game, ruleset, unshuffled
from tests.rules.notation import parse_position

GOLDEN = {path.stem: json.loads(path.read_bytes()) for path in (Path(__file__).parent / "golden").glob("*.json")}
CREATION = ("entries", 0, "body", "action")
NINES = {"9": {"draw": 1, "stack_with": ["9"], "adds": False}}


def crazy_eights(engine, hands, stock="", **terms):
    rules = Ruleset.parse(PRESETS["crazy_eights"].rules.options, engine)
    return Scribe(rules=rules, position=parse_position(hands, "5H", stock), **terms)


@pytest.mark.parametrize(
    ("options", "engine"),
    [
        *(({"preset": name}, 1) for name in ("base", "cumul", "mau_mau", "pesten")),
        *(({"preset": name}, 2) for name in ("crazy_eights", "jokers")),
        ({"preset": "jokers", "points": None}, 1),
        ({"points": {}}, 2),
        ({"max_draws": 2}, 2),
        ({"last_card_penalty": 2}, 2),
        ({"effects": NINES}, 2),
        *(({"preset": name}, 3) for name in ("prsi", "last_card")),
        ({"several": True}, 3),
        ({"hand_size_with": {"2": 8}}, 3),
        *(({"starter": word}, 3) for word in ("any", "no_effect")),
        ({"effects": {"7": {"skip": True, "cancel_with": ["8"]}}}, 3),
        ({"effects": {"8": {"wild": True, "names_suit": False}}}, 3),
    ],
)
def test_a_game_is_created_in_the_lowest_engine_that_can_play_it(options, engine):
    assert Scribe(rules=resolve(PRESETS, options)[1]).entries[0]["body"]["action"]["engine"] == engine


def test_an_option_at_its_default_changes_no_byte():
    effects = ruleset().options["effects"] | {"A": {"draw": 2, "adds": True, "several": "each", "names_suit": True}}
    rules = ruleset(last_card_penalty=1, several=False, hand_size_with={}, effects=effects)
    assert Scribe(rules=rules).entries == Scribe().entries


@pytest.mark.parametrize(("readers", "shape"), [(OPTIONS, Ruleset), (EFFECT_PARTS, Effect)])
def test_an_added_options_default_is_the_one_that_the_rules_assume(readers, shape):
    stated = {name: read.default for name, read in readers.items() if isinstance(read, Added)}
    fields = {field.name: field for field in dataclasses.fields(shape)}
    assumed = {
        name: fields[name].default_factory() if name == "hand_size_with" else fields[name].default for name in stated
    }
    assert stated and stated == assumed


def test_only_a_card_that_draws_can_decline_to_add():
    assert bad_value(lambda: ruleset(effects={"9": {"adds": False}})).fields == ("effects.9.adds",)


@pytest.mark.parametrize(("engine", "cards", "blocked", "resigned"), [(1, 6, [0], [0, 7]), (2, 3, [1], [110, 0])])
def test_each_engine_keeps_its_own_rulings(engine, cards, blocked, resigned):
    timed = crazy_eights(engine, "2C 3C | 3S 4S", "KS QS KD QD", turn_seconds=5)
    timed.time_out()
    assert (len(timed.game.position.hands[0]), timed.game.position.turn) == (cards, 1)
    stuck = crazy_eights(engine, "8C | 2S 3S")
    stuck.add("player", 0, PASS)
    assert stuck.add("player", 1, PASS)["events"][-1]["winners"] == blocked
    given_up = crazy_eights(engine, "8C 8D KH | 3S 4S")
    assert given_up.add("player", 0, RESIGN)["events"][-1]["points"] == given_up.game.view(None)["points"] == resigned
    assert ("given_up" in write_snapshot(given_up.game)) == (engine == 2)
    assert {verify_game(one.finish_by_resigning().record()).verdict for one in (timed, stuck, given_up)} == {"valid"}
    measure = "cards" if engine == 1 else "points"
    assert f"the fewest {measure} win" in describe(stuck.game.terms.rules)[1].text.en
    assert f"fewest {measure}" in list(Narrator(stuck.record(), "en").story(3, []))[-1]


def test_the_fewest_points_win_at_the_ply_limit():
    table = game("8C | 2S 3S", stock="KS", preset="crazy_eights")
    outcome = apply(table.rules, table.position._replace(ply=MAX_PLIES - 1), 0, DRAW, unshuffled)
    assert outcome.events[-1] == {"type": "ended", "reason": "ply_limit", "winners": [1], "points": [60, 5]}


def test_the_clocks_pass_is_legal_for_the_clock_alone():
    scribe = crazy_eights(2, "2C 3C | 3S 4S", "KS QS KD QD", turn_seconds=5)
    scribe.time_out()
    record = scribe.finish_by_resigning().record()
    history = [step.game for step in verify_game(record).steps]
    assert finding_facts(history, 0, record["entries"][2])["legal"] is True
    report = verify_game(sealed_again(edited(record, ("entries", 2, "body", "actor"), lambda _: "player")))
    assert (report.entry, "must_draw_first" in report.why.en) == (2, True)


def test_the_clock_takes_a_penalty_and_then_one_card_and_none_after_the_players_own():
    rules = ruleset(max_draws=None, effects={"A": {"draw": 2, "stack_with": ["A"]}})
    position = parse_position("AH 2C 3C | 3S 4S", "5H", "KS QS KD QD KC QC")
    scribe = Scribe(rules=rules, turn_seconds=5, position=position)
    scribe.add("player", 0, Action("play", "AH"))
    assert [body["action"]["type"] for body in scribe.time_out()] == ["draw", "draw", "pass"]
    scribe.add("player", 0, DRAW)
    assert [body["action"]["type"] for body in scribe.time_out()] == ["pass"]
    assert [len(hand) for hand in scribe.game.position.hands] == [3, 5]


@pytest.mark.parametrize(
    ("options", "change", "why"),
    [
        ({}, {"engine": 2}, "played in engine 2"),
        ({"last_card_penalty": 2}, {"engine": 1}, "played in engine 1"),
        ({"effects": NINES}, {"engine": 1}, "played in engine 1"),
        ({}, {"rules": ruleset().options | {"last_card_penalty": 1}}, "but the replay gives"),
    ],
)
def test_an_entry_0_that_no_server_would_write_is_invalid(options, change, why):
    record = Scribe(rules=ruleset(**options)).finish_by_resigning().record()
    report = verify_game(sealed_again(edited(record, CREATION, lambda action: action | change)))
    assert (report.verdict, report.entry, why in report.why.en) == ("invalid", 0, True)


def test_a_later_format_or_engine_is_not_a_record():
    later = sealed_again(edited(GOLDEN["base"], (*CREATION, "engine"), lambda _: LATEST_ENGINE + 1))
    for record, cause in [(later, f"engine {LATEST_ENGINE + 1}"), ({"format": 4, "games": []}, "format 4")]:
        report = verify_game(record)
        assert (report.verdict, cause in report.why.en) == ("not_a_record", True)


def test_the_golden_records_hold_every_engine():
    engines = {record["entries"][0]["body"]["action"]["engine"] for record in GOLDEN.values()}
    assert engines == set(range(1, LATEST_ENGINE + 1))


def test_another_option_and_more_fields_in_the_view_break_no_golden_record(monkeypatch):
    def wider(self, seat, view=Game.view):
        seen = view(self, seat) | {"weather": "fine"}
        for part in (*seen["seats"], seen["you"]):
            part["mood"] = "calm"
        return seen

    monkeypatch.setattr(Game, "view", wider)
    monkeypatch.setitem(OPTIONS, "house_rule", Added(flag, default=False, engine=LATEST_ENGINE + 1))
    assert any(record["disputes"] for record in GOLDEN.values())
    assert {verify_game(record).verdict for record in GOLDEN.values()} == {"valid"}
