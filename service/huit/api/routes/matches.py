"""Rematches, and matches of several deals."""

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.routes.games import GAME
from huit.api.schemas.fields import nested
from huit.api.schemas.games import GoingOn
from huit.api.schemas.log import NextGame
from huit.api.schemas.matches import MatchRecord, ScoreSheet
from huit.limits.costs import COSTLY
from huit.record import matches as scoring
from huit.referee import matches, new_games, seats
from huit.referee.writing.idempotency import Answer


@Operation(
    "POST",
    f"{GAME}/next",
    permissions.GO_ON,
    NextGame,
    201,
    body=nested(GoingOn, required=False),
    examples={"plain": {}, "withEntropy": {"entropy": "5f0c2a"}},
    cost=COSTLY,
)
def next_game(call: Call) -> Answer[seats.TakenSeat] | Answer[new_games.CreatedGame]:
    """Go on from a finished game to its rematch, or to its match's next deal.

    A game has one successor at most, whoever asks and however often. A seat's token takes the same seat there. The
    deal waits for every person, but in a timed match only until its `deadline`. The host's token gets the next one.
    An app's key seats everyone at once, with the public keys that they had. In an app's game, only the app may begin
    a rematch.
    """
    return matches.go_on(call.referee, call.ask, call.body)


@Operation("GET", f"{GAME}/match", permissions.SEE_GAME, ScoreSheet, cost=COSTLY)
def get_match(call: Call) -> scoring.ScoreSheet:
    """Get a match's score sheet, from any of its deals."""
    return matches.sheet_of(call.referee, call.ask)


@Operation("GET", f"{GAME}/match/record", permissions.SEE_GAME, MatchRecord, cost=COSTLY)
def get_match_record(call: Call) -> matches.MatchRecord:
    """Download the records of all of a match's deals, as one file for `huit verify`."""
    return matches.record_of_match(call.referee, call.ask)
