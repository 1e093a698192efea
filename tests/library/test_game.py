"""`huit.Game`."""

import copy
import json
import pickle
import subprocess
import sys
from random import Random
from types import MappingProxyType

import numpy
import pytest

import huit
from huit.bots import BOTS
from huit.rules.actions import ACTIONS
from tests.record.making import edited
from tests.record.test_format import GOLDEN
from tests.rules.games import PRESETS

DISPUTED = next(path for path in GOLDEN if path.stem == "disputed")


def play(game, moves=10_000):
    """The first legal action each time. Gives the views that were seen."""
    views = []
    while not game.winners and len(views) < moves:
        views.append(game.view(game.turn))
        game.apply(game.turn, views[-1]["you"]["legal_actions"][0])
    return views


def every_view(game):
    return [game.view(seat) for seat in (None, *range(game.players))]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_same_seed_gives_the_same_game(preset):
    first, again, other = (play(huit.Game(3, {"preset": preset}, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_seed_gives_the_same_cards_in_every_release():
    assert huit.Game(2, seed=1).view(0)["you"]["hand"] == ["8C", "JC", "QC", "3H", "AH", "4S", "KS"]


def test_a_game_with_no_seed_draws_one_and_tells_it():
    game = huit.Game(2, "Mau-Mau")
    assert game.seed != huit.Game(2, "Mau-Mau").seed
    assert every_view(huit.Game(2, {"preset": "mau_mau"}, game.seed)) == every_view(game)


def test_a_refusal_has_its_code_rule_and_cause_and_changes_nothing():
    game = huit.Game(2, seed=1)
    before = every_view(game)
    for seat, action, code, rule in [
        (0, {"type": "pass"}, "must_draw_first", "II.B"),
        (1, {"type": "draw"}, "not_your_turn", "I"),
        (0, {"type": "draw", "ply": 3}, "stale", "I"),
    ]:
        with pytest.raises(huit.Refused) as raised:
            game.apply(seat, action)
        assert (raised.value.code, raised.value.rule) == (code, rule)
    assert str(pickle.loads(pickle.dumps(raised.value))).endswith("meant for ply 3, but the game is at ply 0.")
    assert every_view(game) == before
    play(game)
    assert (game.turn, game.status, game.view()["result"]["winners"]) == (None, "finished", game.winners)
    with pytest.raises(huit.Refused, match="game_over"):
        game.apply(game.turn, {"type": "draw"})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda game: huit.Game(1), "players: must be a whole number from 2 to 10"),
        (lambda game: huit.Game(6), "these rules are for 2 to 5 players, not 6"),
        (lambda game: huit.Game(2, "uno"), 'rules.preset: "uno" is not a preset'),
        (lambda game: huit.Game(2, {"hand_size": True}), "rules.hand_size: must be a whole number"),
        (lambda game: huit.Game(2, []), "rules: must be an object"),
        (lambda game: huit.Game(2, seed=Random(1)), "seed: must be a whole number or a text"),
        (lambda game: huit.Game(5, {"hand_size": 13}), "5 hands of 13 leave fewer than two"),
        (lambda game: game.view(-1), "seat: must be a seat, 0 to 1"),
        (lambda game: game.apply(2, {"type": "resign"}), "seat: must be a seat, 0 to 1"),
        (lambda game: game.apply(None, {"type": "resign"}), "seat: must be a seat, 0 to 1"),
        (lambda game: game.apply(0, "draw"), "action: must be an object"),
        (lambda game: game.apply(0, {"type": "fold"}), "type: must be one of play, draw"),
        (lambda game: game.apply(0, {"type": "play"}), "card: is required"),
        (lambda game: game.apply(0, {"type": "draw", "ply": False}), "ply: must be a whole number"),
        (lambda game: game.apply(0, {"type": "draw", "card": object()}), "action: it holds something that JSON cannot"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        call(huit.Game(2, seed=1))
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)  # or it would hang a pool


def test_numpys_integers_any_mapping_and_another_games_rules_will_do():
    game = huit.Game(3, {"hand_size": 4}, seed=1)
    for rules in (game.rules, MappingProxyType({"hand_size": numpy.int8(4)})):
        assert huit.Game(numpy.int64(3), rules, numpy.int64(1)).view(numpy.int64(2)) == game.view(2)
    assert huit.Game.from_record(DISPUTED, numpy.int64(3)).view()["seq"] == 3


def test_an_action_is_read_as_generously_as_the_api_reads_it():
    game = huit.Game(2, seed=1)
    listed = {"type": "play", "card": "8C", "suit": "clubs"}
    typed = {"type": " Play", "card": "8♣", "suit": "Trèfle", "carte": False, "target": None, "ply": 0, "proof": {}}
    assert game.copy().apply(0, typed) == game.apply(0, listed)


@pytest.mark.parametrize(
    "duplicate", [huit.Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_goes_on_apart_and_meets_the_same_cards(duplicate):
    game = huit.Game(3, seed=4)
    play(game, 5)
    twin, before = duplicate(game), every_view(game)
    rest = play(twin)
    assert every_view(game) == before
    assert play(game) == rest


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_a_view_may_be_changed_with_no_effect_on_the_game(path):
    def wreck(value):
        for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            wreck(part)
        if isinstance(value, dict | list):
            value.clear()

    record = json.loads(path.read_bytes())
    for at in (0, len(record["entries"]) // 2, None):
        game = huit.Game.from_record(record, at)
        before = json.dumps(every_view(game))
        wreck(every_view(game))
        assert json.dumps(every_view(game)) == before


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_a_game_opened_from_a_record_goes_on_as_the_record_did(path):
    bodies = [entry["body"] for entry in json.loads(path.read_bytes())["entries"]]
    moves = [body for body in bodies if body["actor"] in ("player", "bot") and body["action"]["type"] in ACTIONS]
    game = None
    for body in moves:
        if game is None or game.view()["seq"] != body["seq"] - 1:
            game = huit.Game.from_record(path, at=body["seq"] - 1)
        events = [event for event in body["events"] if event["type"] != "untimed"]  # the library has no clock
        events[-1].pop("held", None)  # and scores no match
        assert game.apply(body["seat"], body["action"]) == events
    assert huit.Game.from_record(path).winners == bodies[-1]["events"][-1]["winners"]


def test_only_a_valid_record_of_one_game_is_opened():
    record = json.loads(DISPUTED.read_bytes())
    for given, at, cause in [
        (record, 12, "at: must be a whole number from 0 to 11"),
        (record | {"entries": record["entries"][:6], "disputes": []}, 0, "no entry ends the game"),
        (edited(record, ("entries", 4, "body", "seat"), lambda _: 9), 0, "entry 4: its hash does not match"),
        (next((DISPUTED.parent / "matches").iterdir()), 0, "it holds a whole match"),
        ("missing.json", 0, "No such file"),
    ]:
        with pytest.raises(ValueError, match=cause):
            huit.Game.from_record(given, at)


def test_a_built_in_bot_plays_from_the_games_rules_and_view():
    game, chance = huit.Game(2, "cumul", seed=1), Random(0)
    while not game.winners:
        events = game.apply(game.turn, BOTS["strong"](game.rules, game.view(game.turn), chance))
    assert events[-1] == {"type": "ended", "reason": "out", "winners": game.winners}


def test_the_library_loads_nothing_of_the_service():
    program = f"""
import sys, huit
assert [name for name in sys.modules if name.startswith("huit.")] == [], "import huit is not lazy"
from huit import *
assert Game(2).view(0) and verify({str(DISPUTED)!r})
print(*{{name.partition(".")[0] for name in sys.modules}})
"""
    loaded = subprocess.run(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, text=True, check=True
    ).stdout.split()
    assert "orjson" in loaded
    assert not {"flask", "werkzeug", "marshmallow", "sqlalchemy", "alembic", "gevent", "click"}.intersection(loaded)
