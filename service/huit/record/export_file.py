"""The file that `huit export` writes: JSON Lines, so that any number of games is read in the memory of one.

A first line names the format. Each game is a line, which is its record with one more member, `kept`. A last line counts
the games, which shows that the file is whole.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypedDict

from huit import jsontext
from huit.record import files
from huit.record.bodies import Secret
from huit.record.seal import Json
from huit.text import BadValue, Text, about, counted, message, needs_a_later_huit, quoted

FORMAT = 1
FIRST_LINE = {"huit_export": FORMAT}

_BEGINNING = re.compile(r'[\s\ufeff]*\{\s*"huit_export"')
_PACKED = (b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh")  # gzip, zip, zstd, xz and bzip2


Comparison = Literal["earlier", "same", "later"]  # a copy of a game, beside another


class GameLine(NamedTuple):
    """A game, or why the line holds none."""

    number: int
    record: Json | None
    why: Text | None = None


def last_line(games: int) -> Json:
    return {"games": games}


def is_export(beginning: bytes) -> bool:
    return _BEGINNING.match(beginning[:200].decode(json.detect_encoding(beginning), "ignore")) is not None


def why_not_an_export(beginning: bytes) -> Text:
    if not beginning.strip():
        return message("it is empty")
    if beginning.startswith(_PACKED):
        return message("it is compressed: unpack it first")
    if beginning.startswith((b"SQLite format", b"PGDMP")):
        return message("it is a database or its backup: restore it, then use `huit export` or `huit db copy`")
    return message("it was not written by `huit export`; a game's own record lacks part of what a server keeps")


def read_games(file: io.BufferedReader) -> Iterator[GameLine]:
    """Raises BadValue for a fault of the whole file, once every game before that has been given."""
    games, is_closed = 0, True
    for number, text in _lines(file):
        try:
            value = jsontext.parse(text.encode(errors="surrogateescape"))
            is_a_mark = isinstance(value, dict) and value.keys() in ({"huit_export"}, {"games"})
            line = None if is_a_mark else GameLine(number, files.as_record(value))
        except BadValue as error:
            if text.strip() == "{":
                raise BadValue(message("it was indented, but must have one game on each line: try `jq -c .`")) from None
            line = GameLine(number, None, about(message("line {number}", number=number), error.text))
        if line:
            games, is_closed = games + 1, False
            yield line
        elif "games" in value:
            _check_count(value["games"], games)
            games, is_closed = 0, True  # another export may follow, as after `cat`
        elif not is_closed:
            break
        else:
            _check_format(value["huit_export"])
            is_closed = False
    if not is_closed:
        raise BadValue(counted("it was cut short, after {count} game", "it was cut short, after {count} games", games))


def _lines(file: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Those that are not blank, in whichever encoding the file was saved again."""
    text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="surrogateescape")
    number = 0
    try:
        while line := text.readline(files.MAX_BYTES):
            number += 1
            if len(line) == files.MAX_BYTES:
                raise BadValue(message("line {number} is longer than 32 MB", number=number))
            if line.strip():
                yield number, line
    except UnicodeError:
        raise BadValue(message("it cannot be read as text after line {number}", number=number)) from None
    except OSError as error:
        raise files.unreadable(error) from None
    finally:
        if not file.closed:
            text.detach()  # the file is the caller's to close


def _check_format(found: Any) -> None:
    if found != FORMAT:
        raise BadValue(needs_a_later_huit(message("it is an export of format {found}", found=quoted(found))))


def _check_count(said: Any, found: int) -> None:
    if said != found:
        why = message(
            "its last line gives {said} as its number of games, but it has {found}", said=quoted(said), found=found
        )
        raise BadValue(why)


def secret_in(record: Json) -> Json | None:
    """That of a game which has not ended."""
    match record:
        case {"kept": {"secret": dict(secret)}}:
            return secret
    return None


class Kept(TypedDict):
    secret: Secret | None  # until the game has ended, when its log has it
    bots: list[str | None]  # as it was created
    bot_ms: int
    next: str | None
    refusal_counts: list[int]  # by seat, with those that were not stored
    app: str | None
    app_label: str | None
    players: list[dict[str, Any]]  # each a Seating
    metadata: dict[str, str]
    server: str  # the id of the signing key of the server that wrote the file
    token_salts: list[str | None] | None
    moved: bool  # that server has frozen it, so that it can go on elsewhere
    journeys: int  # how often it has been moved, with this time


def statements_beside_the_log(record: Json) -> Iterator[Any]:
    """All else that is signed, whether or not it has been checked."""
    yield from record.get("refusals", [])
    for dispute in record.get("disputes", []):
        parts = dispute if isinstance(dispute, dict) else {"finding": dispute}
        yield from filter(None, (parts.get("finding"), parts.get("ruling")))


def compare(ours: Json, theirs: Json) -> Comparison:
    """Raises BadValue if neither copy of a game holds all of the other. Names and notes may have been erased."""
    for seq, (our, their) in enumerate(zip(ours["entries"], theirs["entries"], strict=False)):
        if our != their:
            raise BadValue(message("it differs from the game that is here, from entry {seq} on", seq=seq))
    our_own, their_own = (
        {json.dumps(one, sort_keys=True) for one in statements_beside_the_log(record)} for record in (ours, theirs)
    )
    adds = len(theirs["entries"]) > len(ours["entries"]) or not their_own <= our_own
    lacks = len(theirs["entries"]) < len(ours["entries"]) or not their_own >= our_own
    if adds and lacks:
        raise BadValue(message("it differs from the game that is here, in its refusals or its disputes"))
    return "later" if adds else "earlier" if lacks else "same"
