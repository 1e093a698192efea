"""Each app's feed.

Commits finish in any order, so a number given by a move could be overtaken, and a reader would pass over it. A commit
therefore only leaves *news*. That is numbered afterwards, in batches, by one publisher at a time for each app.
"""

import secrets
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import Any, Literal, NamedTuple

import orjson
from sqlalchemy import (
    BindParameter,
    Connection,
    Executable,
    Select,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    text,
    update,
)

from huit.storage.batch import Batcher
from huit.storage.database import Database
from huit.storage.entries import PACKED, unpacked
from huit.storage.saved_game import Change, as_text
from huit.storage.tables import entries, events, feeds, news

FeedEventType = Literal["entry", "dispute_opened", "dispute_closed", "awaited"]

_INSERT = insert(news)

BATCH = 500

_APP: BindParameter[str] = bindparam("app")
_LOCK = select(feeds.c.last_number, feeds.c.gaps).where(feeds.c.app_id == _APP).with_for_update()
_SET = update(feeds).where(feeds.c.app_id == _APP)

_OLDEST = f"SELECT at FROM news WHERE app_id = :app ORDER BY at LIMIT {BATCH}"
# A batch ends at an instant, and not at a count, so that it never takes a game's entry without those before it.
_IS_IN_BATCH = f"at <= (SELECT max(at) FROM ({_OLDEST}) AS oldest)"
# Backwards, the types come as they happen: entry, dispute_opened, dispute_closed. `awaited` is last.
_NUMBER = """
    INSERT INTO events (app_id, number, stamp, at, game_id, seq, type, dispute, result, hash)
    SELECT app_id, {last} + row_number() OVER (ORDER BY at, game_id, seq, type DESC, dispute), :stamp,
           at, game_id, seq, type, dispute, result, hash
"""
_NUMBER_ON_SQLITE = text(f"{_NUMBER.format(last=':last')} FROM news WHERE app_id = :app AND {_IS_IN_BATCH}")
_DELETE_ON_SQLITE = text(f"DELETE FROM news WHERE app_id = :app AND {_IS_IN_BATCH}")
# One statement, so that it numbers just what it deletes while moves are being committed. The lock comes first.
_PUBLISH_ON_POSTGRES = text(f"""
    WITH feed AS (
        SELECT app_id, last_number FROM feeds WHERE app_id = :app FOR UPDATE
    ), taken AS (
        DELETE FROM news WHERE app_id = (SELECT app_id FROM feed) AND {_IS_IN_BATCH} RETURNING *
    ), numbered AS (
        {_NUMBER.format(last="(SELECT last_number FROM feed)")} FROM taken RETURNING number
    ), counted AS (
        UPDATE feeds SET last_number = newest.number FROM (SELECT max(number) AS number FROM numbered) AS newest
        WHERE app_id = :app AND newest.number IS NOT NULL
    )
    -- Another publisher may have taken the batch first. And Citus reads what is oldest only after the deletion.
    SELECT greatest((SELECT count(*) FROM ({_OLDEST}) AS oldest), (SELECT count(*) FROM numbered))
""")
_FEEDS = select(feeds.c.app_id, feeds.c.last_number, feeds.c.gaps)
_HAS_NEWS = exists().where(news.c.app_id == feeds.c.app_id)
EVENTS = (
    select(*events.c["number", "stamp", "at", "game_id", "seq", "type", "dispute", "result", "hash"])
    .where(events.c.app_id == _APP, events.c.number >= bindparam("first"))
    .order_by(events.c.number)
    .limit(bindparam("most"))
)
_SEALED = select(PACKED).where(entries.c.game_id == events.c.game_id, entries.c.seq == events.c.seq)
_PAGE = EVENTS.add_columns(_SEALED.scalar_subquery())


class News(NamedTuple):
    app_id: str
    at: int  # within a game, it never decreases from one entry to the next
    game_id: str
    seq: int  # the entry, or for a dispute the last one at the time
    type: FeedEventType = "entry"
    dispute: str = ""  # its id, or the number of the seat that is awaited
    result: str | None = None  # JSON: the game's, when a dispute was closed
    hash: str | None = None  # of a dispute's finding or ruling, since its id comes again after a restore


def news_of(change: Change) -> list[News]:
    app_id, game = change.saved.app_id, change.saved.game
    return [News(app_id, game.at, game.id, entry.seq) for entry in change.entries] if app_id else []


def news_of_the_awaited(change: Change) -> list[News]:
    app_id, game = change.saved.app_id, change.saved.game
    return [News(app_id, game.at, game.id, seq, "awaited", str(seat)) for seq, seat in change.awaited] if app_id else []


def announce(connection: Connection, items: list[News]) -> None:
    if items:
        connection.execute(_INSERT, [item._asdict() for item in items])


class Gap(NamedTuple):
    """Events were deleted."""

    deletion: int  # counts the feed's deletions, from 1
    highest: int  # the highest number among them


class Head(NamedTuple):
    last: int  # the highest number given
    gaps: list[Gap]
    has_news: bool

    @property
    def deletions(self) -> int:
        return self.gaps[-1].deletion if self.gaps else 0


