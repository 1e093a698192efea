"""`huit.verify`: the command's check, as a function."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import Any

from huit.library.checking import Document, bytes_of, conclude, path_in
from huit.library.summaries import Known, Summary
from huit.record import files
from huit.record import verify as records
from huit.record.seal import Json
from huit.rules.readers import Choice, read_field
from huit.text import ENGLISH, LANGUAGES, BadValue, Language, message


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
    """Check a game's record, a match's, or an export. Whatever is wrong with it is in the verdict, and is never raised.

    `keys` pins the server's public keys, `seat_keys` those of the players, and `receipts` are the answers that a
    player kept. Raises ValueError if one of those cannot be used.
    """
    known = Known(
        () if keys is None else read_field("keys", _server_keys, keys),
        () if receipts is None or receipts == [] else read_field("receipts", _receipts, receipts),
        () if seat_keys is None else read_field("seat_keys", _seat_keys, seat_keys),
    )
    language = read_field("language", Choice(LANGUAGES), language)
    name = fspath(path) if (path := path_in(record)) else "record"
    summary, text, games = conclude(name, record, known, language)
    if summary["verdict"] in records.SOUND and (stray := known.stray_receipt(games)):
        raise BadValue(stray)
    return Verdict(summary["verdict"], summary["entry"], summary["reason"], summary["signed_throughout"], summary, text)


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
