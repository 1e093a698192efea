"""Letting one process at a time change what a whole database is."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Connection

from huit.storage.database import Database
from huit.storage.errors import Deadlocked

_LOCK_NUMBER = 0x68756974  # "huit"
_TRIES = 10

T = TypeVar("T")


def change_tables(database: Database, change: Callable[[Connection], T]) -> T:
    """In one transaction. It is begun again after a deadlock, since requests lock the tables in other orders."""

    def attempt() -> T:
        with database.transaction() as connection:
            exclude_other_processes(connection)
            return change(connection)

    for _ in range(_TRIES - 1):
        with suppress(Deadlocked):
            return attempt()
    return attempt()


def exclude_other_processes(connection: Connection) -> None:
    """Until this transaction ends. On SQLite, beginning it did so already."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK_NUMBER})")
