"""Instants: milliseconds since 1970 inside, RFC 3339 in UTC outside."""

import re
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from huit.text import BadValue, message

JUMP_MS = 500
LARGE_JUMP_MS = 60_000
SKEW_MS = 2000  # an instant that is further in the future than this was written by a wrong clock
LEEWAY_MS = 1000  # releases dated some statements by one instance's clock alone, so a little before what they follow
DOUBT_MS = 60_000
SETTLED_MS = 3_600_000  # after a jump or a start, nothing is deleted by its age for this long
_PRECISION_MS = 100

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TOO_LATE = "9999"  # a deadline must still be possible to write
_MILLISECOND = timedelta(milliseconds=1)


class SteadyClock:
    """The system's time, except that a jump is believed only once it has lasted.

    An instant in a log cannot be taken back: one wrong second would time out every turn, and date what follows.
    """

    def __init__(self, correction: int = 0) -> None:
        self.correction = correction  # what the system's time lacks of the database's
        self.started = _elapsed()
        self.jumped: int | None = None  # when it last believed a jump; like `started`, in elapsed time
        self.shaken: int | None = None  # when it last saw one that is large enough to change anything's age
        self._doubted_since: int | None = None
        self._offset = _system() + correction - _elapsed()

    def now(self) -> int:
        elapsed, system = _elapsed(), _system() + self.correction
        if (jump := abs(system - elapsed - self._offset)) > JUMP_MS:
            self.shaken = elapsed if jump > LARGE_JUMP_MS else self.shaken
            since = self._doubted_since = self._doubted_since or elapsed
            if elapsed - since < DOUBT_MS:
                return elapsed + self._offset
            self.jumped = elapsed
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


def follow(shared_clock: Callable[[], int | None], from_the_start: bool = False) -> None:
    """Go by the database's clock, if it has one, so that all instances hold a seat to the same deadline."""
    global _CLOCK
    asked, shared = _elapsed(), shared_clock()
    margin = (_elapsed() - asked) // 2
    if shared is None or abs((correction := shared + margin - _system()) - _CLOCK.correction) <= margin + _PRECISION_MS:
        return
    if from_the_start:
        _CLOCK = SteadyClock(correction)
    else:
        _CLOCK.correction = correction


def last_jump() -> int:
    """A number that changes with each jump that is believed."""
    return _CLOCK.jumped or _CLOCK.started


def has_just_jumped() -> bool:
    now()
    return _CLOCK.shaken is not None and _elapsed() - _CLOCK.shaken < SETTLED_MS


def has_settled() -> bool:
    """A process cannot know of a jump that came before its start."""
    return _elapsed() - _CLOCK.started >= SETTLED_MS and not has_just_jumped()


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
