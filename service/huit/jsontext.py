"""The one reader of JSON that people supply: request bodies, records, kept answers and presets."""

import codecs
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from huit.text import BadValue, message, quoted, raw_or_words

MAX_NESTING = 16
MAX_CONTAINERS = 1_500_000  # three times what the largest record has. Each takes far more memory than its two bytes
MAX_BROKEN = 100

COMPRESSED = (b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh")  # gzip, zip, zstd, xz and bzip2

_OBJECT = re.compile(r'\{\s*"')


class TooDeep(BadValue):
    def __init__(self) -> None:
        super().__init__(message("the JSON is nested more than {max_nesting} levels deep", max_nesting=MAX_NESTING))


def parse(data: bytes) -> Any:
    """Read UTF-8, -16 or -32, with or without a byte-order mark. Raises BadValue for anything ambiguous."""
    text = _bounded(decode(data))
    with _reading():
        return _checked(_DECODER.decode(text), text)


def objects_in(data: bytes) -> tuple[list[dict[str, Any]], list[int]]:
    """Each outermost object, whatever stands between them, and the line of each that is broken.

    Raises BadValue as `parse` does, but for a broken object only if it is the first, or one of many.
    """
    text = _bounded(decode(data))
    objects: list[dict[str, Any]] = []
    broken, end = [], 0
    while found := _OBJECT.search(text, end):
        with _reading():
            try:
                value, end = _DECODER.raw_decode(text, found.start())
                objects.append(_checked(value, text[found.start() : end]))
            except json.JSONDecodeError:
                broken.append(text.count("\n", 0, found.start()) + 1)
                end = found.end()
                if not objects or len(broken) > MAX_BROKEN:
                    raise
    return objects, sorted(set(broken))


def decode(data: bytes) -> str:
    if data.startswith(COMPRESSED):
        raise BadValue(message("it is compressed: unpack it first"))
    encoding = json.detect_encoding(data)
    try:
        # Saving twice can leave two marks.
        return codecs.decode(data, encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        name = encoding.upper().removesuffix("-SIG")
        raise BadValue(
            message("byte {start} is not valid {name}; save the text as UTF-8", start=error.start, name=name)
        ) from None


def _bounded(text: str) -> str:
    if _containers(text) > MAX_CONTAINERS:
        raise BadValue(message("the JSON has far more objects and lists than any record"))
    return text


def _containers(text: str) -> int:
    return text.count("[") + text.count("{")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise TooDeep from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        where = message("the JSON is broken at line {line}, column {column}", line=error.lineno, column=error.colno)
        raise BadValue(raw_or_words(f"{where.en}: {cause}", where)) from None
    except BadValue:
        raise
    except ValueError:
        raise BadValue(message("a number has too many digits")) from None


def _checked(value: Any, text: str) -> Any:
    if _containers(text) > MAX_NESTING:
        _check_nesting(value)
    if "\\u" in text:
        _check_surrogates(value)
    return value


def _check_nesting(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    if level:
        raise TooDeep


def _check_surrogates(value: Any) -> None:
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise BadValue(message("a string holds a lone surrogate, which is not a character")) from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Readers disagree on which of two equal keys counts, so neither does.
    members = dict(pairs)
    if len(members) < len(pairs):
        seen: set[str] = set()
        for name, _ in pairs:
            if name in seen:
                raise BadValue(message("the key {name} appears twice", name=quoted(name)))
            seen.add(name)
    return members


def _number(text: str) -> int | float:
    number = float(text)
    if not math.isfinite(number):
        raise BadValue(message("{text} is not a JSON number", text=quoted(text)))
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_float=_number, parse_constant=_number)
