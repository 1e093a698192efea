"""A match, as read from any of its deals: its score sheet, and its record."""

from typing import TypedDict

from huit.record.matches import Deal, ScoreSheet, deals_before, match_id, score_sheet
from huit.referee.access.callers import SPECTATOR
from huit.referee.access.guard import Ask
from huit.referee.problems import Problem, game_not_found
from huit.referee.records import Record, record_of
from huit.referee.referee import Referee
from huit.storage.rows import SavedGame
from huit.text import message

MAX_ENTRIES = 50_000  # about 28 MB, and `huit verify` reads 32


class MatchRecord(TypedDict):
    format: int
    deals: list[Record]


def sheet_of(referee: Referee, ask: Ask) -> ScoreSheet:
    return score_sheet([Deal(saved.game, saved.remedy) for saved in _deals(referee, ask)])


def record_of_match(referee: Referee, ask: Ask) -> MatchRecord:
    games = [saved.game for saved in _deals(referee, ask)]
    if sum(game.seq + 1 for game in games) > MAX_ENTRIES:
        why = message("This match has more than {most} entries: get each deal's record by itself.", most=MAX_ENTRIES)
        raise Problem("match_too_long", why)
    # A key holds for every deal, and a token for its own alone.
    callers = [ask.caller if ask.caller.game_id in (None, game.id) else SPECTATOR for game in games]
    asks = [Ask(caller, ask.needs, game.id) for caller, game in zip(callers, games, strict=True)]
    return {"format": 2, "deals": [record_of(referee, one) for one in asks]}


def _deals(referee: Referee, ask: Ask) -> list[SavedGame]:
    game = referee.load(ask).game
    if game.terms.match is None:
        raise Problem("not_found", message("This game is not a deal of a match."))
    deals = referee.games.deals_of(match_id(game))
    if not deals or len(deals) <= deals_before(deals[-1].game):
        raise game_not_found()  # the match was purged at the very moment at which it went on
    return deals
