"""The entries that any instance has committed since the last look, in some games. It only wakes readers."""

from collections.abc import Iterable

from sqlalchemy import text

from huit.storage.database import Database
from huit.storage.entries import LogEntry, unpacked

# The games are named by the beginnings of their ids, in one text, which is cheap to send and to search however many
# they are. Now and then it lets another game's entry through, which does no harm.
_DIGITS = 6

_SQLITE_START = text("SELECT coalesce(max(rowid), 0) FROM entries")
_SQLITE_SINCE = text(f"""
    SELECT mark, game_id, seq, CAST(sealed AS BLOB), private
    FROM (SELECT coalesce(max(rowid), 0) AS mark FROM entries) LEFT JOIN entries
      ON entries.rowid > :mark AND instr(:games, substr(game_id, 1, {_DIGITS}))
    ORDER BY entries.rowid
""")

# Transactions commit out of order, so "above the last id seen" would skip some. The mark is a snapshot instead:
# whatever had not begun or was still running when it was taken is looked for again.
# Unlike LISTEN, this works through a pooler.
_POSTGRES_START = text("SELECT pg_current_snapshot()::text")
_POSTGRES_SINCE = text(f"""
    SELECT pg_current_snapshot()::text AS mark, game_id, seq, sealed, private
    FROM (VALUES (1)) AS always LEFT JOIN entries
      ON (tx >= CAST(:begun AS bigint) AND tx < (SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint)
          OR tx = ANY (CAST(:running AS bigint[])))
      AND strpos(:games, left(game_id, {_DIGITS})) > 0
    ORDER BY seq
""")


class NewEntries:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._mark = database.read(_SQLITE_START if database.is_sqlite else _POSTGRES_START, batch=True)[0][0]
        self._games = ""

    def follow(self, game_ids: Iterable[str]) -> None:
        """These games, and no others, from the next read on."""
        self._games = "".join([game_id[:_DIGITS] for game_id in game_ids])

    def read(self) -> list[tuple[str, LogEntry]]:
        """Each new entry with its game's id, in order within a game."""
        if self._database.is_sqlite:
            query, since = _SQLITE_SINCE, {"mark": self._mark}
        else:
            _, begun, running = self._mark.split(":")
            query, since = _POSTGRES_SINCE, {"begun": begun, "running": f"{{{running}}}"}
        rows = self._database.read_often(query, since | {"games": self._games}, batch=True)
        self._mark = rows[0][0]
        return [(game, LogEntry(seq, unpacked(sealed), private)) for _, game, seq, sealed, private in rows if game]
