"""Reading record files, and the keys that a verifier is given beside them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any

from huit import jsontext
from huit.record.seal import LATEST_FORMAT, PUBLIC_KEY, Json
from huit.record.terms import MAX_DEALS
from huit.text import BadValue, Text, about, message, needs_a_later_huit, quoted, raw_or_words, verbatim

MAX_BYTES = 32 * 1024 * 1024


def read_bytes(path: Path) -> bytes:
    with opened(path) as file:
        return read_all(file)


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise unreadable(error) from None
    with file:
        yield file


def read_all(file: BufferedReader) -> bytes:
    try:
        size = os.fstat(file.fileno()).st_size
        # A pipe has no size, so the read is bounded too.
        return within_bounds(b"" if size > MAX_BYTES else file.read(size or MAX_BYTES + 1), size)
    except OSError as error:
        raise unreadable(error) from None


def beginning_of(file: BufferedReader) -> bytes:
    """Without using it up, since the file may be a pipe."""
    try:
        return file.peek()
    except OSError as error:
        raise unreadable(error) from None


def unreadable(error: OSError) -> BadValue:
    return BadValue(message("it cannot be read: {why}", why=_why_unreadable(error)))


def within_bounds(data: bytes, size: int = 0) -> bytes:
    """`size` is that of a file which was too large to read."""
    if max(size, len(data)) > MAX_BYTES:
        raise BadValue(message("it is larger than 32 MB"))
    if not data.strip():
        raise BadValue(message("it is empty"))
    return data


def as_record_or_match(parsed: Any) -> Json:
    """Raises BadValue, with the cause, for anything else. The entries are not examined."""
    if not is_match(parsed):
        return as_record(parsed)
    check_format(parsed)
    if (
        parsed.get("format") not in (2, 3)
        or not isinstance(parsed["deals"], list)
        or not 0 < len(parsed["deals"]) <= MAX_DEALS
    ):
        raise BadValue(message("a match's record has a format and its deals, and comes from /v1/games/ID/match/record"))
    for number, deal in enumerate(parsed["deals"], 1):
        try:
            as_record(deal)
        except BadValue as error:
            raise BadValue(about(message("deal {number}", number=number), error.text)) from None
    return dict(parsed)


def is_match(parsed: object) -> bool:
    return isinstance(parsed, dict) and "deals" in parsed and "entries" not in parsed


def as_record(record: Any) -> Json:
    if not isinstance(record, dict):
        raise BadValue(message("it is not a JSON object"))
    if "code" in record and "detail" in record:
        said = quoted(record["code"])
        raise BadValue(message("it is an error from the server: {said}", said=said))
    check_format(record)  # first, since a later format may have other fields
    for name, kind in (("format", int), ("game", str), ("entries", list), ("keys", dict)):
        if type(record.get(name)) is not kind:
            raise BadValue(message('it has no valid "{name}"; a record comes from /v1/games/ID/record', name=name))
    if not record["entries"]:
        raise BadValue(message("it has no entries"))
    for name in ("names", "refusals", "disputes"):
        if not isinstance(record.get(name, []), list):
            raise BadValue(message('its "{name}" is not a list', name=name))
    return record


def check_format(record: Json) -> None:
    found = record.get("format")
    if type(found) is int and not 1 <= found <= LATEST_FORMAT:
        why = message(
            "it is in format {found}, and this Huit reads formats 1 to {latest}",
            found=quoted(found),
            latest=LATEST_FORMAT,
        )
        raise BadValue(needs_a_later_huit(why) if found > LATEST_FORMAT else why)


def parse_keys(typed: str) -> list[str]:
    """A public key in hex, or the path of a file that holds one or the answer of /v1/keys."""
    if PUBLIC_KEY.fullmatch(key := typed.strip().lower()):
        return [key]
    try:
        data = read_bytes(Path(typed))
        if PUBLIC_KEY.fullmatch(key := jsontext.decode(data).strip().lower()):
            return [key]
        match jsontext.parse(data):
            case {"keys": dict(keys)} if keys and all(PUBLIC_KEY.fullmatch(str(key)) for key in keys.values()):
                return [str(key) for key in keys.values()]
    except BadValue:
        pass
    raise BadValue(message("give the public key as 64 hex digits (not its id), or a file saved from /v1/keys"))


def parse_seat_key(typed: str) -> tuple[int, str]:
    """`SEAT=HEX`."""
    found = re.fullmatch(r"\s*([0-9])\s*=\s*([0-9a-f]{64})\s*", typed.lower())
    if found is None:
        raise BadValue(
            message("give a seat, 0 to 9, and its player's public key as 64 hex digits, as in 0=3b6a27bc...")
        )
    return int(found[1]), found[2]


def _why_unreadable(error: OSError) -> Text:
    """The system says it in English only."""
    words = {
        FileNotFoundError: message("there is no such file"),
        IsADirectoryError: message("it is a folder"),
        PermissionError: message("permission is denied"),
    }
    return raw_or_words(str(error.strerror), words.get(type(error)) or verbatim(str(error.strerror)))
