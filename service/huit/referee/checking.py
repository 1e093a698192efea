"""Checking a stored game against its own log."""

from typing import Any, NamedTuple

import orjson

from huit.record.beside import check_disputes, check_refusals
from huit.record.replay import BadEntry, replay
from huit.record.seal import FORMAT, Json
from huit.record.trust import Trust
from huit.record.verify import verify
from huit.referee.access import show_game
from huit.referee.credentials import OPERATOR
from huit.referee.disputes import readable_disputes
from huit.referee.referee import Referee
from huit.referee.writing import private_text
from huit.storage.beside import refusals_tally
from huit.storage.errors import Unavailable
from huit.storage.rows import SAVED_COLUMNS, saved_game
from huit.storage.upkeep import Upkeep

_ALL = 2**31 - 1
_ATTEMPTS = 20


class Fault(NamedTuple):
    what: str
    rebuilt: bool = False


def check_game(referee: Referee, game_id: str, rebuild: bool) -> Fault | None:
    """Verify the chain and all that stands beside it, replay it, and compare the snapshot. Safe while serving."""
    upkeep = Upkeep(referee.database)
    fault = None
    for _ in range(_ATTEMPTS):
        row = upkeep.row(game_id)
        if row is None:
            return None
        try:
            fault = _check(referee, upkeep, row, rebuild)
        except BadEntry as bad:
            fault = Fault(f"invalid at entry {bad.seq}: {bad.why.en}")
        except (Unavailable, MemoryError):
            raise
        except Exception:  # a damaged row can break anything that reads it
            fault = Fault("a stored row is not the JSON that it should be")
        # A game that moved while it was being read only seems to be at fault.
        if fault is None or fault.rebuilt or upkeep.row(game_id) == row:
            break
    return fault


def _check(referee: Referee, upkeep: Upkeep, row: dict[str, Any], rebuild: bool) -> Fault | None:
    stored = referee.games.log(row["id"], 0, _ALL)
    if len(stored) <= row["seq"]:
        # The snapshot is then the only trace of the missing moves, so it is left alone.
        return Fault(f"the log has {len(stored)} entries, but the game had reached entry {row['seq']}")
    entries = [orjson.loads(entry.sealed) for entry in stored]
    record = {"format": FORMAT, "game": row["id"], "entries": entries, "keys": referee.public_keys()}
    report = verify(record)
    if report.verdict not in ("valid", "incomplete") and report.why:
        raise BadEntry(report.entry or 0, report.why)
    steps = report.steps or list(replay((entry["body"] for entry in entries), orjson.loads(row["secret"])))
    game = steps[-1].game
    for entry, step in zip(stored, steps, strict=True):
        if entry.private != private_text(step.received):
            return Fault(f"the private cards of entry {entry.seq} are not those that the replay deals")
    seats = list(range(len(game.terms.seats)))
    record["disputes"] = readable_disputes(referee, game, OPERATOR)
    record["refusals"] = [orjson.loads(sealed) for sealed in referee.games.refusals(game.id, seats, _ALL)]
    trust, history = Trust(record["keys"].values(), pinned=False), [step.game for step in steps]
    check_refusals(record, trust, history)
    check_disputes(record, trust, history)
    if not _holds(row["secret"], game.secret) or not upkeep.columns_for(game).items() <= row.items():
        return Fault("the snapshot differs from the replayed log", rebuild and upkeep.rebuild(game, row["revision"]))
    show_game(saved_game([row[column.name] for column in SAVED_COLUMNS]), None)  # raises if a name or a bot is garbled
    orjson.dumps(record["disputes"])  # and this if a note is
    if not referee.games.tallies(game.id).keys() >= {refusals_tally(one["body"]["seat"]) for one in record["refusals"]}:
        return Fault("a seat has refusals, but no count of them")
    return None


def _holds(stored: str, secret: Json) -> bool:
    """An ended game's log reveals its secret, from which the row's can be checked and rebuilt."""
    try:
        return bool(orjson.loads(stored) == secret)
    except orjson.JSONDecodeError:
        return False
