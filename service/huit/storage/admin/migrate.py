"""Bringing a database's schema up to date, safely when several processes start at once."""

from contextlib import suppress

from sqlalchemy import Connection, exc, insert, inspect

from huit import bundled
from huit.settings import CannotStart
from huit.storage import Unavailable
from huit.storage.citus.distribute import distribute_what_is_left
from huit.storage.database import Database, change_tables, hold_up_writes
from huit.storage.tables import creations
from huit.text import needs_a_later_huit, quoted, verbatim


class _TakenBack(Exception):
    pass


def upgrade(database: Database, target: str = "head") -> str | None:
    """Return the revision that the database is then at. Refuses one that a later Huit has migrated."""
    try:
        is_sharded = database.look_for_shards()
        return change_tables(database, lambda connection: _upgrade(connection, target, is_sharded))
    except exc.DBAPIError as error:
        raise CannotStart(f"the database cannot be migrated: {str(error.orig).splitlines()[0]}") from None


def narrow_encoding(database: Database) -> str | None:
    """The database's encoding, if it cannot hold every name."""
    with database.connect() as connection:
        return _narrow_encoding(connection)


def require_writable(database: Database) -> None:
    """By a write that is taken back, since SQLite opens a file that it cannot write without complaint."""
    try:
        with suppress(_TakenBack), database.transaction() as connection:
            connection.execute(insert(creations), {"key": "", "game_id": ""})
            raise _TakenBack
    except Unavailable as error:
        if "readonly" not in str(error):
            raise
        raise CannotStart(f"{database.label} cannot be written: the file or its folder is read-only") from None
    except exc.DBAPIError as error:
        raise CannotStart(f"{database.label} cannot be written: {str(error.orig).splitlines()[0]}") from None


def _upgrade(connection: Connection, target: str, is_sharded: bool) -> str | None:
    current, known = _revision(connection), _known_revisions()
    if current not in (None, *known):
        why = f"the database's schema ({quoted(current)}) is newer than this Huit knows ({known[-1]})"
        raise CannotStart(needs_a_later_huit(verbatim(why)).en)
    if current is None and (encoding := _narrow_encoding(connection)):
        raise CannotStart(
            f"the database's encoding is {encoding}, which cannot hold every name. "
            "Create it with: CREATE DATABASE huit ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0"
        )
    if current != known[-1]:
        if current:
            hold_up_writes(connection)
        _migrate(connection, target)
        if is_sharded:
            distribute_what_is_left(connection)
    return _revision(connection)


def revision_of(database: Database) -> str | None:
    with database.connect() as connection:
        return _revision(connection)


def latest_revision() -> str:
    return _known_revisions()[-1]


def _known_revisions() -> list[str]:
    """Oldest first. Each migration's file name begins with its revision."""
    return sorted(path.name.partition("_")[0] for path in (bundled.MIGRATIONS / "versions").glob("[0-9]*.py"))


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(connection: Connection, target: str) -> None:
    # Loading alembic is a third of a command's start, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(bundled.MIGRATIONS).replace("%", "%%"))
    config.attributes["connection"] = connection
    command.upgrade(config, target)


def _narrow_encoding(connection: Connection) -> str | None:
    if connection.dialect.name != "postgresql":
        return None
    encoding: str = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
    return None if encoding in ("UTF8", "SQL_ASCII") else encoding  # the second keeps any bytes as they are
