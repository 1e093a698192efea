"""Writing games out: each one's record, with what the server keeps beside it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import orjson

from huit import times
from huit.access import permissions
from huit.access.credentials import OPERATOR
from huit.problems import Problem
from huit.record.export_file import Kept, compare
from huit.record.game import Game
from huit.record.matches import deals_before
from huit.record.seal import Json
from huit.referee.records import saved_and_record, stored_record
from huit.referee.referee import Ask, Referee
from huit.storage import Damaged
from huit.storage.admin.export_import import Selection, freeze, is_taken_again, selected_games
from huit.storage.locked_game import refusals_tally
from huit.text import BadValue


class Exported(NamedTuple):
    game_id: str
    line: Json | None  # None if the game is left out: it is damaged, or it went with another move
    read_at: int = 0
    has_ended: bool = True
    awaits_a_deal: bool = False  # its match goes on, in a deal that is not in the export
    has_moved: bool = False
    had_moved: bool = False  # before this export


def export_games(referee: Referee, selection: Selection, move: bool) -> Iterator[Exported]:
    """A match's deals come together, and in order. With `move`, what goes on is frozen before it is given."""

    @cache
    def label_of(app_id: str) -> str | None:
        return key.label if (key := referee.store.keys.api_key(app_id)) else None

    def export(game_id: str, with_ids: list[str], is_moving: bool) -> Exported:
        read_at = times.now()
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
            "server": referee.keyring.signer.key_id,
            "token_salts": saved.token_salts,
            "moved": is_moving and saved.has_moved,
            "left": referee.store.database.store_id if saved.has_moved else None,
            "journeys": saved.journeys,
        }
        line = orjson.loads(orjson.dumps({**record, "kept": kept}))  # the log comes unread, so it is read here
        if len(line["entries"]) <= game.seq:
            raise Damaged("entries are missing")
        awaits_a_deal = game.ended and saved.next_id not in with_ids and _match_goes_on(referee, game)
        return Exported(game_id, line, read_at, game.ended, awaits_a_deal, saved.has_moved)

    def export_together(ids: list[str], is_moving: bool = False) -> Iterator[Exported]:
        for game_id in _in_order(referee, ids) if len(ids) > 1 else ids:
            try:
                yield export(game_id, ids, is_moving)
            except Problem:
                continue  # purged meanwhile
            except (Damaged, ValueError, TypeError, LookupError):
                yield Exported(game_id, None)

    for ids in selected_games(referee.store.database, selection):
        found = list(export_together(ids))
        goes_on = any(one.awaits_a_deal or not one.has_ended for one in found)
        # A damaged game cannot leave, so it is not frozen, and nor is its match.
        if move and goes_on and all(one.line for one in found):
            if (frozen := freeze(referee.store.database, ids[0], selection)) is None:
                found = [Exported(game_id, None, had_moved=True) for game_id in ids]
            else:
                had_moved = any(one.has_moved for one in found)
                found = [one._replace(had_moved=had_moved and one.has_moved) for one in export_together(frozen, True)]
        yield from found


def why_still_needed(referee: Referee, move: Selection | None, record: Json) -> str | None:
    """Of a game in an earlier export. None if the store has all that it holds, and no `move` would be left undone."""
    try:
        if (stored := stored_record(referee, record["game"])) is None:
            return "which this store does not have"
        if compare(stored[1], record) == "later":
            return "of which this store has only an earlier part"
        match record:
            case {"kept": {"moved": True}} if stored[0].has_moved:
                is_taken = move and is_taken_again(referee.store.database, stored[0], move)
                return None if is_taken else "which is frozen here and would not be in the new file"
        return None
    except BadValue:
        return "which is different in this store"
    except Damaged:
        return "which is damaged in this store"


def _match_goes_on(referee: Referee, game: Game) -> bool:
    with suppress(Damaged):  # another of its deals, which is told in its turn
        match = referee.store.games.match_of(game) if game.terms.match else None
        return match is not None and match.status == "playing"
    return False


def _in_order(referee: Referee, deals: list[str]) -> list[str]:
    found = referee.store.games.load_each(deals)
    return sorted(deals, key=lambda deal: deals_before(found[deal].game) if deal in found else -1)
