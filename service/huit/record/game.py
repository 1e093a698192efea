"""A game after some entry of its log: the table, and everything around it."""

import hmac
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar, get_args

from huit.record import times
from huit.record.bodies import SeatKind, Secret, Status
from huit.record.seal import canonical
from huit.record.terms import Terms
from huit.rules.actions import Action
from huit.rules.cards import Card
from huit.rules.legality import judge
from huit.rules.position import Position
from huit.rules.refusals import Refusal
from huit.rules.shuffle import shuffled
from huit.rules.view import SeatView, TableView, view, view_before_deal

STATUSES: tuple[Status, ...] = get_args(Status)


class GameSeat(SeatView):
    kind: SeatKind
    open: bool


Seat = TypeVar("Seat", bound=GameSeat)


class GameView(TableView[Seat], Generic[Seat]):
    id: str
    status: Status
    sandbox: bool
    preset: str
    dealer: int
    turn_seconds: int | None
    deadline: str | None
    seq: int


class Game(NamedTuple):
    id: str
    terms: Terms
    secret: Secret
    seq: int
    head: str | None  # the hash of entry `seq`
    at: int
    position: Position | None  # None until the deal
    aborted: bool
    open_seats: tuple[int, ...]
    entropy: tuple[str | None, ...]
    deadline: int | None
    timeouts: tuple[int, ...]  # each seat's, in a row
    generations: tuple[int, ...]  # how often each seat's token was replaced

    @classmethod
    def before_creation(cls, game_id: str, terms: Terms, secret: Secret) -> "Game":
        players = len(terms.seats)
        return cls(
            game_id,
            terms,
            secret,
            seq=-1,
            head=None,
            at=0,
            position=None,
            aborted=False,
            open_seats=tuple(seat for seat, kind in enumerate(terms.seats) if kind == "open"),
            entropy=(None,) * players,
            deadline=None,
            timeouts=(0,) * players,
            generations=(0,) * players,
        )

    @property
    def status(self) -> Status:
        if self.aborted:
            return "aborted"
        if self.position is None:
            return "waiting"
        return "finished" if self.position.winners else "playing"

    @property
    def ended(self) -> bool:
        return self.aborted or (self.position is not None and bool(self.position.winners))

    @property
    def ply(self) -> int:
        return self.position.ply if self.position else 0

    @property
    def play_has_begun(self) -> bool:
        return self.ply > 0

    def shuffle(self, cards: Iterable[Card], number: int) -> list[Card]:
        key = hmac.digest(bytes.fromhex(self.secret["seed"]), canonical([self.id, self.entropy]), "sha256")
        return shuffled(key, cards, number)

    def judge(self, seat: int, action: Action, by_clock: bool = False) -> Refusal | None:
        if self.aborted:
            return Refusal.OVER
        if self.position is None:
            return Refusal.NOT_STARTED
        return judge(self.terms.rules, self.position, seat, action, by_clock)

    def view(self, seat: int | None) -> GameView[GameSeat]:
        """All that `seat`, or with None a spectator, may see. Every route and every bot gets its view here."""
        terms = self.terms
        if self.position is None:
            seen = view_before_deal(len(terms.seats), seat)
        else:
            seen = view(terms.rules, self.position, seat)
        if self.aborted:
            seen["turn"] = None
            if seat is not None:
                seen["you"]["legal_actions"] = []
        return {
            "id": self.id,
            "status": self.status,
            "sandbox": terms.sandbox,
            "preset": terms.preset,
            "dealer": terms.dealer,
            "turn_seconds": terms.turn_seconds,
            "deadline": None if self.deadline is None else times.to_text(self.deadline),
            "seq": self.seq,
            **seen,
            "seats": [
                {**place, "kind": kind, "open": place["seat"] in self.open_seats}
                for place, kind in zip(seen["seats"], terms.seats, strict=True)
            ],
        }
