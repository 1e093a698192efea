"""Playing an action: a position in, and the new position and its events out."""

from typing import NamedTuple

from huit.rules.actions import PLIES, Action
from huit.rules.cards import SUIT_OF, Card, in_pack_order
from huit.rules.events import DrawReason, Drew, Ended, EndReason, Event
from huit.rules.legality import cards_left_after, judge
from huit.rules.position import DIRECTIONS, SAFE, SAID, SILENT, Position
from huit.rules.refusals import Refused
from huit.rules.ruleset import Effect, Ruleset
from huit.rules.scoring import final_points, given_up_with, points_left
from huit.rules.shuffle import Shuffle

MAX_PLIES = 5000


class Outcome(NamedTuple):
    position: Position
    events: list[Event]  # public facts only
    received: dict[int, list[Card]]  # the hidden cards that each seat was given


class Table:
    """A position while one action changes it: the moves of cards and of the turn, each told as an event."""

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
            self.resigned,
            self.ply,
            self.drawn,
            self.pending_draw,
            self.passes,
            self.shuffles,
            self.winners,
            self.given_up,
            self.pending_skip,
        ) = position
        self.hands, self.calls = list(hands), list(calls)
        self.events: list[Event] = []
        self.tell = self.events.append
        self.received: dict[int, list[Card]] = {}

    def position(self) -> Position:
        fields = (
            tuple(self.hands),
            self.stock,
            self.discard,
            self.suit,
            self.turn,
            self.direction,
            tuple(self.calls),
            self.resigned,
            self.ply,
            self.drawn,
            self.pending_draw,
            self.passes,
            self.shuffles,
            self.winners,
            self.given_up,
            self.pending_skip,
        )
        return tuple.__new__(Position, fields)  # half the cost of calling it, on every move

    def outcome(self) -> Outcome:
        return tuple.__new__(Outcome, (self.position(), self.events, self.received))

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

    def skip(self, seat: int, players: int = 1) -> None:
        """Pass over that many players, of whom `seat` is the first."""
        for _ in range(players):
            self.tell({"type": "skipped", "seat": seat})
            seat = self.seat_after(seat)
        self.begin_turn(seat)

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
            if self.stock:
                return
            self.restock()
            count -= len(cards)
            if not count or not self.stock:
                return

    def take_effect(self, seat: int, effect: Effect, times: int = 1) -> None:
        """Do what the cards that `seat` just played do, and begin the turn that follows."""
        if effect.reverse:
            for _ in range(times):
                self.direction = -self.direction
                self.tell({"type": "reversed", "direction": DIRECTIONS[self.direction]})
        following = self.seat_after(seat)
        self.pending_skip = effect.skip and effect.waits
        if effect.draw:
            self._penalise(following, effect, times)
        elif self.pending_skip:
            self.tell({"type": "skip_pending", "seat": following})
            self.begin_turn(following)
        elif effect.skip:
            self.skip(following, min(times, len(self.still_in()) - 1))  # never its own player
        elif effect.replay or (effect.reverse and self.rules.reverse_with_two == "replay" and self._only_two()):
            self.begin_turn(seat)
        else:
            self.begin_turn(following)

    def take_penalty(self, seat: int) -> None:
        owed, self.pending_draw = self.pending_draw, 0
        self.give(seat, owed, reason="penalty")

    def cancel_what_waits(self) -> None:
        """The penalty or the skip, if one is waiting for the seat on turn."""
        if self.pending_draw:
            self.tell({"type": "penalty_cancelled", "count": self.pending_draw})
        if self.pending_skip:
            self.tell({"type": "skip_cancelled", "seat": self.turn})
        self.pending_draw, self.pending_skip = 0, False

    def end(self, reason: EndReason, winners: list[int]) -> None:
        self.winners = tuple(winners)
        self.pending_draw, self.pending_skip = 0, False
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

    def _penalise(self, victim: int, effect: Effect, times: int) -> None:
        if effect.adds or not self.pending_draw:
            self.pending_draw += effect.draw * times
        if effect.waits:
            self.tell({"type": "penalty_pending", "seat": victim, "count": self.pending_draw})
            self.begin_turn(victim)
            return
        self.take_penalty(victim)
        if self.rules.after_penalty == "lose_turn":
            self.skip(victim)
        else:
            self.begin_turn(victim)


