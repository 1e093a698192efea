"""The table of who may do what, and enforcing it. Each route names its row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, get_args

from huit.access.credentials import Caller, Role
from huit.problems import Problem, bad_token
from huit.record.formalities import (
    MAY_ABORT,
    MAY_FORFEIT_ANYONE,
    MAY_OPEN_ANY_SEAT,
    MAY_REPLACE_ANY_TOKEN,
    MAY_SET_CLOCK,
    MAY_START,
    MAY_SUBSTITUTE_ANYONE,
    OFFICIALS,
    RUNS_THE_LOBBY,
)
from huit.record.game import Game
from huit.storage.saved_game import SavedGame
from huit.text import Text, listed, message

Roles = tuple[Role, ...]
EVERYONE: Roles = get_args(Role)

_CREDENTIALS: dict[Role, Text] = {
    "seat": message("a seat's token"),
    "host": message("the host's token"),
    "arbiter": message("an arbiter's key"),
    "app": message("an app's key"),
    "monitor": message("a monitor's key"),
}


@dataclass(frozen=True, eq=False)
class Permission:
    """Each column lists the roles that may, in that case. A token or an app's key counts only in its own game."""

    always: Roles = ()
    own_seat: Roles = ()  # for the caller's own seat
    with_a_lobby: Roles = ()  # in any game but a match's later deal
    before_play: Roles = ()  # in those same games, until play has begun
    after_another: Roles = ()  # in a rematch or a later deal
    in_a_later_deal: Roles = ()
    once_ended: Roles = ()
    locally: Roles = ()  # from the server's own machine
    if_creation_is_open: Roles = ()  # by the operator's setting
    otherwise: Text | None = None  # for a role that has a column, in a case that is not its own

    @cached_property
    def roles(self) -> Roles:
        """Those that may in some case."""
        in_a_game = self.own_seat + self.with_a_lobby + self.before_play + self.once_ended
        in_a_game += self.after_another + self.in_a_later_deal
        return tuple(dict.fromkeys(in_a_game + self.always + self.locally + self.if_creation_is_open))


PUBLIC = Permission(always=EVERYONE)  # and no credential is even looked at
READ_METRICS = Permission(always=("monitor",), locally=EVERYONE)

CREATE_GAME = Permission(
    always=("app",),
    locally=EVERYONE,
    if_creation_is_open=EVERYONE,
    otherwise=message("Creating a game on this server needs an app's key."),
)
LIST_GAMES = Permission(always=OFFICIALS)
READ_FEED = Permission(always=("app",))
SEE_APP_DATA = Permission(always=OFFICIALS)  # a game's players and metadata, which these may also erase
SEE_GAME = Permission(always=EVERYONE)
SEE_HAND = Permission(
    always=("arbiter",),
    own_seat=("seat", "ticket"),
    once_ended=EVERYONE,
    otherwise=message("While the game goes on, a seat's side of it needs that seat's token or an arbiter's key."),
)
ABORT = Permission(
    always=MAY_ABORT,
    before_play=RUNS_THE_LOBBY,
    once_ended=RUNS_THE_LOBBY,  # only to be told that it is over
    otherwise=message("Play has begun, so only an arbiter or the app that made the game may abort it."),
)

JOIN = Permission(always=EVERYONE)  # the invite is what counts, and it comes in the body
ACT = Permission(always=("seat",))
GET_ADVICE = Permission(always=("seat",))
GET_TICKET = Permission(always=("seat",))
MANAGE_SEAT = Permission(
    always=MAY_REPLACE_ANY_TOKEN, own_seat=("seat",), otherwise=message("This is another player's seat.")
)
OPEN_SEAT = Permission(
    always=MAY_OPEN_ANY_SEAT,
    with_a_lobby=RUNS_THE_LOBBY,
    own_seat=("seat",),
    in_a_later_deal=("seat",),  # only to be told that it is too late
    otherwise=MANAGE_SEAT.otherwise,
)
SUBSTITUTE = Permission(always=MAY_SUBSTITUTE_ANYONE, own_seat=("seat",), otherwise=MANAGE_SEAT.otherwise)
FORFEIT = Permission(always=MAY_FORFEIT_ANYONE, own_seat=("seat",), otherwise=MANAGE_SEAT.otherwise)
START = Permission(
    always=MAY_START,
    with_a_lobby=RUNS_THE_LOBBY,
    after_another=("seat",),  # at the times that `players_may_start_at` gives
    otherwise=message("A seat may start only a rematch or a match's later deal, and must send this to that game."),
)
SET_CLOCK = Permission(always=MAY_SET_CLOCK)
GO_ON = Permission(always=("seat", "host", "app"))  # to the next game, for which each gets a credential like its own

