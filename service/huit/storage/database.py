"""Connections, reads and transactions. Whatever keeps the database from answering comes out as Unavailable."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

import orjson
from sqlalchemy import (
    ClauseElement,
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
from huit.storage import PATIENCE_SECONDS, Damaged, Deadlocked, Unanswered, Unavailable, citus, driver
from huit.storage.backends.sqlite import Sqlite
from huit.storage.batch import Gather, let_others_run
from huit.storage.tables import eras

if TYPE_CHECKING:
    from huit.storage.backends.postgres import Postgres

CONNECTIONS = 8
_BATCHES = 3  # the loads, the group commit and the watcher each run one at a time, on a connection kept for them

Tuples = list[tuple[Any, ...]]
Rows = Sequence[Row[*tuple[Any, ...]]]

# A process writes only while this is what it was when the process opened the store. Reading it locks `alembic_version`.
ERA = "SELECT version_num || ' ' || era FROM alembic_version, eras"

_LOCK_NUMBER = 0x68756974  # "huit"
_DEADLOCK_TRIES = 10

T = TypeVar("T")

_text = cache(text)


class ConnectionShares:
    """Shares out a worker's connections. The pool itself is unfair under load."""

    def __init__(self) -> None:
        self._shared = threading.BoundedSemaphore(CONNECTIONS - _BATCHES)
        self._for_writes = threading.BoundedSemaphore(CONNECTIONS - _BATCHES - 1)  # so that one is left to read
        self._given_up: list[ExitStack] = []

    def to_read(self, batch: bool) -> AbstractContextManager[object]:
        return nullcontext() if batch else _taken(self._shared)

    @contextmanager
    def to_write(self, batch: bool, writes_are_stuck: Callable[[], bool]) -> Iterator[None]:
        """A write that was given up on keeps its place, and bars further writes, until the database has let it go.

        PostgreSQL waits for a lost standby without end, and does not notice that its client has gone.
        """
        if given_up := list(self._given_up):
            if writes_are_stuck():
                raise Unavailable("earlier writes are still waiting for the synchronous standby")
            self._free(given_up)
        with ExitStack() if batch else _taken(self._for_writes, self._shared) as held:
            try:
                yield
            except Unanswered:
                self._given_up.append(held.pop_all())
                raise

    def _free(self, given_up: list[ExitStack]) -> None:
        for held in given_up:
            try:
                self._given_up.remove(held)
            except ValueError:
                continue  # another request freed it first
            held.close()


def _taken(*shares: threading.BoundedSemaphore) -> ExitStack:
    give_up = time.monotonic() + PATIENCE_SECONDS
    with ExitStack() as held:
        for share in shares:
            if not share.acquire(timeout=max(0.001, give_up - time.monotonic())):
                raise Unavailable("no connection came free")
            held.callback(share.release)
        return held.pop_all()


