"""From a database URL to an engine whose commits are durable."""

import os
import re
import sqlite3
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Engine, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from huit.settings import CannotStart

POOL_SIZE = 8

_SQLITE_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON")
_POSTGRES_DEFAULTS = {
    "application_name": "huit",
    "client_encoding": "utf8",
    "connect_timeout": 2,
    "target_session_attrs": "read-write",  # of several hosts, the primary
}
# Every query is by key. A plan cached while a table was small would go on scanning it as it grew.
_POSTGRES_SESSION = """
    SELECT set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false),
           set_config('plan_cache_mode', 'force_generic_plan', false),
           CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END
"""


def make_engine(url: str) -> Engine:
    # Transactions are begun by hand, so that a lone statement costs one round trip.
    options: dict[str, Any] = {
        "isolation_level": "AUTOCOMMIT",
        "hide_parameters": True,  # they hold seeds and hands
        "poolclass": QueuePool,
        "pool_size": POOL_SIZE,
        "max_overflow": -1,
        "pool_use_lifo": True,
        "pool_reset_on_return": None,
    }
    if match := re.fullmatch(r"sqlite(?:\+pysqlite)?:///(.+)", url):
        path = _sqlite_file(match[1])
        return create_engine("sqlite://", creator=lambda: _connect_sqlite(path), **options)
    if match := re.fullmatch(r"postgres(?:ql)?(?:\+\w+)?://(.*)", url):
        parameters = _POSTGRES_DEFAULTS | _postgres_parameters(f"postgresql://{match[1]}")
        return create_engine(
            "postgresql+psycopg://", creator=lambda: _connect_postgres(parameters), use_native_hstore=False, **options
        )
    raise CannotStart("HUIT_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///PATH")


def _sqlite_file(name: str) -> Path:
    if name == ":memory:":
        raise CannotStart("HUIT_DATABASE_URL must name a file: games kept in memory would be lost")
    path = Path(name).resolve()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Made here so that only its owner reads it. Closing a file that exists would drop SQLite's locks on it.
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise CannotStart(f"the database {path} cannot be created: {error.strerror}") from None
    return path


def _connect_sqlite(path: Path) -> sqlite3.Connection:
    # SQLite's own wait for a lock would block a whole worker, so there is none: Database retries instead.
    connection = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _postgres_parameters(url: str) -> dict[str, Any]:
    if url.partition("?")[0].count("@") > 1:  # libpq would take half of the password for a host, and print it
        raise CannotStart("in HUIT_DATABASE_URL, write an @ in the user or the password as %40")
    try:
        if len(re.findall(r"[?&]host=", url)) > 1:  # SQLAlchemy's way to name several hosts
            parsed = make_url(url).set(drivername="postgresql+psycopg")
            return dict(parsed.get_dialect()().create_connect_args(parsed)[1])
        return conninfo_to_dict(url)
    except (psycopg.Error, ArgumentError, ValueError):
        # The library's message would repeat the password.
        raise CannotStart("HUIT_DATABASE_URL is not a valid PostgreSQL URL") from None


def _connect_postgres(parameters: dict[str, Any]) -> psycopg.Connection[Any]:
    connection = psycopg.connect(**parameters, autocommit=True, prepare_threshold=None)
    # A pooler reports a process id of its own. Behind one, nothing may outlive a transaction.
    if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
        connection.execute(_POSTGRES_SESSION)
        connection.prepare_threshold = 2
    return connection
