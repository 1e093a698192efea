"""Events: the public facts that followed an action."""

from typing import Any, get_args

from huit.api.schemas.fields import OneOf, Schema, Several, Value, card, choice, kind, number, string, suit
from huit.rules.events import DrawReason, EndReason
from huit.rules.position import DIRECTIONS


def direction(**options: Any) -> Value:
    return choice("Direction", tuple(DIRECTIONS.values()), **options)


class _OfSeat(Schema):
    seat = number()


class Joined(_OfSeat):
    type = kind("joined")


class Dealt(Schema):
    type = kind("dealt")
    counts = Several(number(), "Cards in each hand.")
    top_card = card()
    suit = suit()
    direction = direction()
    stock = number()
    discard = number()
    buried = number("Cards that could not start the discard, and went under the stock.")


class TurnBegan(_OfSeat):
    type = kind("turn_began")


class Played(_OfSeat):
    type = kind("played")
    card = card()
    suit = suit("The suit to follow from now on.")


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


def event() -> OneOf:
    of_play = [Played, Drew, Passed, Reshuffled, Reversed, Skipped, PenaltyPending, PenaltyCancelled, SaidCarte, Caught]
    of_the_table = [Left, Vacated, BotSeated, Substituted, ClockSet]
    events = [Joined, Dealt, TurnBegan, *of_play, Resigned, TokenReplaced, Ended, *of_the_table]
    return OneOf("Event", events, "A public fact.")
