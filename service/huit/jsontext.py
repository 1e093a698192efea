"""The one reader of JSON that people supply: request bodies, record files and presets."""

import codecs
import json
import math
from typing import Any

from huit.text import BadValue, message, quoted, raw_or_words

MAX_NESTING = 16
MAX_CONTAINERS = 1_500_000  # three times what the largest record has. Each takes far more memory than its two bytes


class TooDeep(BadValue):
    def __init__(self) -> None:
        super().__init__(message("the JSON is nested more than {max_nesting} levels deep", max_nesting=MAX_NESTING))


def parse(data: bytes) -> Any:
    """Read UTF-8, -16 or -32, with or without a byte-order mark. Raises BadValue for anything ambiguous."""
    text = decode(data)
    containers = text.count("[") + text.count("{")
    if containers > MAX_CONTAINERS:
        raise BadValue(message("the JSON has far more objects and lists than any record"))
    try:
        value = _DECODER.decode(text)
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
    if containers > MAX_NESTING:
        _check_nesting(value)
    if "\\u" in text:
        _check_surrogates(value)
    return value


def decode(data: bytes) -> str:
    encoding = json.detect_encoding(data)
    try:
        # Saving twice can leave two marks.
        return codecs.decode(data, encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        name = encoding.upper().removesuffix("-SIG")
        raise BadValue(
            message("byte {start} is not valid {name}; save the text as UTF-8", start=error.start, name=name)
        ) from None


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
