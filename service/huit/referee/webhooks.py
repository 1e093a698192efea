"""An app's webhook: setting it, and delivering its feed there, as Standard Webhooks 1.0 has it.

Every worker looks for work, and a lease in the database lets one at a time do it.
"""

import hmac
import random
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
from huit.storage.saved_game import as_text
from huit.storage.webhooks import Webhook

PAGE_SIZE = 100
PAGE_BYTES = 90_000  # some frameworks refuse a body of over 100 KB
ANSWER_SECONDS = 10
LEASE_SECONDS = ANSWER_SECONDS + 3  # if a worker dies while it delivers, another goes on after this long
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1, 300
LONGEST_PAUSE_SECONDS = 6 * 3600  # that a receiver may ask for
OLD_SECRET_MS = 24 * 3600 * 1000
MAX_OLD_SECRETS = 10
GONE = 410
_BUSY_SECONDS, _IDLE_SECONDS = 0.15, 1.0  # between runs, with some webhook and with none

log = structlog.get_logger()


class SignedPost(NamedTuple):
    headers: dict[str, str]
    body: bytes


class Failure(NamedTuple):
    cause: str
    status: int | None = None
    retry_after: float = 0  # seconds


def set_webhook(referee: Referee, app_id: str, url: str) -> tuple[str, bool]:
    """Its new secret, and whether it replaces one. A first one begins with what happens from now on."""
    new = Webhook(app_id, 0, url, salt=secrets.token_hex(16), cursor=str(end_of_feed(referee, app_id)))

    def in_place_of(old: Webhook) -> Webhook:
        """It keeps its place, so that nothing undelivered is lost, and the app has a day to change its secret."""
        old_salts = [*_old_salts(old).items(), (old.salt, times.now() + OLD_SECRET_MS)][-MAX_OLD_SECRETS:]
        return new._replace(
            old_salts=as_text(dict(old_salts)), cursor=old.cursor, page_size=old.page_size, page_at=old.page_at
        )

    replaces = referee.store.webhooks.set(new, in_place_of)
    return f"whsec_{b64encode(referee.keyring.webhook_secret(app_id, new.salt)).decode()}", replaces


def _old_salts(webhook: Webhook) -> dict[str, int]:
    return {salt: until for salt, until in orjson.loads(webhook.old_salts or "{}").items() if times.now() < until}


def lag_of(referee: Referee, webhook: Webhook) -> int:
    """How many events it has not acknowledged."""
    return referee.store.feeds.count_after(webhook.app_id, Cursor.parse(webhook.cursor).number)


def _signed_post(referee: Referee, webhook: Webhook, page: FeedPage, after_a_gap: bool) -> SignedPost:
    now = times.now()
    first_sent = times.to_text(webhook.page_at or now)
    payload = {"type": "events", "timestamp": first_sent, "data": list(map(orjson.Fragment, page.events))}
    body = orjson.dumps(payload | ({"after_a_gap": True} if after_a_gap else {}))
    # A retry of the same events has the same id, by which a receiver can drop it.
    message_id, seconds = f"msg_{digest(f'{webhook.app_id} {webhook.cursor} {page.next}'.encode())[:32]}", now // 1000
    keys = [referee.keyring.webhook_secret(webhook.app_id, salt) for salt in (webhook.salt, *_old_salts(webhook))]
    signatures = [hmac.digest(key, f"{message_id}.{seconds}.".encode() + body, "sha256") for key in keys]
    headers = {
        "webhook-id": message_id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": " ".join(f"v1,{b64encode(signature).decode()}" for signature in signatures),
    }
    return SignedPost(headers, body)


# Given a URL, a message and the seconds that it may take, it returns None for a success.
Post = Callable[[str, SignedPost, float], Failure | None]


def retry_seconds(failures: int) -> int:
    return int(min(FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 20), LAST_RETRY_SECONDS))


def is_due(webhook: Webhook, now: int) -> bool:
    """A wait that began in the future was set by a wrong clock."""
    return not webhook.stopped and (now >= webhook.not_before or now < (webhook.tried_at or 0) - times.SKEW_MS)


class Deliveries(RepeatedTask):
    name = "webhook"
    pause_seconds = _BUSY_SECONDS

    def __init__(self, referee: Referee, post: Post) -> None:
        super().__init__(referee)
        self._post = post

    def run_once(self) -> None:
        webhooks = self._referee.store.webhooks.all()
        self.pause_seconds = _BUSY_SECONDS if webhooks else _IDLE_SECONDS
        due = [webhook for webhook in webhooks if is_due(webhook, times.now())]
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
        sending = webhook._replace(page_size=page.size or None, page_at=webhook.page_at or times.now())
        leased = store.save(_waiting(sending, LEASE_SECONDS))
        if leased is None:
            return None
        signed = _signed_post(self._referee, leased, page, after_a_gap)
        failure = self._post(leased.url, signed, give_up - time.monotonic())
        if failure is None:
            if after_a_gap:
                leased = self._with_error(leased, "events were deleted before they were delivered")
            return store.save(_past(page, leased))
        failed = self._with_error(leased, failure.cause)._replace(failures=leased.failures + 1)
        # The chance keeps the retries of many webhooks from coming together.
        pause = retry_seconds(failed.failures) * random.uniform(1, 1.1)
        failed = _waiting(failed, max(pause, min(failure.retry_after, LONGEST_PAUSE_SECONDS)))
        store.save(failed._replace(stopped=1) if failure.status == GONE else failed)
        return None

    def _with_error(self, webhook: Webhook, error: str) -> Webhook:
        log.warning("webhook_error", app=webhook.app_id, cause=error)
        return webhook._replace(error=error, error_at=times.now())


def _waiting(webhook: Webhook, seconds: float) -> Webhook:
    now = times.now()
    return webhook._replace(tried_at=now, not_before=now + round(seconds * 1000))


def _past(page: FeedPage, webhook: Webhook) -> Webhook:
    return webhook._replace(cursor=str(page.next), page_size=None, page_at=None, not_before=0, failures=0)
