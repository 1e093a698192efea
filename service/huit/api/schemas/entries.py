"""What an entry may hold beside a move of the card game: its events, and the formalities."""

from typing import get_args

from huit.api.schemas.actions import ACTION_SCHEMAS, keys_by_seat, public_key
from huit.api.schemas.fields import (
    OneOf,
    Schema,
    Several,
    card,
    choice,
    direction,
    flag,
    instant,
    kind,
    nested,
    number,
    string,
    suit,
)
from huit.api.schemas.games import MatchGoal, seat_kind
from huit.api.schemas.rules import resolved_options
from huit.rules.events import DrawReason, EndReason


class _OfSeat(Schema):
    seat = number()


class Joined(_OfSeat):
    type = kind("joined")


class Dealt(Schema):
    type = kind("dealt")
    counts = Several(number(), "Cards in each hand.")
    top_card = card()
    suit = suit("Null if the starter leaves the play open.", allow_none=True)
    direction = direction()
    stock = number()
    discard = number()
    buried = number("Cards that could not start the discard, and went under the stock.")


class TurnBegan(_OfSeat):
    type = kind("turn_began")


class Played(_OfSeat):
    type = kind("played")
    card = card()
    suit = suit("The suit to follow from now on. Null if the card leaves the play open.", allow_none=True)


class Drew(_OfSeat):
    type = kind("drew")
    count = number()
    reason = choice("DrawReason", get_args(DrawReason), "Absent for a plain draw.", required=False)


class Passed(_OfSeat):
    type = kind("passed")


class Reshuffled(Schema):
    type = kind("reshuffled")
    count = number("Cards in the new stock.")


class Reversed(Schema):
    type = kind("reversed")
    direction = direction()


class Skipped(_OfSeat):
    type = kind("skipped")


class SkipPending(_OfSeat):
    """It must answer the skip, or pass."""

    type = kind("skip_pending")


class SkipCancelled(_OfSeat):
    type = kind("skip_cancelled")


class PenaltyPending(_OfSeat):
    type = kind("penalty_pending")
    count = number("The whole sum owed.")


class PenaltyCancelled(Schema):
    type = kind("penalty_cancelled")
    count = number()


class SaidCarte(_OfSeat):
    type = kind("said_carte")


class Caught(_OfSeat):
    type = kind("caught")
    by = number("The seat that called Contre-carte.")


class Resigned(_OfSeat):
    type = kind("resigned")
    count = number("Cards that went under the stock.")


class TokenReplaced(_OfSeat):
    type = kind("token_replaced")
    generation = number("How many times this seat's token has now been replaced.")


class Left(_OfSeat):
    type = kind("left")


class Vacated(_OfSeat):
    type = kind("vacated")


class Absent(_OfSeat):
    """It is dealt in, though its player is not back."""

    type = kind("absent")


class Untimed(_OfSeat):
    """In an adjourned match, it was last seen long ago, and is not timed until its next ply."""

    type = kind("untimed")


class Summoned(Schema):
    type = kind("summoned")


class Forfeited(_OfSeat):
    type = kind("forfeited")


class BotSeated(_OfSeat):
    type = kind("bot_seated")
    bot = string()


class Substituted(_OfSeat):
    type = kind("substituted")
    bot = string("Absent if a person took over.", required=False)


class ClockSet(Schema):
    type = kind("clock_set")
    turn_seconds = number("Null if the clock was stopped.", allow_none=True)


class Ended(Schema):
    type = kind("ended")
    reason = choice("EndReason", get_args(EndReason))
    winners = Several(number())
    points = Several(number(), "Each seat's score, if the rules count points.", required=False)
    held = Several(
        number(),
        "In a match that has a fine: the points in each hand at the end, or when it was resigned with any penalty.",
        required=False,
    )


def event() -> OneOf:
    of_play = [Played, Drew, Passed, Reshuffled, Reversed, Skipped, PenaltyPending, PenaltyCancelled, SaidCarte, Caught]
    of_the_table = [Left, Vacated, BotSeated, Substituted, ClockSet, Absent, Forfeited, Untimed, Summoned]
    events = [Joined, Dealt, TurnBegan, *of_play, Resigned, TokenReplaced, Ended, *of_the_table]
    events += [SkipPending, SkipCancelled]
    return OneOf("Event", events, "A public fact.")


class _ByApp(Schema):
    by = string("`app` when the host acted with an app's key.", required=False)


class PreviousGame(Schema):
    game = string()
    hash = string("Of its last entry.")


class MatchSoFar(Schema):
    """The match before this deal."""

    first = string("The id of its first deal.")
    deals = number()
    totals = Several(number())
    ended_at = instant("When the deal before ended.", required=False)
    remedies = Several(number(), "How many each earlier deal had had when this one was made.", required=False)
    timed_out = Several(number(), "Seats that the clock resigned in the deal before.", required=False)
    adjourned = flag("The deal before ended while a seat was still untimed.", required=False)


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
    forfeited = Several(number(), "Seats that have forfeited the match.", required=False)
    public_keys = keys_by_seat("By seat, if some seat signs its moves.")


class Join(Schema):
    type = kind("join")
    entropy = string(required=False)
    returning = flag("Its player had left this rematch.", required=False)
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
    everyone = flag("Those who were not back were dealt in too.", required=False)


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


class Forfeit(_ByApp):
    type = kind("forfeit")


class Summon(Schema):
    """The first `next` of a timed match, from somebody who has no seat to take. It begins the deadline."""

    type = kind("summon")


def logged_action() -> OneOf:
    formalities = [Create, Join, Abort, ReplaceToken, Leave, Start, SeatAll, Substitute, SetClock, Forfeit, Summon]
    return OneOf("LoggedAction", [*ACTION_SCHEMAS, *formalities], "An accepted action.")
