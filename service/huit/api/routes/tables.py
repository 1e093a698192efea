"""Changing who sits at a table, and its clock."""

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.routes.games import GAME
from huit.api.schemas.fields import nested
from huit.api.schemas.games import ClockSetting, Starting, Substitution
from huit.api.schemas.log import Changed, HandedOver
from huit.referee import games, seats
from huit.referee.writing.idempotency import Answer

SEAT = f"{GAME}/seats/{{seat}}"


@Operation("DELETE", SEAT, permissions.OPEN_SEAT, Changed, writes_an_entry=True, errors=(409,))
def open_seat(call: Call) -> Answer[games.Changed]:
    """Leave a seat, or remove its player, before the deal.

    For that seat, the host, an arbiter or the app that made the game. The seat is open again, and its token, name and
    entropy go.
    """
    return seats.leave(call.referee, call.ask)


@Operation(
    "POST",
    f"{GAME}/start",
    permissions.START,
    Changed,
    body=nested(Starting, required=False),
    examples={"short": {}, "withBots": {"fill": "strong"}},
    errors=(409,),
)
def start_game(call: Call) -> Answer[games.Changed]:
    """Deal without waiting for the open seats.

    For the host, an arbiter or the app that made the game. The open seats become vacant, or go to a bot.
    """
    return games.start(call.referee, call.ask, call.body.get("fill"))


@Operation(
    "POST",
    f"{SEAT}/substitute",
    permissions.SUBSTITUTE,
    HandedOver,
    body=nested(Substitution),
    examples={"bot": {"bot": "strong"}, "person": {"name": "East"}},
    errors=(409,),
)
def substitute(call: Call) -> Answer[seats.TakenSeat]:
    """Give a seat's hand to a bot or to another person.

    For that seat, an arbiter or the app that made the game. The old token and its streams stop working. If the
    `Idempotency-Key` is a random UUID, a repeat with the old token still gets the new one.
    """
    return seats.substitute(call.referee, call.ask, call.body)


@Operation(
    "POST",
    f"{GAME}/clock",
    permissions.SET_CLOCK,
    Changed,
    body=nested(ClockSetting),
    examples={"tenMinutes": {"turn_seconds": 600}, "stop": {"turn_seconds": None}},
    errors=(409,),
)
def set_clock(call: Call) -> Answer[games.Changed]:
    """Set or stop the clock during play.

    For an arbiter or the app that made the game. The seat on turn gets a whole turn, and past timeouts are forgiven.
    """
    return games.set_clock(call.referee, call.ask, call.body["turn_seconds"])
