"""The entries committed, by any instance, since the last look. It only wakes readers: it decides nothing."""

from sqlalchemy import text

from huit.storage.database import Database
from huit.storage.saved_game import LogEntry

_SQLITE_START = text("SELECT coalesce(max(rowid), 0) FROM entries")
_SQLITE_SINCE = text("SELECT rowid, game_id, seq, sealed, private FROM entries WHERE rowid > :mark ORDER BY rowid")

# Transactions commit out of order, so "above the last id seen" would skip some. The mark is a snapshot instead:
# whatever had not begun or was still running when it was taken is looked for again.
# Unlike LISTEN, this works through a pooler.
_POSTGRES_START = text("SELECT pg_current_snapshot()::text")
_POSTGRES_SINCE = text("""
    SELECT pg_current_snapshot()::text, game_id, seq, sealed, private
    FROM (VALUES (1)) AS always LEFT JOIN entries
      ON tx >= CAST(:begun AS bigint) AND tx < (SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint)
      OR tx = ANY (CAST(:running AS bigint[]))
    ORDER BY seq
""")


class NewEntries:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._mark = database.read(_SQLITE_START if database.is_sqlite else _POSTGRES_START, batch=True)[0][0]

    def read(self) -> list[tuple[str, LogEntry]]:
        """Each new entry with its game's id, in order within a game."""
        if self._database.is_sqlite:
            rows = self._database.read(_SQLITE_SINCE, {"mark": self._mark}, batch=True)
        else:
            _, begun, running = self._mark.split(":")
            rows = self._database.read(_POSTGRES_SINCE, {"begun": begun, "running": f"{{{running}}}"}, batch=True)
        if rows:
            self._mark = rows[-1][0]
        return [(game_id, LogEntry(seq, sealed, private)) for _, game_id, seq, sealed, private in rows if game_id]
