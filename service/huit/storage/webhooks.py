"""Each app's webhook, and how far its deliveries have come."""

from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from huit.storage.database import Database
from huit.storage.tables import feeds, webhooks


class Webhook(NamedTuple):
    app_id: str
    revision: int
    url: str
    salt: str
    cursor: str  # all before it has been acknowledged
    page_size: int | None = None
    not_before: int = 0
    failures: int = 0  # in a row
    error: str | None = None  # the last one, even if deliveries have succeeded since
    error_at: int | None = None


class Webhooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Webhook]:
        return [Webhook(*row) for row in self._database.read(select(webhooks).order_by(webhooks.c.app_id))]

    def set(self, new: Webhook) -> bool:
        """True if it replaces one. That one's cursor is then kept, so that nothing undelivered is lost."""
        its_own = webhooks.c.app_id == new.app_id
        changes = {"url": new.url, "salt": new.salt, "failures": 0, "not_before": 0, "error": None, "error_at": None}
        with self._database.transaction() as connection:
            connection.execute(select(feeds.c.app_id).where(feeds.c.app_id == new.app_id).with_for_update())
            if connection.execute(
                update(webhooks).where(its_own).values(revision=webhooks.c.revision + 1, **changes)
            ).rowcount:
                return True
            connection.execute(insert(webhooks), new._asdict())
        return False

    def save(self, webhook: Webhook) -> Webhook | None:
        """As it is now stored. None if somebody else has written, set or removed it since it was read."""
        saved = webhook._replace(revision=webhook.revision + 1)
        statement = update(webhooks).filter_by(app_id=webhook.app_id, revision=webhook.revision, salt=webhook.salt)
        with self._database.transaction(lone=True) as connection:
            return saved if connection.execute(statement.values(saved._asdict())).rowcount else None

    def remove(self, app_id: str) -> bool:
        with self._database.transaction(lone=True) as connection:
            return connection.execute(delete(webhooks).where(webhooks.c.app_id == app_id)).rowcount > 0
