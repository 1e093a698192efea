"""What an entry is asked to do, and by whom, with the checks that plies and formalities share."""

from typing import Literal, NamedTuple, TypeVar, cast, get_args

from huit.record.bodies import Actor, FormalityFields, FormalityType
from huit.record.game import Game
from huit.rules.actions import Action
from huit.rules.cards import Card
from huit.rules.events import Event
from huit.text import BadValue, Text, message

ACTORS: tuple[Actor, ...] = get_args(Actor)

T = TypeVar("T")
Received = dict[int, list[Card]]
Consequences = tuple[Game, list[Event], Received]

Authority = Literal["seat", "host", "app", "arbiter"]


class Formality(NamedTuple):
    """An action that is no move of the card game."""

    type: FormalityType
    entropy: str | None = None
    by: Literal["app"] | None = None  # when the host acts with an app's key
    fill: str | None = None
    bot: str | None = None
    turn_seconds: int | None = None
    public_key: str | None = None
    public_keys: list[str | None] | None = None  # by seat
    everyone: bool | None = None  # a start that deals in those who are not back too
    returning: bool | None = None  # a join by whoever had left that seat of a rematch

    def canonical(self) -> FormalityFields:
        return cast(FormalityFields, {name: value for name, value in self._asdict().items() if value is not None})


class Move(NamedTuple):
    actor: Actor
    seat: int | None
    action: Action | Formality


def done_by(who: Authority, seat: int | None, formality: Formality) -> Move:
    """How the log says who did it."""
    if who == "app":
        return Move("host", seat, formality._replace(by="app"))
    return Move("player" if who == "seat" else who, seat, formality._replace(by=None))


def seat_of(game: Game, move: Move) -> int:
    if type(move.seat) is not int or not 0 <= move.seat < len(game.terms.seats):
        raise BadValue(message("it names no seat of this game"))
    return move.seat


def require(condition: bool, why: Text) -> None:
    if not condition:
        raise BadValue(why)


def changed_at(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
