"""Bringing a database's schema up to date, safely when several processes start at once."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, exc

from huit import bundled
from huit.settings import CannotStart
from huit.storage.database import Database
from huit.text import quoted

_LOCK_NUMBER = 0x68756974  # "huit"


def upgrade(database: Database, target: str = "head") -> str | None:
    """Return the revision that the database is then at. Refuses one that a later Huit has migrated."""
    config = Config()
    config.set_main_option("script_location", str(bundled.MIGRATIONS).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    try:
        with database.transaction() as connection:
            exclude_other_processes(connection)
            current = MigrationContext.configure(connection).get_current_revision()
            if current not in (None, *(script.revision for script in scripts.walk_revisions())):
                raise CannotStart(
                    f"the database's schema ({quoted(current)}) is newer than this Huit knows "
                    f"({scripts.get_current_head()}): upgrade Huit"
                )
            config.attributes["connection"] = connection
            command.upgrade(config, target)
            return MigrationContext.configure(connection).get_current_revision()
    except exc.DBAPIError as error:
        raise CannotStart(f"the database cannot be migrated: {str(error.orig).splitlines()[0]}") from None


def exclude_other_processes(connection: Connection) -> None:
    """Until this transaction ends. On SQLite, beginning it did so already."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK_NUMBER})")
