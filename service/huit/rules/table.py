"""A position while one action changes it: the moves of cards and of the turn, each noted as an event."""

from typing import Any, NamedTuple

from huit.rules.cards import Card, in_pack_order
from huit.rules.position import DIRECTIONS, SILENT, Position
from huit.rules.ruleset import Effect, Ruleset
from huit.rules.shuffle import Shuffle

Event = dict[str, Any]


class Outcome(NamedTuple):
    position: Position
    events: list[Event]  # public facts only
    received: dict[int, list[Card]]  # the hidden cards that each seat was given


class Table:
    def __init__(self, rules: Ruleset, position: Position, shuffle: Shuffle) -> None:
        self.rules = rules
        self.shuffle = shuffle
        self.hands = list(position.hands)
        self.stock = position.stock
        self.discard = position.discard
        self.suit = position.suit
        self.turn = position.turn
        self.direction = position.direction
        self.calls = list(position.calls)
        self.resigned = list(position.resigned)
        self.ply = position.ply
        self.drawn = position.drawn
        self.pending_draw = position.pending_draw
        self.passes = position.passes
        self.shuffles = position.shuffles
        self.winners = position.winners
        self.events: list[Event] = []
        self.received: dict[int, list[Card]] = {}

    def outcome(self) -> Outcome:
        position = Position(
            tuple(self.hands),
            self.stock,
            self.discard,
            self.suit,
            self.turn,
            self.direction,
            tuple(self.calls),
            tuple(self.resigned),
            self.ply,
            self.drawn,
            self.pending_draw,
            self.passes,
            self.shuffles,
            self.winners,
        )
        return Outcome(position, self.events, self.received)

    def note(self, kind: str, **facts: Any) -> None:
        self.events.append({"type": kind, **facts})

    def still_in(self) -> list[int]:
        return [seat for seat, resigned in enumerate(self.resigned) if not resigned]

    def seat_after(self, seat: int) -> int:
        seat = (seat + self.direction) % len(self.hands)
        return self.seat_after(seat) if self.resigned[seat] else seat

    def set_hand(self, seat: int, cards: tuple[Card, ...]) -> None:
        self.hands[seat] = cards
        self.calls[seat] = SILENT  # R14, R15

    def begin_turn(self, seat: int) -> None:
        self.turn = seat
        self.drawn = ()
        self.note("turn_began", seat=seat)

    def skip(self, seat: int) -> None:
        self.note("skipped", seat=seat)
        self.begin_turn(self.seat_after(seat))

    def restock(self) -> None:
        """R11."""
        if not self.stock and len(self.discard) > 1 and self.rules.reshuffle:
            self.stock = tuple(self.shuffle(self.discard[:-1], self.shuffles))
            self.discard = self.discard[-1:]
            self.shuffles += 1
            self.note("reshuffled", count=len(self.stock))

    def give(self, seat: int, count: int, **reason: str) -> None:
        """Hand over `count` cards, or what there is (R12). A reshuffle on the way splits the event in two."""
        while True:
            cards, self.stock = self.stock[:count], self.stock[count:]
            self.note("drew", seat=seat, count=len(cards), **reason)
            if cards:
                self.set_hand(seat, tuple(in_pack_order(self.hands[seat] + cards)))
                self.received.setdefault(seat, []).extend(cards)
            self.restock()
            count -= len(cards)
            if not count or not self.stock:
                return

    def take_effect(self, seat: int, effect: Effect) -> None:
        """Do what the card that `seat` just played does, and begin the turn that follows."""
        if effect.reverse:
            self.direction = -self.direction
            self.note("reversed", direction=DIRECTIONS[self.direction])
        following = self.seat_after(seat)
        if effect.draw:
            self._penalise(following, effect)
        elif effect.skip:
            self.skip(following)
        elif effect.replay or (effect.reverse and self.rules.reverse_with_two == "replay" and self._only_two()):
            self.begin_turn(seat)
        else:
            self.begin_turn(following)

    def take_penalty(self, seat: int) -> None:
        owed, self.pending_draw = self.pending_draw, 0
        self.give(seat, owed, reason="penalty")

    def end(self, reason: str, winners: list[int]) -> None:
        self.winners = tuple(winners)
        self.pending_draw = 0
        points = points_left(self.rules, self.hands)
        self.note("ended", reason=reason, winners=winners, **({} if points is None else {"points": points}))

    def end_by_fewest_cards(self, reason: str) -> None:
        """R13."""
        fewest = min(len(self.hands[seat]) for seat in self.still_in())
        self.end(reason, [seat for seat in self.still_in() if len(self.hands[seat]) == fewest])

    def _only_two(self) -> bool:
        return len(self.still_in()) == 2

    def _penalise(self, victim: int, effect: Effect) -> None:
        self.pending_draw += effect.draw
        if effect.waits:
            self.note("penalty_pending", seat=victim, count=self.pending_draw)
            self.begin_turn(victim)
            return
        self.take_penalty(victim)
        if self.rules.after_penalty == "lose_turn":
            self.skip(victim)
        else:
            self.begin_turn(victim)


def points_left(rules: Ruleset, hands: list[tuple[Card, ...]] | tuple[tuple[Card, ...], ...]) -> list[int] | None:
    points = rules.points
    return None if points is None else [sum(points[card] for card in hand) for hand in hands]
