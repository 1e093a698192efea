"""An app's feed of all that happens in its games, read page by page."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import accumulate
from typing import NamedTuple, NotRequired, TypedDict

import orjson
import structlog

from huit import times
from huit.limits.costs import Meter
from huit.problems import Problem, bad_token
from huit.referee.background.tasks import RepeatedTask
from huit.referee.background.watcher import Wait
from huit.referee.feed_events import show_events
from huit.referee.paging import read_cursor
from huit.referee.referee import Ask, Referee
from huit.storage.feeds import FeedEvent, Head
from huit.text import message

NO_STAMP = "0"

log = structlog.get_logger()

KEPT_MS = 30 * 24 * 3600 * 1000
POLL_SECONDS = 0.15  # also lets a busy app's events gather, so that they are numbered and read in batches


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

    def is_of_another_history(self, head: Head, own_event: FeedEvent | None) -> bool:
        """As after a restore, when its number may be given to another event. Another app's cursor looks the same."""
        is_ahead = self.number > head.last or self.deletions > head.deletions
        return is_ahead or (own_event is not None and own_event.stamp != self.stamp)


class FeedPage(NamedTuple):
    events: list[bytes]
    cursors: list[Cursor]  # the place after each of them
    size: int  # with those that cannot be shown
    next: Cursor
    has_more: bool
    unreadable: list[str]


class ShownFeedPage(TypedDict):
    events: list[orjson.Fragment]
    cursors: NotRequired[list[str]]
    next: str
    has_more: bool
    unreadable: NotRequired[list[str]]


class Patience(NamedTuple):
    seconds: float
    waiter: Wait
    counted: Callable[[], AbstractContextManager[None]]  # as a long poll, from the moment that it has to wait


class Expired(Problem):
    def __init__(self, resume: Cursor | None) -> None:
        why = message("Events after this cursor have expired, were purged, or were lost in a restore. Ask without it.")
        super().__init__("cursor_expired", why)
        self.resume = resume  # the same place, now knowing of the loss; None if there is no such place any more


def read_feed(referee: Referee, ask: Ask, after: str | None, limit: int, patience: Patience) -> ShownFeedPage:
    app, (wait, waiter, counted) = ask.caller, patience
    assert app.app_id is not None and app.key_id is not None
    give_up = time.monotonic() + wait
    if after == "now":
        return {"events": [], "next": str(end_of_feed(referee, app.app_id)), "has_more": False}
    cursor = None if after is None else Cursor.parse(after)
    while True:
        head = referee.store.feeds.head(app.app_id)
        if wait and cursor and cursor.number == head.last:
            with counted():
                head = _await_more(referee, app.app_id, head, give_up, waiter)
        page = read_page(referee, app.app_id, head, cursor, limit, ask.meter)
        if page.size or page.has_more or _is_over(give_up, waiter):
            break
        cursor = page.next
    if wait and referee.credentials.is_revoked(app.key_id):
        raise bad_token()
    shown: ShownFeedPage = {
        "events": list(map(orjson.Fragment, page.events)),
        "next": str(page.next),
        "has_more": page.has_more,
    }
    if page.cursors:
        shown["cursors"] = list(map(str, page.cursors))
    return {**shown, "unreadable": page.unreadable} if page.unreadable else shown


def read_page(
    referee: Referee,
    app_id: str,
    head: Head,
    after: Cursor | None,
    limit: int,
    meter: Meter,
    most_bytes: int | None = None,
) -> FeedPage:
    """The events that follow a cursor, or the oldest. `head` is a recent one. Raises Expired."""
    is_backlogged = head.has_news and referee.store.feeds.publish(app_id)
    cursor, numbered = after or Cursor(), head.last
    found = referee.store.feeds.events(app_id, cursor.number, limit + 2)
    own = found.pop(0) if found and found[0].number == cursor.number else None
    shown = show_events(referee, found[:limit], meter)
    events = found[: _how_many_fit(shown, most_bytes) if most_bytes else len(shown)]
    # The head is read last, so that it knows of every deletion that could have thinned this page.
    head = referee.store.feeds.head(app_id)
    if cursor.is_of_another_history(head, own):
        raise Expired(None)
    if after and after.has_missed_some(head):
        raise Expired(after._replace(deletions=head.deletions))
    if events:
        cursor = cursor._replace(number=events[-1].number, stamp=events[-1].stamp)
    elif cursor.number < numbered:
        cursor = Cursor(numbered)  # all up to there were deleted
    given = [(event, text) for event, text in zip(events, shown, strict=False) if text]
    return FeedPage(
        events=[text for _, text in given],
        cursors=[Cursor(event.number, head.deletions, event.stamp) for event, _ in given],
        size=len(events),
        next=cursor._replace(deletions=head.deletions),
        has_more=len(found) > len(events) or is_backlogged,
        unreadable=sorted({event.game_id for event, text in zip(events, shown, strict=False) if text is None}),
    )


def end_of_feed(referee: Referee, app_id: str) -> Cursor:
    """The place after all that has happened so far."""
    feeds = referee.store.feeds
    while feeds.publish(app_id):
        pass
    head = feeds.head(app_id)
    stamps = {event.number: event.stamp for event in feeds.events(app_id, head.last, 1)}
    return Cursor(head.last, head.deletions, stamps.get(head.last, NO_STAMP))


def _how_many_fit(shown: list[bytes | None], most_bytes: int) -> int:
    """At least one."""
    return max(1, sum(size <= most_bytes for size in accumulate(len(text or b"") for text in shown)))


def _await_more(referee: Referee, app_id: str, head: Head, give_up: float, waiter: Wait) -> Head:
    last = head.last
    while not _is_over(give_up, waiter):
        # All of a worker's readers wake together, and so share one query.
        waiter.woken.wait(min(POLL_SECONDS - time.monotonic() % POLL_SECONDS, give_up - time.monotonic()))
        head = referee.store.feeds.head(app_id)
        if head.has_news or head.last != last:
            break
    return head


def _is_over(give_up: float, waiter: Wait) -> bool:
    return time.monotonic() >= give_up or waiter.closed


class FeedUpkeep(RepeatedTask):
    """For feeds that nobody reads: news is numbered, and old events are deleted."""

    name = "feed_upkeep"
    pause_seconds = 10

    def run_once(self) -> None:
        feeds = self._referee.store.feeds
        for app_id in feeds.apps_with_news():
            while not self.stopped.is_set() and feeds.publish(app_id):
                time.sleep(0.01)  # lets moves in
        too_old = times.now() - KEPT_MS
        for app_id in feeds.apps_with_events_from_before(too_old) if times.has_settled() else ():
            while not self.stopped.is_set() and feeds.expire(app_id, too_old):
                time.sleep(0.01)
