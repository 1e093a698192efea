"""What several subcommands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from huit.settings import CannotStart, Settings

if TYPE_CHECKING:
    from huit.referee.referee import Referee

T = TypeVar("T")


def read_settings() -> Settings:
    try:
        return Settings.from_environment()
    except CannotStart as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def open_referee(create: bool = False) -> Iterator["Referee"]:
    """On a migrated database. Unless `create`, a missing one is an error: the command may be in the wrong folder."""
    from huit.referee.problems import Problem
    from huit.referee.referee import Referee
    from huit.storage.database import Database, Unavailable
    from huit.storage.migrate import upgrade

    settings = read_settings()
    scheme, _, path = settings.database_url.partition(":///")
    if scheme.startswith("sqlite") and not create and not Path(path).exists():
        raise click.ClickException(f"there is no database at {path}: set HUIT_DATA_DIR or HUIT_DATABASE_URL")
    try:
        with closing(Database(settings.database_url)) as database:
            upgrade(database)
            yield Referee(settings, database)
    except CannotStart as error:
        raise click.ClickException(str(error)) from None
    except Unavailable as error:
        raise click.ClickException(f"the database cannot be used: {error}") from None
    except Problem as problem:
        raise click.ClickException(problem.detail.en) from None


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """A progress bar on standard error, when there are many items and someone is watching."""
    if total < 10 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=sys.stdout.isatty()) as progress:
        yield from progress.track(items, total, description=label)
