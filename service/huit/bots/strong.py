"""The `strong` bot. It follows each play through the cards that keep the turn, and picks the best hand left over."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from huit.rules.actions import MOST_IN_A_PLAY, ActionFields
from huit.rules.cards import RANK_OF, SUIT_OF, SUITS, Card, Suit, matching
from huit.rules.position import DIRECTIONS
from huit.rules.ruleset import Effect, Ruleset
from huit.rules.view import View


class Weights(NamedTuple):
    """What a play is worth, by the hand that it leaves and what it does to the rivals.

    The hand's size has no weight of its own: it is few ranks, and in a duel few suits, that let a hand go out.
    """

    per_suit: float
    per_rank: float
    per_wild: float
    per_keeper: float  # a card that keeps the turn is worth saving for a last run
    per_linked_keeper: float  # and more, if a card of its suit can follow it
    holds_suit: float
    holds_rank: float
    per_penalty_card: float
    per_penalty_card_near_the_end: float  # divided by the size of the victim's hand
    next_may_go_out: float  # divided by the square of the size of that rival's hand
    another_may_go_out: float  # likewise, for each later rival who plays before the bot does again


# Both were fitted by playing base games. The weights after them were set by hand.
IN_A_DUEL = Weights(-5.0, -6.3, 6.3, 6.1, 4.4, 2.7, 4.0, -0.8, 2.5, -19.0, 0.0)
AT_A_TABLE = Weights(1.5, -8.0, 2.3, 2.8, 6.8, 1.4, 9.0, 0.0, 2.8, -17.5, -7.5)
# Where several cards go at once, each rank takes one turn, and a rival must be stopped even at the cost of one.
PER_RANK_WITH_SEVERAL = -10.0
DANGER_WITH_SEVERAL = 3
WIN = 1000.0
NO_WAY_OUT = -20.0  # none of the hand's cards wins when played last

# Runs are followed no further once this many cards have been weighed, since some rules make every card a keeper.
EFFORT = 2000
MOST_PLAYS = 212  # every card with every suit. Several cards can make thousands more, and the largest are then weighed


class Play(NamedTuple):
    cards: tuple[Card, ...]  # the last is on top
    suit: Suit | None  # to follow afterwards


def choose(rules: Ruleset, view: View, chance: Random) -> ActionFields:
    actions = view["you"]["legal_actions"]
    if calls := [action for action in actions if action["type"] in ("carte", "contre_carte")]:
        return calls[0]
    plays = [action for action in actions if action["type"] == "play"]
    if len(plays) < 2:
        return (plays or actions)[0]
    plan, hand = _Plan(rules, view), view["you"]["hand"]
    return max(
        sorted(plays, key=lambda play: -len(_cards_of(play)))[:MOST_PLAYS],
        key=lambda play: plan.worth(hand, plan.play_of(_cards_of(play), play.get("suit"))),
    )


def _cards_of(play: ActionFields) -> tuple[Card, ...]:
    return play["card"], *play.get("also", ())


class _Plan:
    def __init__(self, rules: Ruleset, view: View) -> None:
        self.rules = rules
        self.effort = EFFORT
        seats, me = view["seats"], view["you"]["seat"]
        others = [seat["cards"] for seat in seats[me + 1 :] + seats[:me] if seat["cards"]]  # not resigned, nor vacant
        self.rivals_hold: list[int] = others if view["direction"] == DIRECTIONS[1] else others[::-1]  # the next first
        self.weights = IN_A_DUEL if len(others) == 1 else AT_A_TABLE
        self.keepers = {card for card in view["you"]["hand"] if self._keeps_turn(rules.effects[card], 1)}

    def play_of(self, cards: tuple[Card, ...], named: Suit | None) -> Play:
        return Play(cards, None if self.rules.leaves_the_play_open(cards[0]) else named or SUIT_OF.get(cards[-1]))

    def worth(self, hand: Sequence[Card], play: Play) -> float:
        """The worth of a play, and then of the best run that it opens."""
        weights, effect = self.weights, self.rules.effects[play.cards[0]]
        times = effect.times(len(play.cards))
        rest = list(hand)
        for card in play.cards:
            rest.remove(card)
        if not rest and effect.last == "wins":
            return WIN
        self.effort -= len(hand)
        best = self._weigh(rest, play) + self._danger(effect, times) * (
            DANGER_WITH_SEVERAL if self.rules.several else 1
        )
        if self._keeps_turn(effect, times):
            for following in self._plays(rest, play):
                if self.effort <= 0:
                    break
                best = max(best, self.worth(rest, following))
        per_penalty_card = weights.per_penalty_card + weights.per_penalty_card_near_the_end / self.rivals_hold[0]
        return best + effect.draw * times * per_penalty_card

    def _keeps_turn(self, effect: Effect, times: int) -> bool:
        rules, rivals = self.rules, len(self.rivals_hold)
        if effect.draw:
            return rivals == 1 and not effect.waits and rules.after_penalty == "lose_turn"
        if effect.skip:
            return times >= rivals
        return effect.replay or (effect.reverse and rivals == 1 and rules.reverse_with_two == "replay")

    def _danger(self, effect: Effect, times: int) -> float:
        """That a rival goes out before the bot's next turn."""
        hands = self.rivals_hold
        if effect.reverse and times % 2:
            hands = hands[::-1]
        elif effect.skip or (effect.draw and self.rules.after_penalty == "lose_turn"):
            hands = hands[times if effect.skip else 1 :]
        elif effect.draw:
            hands = [hands[0] + effect.draw * times, *hands[1:]]
        weights = self.weights
        return sum(
            (weights.another_may_go_out if place else weights.next_may_go_out) / cards**2
            for place, cards in enumerate(hands)
        )

    def _plays(self, hand: Sequence[Card], last: Play) -> Iterator[Play]:
        """Each card that could follow the bot's own play: by itself, and with all those that may go with it."""
        rules, effects, top = self.rules, self.rules.effects, last.cards[-1]
        fitting = matching(top, last.suit, rules.wild_cards)
        for card in dict.fromkeys(hand):
            effect = effects[card]
            if card not in fitting or (effect.wild and effects[top].wild and not rules.wild_on_wild):
                continue
            for cards in dict.fromkeys([(card,), self._with_its_like(card, hand)]):
                if len(cards) < len(hand) or effect.last != "forbidden":
                    yield from (self.play_of(cards, suit) for suit in (SUITS if card in rules.naming_cards else [None]))

    def _with_its_like(self, card: Card, hand: Sequence[Card]) -> tuple[Card, ...]:
        effects = self.rules.effects
        if not self.rules.several or effects[card].several == "no":
            return (card,)
        alike = [other for other in hand if RANK_OF[other] == RANK_OF[card] and effects[other] == effects[card]]
        alike.remove(card)
        return (card, *alike)[:MOST_IN_A_PLAY]

    def _weigh(self, hand: Sequence[Card], last: Play) -> float:
        weights, effects = self.weights, self.rules.effects
        suited = [card for card in hand if not effects[card].wild]
        suits = {SUIT_OF[card] for card in suited}
        ranks = {RANK_OF[card] for card in suited}
        followers = {SUIT_OF[card] for card in suited if card not in self.keepers}
        keepers = [SUIT_OF[card] in followers for card in suited if card in self.keepers]
        return (
            weights.per_suit * len(suits)
            + (weights.per_rank + PER_RANK_WITH_SEVERAL * self.rules.several) * len(ranks)
            + weights.per_wild * (len(hand) - len(suited))
            + weights.per_keeper * len(keepers)
            + weights.per_linked_keeper * sum(keepers)
            + weights.holds_suit * (last.suit in suits)
            + weights.holds_rank * (RANK_OF[last.cards[-1]] in ranks)
            + NO_WAY_OUT * all(effects[card].last != "wins" for card in hand)
        )
