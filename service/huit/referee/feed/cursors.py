"""A reader's place in a feed, with enough to tell whether anything that they have not had is gone."""

from typing import NamedTuple

from huit.referee.paging import read_cursor
from huit.storage.feeds import Event, Head

NO_STAMP = "0"


class Cursor(NamedTuple):
    number: int = 0  # of the last event read
    deletions: int = 0  # those that the reader knows of, or that came before they began
    stamp: str = NO_STAMP  # that event's

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        return cls(*read_cursor(text, int, int, str))

    def __str__(self) -> str:
        return "-".join(map(str, self))

    def has_missed_some(self, head: Head) -> bool:
        return any(gap.deletion > self.deletions and gap.highest > self.number for gap in head.gaps)

    def is_of_another_history(self, head: Head, own_event: Event | None) -> bool:
        """As after a restore, when its number may be given to another event. Another app's cursor looks the same."""
        is_ahead = self.number > head.last or self.deletions > head.deletions
        return is_ahead or (own_event is not None and own_event.stamp != self.stamp)
