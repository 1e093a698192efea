"""Instants: milliseconds since 1970 inside, RFC 3339 in UTC outside."""

import re
import sys
import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from huit.text import BadValue, message

JUMP_MS = 500
DOUBT_MS = 10_000

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TOO_LATE = "9999"  # a deadline must still be possible to write
_MILLISECOND = timedelta(milliseconds=1)


class SteadyClock:
    """The system's time, except that a jump is believed only once it has lasted.

    An instant in a log cannot be taken back: one wrong second would time out every turn, and date what follows.
    """

    def __init__(self) -> None:
        self._offset = _system() - _elapsed()
        self._doubted_since: int | None = None

    def now(self) -> int:
        elapsed, system = _elapsed(), _system()
        if abs(system - elapsed - self._offset) > JUMP_MS:
            since = self._doubted_since = self._doubted_since or elapsed
            if elapsed - since < DOUBT_MS:
                return elapsed + self._offset
        self._offset, self._doubted_since = system - elapsed, None
        return system


def _system() -> int:
    return time.time_ns() // 1_000_000


def _elapsed() -> int:
    if sys.platform == "linux":
        return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 1_000_000  # it counts sleep, so waking is no jump
    return time.monotonic_ns() // 1_000_000


_CLOCK = SteadyClock()


def now() -> int:
    return _CLOCK.now()


def to_text(instant: int) -> str:
    seconds, milliseconds = divmod(instant, 1000)
    return f"{_second(seconds)}.{milliseconds:03d}Z"


def _from_datetime(moment: datetime) -> int:
    """It must have a time zone."""
    return (moment - _EPOCH) // _MILLISECOND


def from_text(text: object) -> int | None:
    """None unless `text` is an instant exactly as `to_text` writes it."""
    if not isinstance(text, str):
        return None
    try:
        instant = _from_datetime(datetime.fromisoformat(text))
        return instant if to_text(instant) == text and text < _TOO_LATE else None
    except (ValueError, TypeError, OverflowError):
        return None


def from_typed(typed: str, end_of_day: bool) -> int:
    """A date or an instant, in UTC unless it says otherwise. Raises BadValue."""
    # In a URL, an offset's plus sign becomes a space when it is not escaped.
    text = re.sub(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)", r"\1+", typed.strip().upper())
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise BadValue(
            message("must be a date such as 2026-12-25, or an instant such as 2026-12-25T10:00:00Z")
        ) from None
    if end_of_day and len(text) <= len("2026-12-25"):
        moment = datetime.combine(moment, datetime.max.time())
    return _from_datetime(moment.replace(tzinfo=moment.tzinfo or UTC))


@lru_cache(maxsize=64)
def _second(seconds: int) -> str:
    return (_EPOCH + timedelta(seconds=seconds)).isoformat()[:19]
