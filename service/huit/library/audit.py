"""`huit.verify`: the command's check, as a function."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any

from huit.library.summaries import Checked, Known, Summary, check, line_of, summary_of
from huit.record import files
from huit.record import verify as records
from huit.record.seal import Json
from huit.rules.readers import Choice, read_field
from huit.text import ENGLISH, LANGUAGES, BadValue, Language, message

# JSON: parsed already, as text or bytes, in an open file, or in the file at this path.
Document = Mapping[str, Any] | list[Any] | str | bytes | IO[Any] | PathLike[str]


@dataclass(frozen=True)
class Verdict:
    """What `huit verify` says of a record. It is true only if the record is valid."""

    verdict: records.Verdict
    entry: int | None  # the first that is at fault
    reason: str | None
    signed_throughout: list[int]  # seats
    details: Summary = field(repr=False)  # all that `--json` prints
    line: str = field(repr=False)  # what the command prints

    @property
    def exit_code(self) -> int:
        return records.EXIT_CODES[self.verdict]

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
    """Check the record of a game or of a match. Whatever is wrong with it is in the verdict, and is never raised.

    `keys` pins the server's public keys, `seat_keys` those of the players, and `receipts` are the answers that a
    player kept. Raises ValueError if one of those cannot be used.
    """
    known = Known(
        () if keys is None else read_field("keys", _server_keys, keys),
        () if receipts is None or receipts == [] else read_field("receipts", _receipts, receipts),
        () if seat_keys is None else read_field("seat_keys", _seat_keys, seat_keys),
    )
    language = read_field("language", Choice(LANGUAGES), language)
    checked = read_and_check(record, known)
    if checked.overall.verdict in records.SOUND and (stray := known.stray_receipt(checked.games)):
        raise BadValue(stray)
    summary = summary_of(fspath(path) if (path := _path_in(record)) else "record", checked, known, language)
    return Verdict(
        summary["verdict"],
        summary["entry"],
        summary["reason"],
        summary["signed_throughout"],
        summary,
        line_of(summary, checked, language),
    )


def read_and_check(record: Document, known: Known) -> Checked:
    """Raises BadValue if a receipt is itself not genuine."""
    try:
        parsed = files.parse_record_or_match(bytes_of(record))
    except BadValue as error:
        return Checked(records.Report("not_a_record", error.text))
    return check(parsed, known)


def bytes_of(document: Document) -> bytes:
    """What was parsed is written out again, so that it meets every check that a file does."""
    if path := _path_in(document):
        return files.read_bytes(path)
    if hasattr(document, "read"):
        document = document.read()
    if isinstance(document, bytes | bytearray):
        return files.within_bounds(bytes(document))
    try:
        text = document if isinstance(document, str) else json.dumps(document, separators=(",", ":"))
        data = text.encode()
    except (TypeError, ValueError, RecursionError):
        raise BadValue(message("it holds something that JSON cannot")) from None
    return files.within_bounds(data)


def _path_in(document: Document) -> Path | None:
    if isinstance(document, str):
        is_json = document.lstrip("\ufeff \t\r\n")[:1] in ("{", "[", "<", "")
        return Path(document) if document.isprintable() and not is_json else None
    return Path(document) if isinstance(document, PathLike) else None


def _receipts(given: Document) -> list[Json]:
    return files.parse_receipts(bytes_of(given))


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
