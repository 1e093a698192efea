"""`huit db`, `huit purge` and `huit erase`."""

import re
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import click

from huit import times
from huit.cli.common import how_many, open_referee, open_store, progress_bar, tell, with_progress
from huit.settings import CannotStart

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400, "y": 365 * 86_400}
_AGE = re.compile(r"([0-9]{1,6}) *(s|seconds?|min|minutes?|h|hours?|d|days?|w|weeks?|y|years?|)")


@click.group()
def db() -> None:
    """Migrate, check, back up, copy and distribute the database."""


@db.command()
@click.option("--quiet", is_flag=True)
def upgrade(quiet: bool) -> None:
    """Create or migrate the tables, and check the secret key. `huit serve` does this too."""
    with open_referee(create=True) as referee:
        if not quiet:
            click.echo(f"The database is up to date, and signs with key {referee.keyring.signer.key_id}.")


@db.command()
@click.option("--rebuild", is_flag=True, help="Replace each wrong snapshot with the one that the log gives.")
def check(rebuild: bool) -> None:
    """Verify every chain and snapshot. Safe while serving. Exits with 1 if a fault remains."""
    from huit.referee.db_check import check_game

    found: Counter[str] = Counter()
    with open_referee() as referee:
        for game_id in with_progress(referee.store.games.ids(), referee.store.games.count(), "Checking"):
            fault = check_game(referee, game_id, rebuild)
            found["sound" if fault is None else "rebuilt" if fault.rebuilt else "faulty"] += 1
            if fault:
                print(f"{game_id}: {fault.what}{' (rebuilt)' if fault.rebuilt else ''}")
    checked = how_many(found.total(), "game")
    click.echo(f"{checked}: {found['sound']} sound, {found['rebuilt']} rebuilt, {found['faulty']} faulty.")
    sys.exit(1 if found["faulty"] else 0)


