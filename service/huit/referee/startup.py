"""Opening the store for a command or a start: migrating it, and saying what an operator should know about it."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

import structlog

from huit import times
from huit.access.keyring import KEY_FILE
from huit.referee.referee import Referee
from huit.settings import CannotStart, Settings, sqlite_path
from huit.storage import Damaged, Unavailable
from huit.storage.admin.migrate import latest_revision, narrow_encoding, require_writable, upgrade
from huit.storage.database import Database

log = structlog.get_logger()


@contextmanager
def open_database(settings: Settings, create: bool, migrate: bool = True) -> Iterator[Database]:
    """Unless `create`, a missing one is an error: the command may be in the wrong folder."""
    path = sqlite_path(settings.database_url)
    if path and not create and not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a forbidden folder)
        raise CannotStart(f"there is no database at {path}: set HUIT_DATA_DIR or HUIT_DATABASE_URL")
    with closing(Database(settings.database_url, patient=True)) as database:
        if migrate:
            upgrade(database)
            enter(database)
        if create:
            require_writable(database)
        yield database


def enter(database: Database) -> Database:
    """Keep to a migrated store's era, and to its clock."""
    database.enter_era(latest_revision())
    times.follow(database.clock, from_the_start=True)
    return database


@contextmanager
def explained(settings: Settings) -> Iterator[None]:
    """Turn a failure of the database into a sentence for the operator."""
    try:
        yield
    except Unavailable as error:
        raise CannotStart(f"{sqlite_path(settings.database_url) or 'the database'} cannot be used: {error}") from None
    except Damaged as error:
        raise CannotStart(f"{error}. `huit db check` says what can be rebuilt; the rest needs a backup") from None


def warnings(settings: Settings, database: Database) -> Iterator[str]:
    """What works today, and may cost the operator dearly later."""
    if os.environ.get("DATABASE_URL", "").strip() not in ("", settings.database_url):
        yield f"DATABASE_URL is set, but Huit reads only HUIT_DATABASE_URL. The database in use is {database.label}"
    if database.copied_up_to:
        yield (
            f"{database.label} has been copied with `huit db copy`, so the games that it had then take no move here. "
            "Set HUIT_DATABASE_URL to the copy, or run `huit db reopen` if the copy will not be used"
        )
    if not database.is_sqlite and not settings.secret_key:
        yield (
            f"HUIT_SECRET_KEY is not set, so the secret key is only in {settings.data_dir / KEY_FILE}. If this disk is "
            "replaced, every token is lost with it: give that file's content as HUIT_SECRET_KEY"
        )
    if encoding := narrow_encoding(database):
        yield (
            f"the database's encoding is {encoding}, so a name or a note outside it cannot be stored: "
            "move it to a UTF8 database with pg_dump and pg_restore"
        )


def prepare(settings: Settings) -> None:
    with open_database(settings, create=True) as database:
        referee = Referee(settings, database)
        log.info("database_in_use", database=database.label, signing_key=referee.keyring.signer.key_id)
        for warning in warnings(settings, database):
            log.warning("check_the_settings", cause=warning)
