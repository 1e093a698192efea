"""What an app may note in its own games: its id for each person, and its metadata."""

from collections.abc import Iterable

from huit.referee.access.callers import Caller
from huit.referee.problems import Problem, invalid
from huit.text import message


def require_app(caller: Caller, field: str, value: object) -> None:
    """Nobody else could read it back."""
    if value and caller.role != "app":
        raise invalid(field, message("goes only with an app's key"))


def require_one_seat_each(players: Iterable[str | None]) -> None:
    named = [player for player in players if player is not None]
    if len(set(named)) < len(named):
        raise Problem("already_seated", message("A player may have only one seat in a game."))
