"""What must hold at every step of every game. A failure's seed repeats it."""

import random
from collections import Counter

import pytest

from huit.rules.actions import CARTE, DRAW, PASS, PLIES, RESIGN, Action
from huit.rules.cards import RANKS, SUITS, in_pack_order
from huit.rules.deal import deal
from huit.rules.legality import judge, legal_actions
from huit.rules.play import MAX_PLIES, apply
from huit.rules.refusals import Refused
from huit.rules.ruleset import Ruleset
from tests.rules.games import PRESETS, ruleset, seeded, unshuffled
from tests.rules.generators import random_options, random_table

# Trying every action is the costly part. Past this many steps it is done only now and then.
STEPS_TRIED_IN_FULL = 60


def check_game(rules, players, seed):
    chance, shuffle = random.Random(seed), seeded(seed)
    position = deal(rules, players, chance.randrange(players), shuffle).position
    eagerness, quitting = chance.choice([0.5, 0.9, 1]), chance.choice([0, 0, 0.02])
    for step in range(4 * MAX_PLIES):
        check_cards(rules, position)
        if position.winners:
            break
        seat = chance.randrange(players) if chance.random() < 0.2 else position.turn
        assert any(action.type in PLIES for action in legal_actions(rules, position, position.turn))
        listed = legal_actions(rules, position, seat)
        if step < STEPS_TRIED_IN_FULL or step % 50 == 0:
            check_every_action(rules, position, seat, listed, chance)
        if chance.random() < quitting and not position.resigned[seat]:
            listed = [RESIGN]
        plays = [action for action in listed if action.type == "play"]
        if listed:
            action = chance.choice(plays if plays and chance.random() < eagerness else listed)
            action = action._replace(carte=action.carte and chance.random() < 0.5)
            outcome = apply(rules, position, seat, action, shuffle)
            check_outcome(position, action, outcome)
            position = outcome.position
    assert position.winners
    assert position.ply <= MAX_PLIES and position.pending_draw == 0
    assert not any(position.resigned[seat] for seat in position.winners)
    assert not any(legal_actions(rules, position, seat) for seat in range(players))


def check_cards(rules, position):
    held = [card for hand in position.hands for card in hand]
    assert tuple(in_pack_order([*held, *position.stock, *position.discard])) == rules.pack
    if not position.winners:
        assert [not hand for hand in position.hands] == list(position.resigned)
        assert position.stock or len(position.discard) == 1 or not rules.reshuffle  # R11


def check_outcome(before, action, outcome):
    after, events, received = outcome
    assert after.ply == before.ply + (action.type in PLIES)
    for seat, (old, new) in enumerate(zip(before.hands, after.hands, strict=True)):
        told = sum(event["count"] for event in events if event["type"] == "drew" and event["seat"] == seat)
        assert len(received.get(seat, [])) == told
        if new != old and not after.resigned[seat]:
            played = [action.card] if action.card and seat == before.turn else []
            assert Counter([*new, *played]) == Counter([*old, *received.get(seat, [])])
    assert {event["card"] for event in events if "card" in event} <= {action.card}


def check_every_action(rules, position, seat, listed, chance):
    assert len(set(listed)) == len(listed)
    kept = repr(position)
    accepted = set()
    for action in every_action(rules, position, seat, chance):
        if refusal := judge(rules, position, seat, action):
            assert refusal_from_apply(rules, position, seat, action) is refusal
        else:
            apply(rules, position, seat, action, unshuffled)
            accepted.add(action)
    assert accepted == {*listed, *economies(rules, position, seat, listed)}
    assert repr(position) == kept


def refusal_from_apply(rules, position, seat, action):
    try:
        apply(rules, position, seat, action, unshuffled)
    except Refused as refused:
        return refused.refusal
    return None


def every_action(rules, position, seat, chance):
    """Every form of every card held, one more card, and everything else."""
    yield from (DRAW, PASS, CARTE, RESIGN)
    yield from (Action("contre_carte", target=target) for target in range(len(position.hands) + 1))
    for card in {*position.hands[seat], chance.choice(rules.pack)}:
        yield from (Action("play", card, suit, carte) for suit in (None, *SUITS) for carte in (False, True))


def economies(rules, position, seat, listed):
    """The actions that are accepted but not listed."""
    if not position.resigned[seat]:
        yield RESIGN
    for action in listed:
        if action.carte:
            yield action._replace(carte=False)
        if action.card and rules.effects[action.card].wild and action.suit is None:
            assert len(position.hands[seat]) == 1
            yield from (action._replace(suit=suit) for suit in SUITS)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_random_base_game_keeps_the_invariants(players, seed):
    check_game(ruleset(), players, f"{players} {seed}")


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_random_game_of_each_preset_keeps_the_invariants(preset, players):
    check_game(ruleset(preset), players, f"{preset} {players}")


@pytest.mark.parametrize("seed", range(80))
def test_a_random_game_under_random_rules_keeps_the_invariants(seed):
    check_game(*random_table(random.Random(seed)), seed)


def test_a_game_that_nobody_can_win_ends_at_the_ply_limit():
    rules, shuffle = ruleset(effects={rank: {"last": "forbidden"} for rank in RANKS}, starter="not_wild"), seeded(0)
    outcome = deal(rules, 2, 0, shuffle)
    while not (position := outcome.position).winners:
        outcome = apply(rules, position, position.turn, legal_actions(rules, position, position.turn)[0], shuffle)
    assert (position.ply, outcome.events[-1]["reason"]) == (MAX_PLIES, "ply_limit")


def test_random_options_are_accepted_and_stored_as_they_are():
    for seed in range(300):
        options = random_options(random.Random(seed))
        assert Ruleset.parse(options).options == options
