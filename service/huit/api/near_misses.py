"""A misspelt query parameter must not pass in silence. Any other is ignored: clients add their own to defeat caches."""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from huit.referee.problems import Invalid
from huit.text import message, quoted


def refuse_near_misses(given: Iterable[str], taken: Collection[str]) -> None:
    misses = [
        (quoted(typed)[1:-1], message("is not a parameter here, but {name} is", name=name))
        for typed in given
        if typed not in taken
        for name in taken
        if _is_near(_letters(typed), _letters(name))
    ]
    if misses:
        raise Invalid(misses)


def _is_near(typed: str, name: str) -> bool:
    if len(typed) < len(name) - 1:
        return False  # another word, as `tick` is beside `ticket`
    return (
        typed[:4] == name[:4]  # seat_id, language, state
        or sorted(typed) == sorted(name)  # wiat
        or SequenceMatcher(None, typed, name).ratio() >= 0.8  # limt, but not salt
    )


def _letters(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name[:40].lower())
