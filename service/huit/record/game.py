"""A game after some entry of its log: the table, and everything around it."""

import hmac
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypedDict, TypeVar, get_args

from huit import times
from huit.record.bodies import Goal, Proof, SeatKind, Secret, Status
from huit.record.seal import FORMAT, canonical
from huit.record.seat_keys import SeatKeys, key_of
from huit.record.terms import Terms
from huit.rules.actions import Action
from huit.rules.cards import Card
from huit.rules.legality import judge
from huit.rules.position import Position
from huit.rules.refusals import Refusal
from huit.rules.shuffle import shuffled
from huit.rules.view import SeatView, TableView, view, view_before_deal

STATUSES: tuple[Status, ...] = get_args(Status)

MAX_TIMEOUTS = 3  # in a row, of which the last resigns the seat


class GameSeat(SeatView):
    kind: SeatKind
    open: bool
    vacant: bool
    public_key: str | None
    timeouts: int


Seat = TypeVar("Seat", bound=GameSeat)


class GameView(TableView[Seat], Generic[Seat]):
    id: str
    status: Status
    sandbox: bool
    preset: str
    dealer: int
    turn_seconds: int | None
    max_timeouts: int
    deadline: str | None
    seq: int
    previous: str | None
    match: Goal | None


class Handover(NamedTuple):
    """A seat changed hands: it was opened again, or given to a bot or to another person."""

    seat: int
    seq: int
    kind: SeatKind
    bot: str | None = None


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
    deadline: int | None  # of the turn, or of the wait between a match's deals
    timeouts: tuple[int, ...]  # each seat's, in a row
    generations: tuple[int, ...]  # how often each seat's token was replaced, or died with a handover
    vacant: tuple[int, ...] = ()
    handovers: tuple[Handover, ...] = ()  # the latest of each seat that has had one
    clock: int | None = None  # the seconds of a turn, once an entry has set them; 0 if it stopped the clock
    seat_keys: SeatKeys = ()  # of the seats that sign their moves
    created_at: int = 0  # the time of entry 0
    awaits_a_ply: bool = False  # no person has made one, and the game has not ended
    forfeited: tuple[int, ...] = ()  # in this game, or in its match before it
    walkover: bool = False  # it ended before the cards were dealt, since one seat was left
    lapsed: bool = False  # the clock aborted it, since nobody played
    held: tuple[int, ...] = ()  # see `scores.py`
    seen_at: tuple[int, ...] = ()  # in an adjourned match, when each seat came back or made its last ply, or 0
    untimed: tuple[int, ...] = ()  # see `waiting.py`
    has_format_3: bool = False

    @classmethod
    def before_creation(cls, game_id: str, terms: Terms, secret: Secret) -> "Game":
        players, vacant = len(terms.seats), terms.not_dealt_in
        # In a game that follows another, every person has to consent by taking their seat again.
        to_be_taken = ("open", "named") if terms.previous else ("open",)
        return cls(
            game_id,
            terms,
            secret,
            seq=-1,
            head=None,
            at=0,
            position=None,
            aborted=False,
            open_seats=tuple(
                seat for seat, kind in enumerate(terms.seats) if kind in to_be_taken and seat not in vacant
            ),
            entropy=(None,) * players,
            deadline=None,
            timeouts=(0,) * players,
            generations=(0,) * players,
            vacant=vacant,
            awaits_a_ply=True,
            forfeited=terms.forfeited,
        )

    @property
    def status(self) -> Status:
        if self.aborted:
            return "aborted"
        if self.position is None:
            return "finished" if self.walkover else "waiting"
        return "finished" if self.position.winners else "playing"

    @property
    def ended(self) -> bool:
        return self.aborted or self.walkover or (self.position is not None and bool(self.position.winners))

    @property
    def winners(self) -> list[int]:
        """As it was played."""
        return list(self.position.winners) if self.position else self.dealt_in if self.walkover else []

    @property
    def may_be_followed(self) -> bool:
        """A later deal that lapsed leaves its match as it stood, or a loser could wipe out the score by silence."""
        return self.status == "finished" or (self.lapsed and self.terms.is_a_later_deal)

    @property
    def is_between_deals(self) -> bool:
        return self.terms.is_a_later_deal and self.position is None and not self.ended

    @property
    def ply(self) -> int:
        return self.position.ply if self.position else 0

    @property
    def play_has_begun(self) -> bool:
        """In a match a resignation counts too, since it puts a score on the sheet."""
        has_a_score = self.terms.match and self.position and self.position.resigned.count(True) > len(self.vacant)
        return self.ply > 0 or bool(has_a_score)

    @property
    def turn_seconds(self) -> int | None:
        return self.terms.turn_seconds if self.clock is None else self.clock or None

    @property
    def format(self) -> int:
        """The highest among its entries: each entry of format 2 leaves one of these traces."""
        traces = self.terms.match, self.terms.previous, self.vacant, self.handovers, self.seat_keys
        return 3 if self.has_format_3 else 2 if any(traces) or self.clock is not None else FORMAT

    @property
    def bot_is_on_turn(self) -> bool:
        return self.position is not None and not self.ended and self.kind_of(self.position.turn) == "bot"

    @property
    def dealt_in(self) -> list[int]:
        return [seat for seat in range(len(self.terms.seats)) if seat not in self.vacant]

    @property
    def reserved_seats(self) -> tuple[int, ...]:
        """The open seats that are kept for whoever held them in the previous game."""
        return tuple(seat for seat in self.open_seats if self.terms.previous and not self.handover(seat))

    @property
    def awaited(self) -> tuple[int, ...]:
        """The seats whose people a match is waiting for."""
        return self.reserved_seats if self.is_between_deals else ()

    @property
    def sitting_out(self) -> tuple[int, ...]:
        """The seats that are out of the match, but whose people may follow it and come back for a rematch."""
        return self.terms.knocked_out + self.forfeited

    def is_out_for_good(self, seat: int) -> bool:
        return seat in self.vacant and seat not in self.sitting_out

    def handover(self, seat: int) -> Handover | None:
        for handover in self.handovers:
            if handover.seat == seat:
                return handover
        return None

    def held_since(self, seat: int) -> int:
        """The entry at which the seat last changed hands, or 0."""
        return handover.seq if (handover := self.handover(seat)) else 0

    def kind_of(self, seat: int) -> SeatKind:
        return handover.kind if (handover := self.handover(seat)) else self.terms.seats[seat]

    def has_person_at(self, seat: int) -> bool:
        return self.kind_of(seat) != "bot" and seat not in self.open_seats and seat not in self.vacant

    def has_a_token(self, seat: int) -> bool:
        """A match's token lasts to its end, so a person who is awaited or sits out has one too."""
        return self.has_person_at(seat) or (seat in self.sitting_out + self.awaited and self.kind_of(seat) != "bot")

    def public_key_of(self, seat: int) -> str | None:
        return key.public_key if (key := key_of(self.seat_keys, seat)) else None

    def shuffle(self, cards: Iterable[Card], number: int) -> list[Card]:
        key = hmac.digest(bytes.fromhex(self.secret["seed"]), canonical([self.id, self.entropy]), "sha256")
        return shuffled(key, cards, number)

    def judge(self, seat: int, action: Action, by_clock: bool = False, proof: Proof | None = None) -> Refusal | None:
        """A `proof` is judged only for its age."""
        if self.ended:
            return Refusal.OVER
        if seat in self.vacant:
            return Refusal.VACANT
        if self.position is None:
            return Refusal.NOT_STARTED
        if proof and (key := key_of(self.seat_keys, seat)) and (stale := key.staleness(action.type, proof)):
            return stale
        return judge(self.terms.rules, self.position, seat, action, by_clock)

    def view(self, seat: int | None) -> GameView[GameSeat]:
        """All that `seat`, or with None a spectator, may see. Every route and every bot gets its view here."""
        terms = self.terms
        if self.position is None:
            seen = view_before_deal(len(terms.seats), seat)
            seen["winners"] = self.winners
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
            "turn_seconds": self.turn_seconds,
            "max_timeouts": MAX_TIMEOUTS,
            "deadline": None if self.deadline is None else times.to_text(self.deadline),
            "seq": self.seq,
            "previous": terms.previous["game"] if terms.previous else None,
            "match": terms.match,
            **seen,
            "seats": [self._seat_view(place) for place in seen["seats"]],
        }

    def _seat_view(self, place: SeatView) -> GameSeat:
        seat = place["seat"]
        is_vacant = seat in self.vacant
        return {
            **place,
            "resigned": place["resigned"] and not is_vacant,
            "kind": self.kind_of(seat),
            "open": seat in self.open_seats,
            "vacant": is_vacant,
            "public_key": self.public_key_of(seat),
            "timeouts": self.timeouts[seat],
        }


class GameResult(TypedDict):
    winners: list[int]
    void: bool
    ruled: bool  # the game has a remedy


class SeatForApp(TypedDict, total=False):
    player: str | None


class GameForApp(TypedDict, total=False):
    metadata: dict[str, str]


class Moved(TypedDict, total=False):
    moved: bool


class ShownSeat(GameSeat, SeatForApp):
    name: str | None
    bot: str | None


class ShownGame(GameView[ShownSeat], GameForApp, Moved):
    bot_seconds: float
    result: GameResult | None
    next: str | None
    created_at: str
    updated_at: str
    house_rules: bool
