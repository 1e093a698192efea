"""Reads and transactions. Whatever keeps the database from answering comes out as Unavailable."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    QueuePool,
    Row,
    any_,
    bindparam,
    create_engine,
    exc,
    func,
    select,
    text,
)

from huit.settings import CannotStart, sqlite_path
from huit.storage.connection_shares import ConnectionShares
from huit.storage.errors import Damaged, Deadlocked, Unanswered, Unavailable
from huit.storage.sqlite import Sqlite

if TYPE_CHECKING:
    from huit.storage.postgres import Postgres

Rows = Sequence[Row[*tuple[Any, ...]]]

# The second can be asked only if the first has a row.
_SIGNS_OF_SHARDS = (
    text("SELECT 1 FROM pg_extension WHERE extname = 'citus'"),
    text("SELECT 1 FROM pg_dist_partition WHERE logicalrelid = to_regclass('games') AND partmethod = 'h'"),
)


class Database:
    def __init__(self, url: str, patient: bool = False) -> None:
        """A `patient` one is for migrations and commands, whose statements may take long."""
        self._store = _store_at(url, patient)
        self._shares = ConnectionShares()
        self.label = self._store.label  # where it is, with no password
        self.is_sqlite = isinstance(self._store, Sqlite)
        self.engine = create_engine(
            self._store.dialect,
            creator=self._store.connect,
            isolation_level="AUTOCOMMIT",  # transactions are begun by hand, so that a read costs one round trip
            hide_parameters=True,  # they hold seeds and hands
            poolclass=QueuePool,
            pool_size=0,  # it keeps all that are opened, and the shares bound those
            pool_use_lifo=True,
            pool_reset_on_return=None,
            **{} if self.is_sqlite else {"use_native_hstore": False},
        )

        self._is_sharded: bool | None = False if self.is_sqlite else None

    @property
    def is_sharded(self) -> bool:
        """Whether Citus holds the games."""
        return self.look_for_shards() if self._is_sharded is None else self._is_sharded

    def look_for_shards(self) -> bool:
        """Again, since a database may be distributed while it is in use."""
        is_sharded = not self.is_sqlite and all(self.read(query, batch=True) for query in _SIGNS_OF_SHARDS)
        if is_sharded and self._is_sharded is False:
            self.engine.dispose()  # its connections were set up for plain PostgreSQL
        self._is_sharded = is_sharded
        return is_sharded

    def close(self) -> None:
        self.engine.dispose()
        self._store.put_away()

    def read(self, statement: Executable, parameters: Mapping[str, Any] | None = None, batch: bool = False) -> Rows:
        def attempt() -> Rows:
            with self.connect(batch) as connection:
                return self._store.when_unlocked(lambda: connection.execute(statement, parameters).all())

        try:
            return attempt()
        except Unavailable as error:
            # A connection that died in the pool says nothing about the database now.
            if isinstance(error.__cause__, exc.DBAPIError) and error.__cause__.connection_invalidated:
                return attempt()
            raise

    @contextmanager
    def connect(self, batch: bool = False) -> Iterator[Connection]:
        """A connection to read with. Every write goes through `transaction`."""
        with self._shares.to_read(batch), self._connection() as connection:
            yield connection

    @contextmanager
    def transaction(self, batch: bool = False, lone: bool = False) -> Iterator[Connection]:
        """`lone` promises that it holds one statement."""
        with (
            self._shares.to_write(batch, partial(self._writes_are_stuck, batch)),
            self._connection() as connection,
            self._store.turn_to_write(),
        ):
            begin = self._store.begin(connection.connection.driver_connection, lone)
            if begin is None:
                yield connection
                return
            try:
                self._store.when_unlocked(lambda: connection.exec_driver_sql(begin))
                yield connection
                self._store.when_unlocked(lambda: connection.exec_driver_sql("COMMIT"))
            except BaseException:
                _roll_back(connection)
                raise

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection that reads the store as it was at one instant, for as long as it takes."""
        with self.connect() as connection:
            try:
                connection.exec_driver_sql(self._store.begin_snapshot)
                yield connection
            finally:
                _roll_back(connection)

    def among(self, column: ColumnElement[Any]) -> ColumnElement[bool]:
        """`column IN :ids`, as one statement whatever their number. Give it `self.ids(...)`."""
        if self.is_sqlite:
            return column.in_(select(func.json_each(bindparam("ids")).table_valued("value")))
        return column == any_(func.string_to_array(bindparam("ids"), ","))

    def ids(self, ids: list[str]) -> dict[str, str]:
        return {"ids": orjson.dumps(ids).decode() if self.is_sqlite else ",".join(ids)}

    def _writes_are_stuck(self, batch: bool) -> bool:
        query = self._store.stuck_writes
        return query is not None and bool(self.read(text(query), batch=batch))

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._store.when_unlocked(self.engine.connect) as connection:
                yield connection
        except exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            if self._store.is_silence(error.orig):
                # If the host has vanished, each idle connection would cost a request as long.
                self.engine.pool.dispose()
                raise Unanswered(cause) from None
            if self._store.is_deadlock(error.orig):
                raise Deadlocked(cause) from error
            if self._store.is_damage(error.orig):
                raise Damaged(f"{self.label} is damaged: {cause}") from None
            if self._store.is_demoted(error.orig):
                self.engine.dispose()
            elif self._store.may_come_from_citus(error.orig):
                if not self.look_for_shards():
                    raise
            elif not (_is_outage(error) or self._store.is_timed_out(error.orig)):
                raise
            raise Unavailable(cause) from error


def _store_at(url: str, patient: bool) -> "Sqlite | Postgres":
    if path := sqlite_path(url):
        return Sqlite(path, patient)
    if match := re.fullmatch(r"postgres(?:ql)?(?:\+\w+)?://(.*)", url):
        from huit.storage.postgres import Postgres  # its driver is slow to load

        return Postgres(f"postgresql://{match[1]}", patient)
    raise CannotStart("HUIT_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///PATH")


def _is_outage(error: exc.DBAPIError) -> bool:
    return error.connection_invalidated or isinstance(error, exc.OperationalError | exc.InterfaceError)


def _roll_back(connection: Connection) -> None:
    # On a full disk SQLite has rolled back by itself. Its connection must be kept: a new one may need room to open.
    if connection.invalidated or not getattr(connection.connection.driver_connection, "in_transaction", True):
        return
    try:
        connection.exec_driver_sql("ROLLBACK")
    except exc.DBAPIError:
        connection.invalidate()  # it must not go back to the pool with a transaction open
