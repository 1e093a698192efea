"""The shapes of all that the server signs. They are frozen: a change to one needs a new format."""

from typing import Generic, Literal, NotRequired, TypedDict, TypeVar

from huit.rules.actions import ActionFields
from huit.rules.cards import Card, Suit
from huit.rules.deal import GivenPosition
from huit.rules.events import Event
from huit.rules.options import Options
from huit.rules.position import Direction

Actor = Literal["player", "bot", "clock", "host", "arbiter"]
Status = Literal["waiting", "playing", "finished", "aborted"]
SeatKind = Literal["named", "open", "bot"]
FormalityType = Literal[
    "create",
    "join",
    "abort",
    "replace_token",
    "leave",
    "start",
    "seat_all",
    "substitute",
    "set_clock",
    "forfeit",
    "summon",
]
Credential = Literal["seat_token", "invite", "host_token", "app_key", "arbiter_key", "none"]
RulingDecision = Literal["upheld", "rejected"]

Body = TypeVar("Body")


class Sealed(TypedDict, Generic[Body]):
    body: Body
    hash: str
    signature: str


class Stamp(TypedDict):
    """What sealing adds to the facts of a refusal, a finding, a ruling or a file."""

    format: int
    key: str


class Secret(TypedDict):
    seed: str
    deck: NotRequired[list[Card]]
    position: NotRequired[GivenPosition]


class Goal(TypedDict, total=False):
    """What a match is played to, which is one of the first three numbers, and how it is scored."""

    points: int
    knockout: bool
    deals: int
    wins: int
    # In format 3.
    fine: int
    scoring: Literal["losers_pay", "winner_collects"]


class Previous(TypedDict):
    game: str
    hash: str  # of its last entry


class SoFar(TypedDict):
    """A match before this deal."""

    first: str  # the id of its first deal
    deals: int
    totals: list[int]
    # In format 3, where the first is always there.
    ended_at: NotRequired[str]  # when the deal before did
    remedies: NotRequired[list[int]]  # how many each earlier deal had had when this one was made
    timed_out: NotRequired[list[int]]  # the seats that the clock resigned in the deal before
    adjourned: NotRequired[bool]  # the deal before ended while a seat was still untimed


class Creation(TypedDict):
    """Entry 0's action."""

    type: Literal["create"]
    engine: int
    preset: str
    rules: Options
    dealer: int
    seats: list[SeatKind]
    turn_seconds: NotRequired[int]
    sandbox: NotRequired[bool]
    by: NotRequired[Literal["app"]]
    # From here on, in format 2.
    match: NotRequired[Goal]
    previous: NotRequired[Previous]
    so_far: NotRequired[SoFar]
    vacant: NotRequired[list[int]]
    knocked_out: NotRequired[list[int]]
    public_keys: NotRequired[list[str | None]]
    forfeited: NotRequired[list[int]]  # in format 3


class FormalityFields(TypedDict):
    type: FormalityType
    entropy: NotRequired[str]
    by: NotRequired[Literal["app"]]
    fill: NotRequired[str]
    bot: NotRequired[str]
    turn_seconds: NotRequired[int]
    public_key: NotRequired[str]
    public_keys: NotRequired[list[str | None]]
    everyone: NotRequired[bool]
    returning: NotRequired[bool]


LoggedAction = ActionFields | FormalityFields | Creation


class Proof(TypedDict):
    """A player's own signature of an action, and of the log that they had seen. In format 2."""

    seen: int
    signature: str


class EntryBody(Stamp):
    game: str
    seq: int
    prev: str | None
    at: str
    actor: Actor
    seat: int | None
    action: LoggedAction
    events: list[Event]
    commitment: NotRequired[str]
    secret: NotRequired[Secret]
    proof: NotRequired[Proof]


class RefusalFacts(TypedDict):
    game: str
    seat: int
    n: int
    at: str
    seq: int
    entry: str | None
    action: ActionFields
    code: str
    proof: NotRequired[Proof]


class Judgement(TypedDict):
    legal: bool
    code: str | None
    rule: str


class SeatBefore(TypedDict):
    seat: int
    kind: SeatKind
    open: bool
    cards: int
    said_carte: bool
    resigned: bool


class HandBefore(TypedDict):
    seat: int
    hand: list[Card]
    legal_actions: list[ActionFields]


class Before(TypedDict):
    """What a dispute's opener could see. It is not the view, which may gain fields."""

    id: str
    status: Status
    sandbox: bool
    preset: str
    dealer: int
    turn_seconds: int | None
    deadline: str | None
    seq: int
    ply: int
    turn: int | None
    direction: Direction
    top_card: Card | None
    suit: Suit | None
    pending_draw: int
    pending_skip: NotRequired[bool]  # only if it is true, which it can be from engine 3
    stock: int
    discard: int
    winners: list[int]
    points: list[int] | None
    seats: list[SeatBefore]
    you: HandBefore


class About(TypedDict, total=False):
    seq: int
    refusal: int


class Deed(TypedDict):
    actor: Actor
    seat: int | None
    at: str
    credential: Credential
    generation: int | None
    # Both or neither, in format 2.
    signed_by: NotRequired[str]  # the player's own public key
    proof: NotRequired[Proof]


class FindingFacts(Judgement):
    """What a replay shows."""

    game: str
    seat: int
    seq: int
    about: About
    subject: str
    acted: Deed
    action: LoggedAction
    before: Before | None
    hands: list[list[Card]] | None


class DatedFinding(FindingFacts):
    dispute: str
    at: str
    arbiter: NotRequired[str]  # the key of the arbiter who opened the dispute, in format 3


class Remedy(TypedDict, total=False):
    """A ruling gives one of these. What stands after several rulings may have more."""

    void: bool
    winners: list[int]
    # In format 3.
    points: list[int]
    forfeit: list[int]


class RulingFacts(TypedDict):
    game: str
    dispute: str
    finding: str
    at: str
    arbiter: str | None
    decision: RulingDecision
    # Both or neither, in format 2.
    remedy: NotRequired[Remedy]
    remedy_number: NotRequired[int]  # counts the game's remedies, so that no clock decides which is the latest


class PlaceInExport(TypedDict):
    after: str | None  # the hash of the seal of the line before, or None for the first game
    last: bool


class FileFacts(TypedDict):
    at: str
    parts: dict[str, str]  # the hash of each other member of the file
    export: NotRequired[PlaceInExport]
