"""Lists in pages. A cursor is the place of the last item given, so a page never shifts."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from huit.referee.problems import invalid

T = TypeVar("T")

_PARTS = {int: "([0-9]{1,15})", str: "([0-9a-f]{1,32})"}


def page(found: list[T], limit: int, place: Callable[[T], tuple[object, ...]]) -> tuple[list[T], dict[str, Any]]:
    """`found` was fetched with a limit one higher, to learn whether more follow."""
    has_more = len(found) > limit
    cursor = "-".join(map(str, place(found[limit - 1]))) if has_more else None
    return found[:limit], {"has_more": has_more, "next": cursor}


def read_cursor(cursor: str | None, *kinds: type) -> Any:
    if cursor is None:
        return None
    match = re.fullmatch("-".join(_PARTS[kind] for kind in kinds), cursor)
    if match is None:
        raise invalid("after", "must be the `next` of an earlier page", "doit être le `next` d'une page précédente")
    return tuple(kind(part) for kind, part in zip(kinds, match.groups(), strict=True))
