"""Reads and transactions. Whatever keeps the database from answering comes out as Unavailable."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import gevent
import gevent.monkey
import orjson
from sqlalchemy import ColumnElement, Connection, Executable, Row, any_, bindparam, exc, func, select

from huit.storage.engines import POOL_SIZE, make_engine

PATIENCE_SECONDS = 5

_READ_ONLY = "25006"  # PostgreSQL: this server is now a standby
_IDLE_TOO_LONG = "25P03"
_BEGIN_ON_POSTGRES = (
    # An instance that froze inside a transaction must not keep a game locked.
    f"BEGIN; SET LOCAL lock_timeout = '{PATIENCE_SECONDS - 1}s';"
    f" SET LOCAL idle_in_transaction_session_timeout = '{PATIENCE_SECONDS}s'"
)

T = TypeVar("T")
Rows = Sequence[Row[*tuple[Any, ...]]]


class Unavailable(Exception):
    """The database is out of reach, full or too slow. A write may or may not have been committed."""


class Database:
    def __init__(self, url: str) -> None:
        self.engine = make_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # The pool itself is unfair under load. Batches, of which few run at once, pass beside this gate.
        self._gate = threading.BoundedSemaphore(POOL_SIZE - 3)
        self._can_time_out = not self.is_sqlite and gevent.monkey.is_module_patched("socket")

    def close(self) -> None:
        self.engine.dispose()

    def read(self, statement: Executable, parameters: Mapping[str, Any] | None = None, batch: bool = False) -> Rows:
        def attempt() -> Rows:
            with self.connect(batch) as connection:
                return self._when_unlocked(lambda: connection.execute(statement, parameters).all())

        try:
            return attempt()
        except Unavailable as error:
            # A connection that died in the pool says nothing about the database now.
            if isinstance(error.__cause__, exc.DBAPIError) and error.__cause__.connection_invalidated:
                return attempt()
            raise

    @contextmanager
    def transaction(self, batch: bool = False) -> Iterator[Connection]:
        with self.connect(batch) as connection:
            begin = "BEGIN IMMEDIATE" if self.is_sqlite else _BEGIN_ON_POSTGRES
            self._when_unlocked(lambda: connection.exec_driver_sql(begin))
            try:
                yield connection
                connection.exec_driver_sql("COMMIT")
            except BaseException:
                _roll_back(connection)
                raise

    @contextmanager
    def connect(self, batch: bool = False) -> Iterator[Connection]:
        """A connection on which each statement commits by itself."""
        if not batch and not self._gate.acquire(timeout=PATIENCE_SECONDS):
            raise Unavailable("no connection came free")
        timer = gevent.Timeout(PATIENCE_SECONDS) if self._can_time_out else nullcontext()
        try:
            with timer, self._when_unlocked(self.engine.connect) as connection:
                yield connection
        except gevent.Timeout:
            self.engine.dispose()  # if the host has vanished, each idle connection would cost a request as long
            raise Unavailable("the database did not answer in time") from None
        except exc.DBAPIError as error:
            if getattr(error.orig, "sqlstate", None) == _READ_ONLY:
                self.engine.dispose()
            elif not _is_outage(error):
                raise
            raise Unavailable(str(error.orig).partition("\n")[0]) from error
        finally:
            if not batch:
                self._gate.release()

    def among(self, column: ColumnElement[Any]) -> ColumnElement[bool]:
        """`column IN :ids`, as one statement whatever their number. Give it `self.ids(...)`."""
        if self.is_sqlite:
            return column.in_(select(func.json_each(bindparam("ids")).table_valued("value")))
        return column == any_(func.string_to_array(bindparam("ids"), ","))

    def ids(self, ids: list[str]) -> dict[str, str]:
        return {"ids": orjson.dumps(ids).decode() if self.is_sqlite else ",".join(ids)}

    def _when_unlocked(self, operation: Callable[[], T]) -> T:
        """Wait for SQLite's lock by sleeping, which lets a worker's other requests go on."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        pause = 0.0005
        while True:
            try:
                return operation()
            except exc.OperationalError as error:
                busy = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if not busy or time.monotonic() > give_up:
                    raise
            time.sleep(pause)
            pause = min(pause * 1.2, 0.005)


def _is_outage(error: exc.DBAPIError) -> bool:
    return (
        error.connection_invalidated
        or isinstance(error, exc.OperationalError | exc.InterfaceError)
        or getattr(error.orig, "sqlstate", None) == _IDLE_TOO_LONG
    )


def _roll_back(connection: Connection) -> None:
    # On a full disk SQLite has rolled back by itself. Its connection must be kept: a new one may need room to open.
    if connection.invalidated or not getattr(connection.connection.driver_connection, "in_transaction", True):
        return
    try:
        connection.exec_driver_sql("ROLLBACK")
    except exc.DBAPIError:
        connection.invalidate()  # it must not go back to the pool with a transaction open
