"""The table of who may do what. Each route names its row, and `guard.py` enforces it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from huit.record import rights
from huit.referee.access.callers import Role
from huit.text import Text, message

Roles = tuple[Role, ...]
EVERYONE: Roles = get_args(Role)


@dataclass(frozen=True, eq=False)
class Permission:
    """Each column lists the roles that may, in that case. A token or an app's key counts only in its own game."""

    always: Roles = ()
    own_seat: Roles = ()  # for the caller's own seat
    before_play: Roles = ()  # until the first ply
    once_ended: Roles = ()
    locally: Roles = ()  # from the server's own machine
    if_creation_is_open: Roles = ()  # by the operator's setting
    otherwise: Text | None = None  # for a role that has a column, in a case that is not its own

    @cached_property
    def roles(self) -> Roles:
        """Those that may in some case."""
        cases = (self.own_seat, self.before_play, self.always, self.once_ended, self.locally, self.if_creation_is_open)
        return tuple(dict.fromkeys(role for case in cases for role in case))


PUBLIC = Permission(always=EVERYONE)  # and no credential is even looked at
READ_METRICS = Permission(always=("monitor",), locally=EVERYONE)

CREATE_GAME = Permission(
    always=("app",),
    locally=EVERYONE,
    if_creation_is_open=EVERYONE,
    otherwise=message("Creating a game on this server needs an app's key."),
)
LIST_GAMES = Permission(always=rights.OFFICIALS)
READ_FEED = Permission(always=("app",))
SEE_APP_DATA = Permission(always=rights.OFFICIALS)  # a game's players and metadata, which these may also erase
SEE_GAME = Permission(always=EVERYONE)
SEE_HAND = Permission(
    always=("arbiter",),
    own_seat=("seat", "ticket"),
    once_ended=EVERYONE,
    otherwise=message("While the game goes on, a seat's side of it needs that seat's token or an arbiter's key."),
)
ABORT = Permission(
    always=rights.MAY_ABORT,
    before_play=rights.MAY_ABORT_BEFORE_PLAY,
    once_ended=rights.MAY_ABORT_BEFORE_PLAY,  # only to be told that it is over
    otherwise=message("Play has begun, so only an arbiter or the app that made the game may abort it."),
)

JOIN = Permission(always=EVERYONE)  # the invite is what counts, and it comes in the body
ACT = Permission(always=("seat",))
GET_ADVICE = Permission(always=("seat",))
GET_TICKET = Permission(always=("seat",))
MANAGE_SEAT = Permission(
    always=rights.MAY_REPLACE_ANY_TOKEN, own_seat=("seat",), otherwise=message("This is another player's seat.")
)
OPEN_SEAT = Permission(always=rights.MAY_OPEN_ANY_SEAT, own_seat=("seat",), otherwise=MANAGE_SEAT.otherwise)
SUBSTITUTE = Permission(always=rights.MAY_SUBSTITUTE_ANYONE, own_seat=("seat",), otherwise=MANAGE_SEAT.otherwise)
START = Permission(always=rights.MAY_START)
SET_CLOCK = Permission(always=rights.MAY_SET_CLOCK)
GO_ON = Permission(always=("seat", "host", "app"))  # to the next game, for which each gets a credential like its own

ASK_VERDICT = Permission(always=("seat", "arbiter"), once_ended=EVERYONE)
READ_REFUSALS = Permission(
    always=("arbiter",),
    own_seat=("seat",),
    once_ended=("seat",),
    otherwise=message("While the game goes on, a seat's refusals are for that seat and arbiters."),
)

OPEN_DISPUTE = Permission(always=("seat",))
# A finding holds its opener's view, and the note is theirs.
READ_DISPUTE = Permission(
    always=("arbiter",), own_seat=("seat",), otherwise=message("A dispute is for its opener and arbiters.")
)
# Others get less: everyone a dispute with a remedy but not its notes, and the app what shows no live hand.
FIND_DISPUTE = replace(READ_DISPUTE, always=rights.OFFICIALS, once_ended=EVERYONE)
LIST_DISPUTES = Permission(always=rights.OFFICIALS)
ERASE_NOTE = Permission(always=("arbiter",), own_seat=("seat",), otherwise=READ_DISPUTE.otherwise)
ARBITRATE = Permission(always=("arbiter",))  # rule on a dispute, or erase a ruling's note
