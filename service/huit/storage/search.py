"""Finding a game by what a player can say of it: the start of its id, or of a word in its names or its metadata."""

import re
import unicodedata
from collections.abc import Iterable

import regex
from sqlalchemy import ColumnElement, false, or_

from huit.storage.tables import games

_START_OF_AN_ID = re.compile("[0-9a-f]{6,}")
_ACCENTS = regex.compile(r"[\p{Block=Combining_Diacritical_Marks}\p{Default_Ignorable_Code_Point}]")
_BETWEEN_WORDS = regex.compile(r"[\s\p{Cc}\p{Dash_Punctuation}'\u2019]+")
# Unicode leaves these letters whole.
_PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"})


def searchable(texts: Iterable[str | None]) -> str:
    """For the `search` column: a line for each text, with a space before each word."""
    return "\n".join(f" {_plain(text)}" for text in texts if text)


def matches(typed: str) -> ColumnElement[bool]:
    wanted = _plain(typed)
    by_word = games.c.search.contains(f" {wanted}", autoescape=True) if wanted else false()
    return or_(by_word, games.c.id.startswith(wanted)) if _START_OF_AN_ID.fullmatch(wanted) else by_word


def _plain(text: str) -> str:
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
    return _BETWEEN_WORDS.sub(" ", letters).strip()