def apply(
    rules: Ruleset, position: Position, seat: int, action: Action, shuffle: Shuffle, by_clock: bool = False
) -> Outcome:
    """Raises Refused if `judge` refuses. `position` is never changed."""
    if refusal := judge(rules, position, seat, action, by_clock):
        raise Refused(refusal)
    table = Table(rules, position, shuffle)
    kind = action.type
    if kind in PLIES:
        table.ply += 1
        if rules.carte == "until_next_move":
            table.calls = [SAFE if call == SILENT else call for call in table.calls]
    if kind == "play" and action.card:
        _play(table, seat, action.card, action, position)
    elif kind == "draw":
        _draw(table, seat)
    elif kind == "pass":
        _pass(table, seat)
    elif kind == "carte":
        _say_carte(table, seat)
    elif kind == "contre_carte" and action.target is not None:
        _catch(table, seat, action.target)
    elif kind == "resign":
        _resign(table, seat)
    else:
        raise ValueError(f"not an action: {action}")
    if table.ply >= MAX_PLIES and not table.winners:
        table.end_with_nobody_out("ply_limit")
    return table.outcome()


def _play(table: Table, seat: int, first: Card, action: Action, before: Position) -> None:
    effect, answered, also = table.rules.effects[first], table.rules.effects[table.discard[-1]], action.also
    for card in (first, *also):
        hand = table.hands[seat]
        place = hand.index(card)
        table.set_hand(seat, hand[:place] + hand[place + 1 :])
        table.discard += (card,)
        # A winning joker that could name a suit, but does not, leaves the old one.
        table.suit = (action.suit or SUIT_OF.get(card, table.suit)) if effect.names_suit else None
        table.tell({"type": "played", "seat": seat, "card": card, "suit": table.suit})
    table.passes = 0
    if not table.hands[seat] and not cards_left_after(table.rules, before, first, len(also)):
        table.end("out", [seat])  # R10
        return
    table.restock()
    if not table.hands[seat]:
        table.give(seat, table.rules.last_card_penalty, reason="last_card")
    if action.carte:
        _say_carte(table, seat)
    if first in answered.cancel_with:
        table.cancel_what_waits()
    table.take_effect(seat, effect, effect.times(1 + len(also)) if also else 1)


def _draw(table: Table, seat: int) -> None:
    table.passes = 0
    if table.pending_draw:
        table.take_penalty(seat)
        turn_ends = table.rules.after_penalty == "lose_turn"
    else:
        table.drawn += table.stock[:1]
        table.give(seat, 1)
        turn_ends = table.rules.after_draw == "none"
    if turn_ends:
        table.begin_turn(table.seat_after(seat))


def _pass(table: Table, seat: int) -> None:
    table.tell({"type": "passed", "seat": seat})
    if table.pending_skip:
        table.pending_skip = False
        table.skip(seat)
        return
    if not table.drawn:
        table.passes += 1
    if table.passes == len(table.still_in()):
        table.end_with_nobody_out("blocked")
    else:
        table.begin_turn(table.seat_after(seat))


def _say_carte(table: Table, seat: int) -> None:
    table.calls[seat] = SAID
    table.tell({"type": "said_carte", "seat": seat})


def _catch(table: Table, seat: int, target: int) -> None:
    table.tell({"type": "caught", "seat": target, "by": seat})
    table.give(target, table.rules.carte_penalty, reason="contre_carte")
    table.calls[target] = SAFE


def _resign(table: Table, seat: int) -> None:
    """R17."""
    table.tell({"type": "resigned", "seat": seat, "count": len(table.hands[seat])})
    table.given_up = given_up_with(table.rules, table.position(), seat)
    table.stock += table.hands[seat]
    table.set_hand(seat, ())
    table.resigned = (*table.resigned[:seat], True, *table.resigned[seat + 1 :])
    table.passes = 0
    if len(table.still_in()) == 1:
        table.end("last_player", table.still_in())
    elif seat == table.turn:
        table.cancel_what_waits()
        table.begin_turn(table.seat_after(seat))
