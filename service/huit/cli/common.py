"""What several subcommands share."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from huit.record import export_file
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
def open_store(create: bool = False, migrate: bool = True) -> Iterator[tuple[Settings, "Database"]]:
    """Whatever fails inside comes out as a message."""
    from huit.problems import Problem
    from huit.referee import startup

    settings = read_settings()
    try:
        with startup.explained(settings), startup.open_database(settings, create, migrate) as database:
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


def tell(line: str) -> None:
    """Beside what the command prints for a program to read."""
    click.echo(line, err=True)


def how_many(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def file_at(typed: str) -> Path:
    return Path("/dev/stdin" if typed == "-" else typed)


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """For many items."""
    with progress_bar(label, total, worth_it=total >= 10) as show:
        for done, item in enumerate(items, 1):
            yield item
            show(done)


def games_with_progress(file: BufferedReader) -> Iterator[export_file.GameLine]:
    """An export does not begin with its number of games, so the bar goes by its bytes. A pipe has no end in sight."""
    size = os.fstat(file.fileno()).st_size
    with progress_bar("Games", None) as show:
        for done, line in enumerate(export_file.read_games(file), 1):
            yield line
            show(done, done * size // file.tell() if size else None)


@contextmanager
def progress_bar(label: str, total: int | None, worth_it: bool = True) -> Iterator[Callable[..., None]]:
    """On standard error, if someone is watching. Its function takes how many are done, and perhaps of how many."""
    if not (worth_it and sys.stderr.isatty()):
        yield lambda done, of=None: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=sys.stdout.isatty()) as progress:
        task = progress.add_task(label, total=total)
        yield lambda done, of=None: progress.update(task, completed=done, total=of)
