"""A position while one action changes it: the moves of cards and of the turn, each told as an event."""

from typing import NamedTuple

from huit.rules.cards import Card, in_pack_order
from huit.rules.events import DrawReason, Drew, Ended, EndReason, Event
from huit.rules.position import DIRECTIONS, SILENT, Position
from huit.rules.ruleset import Effect, Ruleset
from huit.rules.scoring import final_points, points_left
from huit.rules.shuffle import Shuffle


class Outcome(NamedTuple):
    position: Position
    events: list[Event]  # public facts only
    received: dict[int, list[Card]]  # the hidden cards that each seat was given


class Table:
    def __init__(self, rules: Ruleset, position: Position, shuffle: Shuffle) -> None:
        self.rules = rules
        self.shuffle = shuffle
        (
            hands,
            self.stock,
            self.discard,
            self.suit,
            self.turn,
            self.direction,
            calls,
            resigned,
            self.ply,
            self.drawn,
            self.pending_draw,
            self.passes,
            self.shuffles,
            self.winners,
            self.given_up,
        ) = position
        self.hands, self.calls, self.resigned = list(hands), list(calls), list(resigned)
        self.events: list[Event] = []
        self.received: dict[int, list[Card]] = {}

    def position(self) -> Position:
        return Position(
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
            self.given_up,
        )

    def outcome(self) -> Outcome:
        return Outcome(self.position(), self.events, self.received)

    def tell(self, event: Event) -> None:
        self.events.append(event)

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
        self.tell({"type": "turn_began", "seat": seat})

    def skip(self, seat: int) -> None:
        self.tell({"type": "skipped", "seat": seat})
        self.begin_turn(self.seat_after(seat))

    def restock(self) -> None:
        """R11."""
        if not self.stock and len(self.discard) > 1 and self.rules.reshuffle:
            self.stock = tuple(self.shuffle(self.discard[:-1], self.shuffles))
            self.discard = self.discard[-1:]
            self.shuffles += 1
            self.tell({"type": "reshuffled", "count": len(self.stock)})

    def give(self, seat: int, count: int, reason: DrawReason | None = None) -> None:
        """Hand over `count` cards, or what there is (R12). A reshuffle on the way splits the event in two."""
        while True:
            cards, self.stock = self.stock[:count], self.stock[count:]
            drew: Drew = {"type": "drew", "seat": seat, "count": len(cards)}
            if reason:
                drew["reason"] = reason
            self.tell(drew)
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
            self.tell({"type": "reversed", "direction": DIRECTIONS[self.direction]})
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

    def end(self, reason: EndReason, winners: list[int]) -> None:
        self.winners = tuple(winners)
        self.pending_draw = 0
        ended: Ended = {"type": "ended", "reason": reason, "winners": winners}
        points = final_points(self.rules, self.position())
        self.tell(ended if points is None else {**ended, "points": points})

    def end_with_nobody_out(self, reason: EndReason) -> None:
        """R13."""
        points = self.rules.fewest_points_win and points_left(self.rules, self.hands)
        counts = points or [len(hand) for hand in self.hands]
        fewest = min(counts[seat] for seat in self.still_in())
        self.end(reason, [seat for seat in self.still_in() if counts[seat] == fewest])

    def _only_two(self) -> bool:
        return len(self.still_in()) == 2

    def _penalise(self, victim: int, effect: Effect) -> None:
        if effect.adds or not self.pending_draw:
            self.pending_draw += effect.draw
        if effect.waits:
            self.tell({"type": "penalty_pending", "seat": victim, "count": self.pending_draw})
            self.begin_turn(victim)
            return
        self.take_penalty(victim)
        if self.rules.after_penalty == "lose_turn":
            self.skip(victim)
        else:
            self.begin_turn(victim)
