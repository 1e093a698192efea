"""A PostgreSQL store: connections whose commits are durable, whatever the server's defaults are."""

import math
import re
import time
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from huit.settings import CannotStart
from huit.storage import PATIENCE_SECONDS, citus
from huit.storage.backends import Failure

_DEFAULTS = {
    "application_name": "huit",
    "client_encoding": "utf8",
    "connect_timeout": 2,
    "target_session_attrs": "read-write",  # of several hosts, the primary
}
# What a write relies on. It is set for the session, or behind a pooler for each transaction.
_FOR_WRITES = f"""
    SELECT set_config('lock_timeout', '{PATIENCE_SECONDS - 1}s', {{local}}),
           -- An instance that froze inside a transaction must not keep a game locked.
           set_config('idle_in_transaction_session_timeout', '{PATIENCE_SECONDS}s', {{local}}),
           -- Only a warning tells of a commit that no standby has.
           set_config('client_min_messages', 'warning', {{local}}),
           CASE WHEN current_setting('synchronous_commit') IN ('off', 'local')
               THEN set_config('synchronous_commit', 'on', {{local}}) END
"""
_SESSION = f"""
    SET default_transaction_isolation = 'read committed';
    -- Every query is by key. A plan cached while a table was small would go on scanning it as it grew.
    SET enable_seqscan = off; SET jit = off;
    SELECT set_config('plan_cache_mode', 'force_generic_plan', false) WHERE {citus.ALLOWS_GENERIC_PLANS};
    {_FOR_WRITES.format(local="false")}
"""
_BEGIN_BEHIND_POOLER = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_FOR_WRITES.format(local='true')}"

# Only a warning tells of a commit that is in doubt. It may be in any language, so it is known by its source file.
_DOUBTS = {"syncrep.c": "the wait for the synchronous standby was cancelled", **citus.DOUBTS}

T = TypeVar("T")


class NoAnswer(psycopg.OperationalError):
    pass


_FAILURES: dict[type, Failure] = {
    NoAnswer: "silence",
    psycopg.errors.DeadlockDetected: "deadlock",
    psycopg.errors.DataCorrupted: "damage",
    psycopg.errors.IndexCorrupted: "damage",
    psycopg.errors.ReadOnlySqlTransaction: "demoted",
    psycopg.errors.IdleInTransactionSessionTimeout: "timed_out",
    psycopg.errors.FeatureNotSupported: "unsupported",
    psycopg.errors.InternalError_: "unsupported",
}


class Connection(psycopg.Connection[Any]):
    """Gives up on a silent server, and takes a commit that is in doubt for a failure."""

    patience: float = PATIENCE_SECONDS
    is_behind_pooler = False
    _doubt: str | None = None

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        try:
            result = super().wait(_within(self.patience, gen), *arguments, **options)
        except NoAnswer:
            # Closed, and never cancelled: that would show a commit that still waits for its standby.
            self.pgconn.finish()
            raise
        if doubt := self._doubt:
            self._doubt = None
            raise psycopg.OperationalError(doubt)
        return result

    def hear(self, notice: psycopg.errors.Diagnostic) -> None:
        if notice.severity_nonlocalized == "WARNING" and notice.source_file in _DOUBTS:
            self._doubt = _DOUBTS[notice.source_file]


class Postgres:
    dialect = "postgresql+psycopg://"
    begin_at_one_instant = (
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0"
    )
    stuck_writes: str | None = """
        SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event = 'SyncRep' AND query_start < now() - interval '1 second'
    """
    clock: str | None = "SELECT extract(epoch FROM clock_timestamp()) * 1000"

    def __init__(self, url: str, patient: bool) -> None:
        self._parameters: dict[str, Any] = _DEFAULTS | _read_url(url)
        self._patience = math.inf if patient else PATIENCE_SECONDS
        named = [f"{name}={self._parameters[name]}" for name in ("host", "port", "dbname") if name in self._parameters]
        self.label = " ".join(["PostgreSQL", *named])

    def connect(self) -> Connection:
        connection = Connection.connect(**self._parameters, autocommit=True, prepare_threshold=None)
        connection.add_notice_handler(connection.hear)
        # A pooler reports a process id of its own. Behind one, nothing may outlive a transaction.
        if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
            connection.execute(_SESSION)
            connection.prepare_threshold = 2
        else:
            connection.is_behind_pooler = True
        connection.patience = self._patience
        return connection

    def begin(self, connection: Any, lone: bool) -> str | None:
        """None where a lone statement can commit by itself, which saves two round trips."""
        if connection.is_behind_pooler:
            return _BEGIN_BEHIND_POOLER
        return None if lone else "BEGIN"

    def begin_to_read(self, connection: Any) -> str | None:
        """A pooler drops a connection without ending its query, so only a timeout frees one that waits for a lock."""
        return f"BEGIN; SET LOCAL lock_timeout = '{PATIENCE_SECONDS - 1}s'" if connection.is_behind_pooler else None

    def write_lock(self) -> AbstractContextManager[None]:
        return nullcontext()

    def when_unlocked(self, operation: Callable[[], T]) -> T:
        return operation()  # the server does the waiting

    def failure_in(self, error: BaseException | None) -> Failure | None:
        return _FAILURES.get(type(error))

    def put_away(self) -> None:
        """The server keeps its own files."""


def _within(seconds: float, steps: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
    """psycopg drives each exchange as a generator, and wakes it ten times a second even if nothing is ready."""
    give_up = time.monotonic() + seconds
    try:
        wanted = next(steps)
        while (ready := (yield wanted)) or time.monotonic() < give_up:
            wanted = steps.send(ready)
    except StopIteration as done:
        result: T = done.value
        return result
    raise NoAnswer("the database did not answer in time")


def _read_url(url: str) -> dict[str, Any]:
    if url.partition("?")[0].count("@") > 1:  # libpq would take half of the password for a host, and print it
        raise CannotStart("in HUIT_DATABASE_URL, write an @ in the user or the password as %40")
    if re.match(r"[^/]*//[^/@:]*:(?!\d+/)[^/@]*/[^?]*@", url):  # likewise
        raise CannotStart("in HUIT_DATABASE_URL, write a / in the password as %2F")
    try:
        if len(re.findall(r"[?&]host=", url)) > 1:  # SQLAlchemy's way to name several hosts
            parsed = make_url(url).set(drivername="postgresql+psycopg")
            return dict(parsed.get_dialect()().create_connect_args(parsed)[1])
        return conninfo_to_dict(url)
    except (psycopg.Error, ArgumentError, ValueError):
        # The library's message would repeat the password.
        raise CannotStart("HUIT_DATABASE_URL is not a valid PostgreSQL URL") from None
