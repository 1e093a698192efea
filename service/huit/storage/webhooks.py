"""Each app's webhook, and how far its deliveries have come."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from huit.storage.database import Database
from huit.storage.tables import feeds, webhooks


class Webhook(NamedTuple):
    app_id: str
    row_revision: int
    url: str
    salt: str
    cursor: str  # all before it has been acknowledged
    page_size: int | None = None
    not_before: int = 0
    failures: int = 0  # in a row
    error: str | None = None  # the last one, even if deliveries have succeeded since
    error_at: int | None = None
    old_salts: str | None = None  # JSON: each salt that was replaced, to the instant until which it still signs
    page_at: int | None = None  # when the page that has not been acknowledged was first sent
    tried_at: int | None = None  # when `not_before` was set
    stopped: int | None = None  # 1 once the receiver has said that it is gone


class Webhooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Webhook]:
        return [Webhook(*row) for row in self._database.read(select(webhooks).order_by(webhooks.c.app_id))]

    def set(self, new: Webhook, in_place_of: Callable[[Webhook], Webhook]) -> bool:
        """True if the app has one, which is then replaced with what `in_place_of` makes of it."""
        its_own = webhooks.c.app_id == new.app_id
        with self._database.transaction() as connection:
            connection.execute(select(feeds.c.app_id).where(feeds.c.app_id == new.app_id).with_for_update())
            if row := connection.execute(select(webhooks).where(its_own).with_for_update()).first():
                successor = in_place_of(Webhook(*row))._replace(row_revision=row.row_revision + 1)
                connection.execute(update(webhooks).where(its_own).values(successor._asdict()))
            else:
                connection.execute(insert(webhooks), new._asdict())
        return row is not None

    def save(self, webhook: Webhook) -> Webhook | None:
        """As it is now stored. None if somebody else has written, set or removed it since it was read."""
        saved = webhook._replace(row_revision=webhook.row_revision + 1)
        its_row = update(webhooks).filter_by(
            app_id=webhook.app_id, row_revision=webhook.row_revision, salt=webhook.salt
        )
        with self._database.transaction() as connection:
            return saved if connection.execute(its_row.values(saved._asdict())).rowcount else None

    def remove(self, app_id: str) -> bool:
        with self._database.transaction() as connection:
            return connection.execute(delete(webhooks).where(webhooks.c.app_id == app_id)).rowcount > 0
