"""Letting one process at a time change what a whole database is."""

from sqlalchemy import Connection

_LOCK_NUMBER = 0x68756974  # "huit"


def exclude_other_processes(connection: Connection) -> None:
    """Until this transaction ends. On SQLite, beginning it did so already."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK_NUMBER})")
