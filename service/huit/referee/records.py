"""A game's record: the file that `huit verify` checks."""

from typing import NotRequired, TypedDict

import orjson

from huit import times
from huit.access import permissions
from huit.access.credentials import OPERATOR, Caller
from huit.access.permissions import seats_open_to
from huit.record.bodies import FileFacts, RefusalFacts, Sealed
from huit.record.file_seal import seal_of
from huit.record.seal import Json
from huit.record.verify.game import highest_format
from huit.referee.disputes import ShownDispute, readable_disputes
from huit.referee.referee import GAME_ID, Ask, Referee
from huit.referee.views import ShownEntry, show_entries
from huit.storage import Damaged
from huit.storage.saved_game import SavedGame


class Record(TypedDict):
    format: int
    game: str
    names: list[str | None]
    entries: list[ShownEntry]  # they are stored in canonical form, so the seal need not read them
    refusals: list[Sealed[RefusalFacts]]
    disputes: list[ShownDispute]
    keys: dict[str, str]
    seal: NotRequired[Sealed[FileFacts]]


def record_of(referee: Referee, ask: Ask) -> Record:
    at = times.now()
    return _sealed(referee, saved_and_record(referee, ask)[1], at)


def stored_record(referee: Referee, game_id: str) -> tuple[SavedGame, Json] | None:
    """All of it, as a file would give it. Raises Damaged."""
    if not GAME_ID.fullmatch(game_id) or referee.store.games.load(game_id) is None:
        return None
    try:
        saved, record = saved_and_record(referee, Ask(OPERATOR, permissions.SEE_GAME, game_id))
        return saved, orjson.loads(orjson.dumps(record))
    except (ValueError, TypeError):
        raise Damaged(f"the log of game {game_id} cannot be read") from None


def saved_and_record(referee: Referee, ask: Ask) -> tuple[SavedGame, Record]:
    saved = referee.load(ask)
    # Read first, so that whatever they name is in the entries and refusals read after them.
    disputes = readable_disputes(referee, saved.game, ask.caller)
    if disputes:
        saved = referee.load(ask)
    return saved, _record(referee, ask.caller, saved, disputes)


def record_of_ended(referee: Referee, caller: Caller, saved: SavedGame) -> Record:
    """For a caller who has been admitted already."""
    at = times.now()
    return _sealed(referee, _record(referee, caller, saved, readable_disputes(referee, saved.game, caller)), at)


def _sealed(referee: Referee, record: Record, at: int) -> Record:
    return {**record, "seal": seal_of(record, referee.keyring.signer, at)}


def _record(referee: Referee, caller: Caller, saved: SavedGame, disputes: list[ShownDispute]) -> Record:
    game = saved.game
    seats = seats_open_to(caller, permissions.READ_REFUSALS, game)
    refusals = [orjson.loads(sealed) for sealed in referee.store.games.refusals(game.id, seats, game.seq)]
    return {
        "format": max(game.format, highest_format(refusals, disputes)),
        "game": game.id,
        "names": saved.names,
        "entries": show_entries(referee.store.games.log(game.id, 0, game.seq), None),
        "refusals": refusals,
        "disputes": disputes,
        "keys": referee.keys_of(game.id),
    }
