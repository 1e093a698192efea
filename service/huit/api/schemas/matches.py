"""A match's score sheet and its record."""

from typing import get_args

from huit.api.schemas.disputes import Record
from huit.api.schemas.fields import Schema, Several, choice, nested, number, string
from huit.api.schemas.games import GameResult
from huit.record.matches import MatchStatus


class DealScore(Schema):
    game = string()
    points = Several(number(), "By seat, as played. Null unless it has finished and counts points.", allow_none=True)
    result = nested(GameResult, "Null until the deal has ended.", allow_none=True)


class ScoreSheet(Schema):
    id = string("The id of the match's first deal.")
    status = choice("MatchStatus", get_args(MatchStatus))
    deals = Several(nested(DealScore), "In order, with the one that is under way.")
    totals = Several(number(), "By seat: points, or deals won. They follow each deal's `result`.")
    winners = Several(number(), "Seats. Empty unless the match has finished.")


class MatchRecord(Schema):
    """The file that `huit verify` checks for a whole match."""

    format = number()
    deals = Several(nested(Record), "In order.")
