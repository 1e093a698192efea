"""`huit db check`: holding a stored game against its own log."""

import secrets
from typing import Any, NamedTuple

import orjson

from huit.access.credentials import OPERATOR
from huit.bots import BOTS
from huit.record.bodies import Remedy
from huit.record.game import Game
from huit.record.log import BadEntry, replay
from huit.record.remedies import remedied_rulings, standing_remedy
from huit.record.terms import commitment
from huit.record.verify.attachments import check_disputes, check_refusals
from huit.record.verify.game import SOUND, highest_format, verify_game
from huit.record.verify.server_keys import Trust
from huit.referee.disputes import readable_disputes
from huit.referee.referee import Referee
from huit.referee.writing.drafts import private_text
from huit.storage import Unavailable
from huit.storage.admin import repair
from huit.storage.locked_game import refusals_tally
from huit.storage.saved_game import SavedGame, as_text, given_back_in, seatings_in, write_snapshot

_ALL = 2**31 - 1
_ATTEMPTS = 20


class Fault(NamedTuple):
    what: str
    rebuilt: bool = False


def check_game(referee: Referee, game_id: str, rebuild: bool) -> Fault | None:
    """Verify the chain and all that stands beside it, replay it, and compare the snapshot. Safe while serving."""
    database, fault = referee.store.database, None
    for _ in range(_ATTEMPTS):
        row = repair.stored_row(database, game_id)
        if row is None:
            return None
        try:
            fault = _check(referee, row, rebuild)
        except BadEntry as bad:
            fault = Fault(f"invalid at entry {bad.seq}: {bad.why.en}")
        except (Unavailable, MemoryError):
            raise
        except Exception:  # a damaged row can break anything that reads it
            fault = Fault("a stored row is not the JSON that it should be")
        # A game that moved while it was being read only seems to be at fault.
        if fault is None or fault.rebuilt or repair.stored_row(database, game_id) == row:
            break
    return fault


def _check(referee: Referee, row: dict[str, Any], rebuild: bool) -> Fault | None:
    database = referee.store.database
    stored = referee.store.games.log(row["id"], 0, _ALL)
    if len(stored) <= row["seq"]:
        # The snapshot is then the only trace of the missing moves, so it is left alone.
        return Fault(f"the log has {len(stored)} entries, but the game had reached entry {row['seq']}")
    entries = [orjson.loads(entry.sealed) for entry in stored]
    record = {
        "format": highest_format(entries, []),
        "game": row["id"],
        "entries": entries,
        "keys": referee.keys_of(row["id"]),
    }
    report = verify_game(record)
    if report.verdict not in SOUND and report.why:
        raise BadEntry(report.entry or 0, report.why)
    secret = _parsed(row["secret"])
    if not report.steps and commitment(secret) != entries[0]["body"].get("commitment"):
        return Fault("its secret is damaged, and until a game ends only a backup has another copy")
    steps = report.steps or list(replay((entry["body"] for entry in entries), secret))
    game = steps[-1].game
    for entry, step in zip(stored, steps, strict=True):
        if entry.private != private_text(step.received):
            return Fault(f"the private cards of entry {entry.seq} are not those that the replay deals")
    seats = list(range(len(game.terms.seats)))
    record["disputes"] = readable_disputes(referee, game, OPERATOR)
    record["refusals"] = [orjson.loads(sealed) for sealed in referee.store.games.refusals(game.id, seats, _ALL)]
    trust, history = Trust(record["keys"].values(), pinned=False), [step.game for step in steps]
    check_refusals(record, trust, history)
    check_disputes(record, trust, history)
    stand_ins = _stand_ins(row, game)
    saved = _as_it_should_be(row | stand_ins, game, standing_remedy(remedied_rulings(record["disputes"])))
    is_as_it_should_be = repair.columns_for(saved).items() <= row.items() and repair.players_are_listed(database, saved)
    for seq, checkpoint in repair.checkpoints(database, game.id).items():
        is_as_it_should_be &= seq < len(history) and checkpoint == write_snapshot(history[seq])
    if stand_ins or secret != game.secret or not is_as_it_should_be:
        lost = f"its {' and '.join(stand_ins)} cannot be read, and are not in the log"
        rebuilt = rebuild and repair.rebuild(database, saved, stand_ins)
        return Fault(lost if stand_ins else "the snapshot differs from the replayed log", rebuilt)
    orjson.dumps(record["disputes"])  # raises if a note is garbled
    needed = {refusals_tally(one["body"]["seat"]) for one in record["refusals"]}
    if not referee.store.games.tallies(game.id).keys() >= needed:
        return Fault("a seat has refusals, but no count of them")
    return None


def _as_it_should_be(row: dict[str, Any], game: Game, remedy: Remedy | None) -> SavedGame:
    """With all that the columns of `columns_for` depend on."""
    given_back = given_back_in(row["missed_deadline"], row["extended_to"])
    names, metadata = _parsed(row["names"]), row["metadata"] and _parsed(row["metadata"])
    saved = SavedGame(
        game, row["row_revision"], names, [], row["app_id"], row["created_at"], row["bot_ms"] or 0, given_back
    )
    saved = saved._replace(
        token_salts=row["token_salts"] and _parsed(row["token_salts"]), has_moved=bool(row["has_moved"])
    )
    return saved._replace(remedy=remedy, seatings=seatings_in(row["players"]), metadata=metadata)


def _stand_ins(row: dict[str, Any], game: Game) -> dict[str, str]:
    """For each damaged column that no log can restore, a value with which the game can go on."""
    seats, names, bots = game.terms.seats, _parsed(row["names"]), _parsed(row["bots"])
    stand_ins = {}
    if not _is_a_text_by_seat(names, len(seats)):
        stand_ins["names"] = as_text([None] * len(seats))
    if row["token_salts"] is not None and not _is_a_text_by_seat(_parsed(row["token_salts"]), len(seats)):
        stand_ins["token_salts"] = as_text([secrets.token_hex(8) for _ in seats])
    if not (isinstance(bots, list) and [bot in tuple(BOTS) for bot in bots] == [kind == "bot" for kind in seats]):
        stand_ins["bots"] = as_text(["random" if kind == "bot" else None for kind in seats])
    if not _players_are_sound(row):
        stand_ins["players"] = "[]"
    metadata = {} if row["metadata"] is None else _parsed(row["metadata"])
    if not (isinstance(metadata, dict) and all(isinstance(value, str) for value in metadata.values())):
        stand_ins["metadata"] = "{}"
    return stand_ins


def _is_a_text_by_seat(found: object, seats: int) -> bool:
    return isinstance(found, list) and [isinstance(text, str | None) for text in found] == [True] * seats


def _players_are_sound(row: dict[str, Any]) -> bool:
    seatings = [] if row["players"] is None else _parsed(row["players"])
    return isinstance(seatings, list) and all(
        isinstance(seating, list) and list(map(type, seating)) == [int, int, str] for seating in seatings
    )


def _parsed(stored: str) -> Any:
    try:
        return orjson.loads(stored)
    except orjson.JSONDecodeError:
        return None
