"""An app's webhook: setting it, and delivering its feed there, signed as Standard Webhooks 1.0 has it.

Every worker looks for work, and a lease in the database lets one at a time do it.
"""

import hmac
import secrets
import time
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import orjson
import structlog

from huit import times
from huit.limits.costs import UNMETERED
from huit.record.seal import digest
from huit.referee.background.tasks import RepeatedTask
from huit.referee.feeds import Cursor, Expired, FeedPage, end_of_feed, read_page
from huit.referee.referee import Referee
from huit.storage.feeds import Head
from huit.storage.webhooks import Webhook

PAGE_SIZE = 100
PAGE_BYTES = 90_000  # some frameworks refuse a body of over 100 KB
ANSWER_SECONDS = 10
LEASE_SECONDS = ANSWER_SECONDS + 3  # if a worker dies while it delivers, another goes on after this long
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1, 300
_BUSY_SECONDS, _IDLE_SECONDS = 0.15, 1.0  # between runs, with some webhook and with none

log = structlog.get_logger()


class SignedPost(NamedTuple):
    headers: dict[str, str]
    body: bytes


def set_webhook(referee: Referee, app_id: str, url: str) -> tuple[str, bool]:
    """Its new secret, and whether it replaces one. A first one begins with what happens from now on."""
    webhook = Webhook(app_id, revision=0, url=url, salt=secrets.token_hex(16), cursor=str(end_of_feed(referee, app_id)))
    replaces = referee.store.webhooks.set(webhook)
    return f"whsec_{b64encode(referee.keyring.webhook_secret(app_id, webhook.salt)).decode()}", replaces


def lag_of(referee: Referee, webhook: Webhook) -> int:
    """How many events it has not acknowledged."""
    return referee.store.feeds.count_after(webhook.app_id, Cursor.parse(webhook.cursor).number)


def _signed_post(referee: Referee, webhook: Webhook, page: FeedPage, after_a_gap: bool) -> SignedPost:
    now = times.now()
    payload = {"type": "events", "timestamp": times.to_text(now), "data": list(map(orjson.Fragment, page.events))}
    body = orjson.dumps(payload | ({"after_a_gap": True} if after_a_gap else {}))
    # A retry of the same events has the same id, by which a receiver can drop it.
    message_id, seconds = f"msg_{digest(f'{webhook.app_id} {webhook.cursor} {page.next}'.encode())[:32]}", now // 1000
    secret = referee.keyring.webhook_secret(webhook.app_id, webhook.salt)
    signature = hmac.digest(secret, f"{message_id}.{seconds}.".encode() + body, "sha256")
    headers = {
        "webhook-id": message_id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    return SignedPost(headers, body)


# Given a URL, a message and the seconds that it may take, it returns None for a success, and otherwise the cause.
Post = Callable[[str, SignedPost, float], str | None]


def retry_seconds(failures: int) -> int:
    return int(min(FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 20), LAST_RETRY_SECONDS))


class Deliveries(RepeatedTask):
    name = "webhook"
    pause_seconds = _BUSY_SECONDS

    def __init__(self, referee: Referee, post: Post) -> None:
        super().__init__(referee)
        self._post = post

    def run_once(self) -> None:
        webhooks = self._referee.store.webhooks.all()
        self.pause_seconds = _BUSY_SECONDS if webhooks else _IDLE_SECONDS
        due = [webhook for webhook in webhooks if webhook.not_before <= times.now()]
        for webhook, head in zip(due, self._referee.store.feeds.heads([one.app_id for one in due]), strict=True):
            if head.has_news or head.last != Cursor.parse(webhook.cursor).number:
                self.apart(webhook.app_id, partial(self._catch_up, webhook, head))

    def _catch_up(self, webhook: Webhook, head: Head) -> None:
        while not self.stopped.is_set():
            page, after_a_gap = self._next_page(webhook, head)
            delivered = self._deliver(webhook, page, after_a_gap)
            if delivered is None or not page.has_more:
                return
            webhook, head = delivered, self._referee.store.feeds.head(webhook.app_id)

    def _next_page(self, webhook: Webhook, head: Head) -> tuple[FeedPage, bool]:
        """And whether events before it were lost. A webhook has nobody to ask again, so it goes on, and says so."""
        read = partial(read_page, self._referee, webhook.app_id, head, meter=UNMETERED, most_bytes=PAGE_BYTES)
        try:
            return read(Cursor.parse(webhook.cursor), webhook.page_size or PAGE_SIZE), False
        except Expired as expired:
            return read(expired.resume, webhook.page_size or PAGE_SIZE), True

    def _deliver(self, webhook: Webhook, page: FeedPage, after_a_gap: bool) -> Webhook | None:
        """The webhook once it has moved on. None if the delivery failed, or if another worker was first."""
        store = self._referee.store.webhooks
        if not page.events and not after_a_gap:
            return store.save(_past(page, webhook))
        give_up = time.monotonic() + ANSWER_SECONDS  # counted from before the lease, so that it ends within it
        leased = store.save(
            webhook._replace(page_size=page.size or None, not_before=times.now() + LEASE_SECONDS * 1000)
        )
        if leased is None:
            return None
        error = self._post(
            leased.url, _signed_post(self._referee, leased, page, after_a_gap), give_up - time.monotonic()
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


def _past(page: FeedPage, webhook: Webhook) -> Webhook:
    return webhook._replace(cursor=str(page.next), page_size=None, not_before=0, failures=0)
