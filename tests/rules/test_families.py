"""Each published rule set plays whole games, and those games meet what is particular to it."""

from random import Random

import pytest

import huit
from tests.rules.families import FAMILIES
from tests.rules.games import ruleset
from tests.rules.test_properties import check_game

# What must happen in some of its games. None of the others may happen in any.
HAPPENINGS = {
    "8 Americain, plain": {"two sizes of hand"},
    "8 Americain, with sets": {"several"},
    "Olsen": {"several", "an open start"},
    "Last Card": {"several"},
    "Mau-Mau, with answers": {"a waiting skip"},
    "Prsi": {"a waiting skip"},
    "Pesten, with an open joker": {"an open play"},
}


@pytest.mark.parametrize("name", FAMILIES)
def test_a_published_rule_set_keeps_the_invariants_at_every_table(name):
    rules = ruleset(**FAMILIES[name])
    for players in range(2, rules.most_players + 1):
        check_game(rules, players, f"{name} {players}")


@pytest.mark.parametrize("name", FAMILIES)
def test_whole_games_meet_what_is_particular_to_a_published_rule_set(name):
    chance, met, dealt = Random(name), set(), set()
    for seed in range(40):
        game = huit.Game(2 + seed % 3, FAMILIES[name], seed)
        dealt.add(min(place["cards"] for place in game.view()["seats"]))
        while not game.winners:
            view = game.view(game.turn)
            listed = view["you"]["legal_actions"]
            action = chance.choice([action for action in listed if action["type"] == "play"] or listed)
            facts = {
                "several": "also" in action,
                "a waiting skip": view["pending_skip"],
                "an open start": not view["suit"] and not view["ply"],
                "an open play": not view["suit"] and view["discard"] > 1,
                "two sizes of hand": len(dealt) > 1,
            }
            met |= {fact for fact, holds in facts.items() if holds}
            events = game.apply(game.turn, action)
        assert events[-1]["reason"] == "out"
    assert met == HAPPENINGS[name]
