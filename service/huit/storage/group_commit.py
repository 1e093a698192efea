"""Group commit: many games' changes in one durable write, each accepted or turned down on its own.

A change is turned down if its game has moved on, or if its Idempotency-Key is already kept.
"""

from functools import partial
from typing import Any

from sqlalchemy import Connection, text

from huit.storage import driver
from huit.storage.database import ERA, Database
from huit.storage.entries import entry_row
from huit.storage.feeds import announce, news_of, news_of_the_awaited
from huit.storage.kept_requests import outcome_text
from huit.storage.saved_game import Change, as_text, game_columns, store_players

_ACCEPT = text(f"""
    UPDATE games SET row_revision = row_revision + 1, seq = :seq, deadline = :deadline,
                     updated_at = :updated_at, names = :names, snapshot = :snapshot,
                     missed_deadline = :missed_deadline, extended_to = :extended_to, turn = :turn
    WHERE id = :id AND row_revision = :revision AND ({ERA}) = :era
      AND NOT EXISTS (SELECT 1 FROM requests WHERE game_id = :id AND key = :key)
""")
# Apart, because SQLite rewrites every index of a column that is set, even to the same value.
_SET_STATUS = text("UPDATE games SET status = :status WHERE id = :id")
_LOG = text("""
    INSERT INTO entries (game_id, seq, sealed, private, checkpoint)
    VALUES (:game_id, :seq, :sealed, :private, :checkpoint)
""")
_KEEP = text("INSERT INTO requests (game_id, key, digest, outcome) VALUES (:id, :key, :digest, :outcome)")

# The same steps in one round trip. A locked game is skipped, so it can neither hold up the others nor deadlock.
_ALL_AT_ONCE = text(f"""
    WITH change AS (
        SELECT * FROM json_to_recordset(CAST(:changes AS json)) AS change (
            id text, revision integer, seq integer, status text, deadline bigint, updated_at bigint,
            names text, snapshot text, missed_deadline bigint, extended_to bigint, turn integer,
            key text, digest text, outcome text)
        WHERE ({ERA}) = :era
    ), locked AS (
        SELECT change.*, game.place FROM change, LATERAL (
            SELECT id AS place FROM games WHERE id = change.id AND row_revision = change.revision
            FOR UPDATE SKIP LOCKED
        ) AS game
        WHERE (SELECT 1 FROM requests WHERE game_id = change.id AND key = change.key) IS NULL
    ), accepted AS (
        UPDATE games SET row_revision = games.row_revision + 1, seq = locked.seq, status = locked.status,
                         deadline = locked.deadline, updated_at = locked.updated_at,
                         names = locked.names, snapshot = locked.snapshot,
                         missed_deadline = locked.missed_deadline, extended_to = locked.extended_to, turn = locked.turn
        FROM locked
        WHERE games.id = ANY (ARRAY(SELECT place FROM locked)) AND games.id = locked.place
          AND games.row_revision = locked.revision
        RETURNING games.id, games.app_id, games.updated_at, locked.key, locked.digest, locked.outcome
    ), logged AS (
        INSERT INTO entries (game_id, seq, sealed, private, checkpoint)
        SELECT game_id, seq, decode(sealed, 'hex'), private, checkpoint
        FROM json_to_recordset(CAST(:entries AS json)) AS entry (
            game_id text, seq integer, sealed text, private text, checkpoint text)
        WHERE game_id IN (SELECT id FROM accepted)
        RETURNING game_id, seq
    ), announced AS (
        INSERT INTO news (app_id, at, game_id, seq, type, dispute)
        SELECT app_id, updated_at, game_id, seq, 'entry', '' FROM accepted JOIN logged ON game_id = id
        WHERE app_id IS NOT NULL
    ), kept AS (
        INSERT INTO requests (game_id, key, digest, outcome)
        SELECT id, key, digest, outcome FROM accepted WHERE key IS NOT NULL
    )
    SELECT id FROM accepted
""")


def append(database: Database, changes: list[Change | None]) -> list[bool]:
    """Whether each change was committed. Of two for one game, only the first can be. None only waits its turn."""
    first = {change.saved.game.id: change for change in reversed(changes) if change}
    if not first:
        with database.transaction(batch=True):
            return [False] * len(changes)
    write = _append_on_sqlite if database.is_sqlite else _append_on_postgres
    accepted = {game_id: first[game_id] for game_id in write(database, list(first.values()))}
    return [change is not None and accepted.get(change.saved.game.id) is change for change in changes]


def _parameters(change: Change) -> dict[str, object]:
    saved, request = change.saved, change.request
    return {
        "id": saved.game.id,
        "revision": saved.revision,
        "names": as_text(saved.names),
        **game_columns(saved),
        "key": request and request.key,
        "digest": request and request.digest,
        "outcome": request and outcome_text(request.outcome),
    }


def _entries(change: Change) -> list[dict[str, Any]]:
    return [entry_row(change.saved.game.id, entry) for entry in change.entries]


def _append_on_sqlite(database: Database, changes: list[Change]) -> set[str]:
    # All that can be is done before the lock, which the other workers are waiting for.
    rows = [(_parameters(change) | {"era": database.era}, change) for change in changes]
    entries = {change.saved.game.id: _entries(change) for change in changes}
    with database.transaction(batch=True, lone=True) as connection:
        run = partial(driver.run, connection)
        accepted = [(row, change) for row, change in rows if run(_ACCEPT, row).rowcount]
        if not accepted:
            database.require_its_era(connection)
        if turned := [row for row, change in accepted if change.has_new_status]:
            run(_SET_STATUS, turned)
        if logged := [entry for _, change in accepted for entry in entries[change.saved.game.id]]:
            run(_LOG, logged)
        announce(connection, [item for _, change in accepted for item in news_of(change)])
        if kept := [row for row, _ in accepted if row["key"]]:
            run(_KEEP, kept)
        _reseat(connection, [change for _, change in accepted])
    return {str(row["id"]) for row, _ in accepted}


def _append_on_postgres(database: Database, changes: list[Change]) -> set[str]:
    entries = [entry | {"sealed": entry["sealed"].hex()} for change in changes for entry in _entries(change)]
    parameters = {"changes": as_text([_parameters(change) for change in changes]), "entries": as_text(entries)}
    with database.transaction(batch=True, lone=not any(change.reseats for change in changes)) as connection:
        accepted = {row[0] for row in driver.run(connection, _ALL_AT_ONCE, parameters | {"era": database.era})}
        if not accepted:
            database.require_its_era(connection)
        _reseat(connection, [change for change in changes if change.saved.game.id in accepted])
    return accepted


def _reseat(connection: Connection, accepted: list[Change]) -> None:
    for change in accepted:
        if change.reseats:
            store_players(connection, change.saved)
            announce(connection, news_of_the_awaited(change))
