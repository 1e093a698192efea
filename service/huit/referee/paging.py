"""Lists in pages. A cursor is the place of the last item given, so a page never shifts."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NotRequired, TypedDict, TypeVar

import orjson
import structlog

from huit.problems import invalid
from huit.text import message, printable

T = TypeVar("T")


class Small(int):
    """In a cursor, a number for a column of 32 bits."""


_PARTS = {int: "([0-9]{1,15})", Small: "([0-9]{1,9})", str: "([0-9a-f]{1,32})"}

log = structlog.get_logger()


class PageEnd(TypedDict):
    has_more: bool
    next: str | None
    unreadable: NotRequired[list[str]]


def page(
    found: Sequence[T],
    limit: int,
    place: Callable[[T], tuple[object, ...]],
    game_of: Callable[[T], str],
    show: Callable[[T], object],
) -> tuple[list[orjson.Fragment], PageEnd]:
    """`found` was fetched with a limit one higher, to learn whether more follow. A damaged item spoils no other."""
    items, unreadable = [], []
    for item in found[:limit]:
        try:
            items.append(orjson.Fragment(orjson.dumps(show(item))))
        except Exception:
            unreadable.append(printable(game_of(item)))
            log.exception("game_damaged", game=unreadable[-1])
    has_more = len(found) > limit
    cursor = "-".join(map(str, place(found[limit - 1]))) if has_more else None
    end: PageEnd = {"has_more": has_more, "next": cursor}
    return items, {**end, "unreadable": unreadable} if unreadable else end


def read_cursor(cursor: str | None, *kinds: type) -> Any:
    if cursor is None:
        return None
    match = re.fullmatch("-".join(_PARTS[kind] for kind in kinds), cursor)
    if match is None:
        raise invalid("after", message("must be the `next` of an earlier page"))
    return tuple(part if kind is str else int(part) for kind, part in zip(kinds, match.groups(), strict=True))
