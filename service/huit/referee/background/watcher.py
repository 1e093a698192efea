"""Waking this worker's readers when their game gets an entry, from whichever instance.

One poller serves them all, so a waiting reader holds no connection.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from huit.locks import BriefLock
from huit.storage import Unavailable
from huit.storage.entries import LogEntry
from huit.storage.new_entries import NewEntries
from huit.storage.store import Store

BUSY_POLL_SECONDS = 0.008
IDLE_POLL_SECONDS = 0.03
SWEEP_SECONDS = 10
MAX_INBOX = 200

log = structlog.get_logger()


class Wait:
    """A reader who waits. It can be ended early: when the worker stops, or needs its thread."""

    __slots__ = ("closed", "woken")

    def __init__(self) -> None:
        self.closed = False
        self.woken = threading.Event()

    def close(self) -> None:
        self.closed = True
        self.woken.set()


class Listener(Wait):
    """One reader's place in one log. A reader who falls behind is only marked so, and catches up from the database."""

    __slots__ = ("_lock", "behind", "game_id", "inbox", "seq")

    def __init__(self, game_id: str, seq: int) -> None:
        super().__init__()
        self.game_id = game_id
        self.seq = seq  # of the last entry put in the inbox
        self.inbox: list[LogEntry] = []
        self.behind = True
        self._lock = BriefLock()

    def offer(self, entry: LogEntry) -> None:
        with self._lock:
            if entry.seq == self.seq + 1 and len(self.inbox) < MAX_INBOX:
                self.inbox.append(entry)
                self.seq = entry.seq
                self.woken.set()
            else:
                self.notice(entry.seq)

    def take(self) -> list[LogEntry]:
        with self._lock:
            entries, self.inbox = self.inbox, []
        return entries

    def notice(self, head: int) -> None:
        if head > self.seq:
            self.behind = True
            self.woken.set()


class Watcher:
    def __init__(self, store: Store) -> None:
        self.longest_wait: float | None = None  # in seconds, where each reader holds up a thread that others need
        self._store = store
        # A game's tuple is replaced and never changed, so it can be walked without the lock.
        self._listeners: dict[str, tuple[Listener, ...]] = {}
        self._new_games: set[str] = set()  # followed since the poller last said which it wants
        self._lock = BriefLock()
        self._other_waits: set[Wait] = set()
        self._polling = False
        self._stopped = False

    def add(self, listener: Listener) -> None:
        with self._lock:
            if listener.game_id not in self._listeners:
                self._new_games.add(listener.game_id)
            self._listeners[listener.game_id] = (*self._listeners.get(listener.game_id, ()), listener)
            was_polling, self._polling = self._polling, True
        self._bound(listener)
        if not was_polling:
            threading.Thread(target=self._poll, name="watcher", daemon=True).start()

    def forget(self, listener: Listener) -> None:
        with self._lock:
            if others := tuple(other for other in self._listeners[listener.game_id] if other is not listener):
                self._listeners[listener.game_id] = others
            else:
                del self._listeners[listener.game_id]

    def listeners(self) -> list[Listener]:
        with self._lock:
            return [listener for of_game in self._listeners.values() for listener in of_game]

    def hand_out(self, game_id: str, entries: list[LogEntry]) -> None:
        """The entries must be committed."""
        for listener in self._listeners.get(game_id, ()):
            for entry in entries:
                listener.offer(entry)

    @contextmanager
    def waiting(self) -> Iterator[Wait]:
        """For a reader of something other than a log, who polls by itself."""
        wait = Wait()
        with self._lock:
            self._other_waits.add(wait)
        self._bound(wait)
        try:
            yield wait
        finally:
            with self._lock:
                self._other_waits.remove(wait)

    def stop(self) -> None:
        self._stopped = True
        with self._lock:
            others = list(self._other_waits)
        for wait in [*self.listeners(), *others]:
            wait.close()

    def _bound(self, wait: Wait) -> None:
        if self._stopped:
            wait.close()
        elif self.longest_wait:
            threading.Timer(self.longest_wait, wait.close).start()

    def _is_still_needed(self) -> bool:
        with self._lock:
            self._polling = bool(self._listeners) and not self._stopped
            return self._polling

    def _poll(self) -> None:
        while self._is_still_needed():
            try:
                if new_entries := self._store.new_entries():
                    self._follow(new_entries)
                else:
                    self._sweep_and_rest()
            except Exception as error:
                if not isinstance(error, Unavailable):
                    log.exception("watcher_failed")
                time.sleep(0.25)

    def _follow(self, new_entries: NewEntries) -> None:
        """For a while only: its mark is void after a failover, or after a purge of SQLite's newest rows."""
        self._name_the_games(new_entries)
        self._sweep()
        pause, until = BUSY_POLL_SECONDS, time.monotonic() + SWEEP_SECONDS
        while self._listeners and not self._stopped and time.monotonic() < until:
            if self._new_games:
                self._name_the_games(new_entries)
            found = new_entries.read()
            for game_id, entry in found:
                self.hand_out(game_id, [entry])
            # That read did not know of these, and may have passed an entry that their own first read came too soon for.
            for game_id in list(self._new_games):
                for listener in self._listeners.get(game_id, ()):
                    listener.notice(listener.seq + 1)
            pause = BUSY_POLL_SECONDS if found else min(pause * 1.5, IDLE_POLL_SECONDS)
            time.sleep(pause)

    def _name_the_games(self, new_entries: NewEntries) -> None:
        with self._lock:
            self._new_games.clear()
            new_entries.follow(self._listeners)

    def _sweep_and_rest(self) -> None:
        """In place of polling. Its cost grows with the games that are followed, so the pause does too."""
        began = time.monotonic()
        self._new_games.clear()
        self._sweep()
        time.sleep(min(max(IDLE_POLL_SECONDS, 3 * (time.monotonic() - began)), 1))

    def _sweep(self) -> None:
        """Catch what polling cannot show: entries from before it began, and logs that were purged or restored."""
        places = [(listener, listener.seq) for listener in self.listeners()]
        heads = self._store.games.heads(list({listener.game_id for listener, _ in places}))
        for listener, seq in places:
            head = heads.get(listener.game_id, seq)
            if head is None or head < seq:
                listener.close()  # its reader comes back, and is told
            else:
                listener.notice(head)
