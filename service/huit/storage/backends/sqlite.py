"""A SQLite store: one file, written through a write-ahead log while it is in use, and whole by itself once closed."""

import fcntl
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import exc

from huit.settings import CannotStart
from huit.storage import PATIENCE_SECONDS, Unavailable
from huit.storage.backends import Failure

# The log grows for as long as a reader, such as a backup, is at work. It is cut back to this size afterwards.
_LOG_BYTES = 16 * 1024 * 1024
_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",
    "secure_delete = ON",
    f"journal_size_limit = {_LOG_BYTES}",
    "wal_autocheckpoint = 3500",  # pages, which fit in that size. A busy game's row is then copied less often
)
_LONG_PATIENCE_SECONDS = 60
_HEADER_WITHOUT_LOG = (b"SQLite format 3\0", b"\x01\x01")  # bytes 0 to 15, and 18 to 19

T = TypeVar("T")


class Sqlite:
    dialect = "sqlite://"
    stuck_writes: str | None = None  # it has no standby to wait for
    begin_at_one_instant = "BEGIN"
    clock: str | None = None  # all who use it are on one machine

    def __init__(self, path: Path, patient: bool) -> None:
        self.path = path
        self.label = f"sqlite:///{path}"
        self._patience = _LONG_PATIENCE_SECONDS if patient else PATIENCE_SECONDS
        _create(path)
        _refuse_a_stray_log(path)

    def connect(self) -> sqlite3.Connection:
        connection = self._open()
        try:
            _use_write_ahead_log(connection)
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def begin(self, connection: Any, lone: bool) -> str | None:
        return "BEGIN IMMEDIATE"

    def begin_to_read(self, connection: Any) -> str | None:
        return None

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        """One writer at a time, in all processes, until its commit has returned.

        SQLite lets go of its own lock before the checkpoint that follows a commit. Before 3.51.3 (and 3.50.7, 3.44.6),
        a write at that moment can be lost: the "WAL-reset bug". The lock is on the folder, because closing a second
        handle on the file would drop SQLite's own locks.
        """
        try:
            folder = os.open(self.path.parent, os.O_RDONLY)
        except OSError as error:
            raise Unavailable(f"the folder {self.path.parent} cannot be opened: {error.strerror}") from None
        try:
            self.when_unlocked(partial(fcntl.flock, folder, fcntl.LOCK_EX | fcntl.LOCK_NB))
            yield
        finally:
            fcntl.flock(folder, fcntl.LOCK_UN)  # a child process may share the handle
            os.close(folder)

    def when_unlocked(self, operation: Callable[[], T]) -> T:
        """Wait for a lock by sleeping. SQLite's own wait would hold up all of a worker's requests."""
        give_up = time.monotonic() + self._patience
        pause = 0.0005
        while time.monotonic() < give_up:
            try:
                return operation()
            except BlockingIOError:
                pass
            except exc.OperationalError as error:
                if not _is(error.orig, "SQLITE_BUSY"):
                    raise
            time.sleep(pause)
            pause = min(pause * 1.2, 0.005)
        raise Unavailable("database is locked")

    def failure_in(self, error: BaseException | None) -> Failure | None:
        return "damage" if _is(error, "SQLITE_CORRUPT", "SQLITE_NOTADB") else None

    def put_away(self) -> None:
        """Move the log into the file. The last process to leave also removes the log, and marks the file as whole."""
        with suppress(sqlite3.Error, Unavailable), self.write_lock(), closing(self._open()) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            connection.execute("PRAGMA journal_mode = DELETE").fetchall()

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw", uri=True, timeout=0, isolation_level=None, check_same_thread=False
        )
        # Bytes that are not UTF-8 fail where their row is used, and not the query that reads many rows.
        connection.text_factory = partial(str, encoding="utf-8", errors="surrogateescape")
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    try:
        connection.execute("PRAGMA journal_mode = WAL").fetchall()
    except sqlite3.OperationalError as error:
        if not _is(error, "SQLITE_READONLY"):  # a store that cannot be written can still be checked and copied
            raise


def _is(error: BaseException | None, *names: str) -> bool:
    return str(getattr(error, "sqlite_errorname", "")).startswith(names)


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _create(path: Path) -> None:
    """Made here so that only its owner reads it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _log_of(path).exists() and not path.exists():  # SQLite would delete it
            raise CannotStart(
                f"{path} is missing, but {_log_of(path).name} is there and may hold its latest moves. "
                "Put the two together again, or delete the second to start with no games"
            )
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise CannotStart(f"the database {path} cannot be created: {error.strerror}") from None
    if not os.access(path, os.R_OK):
        raise CannotStart(f"the database {path} belongs to user {path.stat().st_uid}, and this user may not read it")


@cache  # once in a process: reading the header later would drop the locks of its open connections
def _refuse_a_stray_log(path: Path) -> None:
    """SQLite would apply a killed server's log to whatever file has been put in the old one's place, and ruin it."""
    log = _log_of(path)
    with suppress(OSError):
        if not log.stat().st_size:
            return
        with path.open("rb") as file:
            header = file.read(20)
        # The log is looked at again, since its own process may have put it away meanwhile.
        if (header[:16], header[18:]) == _HEADER_WITHOUT_LOG and log.stat().st_size:
            raise CannotStart(
                f"{log} belongs to another database than {path.name}, which seems to have been restored over it. "
                f"Stop every instance, move {log.name} and {path.name}-shm out of the folder, and start again"
            )
