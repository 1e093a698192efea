"""The actions that an entry may hold beside the moves of the card game."""

from huit.api.schemas.actions import ACTION_SCHEMAS
from huit.api.schemas.fields import OneOf, Schema, Several, flag, kind, nested, number, string
from huit.api.schemas.games import MatchGoal, seat_kind
from huit.api.schemas.rules import resolved_options
from huit.api.schemas.signing import keys_by_seat, public_key


class _ByApp(Schema):
    by = string("`app` when the host acted with an app's key.", required=False)


class PreviousGame(Schema):
    game = string()
    hash = string("Of its last entry.")


class MatchSoFar(Schema):
    """The match before this deal, as it was played."""

    first = string("The id of its first deal.")
    deals = number()
    totals = Several(number())


class Create(_ByApp):
    """Entry 0: the terms of the game."""

    type = kind("create")
    engine = number()
    preset = string()
    rules = resolved_options()
    dealer = number()
    seats = Several(seat_kind())
    turn_seconds = number(required=False)
    sandbox = flag(required=False)
    match = nested(MatchGoal, required=False)
    previous = nested(PreviousGame, required=False)
    so_far = nested(MatchSoFar, required=False)
    vacant = Several(number(), "Seats that were left vacant in an earlier game.", required=False)
    knocked_out = Several(number(), "Seats that are out of the match.", required=False)
    public_keys = keys_by_seat("By seat, if some seat signs its moves.")


class Join(Schema):
    type = kind("join")
    entropy = string(required=False)
    public_key = public_key(required=False)


class Abort(_ByApp):
    type = kind("abort")


class ReplaceToken(_ByApp):
    type = kind("replace_token")


class Leave(_ByApp):
    type = kind("leave")


class Start(_ByApp):
    type = kind("start")
    fill = string("The bot that got the open seats.", required=False)


class SeatAll(_ByApp):
    """An app seats everyone who is awaited from the previous game."""

    type = kind("seat_all")
    public_keys = keys_by_seat("By seat, if some of them sign their moves.")


class Substitute(_ByApp):
    type = kind("substitute")
    bot = string("Absent if a person took over.", required=False)
    public_key = public_key("That person's, if they sign their moves.", required=False)


class SetClock(_ByApp):
    type = kind("set_clock")
    turn_seconds = number("Absent if the clock was stopped.", required=False)


def logged_action() -> OneOf:
    formalities = [Create, Join, Abort, ReplaceToken, Leave, Start, SeatAll, Substitute, SetClock]
    return OneOf("LoggedAction", [*ACTION_SCHEMAS, *formalities], "An accepted action.")
