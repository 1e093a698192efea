"""Group commit: many games' changes in one durable write, each accepted or turned down on its own.

A change is turned down if its game has moved on, or if its Idempotency-Key is already kept.
"""

from sqlalchemy import Connection, text

from huit.storage.database import ERA, Database
from huit.storage.feeds import announce, news_of, news_of_the_awaited
from huit.storage.kept_requests import outcome_text
from huit.storage.saved_game import Change, as_text, game_columns, store_players

_ACCEPT = """
    UPDATE games SET row_revision = row_revision + 1, seq = :seq, deadline = :deadline,
                     updated_at = :updated_at, names = :names, snapshot = :snapshot,
                     missed_deadline = :missed_deadline, extended_to = :extended_to, turn = :turn
    WHERE id = :id AND row_revision = :revision
      AND NOT EXISTS (SELECT 1 FROM requests WHERE game_id = :id AND key = :key)
"""
# Apart, because SQLite rewrites every index of a column that is set, even to the same value.
_SET_STATUS = "UPDATE games SET status = :status WHERE id = :id AND status != :status"
_LOG = "INSERT INTO entries (game_id, seq, sealed, private) VALUES (?, ?, ?, ?)"
_ANNOUNCE = "INSERT INTO news VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_KEEP = """
    INSERT INTO requests (game_id, key, digest, outcome, snapshot) VALUES (:id, :key, :digest, :outcome, :snapshot)
"""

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
        RETURNING games.id, games.app_id, games.updated_at, locked.key, locked.digest, locked.outcome, locked.snapshot
    ), logged AS (
        INSERT INTO entries (game_id, seq, sealed, private)
        SELECT * FROM json_to_recordset(CAST(:entries AS json)) AS entry (
            id text, seq integer, sealed text, private text)
        WHERE entry.id IN (SELECT id FROM accepted)
        RETURNING game_id, seq
    ), announced AS (
        INSERT INTO news (app_id, at, game_id, seq, type, dispute)
        SELECT app_id, updated_at, game_id, seq, 'entry', '' FROM accepted JOIN logged ON game_id = id
        WHERE app_id IS NOT NULL
    ), kept AS (
        INSERT INTO requests (game_id, key, digest, outcome, snapshot)
        SELECT id, key, digest, outcome, snapshot FROM accepted WHERE key IS NOT NULL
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


def _append_on_sqlite(database: Database, changes: list[Change]) -> set[str]:
    prepared = [(_parameters(change), change) for change in changes]
    with database.transaction(batch=True) as connection:
        run = connection.exec_driver_sql
        accepted = [(row, change) for row, change in prepared if run(_ACCEPT, row).rowcount]
        if accepted:
            run(_SET_STATUS, [row for row, _ in accepted])
        if logged := [(row["id"], *entry) for row, change in accepted for entry in change.entries]:
            run(_LOG, logged)
        if announced := [tuple(item) for _, change in accepted for item in news_of(change)]:
            run(_ANNOUNCE, announced)
        if kept := [row for row, _ in accepted if row["key"]]:
            run(_KEEP, kept)
        _reseat(connection, [change for _, change in accepted])
    return {str(row["id"]) for row, _ in accepted}


def _append_on_postgres(database: Database, changes: list[Change]) -> set[str]:
    entries = [{"id": change.saved.game.id, **entry._asdict()} for change in changes for entry in change.entries]
    parameters = {"changes": as_text([_parameters(change) for change in changes]), "entries": as_text(entries)}
    with database.transaction(batch=True, lone=not any(change.reseats for change in changes)) as connection:
        accepted = set(connection.execute(_ALL_AT_ONCE, parameters | {"era": database.era}).scalars())
        if not accepted:
            database.require_its_era(connection)
        _reseat(connection, [change for change in changes if change.saved.game.id in accepted])
    return accepted


def _reseat(connection: Connection, accepted: list[Change]) -> None:
    for change in accepted:
        if change.reseats:
            store_players(connection, change.saved)
            announce(connection, news_of_the_awaited(change))
