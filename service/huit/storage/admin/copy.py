"""Copying a whole store, as it is at one instant: into an empty database, or into a backup file."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Table, delete, exc, func, literal, null, select, tuple_

from huit import disk
from huit.settings import CannotStart
from huit.storage.admin.migrate import latest_revision, revision_of, upgrade
from huit.storage.database import Database, Rows, exclude_other_processes
from huit.storage.entries import PACKED
from huit.storage.tables import entries, eras, games, metadata, signing_keys, workers
from huit.text import quoted

PAGE = 2000  # rows
_TABLES = [table for table in metadata.sorted_tables if table not in (eras, workers)]  # each store has its own

Show = Callable[[int, int], None]  # how many rows have been copied or checked, and of how many


class Copied(NamedTuple):
    games: int
    rows: int
    was_there: bool  # the target held this very store already


def copy_store(source: Database, target: Database, show: Show, last_check: Callable[[], None]) -> Copied:
    """Both must be migrated. It is written in one transaction, and kept only if it is exact and `last_check` passes."""
    with source.at_one_instant() as reader, target.transaction() as writer:
        exclude_other_processes(writer)  # so that no instance starts on the target, and makes a key of its own
        before, held = _sizes(reader), _sizes(writer)
        progress = _Progress(show, 2 * sum(before[table.name] for table in _TABLES))
        # A database that was only prepared has a signing key, with which nothing was signed.
        was_there = any(held[table.name] for table in _TABLES if table is not signing_keys)
        occupied = CannotStart(f"{target.label} is not empty, and is not a copy of this store. It is left as it was")
        if not was_there:
            writer.execute(delete(signing_keys))
        elif held != before:
            raise occupied
        for table in _TABLES:
            pages = progress.counting(_pages(reader, table))
            sent = _digest(pages if was_there else _written(writer, table, pages))
            if sent != _digest(progress.counting(_pages(writer, table))):
                raise occupied if was_there else CannotStart(f"the copy of {table.name} differs, so nothing was kept")
        last_check()
    return Copied(before[games.name], progress.total // 2, was_there)


def unchanged(source: Database) -> Callable[[], None]:
    """A `last_check` that nothing has been written from now on, as by a command that was started meanwhile."""

    def sizes() -> dict[str, int]:
        with source.connect() as reader:
            return _sizes(reader)

    def check() -> None:
        if sizes() != before:
            raise CannotStart("the store was written to meanwhile, so the copy was not kept: run this again")

    before = sizes()
    return check


def back_up(database: Database, target: Path, show: Show) -> None:
    """Into a SQLite file, which appears whole or not at all."""
    unfinished = target.with_name(f"{target.name}.{os.getpid()}.part")
    unfinished.touch(mode=0o600, exist_ok=False)
    try:
        if database.is_sqlite:
            _copy_file(database, unfinished)
        else:
            if revision_of(database) != latest_revision():
                raise CannotStart("this store has another version's schema: back it up with that version of Huit")
            with closing(Database(f"sqlite:///{unfinished}", patient=True)) as backup:
                upgrade(backup)
                copy_store(database, backup, show, last_check=lambda: None)
        disk.sync(unfinished)
        unfinished.replace(target)
        disk.sync(target.parent)  # or a power cut could lose a backup that was reported as written
    finally:
        unfinished.unlink(missing_ok=True)


def _copy_file(database: Database, target: Path) -> None:
    """Without holding up writers."""
    with database.connect() as connection, closing(sqlite3.connect(target)) as backup:
        driver: Any = connection.connection.driver_connection
        try:
            driver.backup(backup)
            backup.execute("PRAGMA journal_mode = DELETE")  # which marks the file as whole by itself
        except sqlite3.Error as error:
            raise CannotStart(f"the backup was not written: {error}") from None


class _Progress:
    def __init__(self, show: Show, total: int) -> None:
        self._show, self._done, self.total = show, 0, total

    def counting(self, pages: Iterator[Rows]) -> Iterator[Rows]:
        for page in pages:
            yield page
            self._done += len(page)
            self._show(self._done, self.total)


def _sizes(connection: Connection) -> dict[str, int]:
    """Each table's rows, and a sum that rises with every change to a game."""
    sizes = {table.name: connection.execute(select(func.count()).select_from(table)).scalar_one() for table in _TABLES}
    return sizes | {"revisions": int(connection.execute(select(func.sum(games.c.row_revision))).scalar() or 0)}


def _pages(connection: Connection, table: Table) -> Iterator[Rows]:
    key = list(table.primary_key)
    query = first = select(*map(_as_copied, table.c)).order_by(*key).limit(PAGE)
    while page := connection.execute(query).all():
        yield page
        query = first.where(tuple_(*key) > tuple_(*(literal(page[-1]._mapping[column]) for column in key)))


def _as_copied(column: Column[Any]) -> Any:
    if column is entries.c.sealed:
        return PACKED
    return null() if column is entries.c.tx else column  # a transaction's id means nothing in another database


def _digest(pages: Iterator[Rows]) -> int:
    """A sum, so that it does not depend on how a database sorts."""
    return sum(int.from_bytes(hashlib.sha256(ascii(tuple(row)).encode()).digest()) for page in pages for row in page)


def _written(connection: Connection, table: Table, pages: Iterator[Rows]) -> Iterator[Rows]:
    names = ", ".join(f'"{column.name}"' for column in table.c)
    for page in pages:
        _check_storable(table, page)
        if connection.dialect.name == "sqlite":
            insert = f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(table.c))})"
            connection.exec_driver_sql(insert, list(map(tuple, page)))
        else:
            _copy_in(connection, f"COPY {table.name} ({names}) FROM STDIN", page)
        yield page


def _copy_in(connection: Connection, statement: str, page: Rows) -> None:
    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as stream:
            for row in page:
                stream.write_row(row)
    except driver.Error as error:  # SQLAlchemy knows nothing of COPY, so it would not wrap this
        raise exc.OperationalError(statement, None, error) from None


def _check_storable(table: Table, page: Rows) -> None:
    """SQLite lets a damaged row hold anything."""
    kinds = [column.type.python_type for column in table.c]
    for row in page:
        for value, kind in zip(row, kinds, strict=True):
            if value is not None and (type(value) is not kind or (kind is str and not _is_text(value))):
                raise CannotStart(
                    f"a row of {table.name}, for {quoted(row[0])}, is damaged. Nothing was copied: see `huit db check`"
                )


def _is_text(value: str) -> bool:
    return "\0" not in value and (value.isascii() or not any("\ud800" <= char <= "\udfff" for char in value))
