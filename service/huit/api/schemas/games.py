"""Creating, joining and seeing games, and what an app may note in its own."""

from typing import Any, get_args

from marshmallow import ValidationError, validates_schema

from huit.api.schemas.actions import action, own_public_key, proof, public_key
from huit.api.schemas.fields import (
    Schema,
    Sent,
    Several,
    Value,
    card,
    checked_text,
    choice,
    direction,
    field_for,
    flag,
    hexadecimal,
    instant,
    nested,
    number,
    require_one_of,
    schema_of,
    seconds,
    string,
    suit,
    whole,
    whole_or,
    words,
)
from huit.api.schemas.rules import chosen_rules
from huit.bots import BOTS
from huit.record.bodies import Before, SeatBefore, SeatKind
from huit.record.game import STATUSES
from huit.record.terms import GOAL, TURN_SECONDS
from huit.rules.deal import CARD_LIST, POSITION_PARTS
from huit.rules.position import MAX_SEATS, SEAT
from huit.rules.readers import Part, as_object
from huit.text import BadValue, message, quoted

MAX_PLAYER = 128
MAX_METADATA_NAMES = 20
MAX_METADATA_BYTES = 2048

MAX_NAME = 64
MAX_BOT_SECONDS = 10


def player(doc: str, **options: Any) -> Value:
    return Value(
        _read_player, {"type": "string", "minLength": 1, "maxLength": MAX_PLAYER}, doc, required=False, **options
    )


def metadata(doc: str, **options: Any) -> Value:
    shape = {
        "type": "object",
        "description": "Strings by name. Names and values take 2,048 bytes of UTF-8 at most, in all.",
        "additionalProperties": {"type": "string"},
        "maxProperties": MAX_METADATA_NAMES,
    }
    return Value(_read_metadata, shape, doc, "Metadata", **options)


def _read_player(value: Any) -> str:
    """An id is compared as it is, less the spaces around it. Many apps' ids are numbers."""
    if type(value) not in (str, int):
        raise BadValue(message("must be a string"))
    return checked_text(str(value).strip(), MAX_PLAYER)


def _read_metadata(value: Any) -> dict[str, str]:
    named = as_object(value)
    if len(named) > MAX_METADATA_NAMES:
        raise BadValue(message("has more than {most} items", most=MAX_METADATA_NAMES))
    for name, text in named.items():
        if not isinstance(text, str):
            raise BadValue(message("must be a string"), quoted(name)[1:-1] or '""')
    if sum(len(f"{name}{text}".encode()) for name, text in named.items()) > MAX_METADATA_BYTES:
        raise BadValue(message("takes more than {most} bytes", most=MAX_METADATA_BYTES))
    return named


def seat_kind() -> Value:
    return choice("SeatKind", get_args(SeatKind), "How the seat was created, or last changed hands.")


def bot(doc: str = "", **options: Any) -> Value:
    return choice("Bot", tuple(BOTS), doc, **options)


def entropy() -> Value:
    return hexadecimal(64, "Mixed into the shuffle, so that the server cannot have chosen the deal.", required=False)


def status(**options: Any) -> Value:
    return choice("Status", STATUSES, **options)


class _MaySeatAPerson(Sent):
    player = player("With an app's key: its own id for this person. Only the app and arbiters see it.")
    public_key = own_public_key()

    @validates_schema
    def _is_for_a_person(self, seat: dict[str, object], **_: Any) -> None:
        personal = [name for name in ("player", "public_key") if name in seat]
        if personal and ("bot" in seat or seat.get("open")):
            why = message("is only for a seat that a named person takes")
            raise ValidationError({name: [why] for name in personal})


class NewSeat(_MaySeatAPerson):
    """A named seat, an open one, or a bot's."""

    name = words(MAX_NAME, "The player's name. A bot may have one too.", required=False)
    open = flag("Left for whoever holds the invite.", required=False)
    bot = bot(required=False)

    @validates_schema
    def _is_one_kind(self, seat: dict[str, object], **_: Any) -> None:
        if seat.get("open", False) == ("name" in seat or "bot" in seat):
            kinds = '{"name": "..."}, {"open": true}, {"bot": "strong"}'
            raise ValidationError([message("must be one of {words}", words=kinds)])


Position = schema_of(
    "Position",
    "Cards that it does not name are out of play, and the top card has no effect left to apply.",
    POSITION_PARTS,
)

MatchGoal = schema_of(
    "MatchGoal", "What a match is played to, which is one of `points`, `deals` and `wins`, and how it is scored.", GOAL
)


class NewGame(Sent):
    """Only `seats` is required."""

    seats = Several(nested(NewSeat), "Clockwise. At least two, and one for a person.", most=MAX_SEATS, least=2)
    rules = chosen_rules()
    dealer = whole_or("random", SEAT, "By default the last seat, so that seat 0 begins.", required=False)
    turn_seconds = whole(TURN_SECONDS, "The time for a turn. By default there is no clock.", required=False)
    bot_seconds = seconds(MAX_BOT_SECONDS, "How long a bot takes over each move. By default, no time.", required=False)
    match = nested(MatchGoal, "Makes this game the first deal of a match.", required=False)
    metadata = metadata("With an app's key. Only the app and arbiters see it.", required=False)
    deck = field_for(Part(CARD_LIST, "For a sandbox game: the whole pack, top card first."))
    position = nested(Position, "For a sandbox game, instead of `deck`.", required=False)


