"""Delivering feeds to webhooks. Every worker looks for work, and a lease in the database lets one at a time do it."""

import time
from collections.abc import Callable
from functools import partial

import structlog

from huit.record import times
from huit.referee.feed.cursors import Cursor
from huit.referee.feed.reading import Expired, Page, read_page
from huit.referee.feed.webhooks import Message, message_for
from huit.referee.live.rounds import Rounds
from huit.referee.referee import Referee
from huit.storage.feeds import Head
from huit.storage.webhooks import Webhook

PAGE_SIZE = 100
PAGE_BYTES = 90_000  # some frameworks refuse a body of over 100 KB
ANSWER_SECONDS = 10
LEASE_SECONDS = ANSWER_SECONDS + 3  # if a worker dies while it delivers, another goes on after this long
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1, 300
_BUSY_SECONDS, _IDLE_SECONDS = 0.15, 1.0  # between rounds, with some webhook and with none

# Given a URL, a message and the seconds that it may take, it returns None for a success, and otherwise the cause.
Post = Callable[[str, Message, float], str | None]

log = structlog.get_logger()


def retry_seconds(failures: int) -> int:
    return int(min(FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 20), LAST_RETRY_SECONDS))


class Deliveries(Rounds):
    name = "webhook"
    pause_seconds = _BUSY_SECONDS

    def __init__(self, referee: Referee, post: Post) -> None:
        super().__init__(referee)
        self._post = post

    def round(self) -> None:
        webhooks = self._referee.webhooks.all()
        self.pause_seconds = _BUSY_SECONDS if webhooks else _IDLE_SECONDS
        due = [webhook for webhook in webhooks if webhook.not_before <= times.now()]
        for webhook, head in zip(due, self._referee.feeds.heads([one.app_id for one in due]), strict=True):
            if head.has_news or head.last != Cursor.parse(webhook.cursor).number:
                self.apart(webhook.app_id, partial(self._catch_up, webhook, head))

    def _catch_up(self, webhook: Webhook, head: Head) -> None:
        while not self.stopped.is_set():
            page, after_a_gap = self._next_page(webhook, head)
            delivered = self._deliver(webhook, page, after_a_gap)
            if delivered is None or not page.has_more:
                return
            webhook, head = delivered, self._referee.feeds.head(webhook.app_id)

    def _next_page(self, webhook: Webhook, head: Head) -> tuple[Page, bool]:
        """And whether events before it were lost. A webhook has nobody to ask again, so it goes on, and says so."""
        read = partial(read_page, self._referee, webhook.app_id, head, most_bytes=PAGE_BYTES)
        try:
            return read(Cursor.parse(webhook.cursor), webhook.page_size or PAGE_SIZE), False
        except Expired as expired:
            return read(expired.resume, webhook.page_size or PAGE_SIZE), True

    def _deliver(self, webhook: Webhook, page: Page, after_a_gap: bool) -> Webhook | None:
        """The webhook once it has moved on. None if the delivery failed, or if another worker was first."""
        store = self._referee.webhooks
        if not page.events and not after_a_gap:
            return store.save(_past(page, webhook))
        give_up = time.monotonic() + ANSWER_SECONDS  # counted from before the lease, so that it ends within it
        leased = store.save(
            webhook._replace(page_size=page.size or None, not_before=times.now() + LEASE_SECONDS * 1000)
        )
        if leased is None:
            return None
        error = self._post(
            leased.url, message_for(self._referee, leased, page, after_a_gap), give_up - time.monotonic()
        )
        if error is None:
            if after_a_gap:
                leased = self._with_error(leased, "events were deleted before they were delivered")
            return store.save(_past(page, leased))
        failures = leased.failures + 1
        retry_at = times.now() + retry_seconds(failures) * 1000
        store.save(self._with_error(leased, error)._replace(failures=failures, not_before=retry_at))
        return None

    def _with_error(self, webhook: Webhook, error: str) -> Webhook:
        log.warning("webhook_error", app=webhook.app_id, cause=error)
        return webhook._replace(error=error, error_at=times.now())


def _past(page: Page, webhook: Webhook) -> Webhook:
    return webhook._replace(cursor=str(page.next), page_size=None, not_before=0, failures=0)