ASK_VERDICT = Permission(always=("seat", "arbiter"), once_ended=EVERYONE)
READ_REFUSALS = Permission(
    always=("arbiter",),
    own_seat=("seat",),
    once_ended=("seat",),
    otherwise=message("While the game goes on, a seat's refusals are for that seat and arbiters."),
)

OPEN_DISPUTE = Permission(always=("seat", "arbiter"))
# A finding holds its opener's view, and the note is theirs.
READ_DISPUTE = Permission(
    always=("arbiter",), own_seat=("seat",), otherwise=message("A dispute is for its opener and arbiters.")
)
# Others get less: everyone a dispute with a remedy but not its notes, and the app what shows no live hand.
FIND_DISPUTE = replace(READ_DISPUTE, always=OFFICIALS, once_ended=EVERYONE)
LIST_DISPUTES = Permission(always=OFFICIALS)
ERASE_NOTE = Permission(always=("arbiter",), own_seat=("seat",), otherwise=READ_DISPUTE.otherwise)
ARBITRATE = Permission(always=("arbiter",))  # rule on a dispute, or erase a ruling's note


class Case(NamedTuple):
    """What a permission may depend on."""

    game: Game | None = None
    seat: int | None = None  # None means the caller's own: a use case that learns of another asks again
    is_local: bool = False
    creation_is_open: bool = False


def admit(caller: Caller, needs: Permission, saved: SavedGame, seat: int | None) -> None:
    """`Referee.load` calls this, so no use case gets a game that its caller may not have."""
    if caller.game_id is not None and (caller.game_id, caller.born) != (saved.game.id, saved.created_at):
        raise _forbidden(caller, message("This token is for another game."))
    if caller.seat is not None and caller.generation != saved.game.generations[caller.seat]:
        raise bad_token()
    if caller.role == "app" and saved.app_id != caller.app_id:
        raise _forbidden(caller, message("This app did not make this game."))
    if caller.only_app and saved.app_id != caller.only_app:
        raise _forbidden(caller, message("This arbiter's key is for one app's games, and this is not one of them."))
    require(caller, needs, Case(saved.game, seat))


def require(caller: Caller, permission: Permission, case: Case) -> None:
    if may(caller, permission, case):
        return
    if _has_lost_its_lobby(caller.role, permission, case.game):
        raise _forbidden(caller, message("After a match's first deal, nobody has a host's rights."))
    if permission.otherwise and caller.role in permission.roles:
        raise _forbidden(caller, permission.otherwise)
    roles = permission.own_seat + permission.with_a_lobby + permission.before_play + permission.always
    if needed := [_CREDENTIALS[role] for role in roles if role in _CREDENTIALS]:
        raise _forbidden(caller, message("This needs {what}.", what=listed(needed, either=True)))
    raise _forbidden(caller, message("This is not allowed now."))


def may(caller: Caller, permission: Permission, case: Case) -> bool:
    role, game = caller.role, case.game
    if role in permission.always:
        return True
    return not _has_lost_its_lobby(role, permission, game) and (
        (role in permission.own_seat and case.seat in (None, caller.seat))
        or (role in permission.with_a_lobby and game is not None)
        or (role in permission.before_play and game is not None and not game.play_has_begun)
        or (role in permission.after_another and game is not None and game.terms.previous is not None)
        or (role in permission.in_a_later_deal and game is not None and game.terms.is_a_later_deal)
        or (role in permission.once_ended and game is not None and game.ended)
        or (role in permission.locally and case.is_local)
        or (role in permission.if_creation_is_open and case.creation_is_open)
    )


def _has_lost_its_lobby(role: Role, permission: Permission, game: Game | None) -> bool:
    return game is not None and game.terms.is_a_later_deal and role in permission.with_a_lobby + permission.before_play


def seats_open_to(caller: Caller, permission: Permission, game: Game) -> list[int]:
    return [seat for seat in range(len(game.terms.seats)) if may(caller, permission, Case(game, seat))]


def _forbidden(caller: Caller, why: Text) -> Problem:
    return Problem("token_required" if caller.role == "spectator" else "forbidden", why)