class FeedEvent(NamedTuple):
    number: int
    stamp: str
    at: int
    game_id: str
    seq: int
    type: FeedEventType
    dispute: str
    result: str | None
    hash: str | None
    sealed: str | None  # entry `seq`


class Feeds:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._some_feeds = _FEEDS.where(database.among(feeds.c.app_id))
        self._head_reader = Batcher(self.heads, database.gather)

    def head(self, app_id: str) -> Head:
        return self._head_reader.submit(app_id)

    def heads(self, app_ids: list[str]) -> list[Head]:
        heads = self._heads(self._some_feeds, self._database.ids(list(set(app_ids)))) if app_ids else {}
        return [heads[app_id] for app_id in app_ids]

    def apps_with_news(self) -> list[str]:
        return [app_id for app_id, head in self._heads(_FEEDS, {}).items() if head.has_news]

    def events(self, app_id: str, first: int, limit: int) -> list[FeedEvent]:
        rows = self._database.read(_PAGE, {"app": app_id, "first": first, "most": limit})
        return [FeedEvent._make([*event, sealed and unpacked(sealed)]) for *event, sealed in rows]

    def count_after(self, app_id: str, number: int) -> int:
        """Numbered or not."""
        numbered = select(func.count()).where(events.c.app_id == app_id, events.c.number > number)
        waiting = select(func.count()).where(news.c.app_id == app_id)
        return int(self._database.read(select(numbered.scalar_subquery() + waiting.scalar_subquery()))[0][0])

    def publish(self, app_id: str) -> bool:
        """Number a batch of the oldest news. True if the batch was full, so that more may be waiting."""
        facts = {"app": app_id, "stamp": secrets.token_hex(4)}
        with self._database.transaction() as connection:
            if not self._database.is_sqlite:
                return int(connection.execute(_PUBLISH_ON_POSTGRES, facts).scalar_one()) >= BATCH
            last, _ = connection.execute(_LOCK, {"app": app_id}).one()
            count = connection.execute(_NUMBER_ON_SQLITE, {**facts, "last": last}).rowcount
            connection.execute(_DELETE_ON_SQLITE, {"app": app_id})
            connection.execute(_SET, {"app": app_id, "last_number": last + count})
        return count >= BATCH

    def apps_with_events_from_before(self, instant: int) -> list[str]:
        first = select(events.c.at).where(events.c.app_id == feeds.c.app_id).order_by(events.c.number).limit(1)
        return [
            row.app_id for row in self._database.read(select(feeds.c.app_id).where(first.scalar_subquery() < instant))
        ]

    def expire(self, app_id: str, before: int) -> bool:
        """Delete a batch of the first events, as far as they are older. True if there may be more to delete."""
        first = select(events.c.number, events.c.at).where(events.c.app_id == app_id).order_by(events.c.number)
        with self._database.transaction() as connection:
            _, gaps = connection.execute(_LOCK, {"app": app_id}).one()
            old = [
                number
                for number, _ in takewhile(lambda row: row.at < before, connection.execute(first.limit(BATCH)).all())
            ]
            if old:
                connection.execute(delete(events).where(events.c.app_id == app_id, events.c.number <= old[-1]))
                connection.execute(_SET, {"app": app_id, "gaps": _with_gap(gaps, old[-1])})
        return len(old) == BATCH

    def _heads(self, of_feeds: Select[str, int, str], asked: dict[str, str]) -> dict[str, Head]:
        rows = self._with_news(of_feeds, asked)
        return {app_id: Head(last, _read_gaps(gaps), bool(has_news)) for app_id, last, gaps, has_news in rows}

    def _with_news(self, of_feeds: Select[str, int, str], asked: dict[str, str]) -> Sequence[Sequence[Any]]:
        """Each feed's row, and whether it has news."""
        return self._database.read(_asking_for_news(of_feeds), asked)


@cache
def _asking_for_news(of_feeds: Select[str, int, str]) -> Executable:
    return of_feeds.add_columns(_HAS_NEWS)


def forget_games(connection: Connection, app_id: str, game_ids: list[str]) -> None:
    """Delete their events, so that a reader who has not had them all is told."""
    last, gaps = connection.execute(_LOCK, {"app": app_id}).one()
    highest = connection.execute(select(func.max(events.c.number)).where(events.c.game_id.in_(game_ids))).scalar()
    connection.execute(delete(events).where(events.c.game_id.in_(game_ids)))
    if connection.execute(delete(news).where(news.c.app_id == app_id, news.c.game_id.in_(game_ids))).rowcount:
        highest = last = last + 1  # no reader has had these, so they use up a number that none has reached
    if highest:
        connection.execute(_SET, {"app": app_id, "last_number": last, "gaps": _with_gap(gaps, highest)})


def _read_gaps(stored: str) -> list[Gap]:
    return [Gap(*gap) for gap in orjson.loads(stored)]


def _with_gap(stored: str, highest: int) -> str:
    """A gap that is both later and higher than another makes that one needless, so the list stays short."""
    gaps = _read_gaps(stored)
    new = Gap(gaps[-1].deletion + 1 if gaps else 1, highest)
    return as_text([list(gap) for gap in (*gaps, new) if gap.highest > highest or gap is new])
