"""The `strong` bot. It follows each play through the cards that keep the turn, and picks the best hand left over."""

from collections.abc import Iterator, Sequence
from random import Random

from huit.rules.actions import ActionFields
from huit.rules.cards import RANK_OF, SUIT_OF, SUITS, Card, Suit
from huit.rules.position import DIRECTIONS
from huit.rules.ruleset import Ruleset
from huit.rules.view import View

# What a hand left over is worth. Fitted by playing two-player base games against `random`.
# Its size has no weight of its own: few suits and few ranks are what let a hand go out.
WIN = 1000.0
PER_SUIT = -5.3
PER_RANK = -4.6
PER_WILD = 3.2
PER_KEEPER = 5.3  # a card that keeps the turn is worth saving for a last run
PER_LINKED_KEEPER = 2.7  # and more, if a card of its suit can follow it
HOLDS_SUIT = 2.1
HOLDS_RANK = 3.5
NO_WAY_OUT = -20.0  # none of its cards wins when played last; set, not fitted
PER_PENALTY_CARD = 0.3
PER_PENALTY_CARD_NEAR_THE_END = 1.8  # divided by the size of the victim's hand

# Runs are followed no further once this many cards have been weighed, since some rules make every card a keeper.
EFFORT = 2000


def choose(rules: Ruleset, view: View, chance: Random) -> ActionFields:
    actions = view["you"]["legal_actions"]
    if calls := [action for action in actions if action["type"] in ("carte", "contre_carte")]:
        return calls[0]
    plays = [action for action in actions if action["type"] == "play"]
    if len(plays) < 2:
        return (plays or actions)[0]
    plan, hand = _Plan(rules, view), view["you"]["hand"]
    return max(plays, key=lambda play: plan.worth(hand, play["card"], play.get("suit") or SUIT_OF[play["card"]]))


class _Plan:
    def __init__(self, rules: Ruleset, view: View) -> None:
        self.rules = rules
        self.effort = EFFORT
        seats, me = view["seats"], view["you"]["seat"]
        others = [seat["cards"] for seat in seats[me + 1 :] + seats[:me] if seat["cards"]]  # not resigned, nor vacant
        self.victim_holds: int = others[0 if view["direction"] == DIRECTIONS[1] else -1]
        self.keepers = {card for card in view["you"]["hand"] if _keeps_turn(rules, card, duel=len(others) == 1)}

    def worth(self, hand: Sequence[Card], card: Card, suit: Suit) -> float:
        """The worth of playing `card`, and then the best run that it opens."""
        effect = self.rules.effects[card]
        rest = list(hand)
        rest.remove(card)
        if not rest and effect.last == "wins":
            return WIN
        self.effort -= len(hand)
        best = self._weigh(rest, card, suit)
        if card in self.keepers:
            for play in self._plays(rest, card, suit):
                if self.effort <= 0:
                    break
                best = max(best, self.worth(rest, *play))
        return best + effect.draw * (PER_PENALTY_CARD + PER_PENALTY_CARD_NEAR_THE_END / self.victim_holds)

    def _plays(self, hand: Sequence[Card], top: Card, suit: Suit) -> Iterator[tuple[Card, Suit]]:
        effects = self.rules.effects
        for card in dict.fromkeys(hand):
            if len(hand) == 1 and effects[card].last == "forbidden":
                return
            if not effects[card].wild:
                if SUIT_OF[card] == suit or RANK_OF[card] == RANK_OF[top]:
                    yield card, SUIT_OF[card]
            elif self.rules.wild_on_wild or not effects[top].wild:
                yield from ((card, named) for named in SUITS)

    def _weigh(self, hand: Sequence[Card], top: Card, suit: Suit) -> float:
        effects = self.rules.effects
        suited = [card for card in hand if not effects[card].wild]
        suits = {SUIT_OF[card] for card in suited}
        ranks = {RANK_OF[card] for card in suited}
        followers = {SUIT_OF[card] for card in suited if card not in self.keepers}
        keepers = [SUIT_OF[card] in followers for card in suited if card in self.keepers]
        return (
            PER_SUIT * len(suits)
            + PER_RANK * len(ranks)
            + PER_WILD * (len(hand) - len(suited))
            + PER_KEEPER * len(keepers)
            + PER_LINKED_KEEPER * sum(keepers)
            + HOLDS_SUIT * (suit in suits)
            + HOLDS_RANK * (RANK_OF[top] in ranks)
            + NO_WAY_OUT * all(effects[card].last != "wins" for card in hand)
        )


def _keeps_turn(rules: Ruleset, card: Card, duel: bool) -> bool:
    effect = rules.effects[card]
    if effect.draw:
        return duel and not effect.waits and rules.after_penalty == "lose_turn"
    return effect.replay or (duel and (effect.skip or (effect.reverse and rules.reverse_with_two == "replay")))
