"""`huit verify` and `huit replay`: record files, with no server and no database."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypedDict, TypeVar

import click
import orjson

from huit.cli.common import with_progress
from huit.launcher import NO_VERDICT
from huit.record import files
from huit.record.narrate import Narrator
from huit.record.seal import Json
from huit.record.verify import EXIT_CODES, Report, Verdict
from huit.record.verify import verify as verify_record
from huit.text import ENGLISH, LANGUAGES, BadValue, Language, about, filled, joined, message, printable

T = TypeVar("T")

_WORST_FIRST: tuple[Verdict, ...] = ("invalid", "not_a_record", "incomplete", "valid")


class Checked(NamedTuple):
    record: Json
    report: Report
    receipts: Sequence[Json] = ()


class Summary(TypedDict):
    """What `--json` prints for a file."""

    file: str
    verdict: Verdict
    entry: int | None
    reason: str | None
    game: str | None
    entries: int
    refusals: int
    disputes: int
    receipts: int
    receipts_not_in_file: int
    keys: list[str]
    key_pinned: bool
    sandbox: bool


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
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    callback=_each(lambda typed: files.parse_receipts(files.read_bytes(Path(typed)))),
    help="A file of entries or refusals that a player kept, as the server answered them. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each file.")
@_language
def verify(paths: tuple[str, ...], keys: list[str], receipts: list[Json], as_json: bool, language: Language) -> None:
    """Check records: hashes, links, signatures, the commitment, and a full replay. FILE may be - for standard input.

    Exits with 0 for valid, 1 for invalid, 2 for not a record and 3 for incomplete; for several files, the worst.
    Exits with 4 if it could not finish, as when memory runs out.
    """
    verdicts, unused = set(), {str(receipt["body"].get("game")) for receipt in receipts}
    for path in with_progress(paths, len(paths), "Verifying"):
        checked = _check(path, keys, receipts, language)
        verdicts.add(checked.report.verdict)
        unused.discard(checked.record.get("game", ""))
        summary = _summary(path, checked, bool(keys), language)
        print(orjson.dumps(summary).decode() if as_json else _line(summary, language), flush=True)
    worst = next(verdict for verdict in _WORST_FIRST if verdict in verdicts)
    if unused and worst in ("valid", "incomplete"):
        stray = message("a receipt is for game {game}, whose record was not given", game=printable(min(unused)))
        raise click.UsageError(stray.say(language))
    sys.exit(EXIT_CODES[worst])


@click.command(cls=Audit)
@click.argument("path", metavar="FILE")
@click.option("--at", "seq", type=click.IntRange(0), metavar="SEQ", help="Show the whole table after this entry.")
@_keys
@_language
def replay(path: str, seq: int | None, keys: list[str], language: Language) -> None:
    """Tell a recorded game move by move, as far as it verifies. Exits as `verify` does."""
    checked = _check(path, keys, [], language)
    record, report = checked.record, checked.report
    narrator, count = Narrator(record, language), len(record.get("entries", []))
    if seq is None:
        lines = narrator.story(count if report.entry is None else report.entry, report.steps) if count else iter(())
    elif seq < len(report.steps):
        lines = narrator.table(report.steps[seq].game)
    elif count and seq >= count:
        too_far = message("the record ends at entry {last}", last=count - 1)
        raise click.BadParameter(too_far.say(language), param_hint="--at")
    else:
        hidden = message("The table cannot be shown: that needs a sound record of a game that has ended.")
        lines = iter([hidden.say(language)])
    for line in lines:
        click.echo(line)
    click.echo(_line(_summary(path, checked, bool(keys), language), language))
    sys.exit(EXIT_CODES[report.verdict])


def _check(path: str, keys: list[str], receipts: list[Json], language: Language) -> Checked:
    try:
        record = files.parse_record(files.read_bytes(Path("/dev/stdin" if path == "-" else path)))
    except BadValue as error:
        return Checked({}, Report("not_a_record", error.text))
    own = [receipt for receipt in receipts if receipt["body"].get("game") == record["game"]]
    try:
        return Checked(record, verify_record(record, keys, own), own)
    except BadValue as error:
        raise click.UsageError(error.text.say(language)) from None


def _summary(path: str, checked: Checked, pinned: bool, language: Language) -> Summary:
    record, report = checked.record, checked.report
    sound = report.verdict in ("valid", "incomplete")
    held = {sealed["hash"] for sealed in record["entries"] + record.get("refusals", [])} if sound else set()
    return {
        "file": printable(path),
        "verdict": report.verdict,
        "entry": report.entry,
        "reason": report.why.say(language) if report.why else None,
        "game": record.get("game"),
        "entries": len(record.get("entries", [])),
        "refusals": len(record.get("refusals", [])),
        "disputes": len(record.get("disputes", [])),
        "receipts": len(checked.receipts),
        "receipts_not_in_file": sum(receipt["hash"] not in held for receipt in checked.receipts) if sound else 0,
        "keys": sorted({entry["body"]["key"] for entry in record["entries"]}) if sound else [],
        "key_pinned": pinned,
        "sandbox": sound and record["entries"][0]["body"]["action"].get("sandbox") is True,
    }


def _line(summary: Summary, language: Language) -> str:
    verdict = {
        "valid": message("valid: entries {entries}, refusals {refusals}, disputes {disputes}, receipts {receipts}."),
        "invalid": message("invalid at entry {entry}: {reason}."),
        "not_a_record": message("not a record: {reason}."),
        "incomplete": message("incomplete: {reason}."),
    }[summary["verdict"]]
    parts = [verdict]
    if summary["sandbox"]:
        parts.append(message("A sandbox game: its creator chose the cards."))
    if summary["receipts_not_in_file"]:
        parts.append(message("Refusals that you kept and that the file lacks: {receipts_not_in_file}."))
    if summary["keys"] and not summary["key_pinned"]:
        parts.append(message("The key ({keys}) came from the file: pin it with --key."))
    facts = {**summary, "keys": ", ".join(summary["keys"]), "reason": (summary["reason"] or "").rstrip(".")}
    return f"{summary['file']}: {filled(joined(parts), facts).say(language)}"
