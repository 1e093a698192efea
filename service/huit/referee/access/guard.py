"""Enforcing the table of permissions, and holding a token or an app's key to its own game."""

from typing import NamedTuple

from huit.record.game import Game
from huit.referee.access.callers import Caller, Role
from huit.referee.access.permissions import Permission
from huit.referee.problems import Problem, bad_token
from huit.storage.rows import SavedGame
from huit.text import Text, listed, message

_CREDENTIALS: dict[Role, Text] = {
    "seat": message("a seat's token"),
    "host": message("the host's token"),
    "arbiter": message("an arbiter's key"),
    "app": message("an app's key"),
    "monitor": message("a monitor's key"),
}


class Ask(NamedTuple):
    """What a use case is given: who asks, with which permission at stake, and about which game."""

    caller: Caller
    needs: Permission
    game_id: str
    seat: int | None = None  # the one that is acted on, if the request names one
    idempotency_key: str | None = None

    @property
    def named_seat(self) -> int:
        assert self.seat is not None
        return self.seat


class Case(NamedTuple):
    """What a permission may depend on."""

    game: Game | None = None
    seat: int | None = None  # None means the caller's own: a use case that learns of another asks again
    is_local: bool = False
    creation_is_open: bool = False


def admit(ask: Ask, saved: SavedGame) -> None:
    """`Referee.load` calls this, so no use case gets a game that its caller may not have."""
    caller = ask.caller
    if caller.game_id is not None and (caller.game_id, caller.born) != (saved.game.id, saved.created_at):
        raise _forbidden(caller, message("This token is for another game."))
    if caller.seat is not None and caller.generation != saved.game.generations[caller.seat]:
        raise bad_token()
    if caller.role == "app" and saved.app_id != caller.app_id:
        raise _forbidden(caller, message("This app did not make this game."))
    require(caller, ask.needs, Case(saved.game, ask.seat))


def require(caller: Caller, permission: Permission, case: Case) -> None:
    if may(caller, permission, case):
        return
    if permission.otherwise and caller.role in permission.roles:
        raise _forbidden(caller, permission.otherwise)
    roles = permission.own_seat + permission.before_play + permission.always
    if needed := [_CREDENTIALS[role] for role in roles if role in _CREDENTIALS]:
        raise _forbidden(caller, message("This needs {what}.", what=listed(needed, either=True)))
    raise _forbidden(caller, message("This is not allowed now."))


def may(caller: Caller, permission: Permission, case: Case) -> bool:
    role, game = caller.role, case.game
    return (
        role in permission.always
        or (role in permission.own_seat and case.seat in (None, caller.seat))
        or (role in permission.before_play and game is not None and not game.play_has_begun)
        or (role in permission.once_ended and game is not None and game.ended)
        or (role in permission.locally and case.is_local)
        or (role in permission.if_creation_is_open and case.creation_is_open)
    )


def seats_open_to(caller: Caller, permission: Permission, game: Game) -> list[int]:
    return [seat for seat in range(len(game.terms.seats)) if may(caller, permission, Case(game, seat))]


def _forbidden(caller: Caller, why: Text) -> Problem:
    return Problem("token_required" if caller.role == "spectator" else "forbidden", why)
