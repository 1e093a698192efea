"""Changing who sits at a table, and its clock."""

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.routes.games import GAME
from huit.api.schemas.fields import nested
from huit.api.schemas.games import ClockSetting, Forfeiting, Starting, Substitution
from huit.api.schemas.log import Changed, HandedOver
from huit.referee import games, seats
from huit.referee.writing.idempotency import Answer

SEAT = f"{GAME}/seats/{{seat}}"


@Operation("DELETE", SEAT, permissions.OPEN_SEAT, Changed, writes_an_entry=True)
def open_seat(call: Call) -> Answer[games.Changed]:
    """Leave a seat, or remove its player, before the deal.

    For that seat, the host, an arbiter or the app that made the game. The seat is open again, and its token, name and
    entropy go. A match allows it only before its first deal.
    """
    return seats.leave(call.referee, call.ask)


@Operation(
    "POST",
    f"{GAME}/start",
    permissions.START,
    Changed,
    body=nested(Starting, required=False),
    examples={"short": {}, "withBots": {"fill": "strong"}},
)
def start_game(call: Call) -> Answer[games.Changed]:
    """Deal without waiting for the open seats.

    For the host, an arbiter or the app that made the game. The open seats become vacant, or go to a bot. In a
    rematch, a seat that is back may send it too, once the others have had a turn's time, or a minute with no clock.

    In a match's later deal it deals everyone in, unless an official gives `fill`. The host may not send it there. A
    seat that is back may, if there is no clock.
    """
    return games.start(call.referee, call.ask, call.body.get("fill"))


@Operation(
    "POST",
    f"{SEAT}/substitute",
    permissions.SUBSTITUTE,
    HandedOver,
    body=nested(Substitution),
    examples={"bot": {"bot": "strong"}, "person": {"name": "East"}},
)
def substitute(call: Call) -> Answer[seats.TakenSeat]:
    """Give a seat's hand to a bot or to another person.

    For that seat, an arbiter or the app that made the game, in play or between a match's deals. The old token and its
    streams stop working. If the `Idempotency-Key` is a random UUID, a repeat with the old token still gets the new one.
    """
    return seats.substitute(call.referee, call.ask, call.body)


@Operation(
    "POST",
    f"{SEAT}/forfeit",
    permissions.FORFEIT,
    Changed,
    body=nested(Forfeiting, required=False),
    examples={"plain": {}},
)
def forfeit(call: Call) -> Answer[games.Changed]:
    """Give up a match, or put a seat out of it.

    For that seat, an arbiter or the app that made the game, from the first deal on. The seat resigns the deal under
    way, is dealt in no more, and cannot win the match. Between deals, the entry and the answer's `game` are the next
    deal's. In a game that is in no match, it is a resignation.
    """
    return seats.forfeit(call.referee, call.ask, call.body.get("proof"))


@Operation(
    "POST",
    f"{GAME}/clock",
    permissions.SET_CLOCK,
    Changed,
    body=nested(ClockSetting),
    examples={"tenMinutes": {"turn_seconds": 600}, "stop": {"turn_seconds": None}},
)
def set_clock(call: Call) -> Answer[games.Changed]:
    """Set or stop the clock during play.

    For an arbiter or the app that made the game. The seat on turn gets a whole turn, and past timeouts are forgiven.
    """
    return games.set_clock(call.referee, call.ask, call.body["turn_seconds"])
