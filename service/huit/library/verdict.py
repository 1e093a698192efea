"""`huit.verify`: from whatever a caller has, a path or JSON in any form, to a verdict."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any

from huit import jsontext
from huit.record import export_file, files
from huit.record.answers import parse_receipts, read_answers
from huit.record.keep_file import is_keep, read_evidence
from huit.record.seal import Json
from huit.record.verify.export import check_export
from huit.record.verify.file import Checked, Known, check
from huit.record.verify.game import EXIT_CODES, SOUND, Report, Validity
from huit.record.verify.gathered import check_answers
from huit.record.verify.kept import check_kept
from huit.record.verify.statements import game_of
from huit.record.verify.summary import Conclusion, Summary, line_of, summary_of
from huit.rules.readers import Choice, read_field
from huit.text import ENGLISH, LANGUAGES, BadValue, Language, message

# JSON: parsed already, as text or bytes, in an open file, or in the file at this path.
Document = Mapping[str, Any] | list[Any] | str | bytes | IO[Any] | PathLike[str]
# Reads an export's games, perhaps showing progress.
ReadGames = Callable[[io.BufferedReader], Iterator[export_file.GameLine]]


def conclude(
    name: str, document: Document, known: Known, language: Language, read_games: ReadGames = export_file.read_games
) -> Conclusion:
    """Of a game, a match, an export or kept answers. Raises BadValue if a receipt is itself not genuine."""
    with ExitStack() as held:
        try:
            content = _content(document, held)
        except BadValue as error:
            checked = Checked(Report("not_a_record", error.text))
        else:
            if not isinstance(content, bytes):
                return check_export(name, read_games(content), known, language)
            checked = read_and_check(content, known)
    summary = summary_of(name, checked, known, language)
    return Conclusion(summary, line_of(summary, checked, language), set(map(game_of, checked.receipts)))


def read_and_check(document: Document, known: Known) -> Checked:
    """Of a game, a match or kept answers. Raises BadValue if a receipt is itself not genuine."""
    try:
        with ExitStack() as held:
            content = _content(document, held)
        if not isinstance(content, bytes):
            raise BadValue(message("it is an export: each of its lines but the first and the last is a game's record"))
        check_it = _check_for(content)
    except BadValue as error:
        return Checked(Report("not_a_record", error.text))
    return check_it(known)


def _check_for(content: bytes) -> Callable[[Known], Checked]:
    """By the kind of file. A damaged record has statements too, but must not pass for answers."""
    try:
        parsed = jsontext.parse(content)
        if is_keep(parsed):
            return partial(check_kept, read_evidence(parsed))
        return partial(check, files.as_record_or_match(parsed))
    except BadValue:
        with suppress(BadValue):
            if not (answers := read_answers(content)).are_records:
                return partial(check_answers, answers)
        raise


def _bytes_of(document: Document) -> bytes:
    return files.read_bytes(path) if (path := _path_in(document)) else files.within_bounds(_written_out(document))


def _path_in(document: Document) -> Path | None:
    if isinstance(document, str):
        is_content = document.lstrip("\ufeff \t\r\n")[:1] in ("{", "[", "<", "")
        return Path(document) if document.isprintable() and not is_content else None
    return Path(document) if isinstance(document, PathLike) else None


def _content(document: Document, held: ExitStack) -> bytes | io.BufferedReader:
    """An export is left to be read line by line."""
    if path := _path_in(document):
        file = held.enter_context(files.opened(path))
        return file if export_file.is_export(files.beginning_of(file)) else files.read_all(file)
    data = _written_out(document)
    return io.BufferedReader(io.BytesIO(data)) if export_file.is_export(data) else files.within_bounds(data)


def _written_out(document: Any) -> bytes:
    """What was parsed is written out again, so that it meets every check that a file does."""
    if hasattr(document, "read"):
        document = document.read()
    if isinstance(document, bytes | bytearray):
        return bytes(document)
    try:
        return (document if isinstance(document, str) else json.dumps(document, separators=(",", ":"))).encode()
    except (TypeError, ValueError, RecursionError):
        raise BadValue(message("it holds something that JSON cannot")) from None


@dataclass(frozen=True)
class Verdict:
    """What `huit verify` says of a record. It is true only if the record is valid."""

    verdict: Validity
    entry: int | None  # the first that is at fault
    reason: str | None
    signed_throughout: list[int]  # seats
    details: Summary = field(repr=False)  # all that `--json` prints
    line: str = field(repr=False)  # what the command prints

    @property
    def sealed(self) -> bool:
        return self.details["sealed"]

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    def __bool__(self) -> bool:
        return self.verdict == "valid"

    def __str__(self) -> str:
        return self.line


def verify(
    record: Document,
    *,
    keys: str | PathLike[str] | Iterable[str | PathLike[str]] | Mapping[str, Any] | None = None,
    receipts: Document | None = None,
    seat_keys: Mapping[int, str | Iterable[str]] | None = None,
    language: Language = ENGLISH,
) -> Verdict:
    """Check a game's record, a match's, an export, or kept answers. What is wrong with it is in the verdict.

    `keys` pins the server's public keys, `seat_keys` those of the players, and `receipts` are the answers that a
    player kept. Raises ValueError if one of those cannot be used.
    """
    known = Known(
        () if keys is None else read_field("keys", _server_keys, keys),
        () if receipts is None or receipts == [] else read_field("receipts", _receipts, receipts),
        () if seat_keys is None else read_field("seat_keys", _seat_keys, seat_keys),
    )
    language = read_field("language", Choice(LANGUAGES), language)
    name = fspath(path) if (path := _path_in(record)) else "record"
    summary, text, games = conclude(name, record, known, language)
    if summary["verdict"] in SOUND and (stray := known.stray_receipt(games)):
        raise BadValue(stray)
    return Verdict(summary["verdict"], summary["entry"], summary["reason"], summary["signed_throughout"], summary, text)


def _receipts(given: Document) -> list[Json]:
    return parse_receipts(_bytes_of(given))


def _server_keys(given: Any) -> list[str]:
    """To give none is an error, since the record would seem to have been held against them."""
    if isinstance(given, Mapping):  # the answer of /v1/keys, or the table in it
        table = given.get("keys", given)
        given = list(table.values()) if isinstance(table, Mapping) else [table]
    return [key for typed in _each(given) or [""] for key in files.parse_keys(str(typed))]


def _seat_keys(given: Any) -> list[tuple[int, str]]:
    """A seat with no key is an error, since it would seem to be pinned."""
    with suppress(AttributeError, BadValue):
        return [files.parse_seat_key(f"{seat}={key}") for seat, keys in given.items() for key in _each(keys) or [""]]
    raise BadValue(message("must give, by seat, a public key as 64 hex digits, or a list of them"))


def _each(some: Any) -> list[Any]:
    return list(some) if isinstance(some, Iterable) and not isinstance(some, str | bytes) else [some]
