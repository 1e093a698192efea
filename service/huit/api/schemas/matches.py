"""A match's score sheet and its record."""

from typing import get_args

from huit.api.schemas.disputes import Record, Seal
from huit.api.schemas.fields import Schema, Several, Value, choice, nested, number, string
from huit.api.schemas.games import GameResult
from huit.api.schemas.log import Entry
from huit.record.matches import MatchStatus


def match_status() -> Value:
    return choice("MatchStatus", get_args(MatchStatus))


class DealScore(Schema):
    game = string()
    points = Several(number(), "By seat, as played. Null unless it has finished and counts points.", allow_none=True)
    scores = Several(number(), "By seat, what it added to `totals`. Null until the deal has ended.", allow_none=True)
    result = nested(GameResult, "Null until the deal has ended.", allow_none=True)


class ScoreSheet(Schema):
    id = string("The id of the match's first deal.")
    status = match_status()
    deals = Several(nested(DealScore), "In order, with the one that is under way.")
    totals = Several(number(), "By seat: points, or deals won. They are the sums of the deals' `scores`.")
    winners = Several(number(), "Seats. Empty unless the match has finished.")
    forfeited = Several(number(), "Seats that have given up the match, or were put out of it.")


class MatchRecord(Schema):
    """The file that `huit verify` checks for a whole match."""

    format = number()
    deals = Several(nested(Record), "In order.")
    rematch = nested(Entry, "Its entry 0, if only the rematch keeps this match from going on.", required=False)
    seal = nested(Seal)