@db.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy a SQLite or Citus store to a new SQLite FILE, while serving. The secret key is not in it.

    On Citus, writes wait until it is done.
    """
    from huit.storage.admin.copy import back_up

    if file.exists():
        raise click.ClickException(f"{file} exists already, and is left as it is")
    # The backup that comes before an upgrade must not itself upgrade the store.
    with open_store(migrate=False) as (_, database):
        if not (database.is_sqlite or database.is_sharded):
            raise click.ClickException('for PostgreSQL, run: pg_dump --format=custom --file=FILE "$HUIT_DATABASE_URL"')
        try:
            with progress_bar("Copying and checking", None, worth_it=database.is_sharded) as show:
                back_up(database, file.resolve(), show)
        except OSError as error:
            raise click.ClickException(f"{file} cannot be written: {error.strerror}") from None
    click.echo(f"Wrote {file}, from {database.label}. Restoring it needs the secret key too.")


@db.command()
@click.argument("url")
def copy(url: str) -> None:
    """Copy the whole store into the empty database at URL, and check the copy. No instance may be running.

    URL is postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:////ABSOLUTE/PATH. With the same secret key, every token,
    key, retry and cursor works there. If it is interrupted, nothing is kept, and it can be run again.
    """
    from huit.referee.background.presence import require_nobody
    from huit.storage import Unavailable
    from huit.storage.admin.copy import copy_store, unchanged
    from huit.storage.admin.migrate import upgrade as migrate
    from huit.storage.database import Database
    from huit.storage.workers import Workers

    with open_store() as (_, source):
        try:
            target = Database(url.strip(), patient=True)
        except CannotStart as error:
            raise click.BadParameter(str(error).replace("HUIT_DATABASE_URL", "it"), param_hint="URL") from None
        with closing(target):
            if target.label == source.label:
                raise click.BadParameter("it is the database that is in use", param_hint="URL")
            workers = Workers(source)
            require_nobody(workers, tell)
            with suppress(Unavailable):  # a store that cannot be written can still be copied
                workers.shut_out_all_others()
            require_unchanged = unchanged(source)

            def last_check() -> None:
                require_nobody(workers, tell)
                require_unchanged()

            try:
                migrate(target)
                require_nobody(Workers(target), tell)
                with progress_bar("Copying and checking", None) as show:
                    copied = copy_store(source, target, show, last_check)
            except Unavailable as error:
                raise click.ClickException(f"the copy to {target.label} did not finish: {error}") from None
            with suppress(Unavailable):
                workers.leave_games_to_the_copy()
    verb = "It was there already: checked" if copied.was_there else "Copied and checked"
    size = f"{how_many(copied.games, 'game')} ({how_many(copied.rows, 'row')})"
    click.echo(f"{verb} {size}, from {source.label} to {target.label}.")
    click.echo("To use it, set HUIT_DATABASE_URL to that URL, and keep the same secret key.")
    if source.copied_up_to:
        click.echo("Its games take no more moves in the old store, unless you run `huit db reopen` there.")


@db.command()
def reopen() -> None:
    """Let the games go on in a store that `huit db copy` has copied, since the copy will not be used."""
    from huit.referee.background.presence import require_nobody
    from huit.storage.workers import Workers

    with open_store() as (_, database):
        if not database.copied_up_to:
            raise click.ClickException(f"{database.label} has not been copied, or is open again already")
        require_nobody(Workers(database), tell)
        Workers(database).take_games_back()
    click.echo(f"The games of {database.label} go on there. Delete the copy, which could show their cards.")


@db.command()
def distribute() -> None:
    """Shard a Citus database, empty or in use, by game. Writes wait until it is done, and it can be run again."""
    from huit.storage.citus import distribute

    with open_store() as (_, database):
        found = distribute.distribute(database)
    state = "is now" if found.tables else "was already"
    spread = f"{how_many(found.shards, 'shard')}, on {how_many(found.nodes, 'worker node')}"
    click.echo(f"{database.label} {state} distributed: {spread}.")


def _read_age(context: click.Context, parameter: click.Parameter, typed: str) -> int:
    match = _AGE.fullmatch(typed.strip().lower())
    if match is None:
        raise click.BadParameter("give a number and a unit (s, min, h, d, w or y), such as 90d")
    return int(match[1]) * _SECONDS[match[2][:1] or "d"]


@click.command()
@click.option(
    "--older-than",
    "age",
    required=True,
    callback=_read_age,
    help="Since the last entry or ruling: 90d (or 90), 12h, 2y.",
)
@click.option("--unfinished", is_flag=True, help="Also purge games and matches that never ended.")
@click.option("--dry-run", is_flag=True, help="List the games, and delete nothing.")
def purge(age: int, unfinished: bool, dry_run: bool) -> None:
    """Delete old ended games, with their logs. A match goes whole or not at all, and an open dispute spares it."""
    from huit.referee.background.presence import require_a_steady_clock
    from huit.storage.admin.purge import purge as purge_games

    fates: Counter[bool] = Counter()
    verb = "Would purge" if dry_run else "Purged"
    with open_referee() as referee:
        if not dry_run:
            require_a_steady_clock(referee.store.workers, tell)
        for game_id, goes, is_disputed in purge_games(
            referee.store.database, times.now() - age * 1000, unfinished, dry_run
        ):
            fates[goes] += 1
            culprit = "it" if is_disputed else "another deal of its match"
            click.echo(f"{verb} {game_id}" if goes else f"Spared {game_id}: {culprit} has an open dispute")
    click.echo(f"{verb} {fates[True]}, spared {fates[False]}.")


@click.command()
@click.argument("game")
@click.argument("seat", type=click.IntRange(0, 9))
def erase(game: str, seat: int) -> None:
    """Erase the name of a GAME's SEAT, its players, and the notes on its disputes.

    It reaches that person's other deals of the match, and the rematches that followed. The records still verify.
    """
    from huit.access.credentials import OPERATOR
    from huit.access.permissions import MANAGE_SEAT
    from huit.referee.erasing import erase_name
    from huit.referee.referee import Ask

    with open_referee() as referee:
        erase_name(referee, Ask(OPERATOR, MANAGE_SEAT, game.strip().lower(), seat))
    click.echo(f"Erased the name of seat {seat}.")
