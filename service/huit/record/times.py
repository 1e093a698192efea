"""Instants: milliseconds since 1970 inside, RFC 3339 in UTC outside."""

import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def now() -> int:
    return time.time_ns() // 1_000_000


def to_text(instant: int) -> str:
    seconds, milliseconds = divmod(instant, 1000)
    return f"{_second(seconds)}.{milliseconds:03d}Z"


def from_text(text: object) -> int | None:
    """None unless `text` is an instant exactly as `to_text` writes it."""
    if not isinstance(text, str):
        return None
    try:
        instant = (datetime.fromisoformat(text) - _EPOCH) // _MILLISECOND
        return instant if to_text(instant) == text else None
    except (ValueError, TypeError, OverflowError):
        return None


@lru_cache(maxsize=64)
def _second(seconds: int) -> str:
    return (_EPOCH + timedelta(seconds=seconds)).isoformat()[:19]
