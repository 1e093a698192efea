"""What must hold at every step of every game. A failure's seed repeats it."""

import random
from collections import Counter
from itertools import permutations

import pytest

from huit.rules.actions import CARTE, DRAW, PASS, PLIES, RESIGN, Action
from huit.rules.cards import RANK_OF, RANKS, SUITS, in_pack_order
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
    assert position.ply <= MAX_PLIES and not (position.pending_draw or position.pending_skip)
    assert not any(position.resigned[seat] for seat in position.winners)
    assert not any(legal_actions(rules, position, seat) for seat in range(players))


def check_cards(rules, position):
    held = [card for hand in position.hands for card in hand]
    assert tuple(in_pack_order([*held, *position.stock, *position.discard])) == rules.pack
    assert not (position.pending_draw and position.pending_skip)
    assert position.suit or position.discard[-1] in rules.wild_cards
    if not position.winners:
        assert [not hand for hand in position.hands] == list(position.resigned)
        assert position.stock or len(position.discard) == 1 or not rules.reshuffle  # R11


def check_outcome(before, action, outcome):
    after, events, received = outcome
    cards = [action.card, *action.also] if action.card else []
    assert after.ply == before.ply + (action.type in PLIES)
    for seat, (old, new) in enumerate(zip(before.hands, after.hands, strict=True)):
        told = sum(event["count"] for event in events if event["type"] == "drew" and event["seat"] == seat)
        assert len(received.get(seat, [])) == told
        if new != old and not after.resigned[seat]:
            played = cards if seat == before.turn else []
            assert Counter([*new, *played]) == Counter([*old, *received.get(seat, [])])
    assert [event["card"] for event in events if "card" in event] == cards
    skipped = [event["seat"] for event in events if event["type"] == "skipped"]
    assert len(set(skipped)) == len(skipped) and not (cards and before.turn in skipped)


def check_every_action(rules, position, seat, listed, chance):
    assert len(set(map(in_any_order, listed))) == len(listed)
    assert not any(judge(rules, position, seat, action) for action in listed)
    kept = repr(position)
    accepted, rank = set(), RANK_OF[chance.choice(position.hands[seat] or rules.pack)]
    for action in every_action(rules, position, seat, rank, chance):
        if refusal := judge(rules, position, seat, action):
            assert refusal_from_apply(rules, position, seat, action) is refusal
        else:
            apply(rules, position, seat, action, unshuffled)
            accepted.add(in_any_order(action))
    tried = [action for action in listed if not action.also or RANK_OF[action.card] == rank]
    assert accepted == set(map(in_any_order, [*tried, *economies(rules, position, seat, tried)]))
    assert repr(position) == kept


def in_any_order(action):
    """Of several cards, only which they are matters, and which is on top."""
    if not action.also:
        return action
    *under, top = action.card, *action.also
    return action._replace(card=top, also=tuple(sorted(under)))


def refusal_from_apply(rules, position, seat, action):
    try:
        apply(rules, position, seat, action, unshuffled)
    except Refused as refused:
        return refused.refusal
    return None


def every_action(rules, position, seat, rank, chance):
    """Every form of every card held, of one more card, and of the cards of `rank` together, and everything else."""
    yield from (DRAW, PASS, CARTE, RESIGN)
    yield from (Action("contre_carte", target=target) for target in range(len(position.hands) + 1))
    hand = position.hands[seat]
    of_rank = [card for card in hand if RANK_OF[card] == rank]
    plays = {(card,) for card in (*hand, chance.choice(rules.pack))}
    if rules.several and seat == position.turn:
        plays |= {cards for count in (2, 3, 4) for cards in permutations(of_rank, count)}
    plays |= {(card, other) for card in of_rank[:1] for other in (card, chance.choice(hand), chance.choice(rules.pack))}
    for card, *also in plays:
        for suit in (None, *SUITS):
            yield from (Action("play", card, suit, carte, also=tuple(also)) for carte in (False, True))


def economies(rules, position, seat, listed):
    """The actions that are accepted but not listed."""
    if not position.resigned[seat]:
        yield RESIGN
    for action in listed:
        if action.carte:
            yield action._replace(carte=False)
        if action.card in rules.naming_cards and action.suit is None:
            assert len(position.hands[seat]) == 1 + len(action.also)
            yield from (action._replace(suit=suit) for suit in SUITS)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_random_base_game_keeps_the_invariants(players, seed):
    check_game(ruleset(), players, f"{players} {seed}")


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_random_game_of_each_preset_keeps_the_invariants(preset, players):
    check_game(ruleset(preset), players, f"{preset} {players}")


@pytest.mark.parametrize("seed", range(120))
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
