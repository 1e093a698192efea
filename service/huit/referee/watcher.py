"""Waking this worker's readers when their game gets an entry, from whichever instance.

One poller serves them all, so a waiting reader holds no connection. It relies on gevent: nothing here is interrupted
between two waits.
"""

import threading
import time

import structlog

from huit.storage.database import Database, Unavailable
from huit.storage.feed import Feed
from huit.storage.rows import LogEntry

BUSY_POLL_SECONDS = 0.008
IDLE_POLL_SECONDS = 0.03
SWEEP_SECONDS = 10
MAX_INBOX = 200

log = structlog.get_logger()


class Listener:
    """One reader's place in one log. A reader who falls behind is only marked so, and catches up from the database."""

    __slots__ = ("behind", "closed", "game_id", "inbox", "seq", "woken")

    def __init__(self, game_id: str, seq: int) -> None:
        self.game_id = game_id
        self.seq = seq  # of the last entry put in the inbox
        self.inbox: list[LogEntry] = []
        self.behind = True
        self.closed = False
        self.woken = threading.Event()

    def offer(self, entry: LogEntry) -> None:
        if entry.seq == self.seq + 1 and len(self.inbox) < MAX_INBOX:
            self.inbox.append(entry)
            self.seq = entry.seq
            self.woken.set()
        else:
            self.notice(entry.seq)

    def notice(self, head: int) -> None:
        if head > self.seq:
            self.behind = True
            self.woken.set()

    def close(self) -> None:
        self.closed = True
        self.woken.set()


class Watcher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._listeners: dict[str, list[Listener]] = {}
        self._polling = False
        self._stopped = False

    def listen(self, game_id: str, seq: int) -> Listener:
        listener = Listener(game_id, seq)
        listener.closed = self._stopped
        self._listeners.setdefault(game_id, []).append(listener)
        if not self._polling:
            self._polling = True
            threading.Thread(target=self._poll, name="watcher", daemon=True).start()
        return listener

    def forget(self, listener: Listener) -> None:
        self._listeners[listener.game_id].remove(listener)
        if not self._listeners[listener.game_id]:
            del self._listeners[listener.game_id]

    def publish(self, game_id: str, entries: list[LogEntry]) -> None:
        """The entries must be committed."""
        for listener in self._listeners.get(game_id, ()):
            for entry in entries:
                listener.offer(entry)

    def stop(self) -> None:
        self._stopped = True
        for listeners in self._listeners.values():
            for listener in listeners:
                listener.close()

    def _poll(self) -> None:
        while self._listeners and not self._stopped:
            try:
                self._follow(Feed(self._database))
            except Exception as error:
                if not isinstance(error, Unavailable):
                    log.exception("watcher_failed")
                time.sleep(0.25)
        self._polling = False

    def _follow(self, feed: Feed) -> None:
        """For a while only: a feed's mark is void after a failover, or after a purge of SQLite's newest rows."""
        self._sweep(feed)
        pause, until = BUSY_POLL_SECONDS, time.monotonic() + SWEEP_SECONDS
        while self._listeners and not self._stopped and time.monotonic() < until:
            news = feed.news()
            for game_id, entry in news:
                for listener in self._listeners.get(game_id, ()):
                    listener.offer(entry)
            pause = BUSY_POLL_SECONDS if news else min(pause * 1.5, IDLE_POLL_SECONDS)
            time.sleep(pause)

    def _sweep(self, feed: Feed) -> None:
        """Catch what a feed cannot show: entries from before it began, and games that were purged."""
        watched = list(self._listeners)
        heads = feed.heads(watched)
        for game_id in watched:
            for listener in self._listeners.get(game_id, ()):
                if game_id in heads:
                    listener.notice(heads[game_id])
                else:
                    listener.close()
