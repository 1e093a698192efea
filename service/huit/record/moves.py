"""What an entry says was done, and by whom."""

from typing import Literal, NamedTuple, TypeVar, cast, get_args

from huit.record.bodies import Actor, FormalityFields, FormalityType
from huit.record.game import Game
from huit.record.rights import Authority
from huit.rules.actions import Action
from huit.rules.cards import Card
from huit.rules.events import Event
from huit.text import BadValue, Text, message

ACTORS: tuple[Actor, ...] = get_args(Actor)

T = TypeVar("T")
Received = dict[int, list[Card]]
Result = tuple[Game, list[Event], Received]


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

    def canonical(self) -> FormalityFields:
        return cast(FormalityFields, {name: value for name, value in self._asdict().items() if value is not None})


class Move(NamedTuple):
    actor: Actor
    seat: int | None
    action: Action | Formality


def formality_by(who: Authority, seat: int | None, kind: FormalityType) -> Move:
    """For a formality with no fields of its own."""
    return done_by(who, seat, Formality(kind))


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
