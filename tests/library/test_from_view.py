"""`huit.Game.from_view`, and games that begin from a position."""

import json
import pickle
from collections import Counter
from random import Random

import pytest

import huit
from tests.record.test_format import GOLDEN
from tests.rules.generators import random_table
from tests.rules.notation import parse_position

POSITION = parse_position("7H 9H 3H 4C | 3S | 4S 6S", "5H", "KS QS")


def hands(game):
    return [game.view(seat)["you"]["hand"] for seat in range(game.players)]


def play_out(game, chance, most=5000):
    for _ in range(most):
        if not game.winners:
            listed = game.view(game.turn)["you"]["legal_actions"]
            game.apply(game.turn, chance.choice([one for one in listed if one["type"] == "play"] or listed))
    return game


@pytest.mark.parametrize("seed", range(60))
def test_under_random_rules_no_reader_can_tell_the_game_from_their_view(seed):
    chance = Random(seed)
    rules, players = random_table(chance)
    game = huit.Game(players, rules, seed)
    for _ in range(50):
        for reader in (game.turn, chance.choice([None, *range(players)])):
            view = game.view(reader)
            guess = huit.Game.from_view(game.rules, view, seed)
            assert guess.view(reader) == view
        position = guess._position
        assert Counter([*sum(position.hands, ()), *position.stock, *position.discard]) == Counter(rules.pack)
        seat = chance.randrange(players) if chance.random() < 0.2 else game.turn
        if listed := game.view(seat)["you"]["legal_actions"]:
            action = chance.choice(listed) | ({"carte": None} if chance.random() < 0.5 else {})
            game.apply(seat, {"type": "resign"} if chance.random() < 0.01 else action)
        if game.winners:
            break
    play_out(guess, chance, most=100)


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_a_view_keeps_all_that_is_around_the_table(path):
    record = json.loads(path.read_bytes())
    game = huit.Game.from_record(record, len(record["entries"]) - 2)
    if game.turn is None:
        with pytest.raises(ValueError, match="status: must be one of playing"):
            huit.Game.from_view(game.rules, game.view(0))
    else:
        view = game.view(game.turn) | {"metadata": {"table": "4"}}
        assert huit.Game.from_view(game.rules, view).view(game.turn) == view


def test_the_hidden_cards_depend_on_the_seed_alone_and_fall_evenly():
    one, other = (huit.Game(position=POSITION | {"stock": stock}).view(0) for stock in (["KS", "QS"], ["2C", "2D"]))
    first, again = (huit.Game.from_view("base", view, seed=1) for view in (one, other))
    assert hands(first) == hands(again) == hands(pickle.loads(pickle.dumps(first)))
    held = Counter(hands(huit.Game.from_view("base", one, seed))[1][0] for seed in range(2350))
    assert (len(held), "5H" in held, "7H" in held) == (47, False, False)
    assert 25 < min(held.values()) <= max(held.values()) < 80
    assert huit.Game.from_view("base", one).seed != huit.Game.from_view("base", one).seed


def test_a_guess_is_played_to_its_end_and_changes_no_view():
    view = huit.Game(3, "last_card", seed=2).view(0)
    kept = json.dumps(view)
    game = play_out(huit.Game.from_view("last_card", view, seed=1), Random(1))
    assert (game.status, game.view()["result"]["winners"], json.dumps(view)) == ("finished", game.winners, kept)


@pytest.mark.parametrize(
    ("rules", "change", "cause"),
    [
        ("crazy_eights", {}, "view.you.legal_actions: are not those that these rules give"),
        ("mau_mau", {}, "view: names 1 of 4C, but the pack has 0"),
        ("base", {"stock": 50}, "view: it has more cards than the pack"),
        ("base", {"turn": 5}, "view.seats: do not fit"),
        ("base", {"top_card": "7H"}, "view: names 2 of 7H"),
        ("base", {"pending_skip": True}, "view.top_card: leaves nothing waiting"),
        ("base", {"seats": None}, "view.seats: must be a list"),
        ("base", {"you": {"seat": 7, "hand": [], "legal_actions": []}}, "view.seats: do not fit"),
    ],
)
def test_a_view_that_no_game_under_these_rules_has_is_refused(rules, change, cause):
    with pytest.raises(ValueError, match=cause):
        huit.Game.from_view(rules, huit.Game(position=POSITION).view(0) | change)


def test_a_game_begins_from_a_position_as_the_api_reads_it():
    game = huit.Game(position={"hands": [["7♥", "4c"], ["3S"], ["4S"]], "discard": ["5H"], "stock": None, "turn": 2})
    assert (hands(game), game.turn, game.view()["sandbox"]) == ([["4C", "7H"], ["3S"], ["4S"]], 2, True)
    for players, position, cause in [
        (2, POSITION, "position.hands: must be 2 hands"),
        (None, POSITION | {"discard": ["7H"]}, "position: names 2 of 7H"),
        (None, {"hands": []}, "position.discard: is required"),
        (None, [], "position: must be an object"),
    ]:
        with pytest.raises(ValueError, match=cause):
            huit.Game(players, position=position)
