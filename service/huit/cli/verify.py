"""`huit verify` and `huit replay`: record files, with no server and no database."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TypeVar

import click
import orjson

from huit.cli import NO_VERDICT
from huit.cli.common import file_at, games_with_progress, with_progress
from huit.library.verdict import conclude, read_and_check
from huit.record import files
from huit.record.answers import parse_receipts
from huit.record.narrator import Narrator
from huit.record.seal import Json
from huit.record.verify.file import WORST_FIRST, Known
from huit.record.verify.game import EXIT_CODES, SOUND, Report
from huit.record.verify.statements import number_in
from huit.record.verify.summary import line_of, summary_of
from huit.text import ENGLISH, LANGUAGES, BadValue, Language, about, message, printable

T = TypeVar("T")


def _system_language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    spoken = re.split("[^a-z]", locale)[0]
    return spoken if spoken in LANGUAGES else ENGLISH


def _each(read: Callable[[str], list[T]]) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], list[T]]:
    def callback(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[T]:
        found = []
        for typed in given:
            try:
                found += read(typed)
            except BadValue as error:
                raise click.BadParameter(about(printable(typed), error.text).say(context.params["language"])) from None
        return found

    return callback


_language = click.option(
    "--lang", "language", type=click.Choice(LANGUAGES, case_sensitive=False), default=_system_language, is_eager=True
)
_keys = click.option(
    "--key",
    "keys",
    multiple=True,
    callback=_each(files.parse_keys),
    help="Trust only this public key: 64 hex digits, or a file saved from /v1/keys. May be repeated.",
)
_seat_keys = click.option(
    "--seat-key",
    "seat_keys",
    metavar="SEAT=HEX",
    multiple=True,
    callback=_each(lambda typed: [files.parse_seat_key(typed)]),
    help="Demand that this player's public key vouches for all that a person did at this seat. May be repeated.",
)


class Audit(click.Command):
    """A command whose exit code is a verdict. A failure of its own must not pass for one, as Python's 1 would."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _or_no_verdict():  # keys and receipts are read here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _or_no_verdict():
            super().invoke(ctx)


@contextmanager
def _or_no_verdict() -> Iterator[None]:
    try:
        yield
        return
    except (click.ClickException, click.exceptions.Exit):
        raise
    except MemoryError:
        cause = "there is not enough memory"
    except KeyboardInterrupt:
        cause = "it was interrupted"
    except OSError as error:
        cause = f"the output cannot be written ({error.strerror})"
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would fail at it again as it exits
    except Exception as error:
        cause = f"Huit itself failed ({printable(repr(error)[:200])})"
    with suppress(OSError):
        click.echo(f"Error: no verdict, because {cause}.", err=True)
    sys.exit(NO_VERDICT)


@click.command(cls=Audit)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@_keys
@_seat_keys
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    callback=_each(lambda typed: parse_receipts(files.read_bytes(Path(typed)))),
    help="A file of the server's answers that a player kept, to hold each FILE against. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each file.")
@_language
def verify(
    paths: tuple[str, ...],
    keys: list[str],
    seat_keys: list[tuple[int, str]],
    receipts: list[Json],
    as_json: bool,
    language: Language,
) -> None:
    """Check games, matches or exports: hashes, links, signatures, players' proofs, a full replay, and the seal.

    FILE may also be the answers that a player kept, which need --key, or - for standard input.

    Exits with 0 for valid, 1 for invalid, 2 for not a record and 3 for incomplete; for several files, the worst.
    Exits with 4 if it could not finish, as when memory runs out.
    """
    known, verdicts = Known(keys, receipts, seat_keys), set()
    games: set[str] = set()
    for path in with_progress(paths, len(paths), "Verifying"):
        with _as_usage_error(language):
            summary, text, its_games = conclude(path, file_at(path), known, language, games_with_progress)
        verdicts.add(summary["verdict"])
        games.update(its_games)
        print(orjson.dumps(summary).decode() if as_json else text, flush=True)
    worst = next(verdict for verdict in WORST_FIRST if verdict in verdicts)
    if worst in SOUND and (stray := known.stray_receipt(games)):
        raise click.UsageError(stray.say(language))
    sys.exit(EXIT_CODES[worst])


@click.command(cls=Audit)
@click.argument("path", metavar="FILE")
@click.option("--at", "seq", type=click.IntRange(0), metavar="SEQ", help="Show the whole table after this entry.")
@click.option("--deal", type=click.IntRange(1), metavar="N", help="Of a match, tell only this deal. The first is 1.")
@_keys
@_seat_keys
@_language
def replay(
    path: str, seq: int | None, deal: int | None, keys: list[str], seat_keys: list[tuple[int, str]], language: Language
) -> None:
    """Tell a game or a match move by move, with its disputes, as far as it verifies. Takes and exits as `verify`."""
    known = Known(keys, (), seat_keys)
    checked = read_and_check(file_at(path), known)
    if deal and deal > len(checked.records) > 0:
        too_far = message("the record ends at deal {last}", last=len(checked.records))
        raise click.BadParameter(too_far.say(language), param_hint="--deal")
    if seq is not None and not deal and len(checked.records) > 1:
        raise click.BadParameter(message("say of which deal, with --deal").say(language), param_hint="--at")
    for number, (record, report) in enumerate(zip(checked.records, checked.reports, strict=False), 1):
        if deal in (None, number):
            heading = checked.heading(number)
            for line in chain([heading.say(language)] if heading else [], _told(record, report, seq, language)):
                click.echo(line)
    if checked.sheet and not deal and seq is None:
        for line in Narrator(checked.records[-1], language).sheet(checked.sheet):
            click.echo(line)
    click.echo(line_of(summary_of(path, checked, known, language), checked, language))
    sys.exit(EXIT_CODES[checked.overall.verdict])


def _told(record: Json, report: Report, seq: int | None, language: Language) -> Iterator[str]:
    if report.verdict == "invalid" and report.entry is None:  # it differs from its seal, perhaps in these
        record = {**record, "names": []}
    narrator = Narrator(record, language, report.is_sealed)
    last = max((number_in(entry, "seq") for entry in record["entries"]), default=0)
    if seq is None:
        disputes = record.get("disputes", []) if report.verdict in SOUND else []
        return narrator.story(report.entry, report.steps, report.remedy, disputes)
    if seq < len(report.steps):
        return narrator.table(report.steps[seq].game)
    if seq > last:
        too_far = message("the record ends at entry {last}", last=last)
        raise click.BadParameter(too_far.say(language), param_hint="--at")
    return iter(
        [message("The table cannot be shown: that needs a sound record of a game that has ended.").say(language)]
    )


@contextmanager
def _as_usage_error(language: Language) -> Iterator[None]:
    """For a receipt that is itself not genuine."""
    try:
        yield
    except BadValue as error:
        raise click.UsageError(error.text.say(language)) from None