class Joining(_MaySeatAPerson):
    invite = string("From the answer to `createGame`.")
    name = words(MAX_NAME, "The player's name.")
    entropy = entropy()


class Starting(Sent):
    fill = bot(
        "Gives the open seats to this bot. Without it they are left vacant, or in a later deal dealt in.",
        required=False,
    )


class Substitution(_MaySeatAPerson):
    """Either `bot` or `name`."""

    bot = bot(required=False)
    name = words(MAX_NAME, "The person who takes over.", required=False)
    proof = proof("From a seat that signs, when it hands itself over. It signs the entry's action, which has no name.")

    @validates_schema
    def _is_one_kind(self, substitute: dict[str, object], **_: Any) -> None:
        require_one_of(substitute, "bot", "name")


class Forfeiting(Sent):
    proof = proof("From a seat that signs, for its own forfeit. It signs an action whose only field is its `type`.")


class ClockSetting(Sent):
    turn_seconds = whole(TURN_SECONDS, "The time for a turn. Null stops the clock.", allow_none=True)


class GoingOn(Sent):
    """Only with a seat's token. A seat that is to go on signing gives its key again."""

    entropy = entropy()
    public_key = own_public_key()


class GameResult(Schema):
    """What counts: the winners as played, unless an arbiter's remedy says otherwise."""

    winners = Several(number(), "Seats. Empty if the game is void or was aborted.")
    void = flag()
    ruled = flag("The game has a remedy.")


class Seat(Schema):
    """What everyone may know about a seat."""

    seat = number()
    name = string("Null while the seat is open to anyone, for a bot without one, and once erased.", allow_none=True)
    player = player("In an app's game, for it and arbiters. Null if there is none, and once erased.", allow_none=True)
    kind = seat_kind()
    open = flag("Still waiting for its player.")
    vacant = flag("Not dealt in: the game was started without it, or it is knocked out or has forfeited.")
    bot = bot(allow_none=True)
    public_key = public_key("Null unless the seat signs its moves.", allow_none=True)
    cards = number("How many it holds.")
    said_carte = flag()
    resigned = flag()
    timeouts = number("How many of its turns in a row the clock has ended.")


class You(Schema):
    """What only this seat may know."""

    seat = number()
    hand = Several(card(), "In pack order.")
    legal_actions = Several(
        action(),
        "Every action that would be accepted now, ready to send. It leaves out `resign`, lists a play that leaves "
        "one card only with `carte`, and lists a winning wild card only without a suit. Several cards are listed once "
        "for each that can be on top.",
    )


class _Table(Schema):
    id = string()
    status = status()
    sandbox = flag("The cards were chosen by the game's creator.")
    preset = string()
    dealer = number()
    turn_seconds = number(allow_none=True)
    deadline = instant("When the clock ends this turn, or the wait between a match's deals.", allow_none=True)
    seq = number("The last log entry's number.")
    ply = number("How many plays, draws and passes were accepted.")
    turn = number("The seat on turn. Null unless the game is being played.", allow_none=True)
    direction = direction()
    top_card = card("Null before the deal.", allow_none=True)
    suit = suit("The suit to follow. Null before the deal, and while the play is open to any card.", allow_none=True)
    pending_draw = number("A penalty that the seat on turn must answer or draw.")
    pending_skip = flag("The seat on turn must answer a skip, or pass.")
    stock = number("How many cards are left to draw.")
    discard = number("How many cards are face up.")
    winners = Several(number(), "Seats, as it was played. Empty until the game has finished.")
    points = Several(number(), "Each seat's score in a finished game, if the rules count points.", allow_none=True)


class Game(_Table):
    """A game as one reader may see it. A spectator's view has no `you`."""

    seats = Several(nested(Seat))
    bot_seconds = seconds(MAX_BOT_SECONDS, "How long a bot takes over each move.")
    max_timeouts = number("A seat whose `timeouts` reach this is resigned.")
    result = nested(GameResult, "Null until the game has ended.", allow_none=True)
    match = nested(MatchGoal, "Null unless the game is a deal of a match.", allow_none=True)
    created_at = instant()
    updated_at = instant("The time of the last entry.")
    house_rules = flag("The options differ from those of the preset that it names.")
    metadata = metadata("In an app's game, for it and arbiters.", required=False)
    moved = flag("Only in a game that has moved to another server. It stands here as it was.", required=False)
    previous = string("The id of the game that this one follows.", allow_none=True)
    next = string("The id of the game that follows this one, once somebody has asked for it.", allow_none=True)
    you = nested(You, required=False)


class SeatGame(Game):
    """A game as one seat sees it."""

    you = nested(You)


class UnnamedSeat(Seat):
    class Meta:
        fields = tuple(SeatBefore.__annotations__)


class UnnamedGame(_Table):
    """A seat's view without names, as a signed finding holds it."""

    class Meta:
        fields = tuple(Before.__annotations__)  # frozen, whatever the view gains

    pending_skip = flag("Only while a skip waits.", required=False)
    seats = Several(nested(UnnamedSeat))
    you = nested(You)


class Page(Schema):
    has_more = flag()
    next = string("Give it as `after` for the next page.", allow_none=True)
    unreadable = Several(string(), "The game of each item that is damaged in the store, and left out.", required=False)


class GamePage(Page):
    games = Several(nested(Game), "Newest first.")
