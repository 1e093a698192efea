"""The one reader of JSON that people supply: request bodies, record files and presets."""

import codecs
import json
import math
from typing import Any

from huit.text import BadValue, quoted

MAX_NESTING = 16


class TooDeep(BadValue):
    def __init__(self) -> None:
        super().__init__(
            f"the JSON is nested more than {MAX_NESTING} levels deep",
            f"le JSON est imbriqué sur plus de {MAX_NESTING} niveaux",
        )


def parse(data: bytes) -> Any:
    """Read UTF-8, -16 or -32, with or without a byte-order mark. Raises BadValue for anything ambiguous."""
    text = decode(data)
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise TooDeep from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise BadValue(
            f"the JSON is broken at line {error.lineno}, column {error.colno}: {cause}",
            f"le JSON est invalide à la ligne {error.lineno}, colonne {error.colno}",
        ) from None
    except BadValue:
        raise
    except ValueError:
        raise BadValue("a number has too many digits", "un nombre a trop de chiffres") from None
    if text.count("[") + text.count("{") > MAX_NESTING:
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
            f"byte {error.start} is not valid {name}; save the text as UTF-8",
            f"l'octet {error.start} n'est pas du {name} valide ; enregistrez le texte en UTF-8",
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
        raise BadValue(
            "a string holds a lone surrogate, which is not a character",
            "une chaîne contient un demi-codet isolé, qui n'est pas un caractère",
        ) from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Readers disagree on which of two equal keys counts, so neither does.
    members = dict(pairs)
    if len(members) < len(pairs):
        seen: set[str] = set()
        for name, _ in pairs:
            if name in seen:
                raise BadValue(f"the key {quoted(name)} appears twice", f"la clé {quoted(name)} apparaît deux fois")
            seen.add(name)
    return members


def _number(text: str) -> int | float:
    number = float(text)
    if not math.isfinite(number):
        raise BadValue(f"{quoted(text)} is not a JSON number", f"{quoted(text)} n'est pas un nombre JSON")
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_float=_number, parse_constant=_number)
