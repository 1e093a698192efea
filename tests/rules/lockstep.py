"""Play random games on the engine and on OpenSpiel's `crazy_eights` together, and stop where they differ.

    python -m tests.rules.lockstep --decisions 1000000

OpenSpiel's chance nodes are fed our cards. Its returns are wrong and it accepts illegal actions, so what is compared
is the turn, every hand, the stock's cards, the legal actions and the moment of the end.
"""

import argparse
import random
from collections import Counter

import pyspiel

from huit.rules.cards import RANKS, SUITS
from huit.rules.deal import deal
from huit.rules.legality import legal_actions
from huit.rules.play import apply
from tests.rules.games import ruleset, seeded

THEIR_CARDS = [rank + suit for rank in RANKS for suit in "CDHS"]
THEIR_ACTIONS = {name: number for number, name in enumerate([*THEIR_CARDS, "draw", "pass", *SUITS])}
FIRST_DEALER = 52
NEVER_MET = "the forced play of a drawn card, the penalty that is taken at once, and the plain starter"
SPECIAL = {"Q": {"skip": True}, "A": {"reverse": True}, "2": {"draw": 2, "stack_with": ["2"]}}


class Difference(AssertionError):
    pass


def same(what, ours, theirs):
    if ours != theirs:
        raise Difference(f"{what}: ours {ours}, OpenSpiel's {theirs}")


def choose_table(chance):
    players, draws, special = chance.randint(2, 7), chance.choice([1, 2, 5]), chance.random() < 0.8
    # OpenSpiel drops the penalty of a 2 played on an empty stock, which only a game without reshuffles can reach.
    return same_table(players, draws, special, reshuffle=special or chance.random() < 0.5)


def same_table(players, draws, special, reshuffle):
    """OpenSpiel's parameters, and our options for the same game."""
    theirs = {"players": players, "max_draw_cards": draws, "use_special_cards": special, "reshuffle": reshuffle}
    ours = {
        "packs": 2 if players > 5 else 1,
        "max_players": players,
        "hand_size": 7 if players == 2 else 5,
        "effects": {"8": {"wild": True}} | (SPECIAL if special else {}),
        "after_penalty": "lose_turn",
        "max_draws": draws,
        "must_play_after_draw": "no",
        "starter": "not_wild",
        "reshuffle": reshuffle,
        "carte": "off",
    }
    return theirs | {"max_turns": 1_000_000}, ours


def play_game(seed, tally, planted):
    chance, shuffle = random.Random(seed), seeded(seed)
    parameters, options = choose_table(chance)
    rules, players = ruleset(**options | planted), parameters["players"]
    dealer, eagerness = chance.randrange(players), chance.choice([0, 0.5, 0.9, 1])
    position, events, _ = deal(rules, players, dealer, shuffle)
    state = pyspiel.load_game("crazy_eights", parameters).new_initial_state()
    state.apply_action(FIRST_DEALER + dealer)
    feed(state, shuffle(rules.pack, 0))
    while not position.winners:
        actions = legal_actions(rules, position, position.turn)
        compare(rules, position, state)
        same("turn", position.turn, state.current_player())
        same("legal actions", sorted({their_action(action) for action in actions}), state.legal_actions())
        plays = [action for action in actions if action.card]
        action = chance.choice(plays if plays and chance.random() < eagerness else actions)
        seat = position.turn
        position, events, received = apply(rules, position, seat, action, shuffle)
        state.apply_action(their_action(action))
        if action.suit:
            suits = [THEIR_ACTIONS[other.suit] for other in actions if other.card == action.card]
            same("suits to name", suits, state.legal_actions())
            state.apply_action(THEIR_ACTIONS[action.suit])
        cards = received.get(seat, [])
        same("cards drawn", len(cards), feed(state, cards))
        tally.update(["decisions", *(event["type"] for event in events)])
    compare(rules, position, state)
    check_ending(events[-1]["reason"], state, tally)


def check_ending(reason, state, tally):
    tally.update(["games", reason])
    if reason == "blocked" and not state.is_terminal():
        # OpenSpiel waits for one pass more than there are players, but counts a pass that follows a draw.
        state.apply_action(THEIR_ACTIONS["pass"])
        tally["blocked a pass sooner"] += 1
    same("the end", reason != "ply_limit", state.is_terminal())


def their_action(action):
    return THEIR_ACTIONS[action.card or action.type]


def feed(state, cards):
    """Deal these cards for as long as OpenSpiel asks for one, and say how many it took."""
    taken = 0
    while state.is_chance_node():
        if taken == len(cards) or THEIR_ACTIONS[cards[taken]] not in state.legal_actions():
            raise Difference(f"cards drawn: OpenSpiel cannot go on with {cards[taken:]}")
        state.apply_action(THEIR_ACTIONS[cards[taken]])
        taken += 1
    return taken


def compare(rules, position, state):
    width = rules.options["packs"] + 1
    for seat, hand in enumerate(position.hands):
        # An observation opens with the number held of each card, one-hot.
        seen = state.observation_tensor(seat)
        theirs = [
            card
            for count in range(1, width)
            for card, on in zip(THEIR_CARDS, seen[count::width], strict=False)
            if on
            for _ in range(count)
        ]
        same(f"hand {seat}", sorted(hand), sorted(theirs))
    if not position.winners:  # OpenSpiel reshuffles even after the winning card
        stock = [card for card, count in zip(THEIR_CARDS, state.get_dealer_deck(), strict=True) for _ in range(count)]
        same("stock", sorted(position.stock), sorted(stock))


def run(decisions, seed=0, planted=None):
    """Play whole games until there have been this many decisions. `planted` options are given to our side alone."""
    tally = Counter()
    while tally["decisions"] < decisions:
        game = f"{seed}/{tally['games']}"
        try:
            play_game(game, tally, planted or {})
        except Difference as difference:
            difference.add_note(f"in game {game}")
            raise
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--decisions", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    tally = run(arguments.decisions, arguments.seed)
    print(f"No difference in {tally.pop('decisions'):,} decisions over {tally.pop('games'):,} games.")
    print(*(f"{count:>10,} {name}" for name, count in tally.most_common()), sep="\n")
    print(f"OpenSpiel's game never meets three rules of `base`, which this run leaves unchecked: {NEVER_MET}.")


if __name__ == "__main__":
    main()