class Database:
    def __init__(self, url: str, patient: bool = False, gather: Gather = let_others_run) -> None:
        """A `patient` one is for migrations and commands, whose statements may take long."""
        self._backend = _backend_for(url, patient)
        self.gather = gather
        self._shares = ConnectionShares()
        self.label = self._backend.label  # where it is, with no password
        self.is_sqlite = isinstance(self._backend, Sqlite)
        self.engine = create_engine(
            self._backend.dialect,
            creator=self._backend.connect,
            isolation_level="AUTOCOMMIT",  # transactions are begun by hand, so that a read costs one round trip
            hide_parameters=True,  # they hold seeds and hands
            poolclass=QueuePool,
            pool_size=0,  # it keeps all that are opened, and the shares bound those
            pool_use_lifo=True,
            pool_reset_on_return=None,
            **{"paramstyle": "named"} if self.is_sqlite else {"use_native_hstore": False},
        )

        self._is_sharded: bool | None = False if self.is_sqlite else None
        self.era: str | None = None  # None until the store has been migrated
        self.store_id = ""
        self.copied_up_to: int | None = None  # it changes only with the era
        self._shut_out: str | None = None  # why, if the last write found another era

    def enter_era(self, schema: str) -> None:
        """From now on, write only while the store has this schema, and no command has taken it for itself."""
        era, self.store_id, self.copied_up_to = self.read(select(eras))[0]
        self.era = f"{schema} {era}"

    def require_its_era(self, connection: Connection) -> None:
        """Once it has failed, reads fail too: they might follow rules that no longer hold."""
        if self.era is None or (found := connection.exec_driver_sql(ERA).scalar()) == self.era:
            self._shut_out = None
            return
        if str(found).split()[0] != self.era.split()[0]:
            self._shut_out = "another version of Huit has migrated the store: stop this one, and start that version"
        else:
            self._shut_out = "a command such as `huit db copy` took the store while this process ran: start it again"
        raise Unavailable(self._shut_out)

    def clock(self) -> int | None:
        """The instant by the database's own clock, if it has one."""
        return None if self._backend.clock is None else int(self.read(text(self._backend.clock))[0][0])

    @property
    def is_sharded(self) -> bool:
        """Whether Citus holds the games."""
        return self.look_for_shards() if self._is_sharded is None else self._is_sharded

    def look_for_shards(self) -> bool:
        """Again, since a database may be distributed while it is in use."""
        is_sharded = not self.is_sqlite and all(
            self.read(text(sign), batch=True) for sign in (citus.IS_INSTALLED, citus.HOLDS_THE_GAMES)
        )
        if is_sharded and self._is_sharded is False:
            self.engine.dispose()  # its connections were set up for plain PostgreSQL
        self._is_sharded = is_sharded
        return is_sharded

    def close(self) -> None:
        self.engine.dispose()
        self._backend.put_away()

    def read(self, statement: Executable, parameters: Mapping[str, Any] | None = None, batch: bool = False) -> Rows:
        return self._read(lambda connection: connection.execute(statement, parameters).all(), batch)

    def read_often(self, statement: ClauseElement, parameters: driver.Values, batch: bool = False) -> Tuples:
        """For a constant statement on a move's way: see `driver.py`."""
        rows: Tuples = self._read(lambda connection: driver.run(connection, statement, parameters).fetchall(), batch)
        return rows

    def _read(self, fetch: Callable[[Connection], T], batch: bool) -> T:
        def attempt() -> T:
            with self.connect(batch) as connection, self._between(connection, self._backend.begin_to_read):
                return self._backend.when_unlocked(lambda: fetch(connection))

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
        if self._shut_out:
            raise Unavailable(self._shut_out)
        with self._shares.to_read(batch), self._connection() as connection:
            yield connection

    @contextmanager
    def transaction(self, batch: bool = False, lone: bool = False) -> Iterator[Connection]:
        """`lone` promises that it holds one statement, which changes nothing unless it finds `ERA` unchanged."""
        with (
            self._shares.to_write(batch, partial(self._writes_are_stuck, batch)),
            self._connection() as connection,
            self._backend.write_lock(),
            self._between(connection, partial(self._backend.begin, lone=lone)),
        ):
            if not lone:
                self.require_its_era(connection)
            yield connection

    @contextmanager
    def at_one_instant(self) -> Iterator[Connection]:
        """A connection that reads the store as it was at one instant, for as long as it takes."""
        is_sharded = self.is_sharded
        with self.connect() as connection:
            try:
                connection.exec_driver_sql(self._backend.begin_at_one_instant)
                if is_sharded:  # each shard would have an instant of its own
                    hold_up_writes(connection)
                yield connection
            finally:
                _roll_back(connection)

    def values_of(self, column: ColumnElement[str], condition: ColumnElement[bool]) -> Iterator[str]:
        """Each once, in order, and a page at a time."""
        query, last = select(column).where(condition).order_by(column).limit(200), ""
        while rows := self.read(query.where(column > last)):
            yield from dict.fromkeys(row[0] for row in rows)
            last = rows[-1][0]

    def among(self, column: ColumnElement[Any]) -> ColumnElement[bool]:
        """`column IN :ids`, as one statement whatever their number. Give it `self.ids(...)`."""
        if self.is_sqlite:
            return column.in_(select(func.json_each(bindparam("ids")).table_valued("value")))
        return column == any_(func.string_to_array(bindparam("ids"), ","))

    def ids(self, ids: list[str]) -> dict[str, str]:
        return {"ids": orjson.dumps(ids).decode() if self.is_sqlite else ",".join(ids)}

    @contextmanager
    def _between(self, connection: Connection, beginning: Callable[[Any], str | None]) -> Iterator[None]:
        """Begin and commit, unless `beginning` says that this connection needs no transaction."""
        begin = beginning(connection.connection.driver_connection)
        if begin is None:
            yield
            return
        try:
            self._backend.when_unlocked(lambda: driver.run(connection, _text(begin)))
            yield
            self._backend.when_unlocked(lambda: driver.run(connection, _text("COMMIT")))
        except BaseException:
            _roll_back(connection)
            raise

    def _writes_are_stuck(self, batch: bool) -> bool:
        query = self._backend.stuck_writes
        return query is not None and bool(self.read(text(query), batch=batch))

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._backend.when_unlocked(self.engine.connect) as connection:
                yield connection
        except exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            match self._backend.failure_in(error.orig):
                case "silence":
                    # If the host has vanished, each idle connection would cost a request as long.
                    self.engine.pool.dispose()
                    raise Unanswered(cause) from None
                case "deadlock":
                    raise Deadlocked(cause) from error
                case "damage":
                    raise Damaged(f"{self.label} is damaged: {cause}") from None
                case "demoted":
                    self.engine.dispose()
                case "unsupported" if not self.look_for_shards():  # else it was meant for one server, or lost a node
                    raise
                case None if not _is_outage(error):
                    raise
            raise Unavailable(cause) from error


def _backend_for(url: str, patient: bool) -> "Sqlite | Postgres":
    if path := sqlite_path(url):
        return Sqlite(path, patient)
    if match := re.fullmatch(r"postgres(?:ql)?(?:\+\w+)?://(.*)", url):
        from huit.storage.backends.postgres import Postgres  # its driver is slow to load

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


def change_tables(database: Database, change: Callable[[Connection], T]) -> T:
    """In one transaction. It is begun again after a deadlock, since requests lock the tables in other orders."""

    def attempt() -> T:
        with database.transaction() as connection:
            exclude_other_processes(connection)
            return change(connection)

    for _ in range(_DEADLOCK_TRIES - 1):
        with suppress(Deadlocked):
            return attempt()
    return attempt()


def exclude_other_processes(connection: Connection) -> None:
    """Until this transaction ends. On SQLite, beginning it did so already."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK_NUMBER})")


def hold_up_writes(connection: Connection) -> None:
    """Wait for the writes under way, and have others wait until this transaction ends. On SQLite they do anyway."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE alembic_version")
