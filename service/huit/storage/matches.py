"""A match as it is stored: it has no row of its own, and is read from its deals and their rulings."""

from collections.abc import Callable
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, Executable, select

from huit.record.game import Game
from huit.record.matches import Deal, MatchStatus, ScoreSheet, deals_before, match_id, match_status, score_sheet
from huit.record.remedies import remedied_rulings
from huit.storage.database import Rows
from huit.storage.locked_game import LockedGame
from huit.storage.saved_game import SAVED_COLUMNS, SavedGame, saved_game
from huit.storage.tables import creations, disputes, games

Read = Callable[[Executable], Rows]


class SavedMatch(NamedTuple):
    games: list[SavedGame]
    deals: list[Deal]  # the same, with their rulings
    rematch_id: str | None  # looked for only if the match would otherwise go on

    @property
    def status(self) -> MatchStatus:
        return match_status(self.deals, self.rematch_id is not None)

    @property
    def sheet(self) -> ScoreSheet:
        return score_sheet(self.deals, self.rematch_id is not None)


def next_game_key(game_id: str) -> str:
    """In `creations`, where it lets a game have only one next game."""
    return f"next {game_id}"


def lock_with_its_match(connection: Connection, game_id: str) -> list[LockedGame]:
    """A game, or every deal of its match. No deal can be added meanwhile. Empty if it is gone."""
    of_match = connection.execute(select(games.c.match_id).where(games.c.id == game_id)).scalar()
    # By id, so that two who lock them do so in the same order.
    query = select(games.c.id).where(games.c.match_id == of_match if of_match else games.c.id == game_id).order_by("id")
    locked: dict[str, LockedGame | None] = {}
    while unlocked := [one for one in connection.execute(query).scalars() if one not in locked]:
        locked |= {one: LockedGame.lock(connection, one) for one in unlocked}
    return list(filter(None, locked.values()))


def goes_on(connection: Connection, game: Game) -> bool:
    """Whether it is under way, or its match is. Raises Damaged."""
    if not (game.ended and game.terms.match):
        return not game.ended
    match = read_match(lambda query: connection.execute(query).all(), match_id(game))
    return match is None or match.status == "playing"


def read_deals(read: Read, of_match: str) -> list[SavedGame]:
    rows = read(select(*SAVED_COLUMNS).where(games.c.match_id == of_match))
    deals = sorted(map(saved_game, rows), key=lambda deal: deals_before(deal.game))
    # One is missing if the match was purged at the very moment at which it went on.
    return deals if deals and len(deals) > deals_before(deals[-1].game) else []


def read_match(read: Read, of_match: str) -> SavedMatch | None:
    saved = read_deals(read, of_match)
    if not saved:
        return None
    deals = [_with_rulings(read, one) for one in saved]
    may_be_reopened = saved[-1].game.ended and any(deal.rulings for deal in deals) and match_status(deals) == "playing"
    return SavedMatch(saved, deals, _rematch_id(read, of_match, saved[-1]) if may_be_reopened else None)


def _with_rulings(read: Read, saved: SavedGame) -> Deal:
    if not saved.remedy:
        return Deal(saved.game)
    rows = read(select(disputes.c.ruling).where(disputes.c.game_id == saved.game.id, disputes.c.status == "closed"))
    return Deal(saved.game, remedied_rulings({"ruling": orjson.loads(row.ruling)} for row in rows))


def _rematch_id(read: Read, of_match: str, last: SavedGame) -> str | None:
    """A next game that is not here, as after a partial import, may have been a deal. So it closes nothing."""
    for made in read(select(creations.c.game_id).where(creations.c.key == next_game_key(last.game.id))):
        for following in read(select(games.c.id, games.c.match_id).where(games.c.id == made.game_id)):
            return None if following.match_id == of_match else following.id  # a deal may have just been made
    return None
