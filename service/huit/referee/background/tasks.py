"""Work that each worker does again and again, and the upkeep of feeds that nobody reads."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

import structlog

from huit import times
from huit.referee.feeds import KEPT_MS, expire
from huit.referee.referee import Referee
from huit.storage import Unavailable

AT_ONCE = 500

log = structlog.get_logger()


class RepeatedTask(ABC):
    """A subclass gives `run_once`, and the pause between two runs."""

    name: str
    pause_seconds: float

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name=self.name, daemon=True)
        self._under_way: set[str] = set()

    @abstractmethod
    def run_once(self) -> None: ...

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self.stopped.set()

    def join(self) -> None:
        """After `stop`: wait a moment for the work under way."""
        give_up = time.monotonic() + 1
        while (self._thread.is_alive() or self._under_way) and time.monotonic() < give_up:
            time.sleep(0.01)

    def apart(self, subject: str, work: Callable[[], None]) -> None:
        """On a thread of its own, so that a slow subject delays no other. Not if one is at work on it already."""

        def work_and_leave() -> None:
            try:
                self._attempt(work)
            finally:
                self._under_way.discard(subject)

        if subject not in self._under_way and len(self._under_way) < AT_ONCE:
            self._under_way.add(subject)
            threading.Thread(target=work_and_leave, daemon=True).start()

    def is_at(self, subject: str) -> bool:
        return subject in self._under_way

    def on_outage(self) -> None:  # noqa: B027 (most tasks have nothing to do about it)
        """The database has failed. Whatever was to be done is still there for the next run."""

    def _run(self) -> None:
        while not self.stopped.wait(self.pause_seconds):
            self._attempt(self.run_once)

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Unavailable:
            self.on_outage()
        except Exception:
            log.exception(f"{self.name}_failed")


class FeedUpkeep(RepeatedTask):
    name = "feed_upkeep"
    pause_seconds = 10

    def run_once(self) -> None:
        feeds = self._referee.store.feeds
        for app_id in feeds.apps_with_news():
            while not self.stopped.is_set() and feeds.publish(app_id):
                time.sleep(0.01)  # lets moves in
        for app_id in feeds.apps_with_events_from_before(times.now() - KEPT_MS):
            expire(self._referee, app_id)
