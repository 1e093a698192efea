"""An app's webhook: setting it, and making the signed messages that it gets, as Standard Webhooks 1.0 has them."""

import hmac
import secrets
from base64 import b64encode
from typing import NamedTuple

import orjson

from huit.record import times
from huit.record.seal import digest
from huit.referee.feed.cursors import Cursor
from huit.referee.feed.reading import Page, end_of_feed
from huit.referee.referee import Referee
from huit.storage.webhooks import Webhook


class Message(NamedTuple):
    headers: dict[str, str]
    body: bytes


def set_webhook(referee: Referee, app_id: str, url: str) -> tuple[str, bool]:
    """Its new secret, and whether it replaces one. A first one begins with what happens from now on."""
    webhook = Webhook(app_id, revision=0, url=url, salt=secrets.token_hex(16), cursor=str(end_of_feed(referee, app_id)))
    replaces = referee.webhooks.set(webhook)
    return f"whsec_{b64encode(referee.keyring.webhook_secret(app_id, webhook.salt)).decode()}", replaces


def lag_of(referee: Referee, webhook: Webhook) -> int:
    """How many events it has not acknowledged."""
    return referee.feeds.count_after(webhook.app_id, Cursor.parse(webhook.cursor).number)


def message_for(referee: Referee, webhook: Webhook, page: Page, after_a_gap: bool) -> Message:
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
    return Message(headers, body)
