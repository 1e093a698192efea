"""What an app may note in its own games: its id for each person, and its metadata."""

from typing import Any

from huit.api.schemas.fields import Value, checked_text
from huit.rules.readers import as_object
from huit.text import BadValue, message, quoted

MAX_PLAYER = 128
MAX_METADATA_NAMES = 20
MAX_METADATA_BYTES = 2048


def player(doc: str, **options: Any) -> Value:
    return Value(
        _read_player, {"type": "string", "minLength": 1, "maxLength": MAX_PLAYER}, doc, required=False, **options
    )


def metadata(doc: str, **options: Any) -> Value:
    shape = {
        "type": "object",
        "description": "Strings by name. Names and values take 2,048 bytes of UTF-8 at most, in all.",
        "additionalProperties": {"type": "string"},
        "maxProperties": MAX_METADATA_NAMES,
    }
    return Value(_read_metadata, shape, doc, "Metadata", **options)


def _read_player(value: Any) -> str:
    """An id is compared as it is, less the spaces around it. Many apps' ids are numbers."""
    if type(value) not in (str, int):
        raise BadValue(message("must be a string"))
    return checked_text(str(value).strip(), MAX_PLAYER)


def _read_metadata(value: Any) -> dict[str, str]:
    named = as_object(value)
    if len(named) > MAX_METADATA_NAMES:
        raise BadValue(message("has more than {most} items", most=MAX_METADATA_NAMES))
    for name, text in named.items():
        if not isinstance(text, str):
            raise BadValue(message("must be a string"), quoted(name)[1:-1] or '""')
    if sum(len(f"{name}{text}".encode()) for name, text in named.items()) > MAX_METADATA_BYTES:
        raise BadValue(message("takes more than {most} bytes", most=MAX_METADATA_BYTES))
    return named
