"""Writing games out: each one's record, with what the server keeps beside it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import orjson

from huit.access import permissions
from huit.access.credentials import OPERATOR
from huit.problems import Problem
from huit.record.export_file import Kept
from huit.record.game import Game
from huit.record.matches import deals_before
from huit.referee.records import saved_and_record
from huit.referee.referee import Ask, Referee
from huit.storage import Damaged
from huit.storage.admin.export_import import Selection, selected_games
from huit.storage.locked_game import refusals_tally


class Exported(NamedTuple):
    game_id: str
    line: bytes | None  # None if the game is damaged
    has_ended: bool = True
    awaits_a_deal: bool = False  # its match goes on, in a deal that is not in the export


def export_games(referee: Referee, selection: Selection) -> Iterator[Exported]:
    """A match's deals come together, and in order."""

    @cache
    def label_of(app_id: str) -> str | None:
        return key.label if (key := referee.store.keys.api_key(app_id)) else None

    def export(game_id: str, with_ids: list[str]) -> Exported:
        saved, record = saved_and_record(referee, Ask(OPERATOR, permissions.SEE_GAME, game_id))
        game, tallies = saved.game, referee.store.games.tallies(game_id)
        kept: Kept = {
            "secret": None if game.ended else game.secret,
            "bots": saved.bots,
            "bot_ms": saved.bot_ms,
            "next": saved.next_id,
            "refusal_counts": [tallies.get(refusals_tally(seat), 0) for seat in range(len(saved.names))],
            "app": saved.app_id,
            "app_label": label_of(saved.app_id) if saved.app_id else None,
            "players": [seating._asdict() for seating in saved.seatings or ()],
            "metadata": saved.metadata or {},
        }
        line = orjson.dumps({**record, "kept": kept})
        if len(orjson.loads(line)["entries"]) <= game.seq:  # the log is passed on unread, so it is read once here
            raise Damaged("entries are missing")
        awaits_a_deal = game.ended and saved.next_id not in with_ids and _match_goes_on(referee, game)
        return Exported(game_id, line, game.ended, awaits_a_deal)

    for ids in selected_games(referee.store.database, selection):
        for game_id in _in_order(referee, ids) if len(ids) > 1 else ids:
            try:
                yield export(game_id, ids)
            except Problem:
                continue  # purged meanwhile
            except (Damaged, ValueError, TypeError, LookupError):
                yield Exported(game_id, None)


def _match_goes_on(referee: Referee, game: Game) -> bool:
    with suppress(Damaged):  # another of its deals, which is told in its turn
        match = referee.store.games.match_of(game) if game.terms.match else None
        return match is not None and match.status == "playing"
    return False


def _in_order(referee: Referee, deals: list[str]) -> list[str]:
    found = referee.store.games.load_each(deals)
    return sorted(deals, key=lambda deal: deals_before(found[deal].game) if deal in found else -1)
