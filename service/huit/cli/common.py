"""What several subcommands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import click

from huit.settings import CannotStart, Settings

if TYPE_CHECKING:
    from huit.referee.referee import Referee
    from huit.storage.database import Database

T = TypeVar("T")


def read_settings() -> Settings:
    try:
        return Settings.from_environment()
    except CannotStart as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def open_store(create: bool = False) -> Iterator[tuple[Settings, "Database"]]:
    """The migrated database. Whatever fails inside comes out as a message."""
    from huit.referee import startup
    from huit.referee.problems import Problem

    settings = read_settings()
    try:
        with startup.explained(settings), startup.open_database(settings, create) as database:
            for warning in startup.warnings(settings, database) if create else ():
                click.echo(f"Warning: {warning}.", err=True)
            yield settings, database
    except CannotStart as error:
        raise click.ClickException(str(error)) from None
    except Problem as problem:
        raise click.ClickException(problem.detail.en) from None


@contextmanager
def open_referee(create: bool = False) -> Iterator["Referee"]:
    from huit.referee.referee import Referee

    with open_store(create) as (settings, database):
        yield Referee(settings, database)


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
