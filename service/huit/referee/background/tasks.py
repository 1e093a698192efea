"""Work that each worker does again and again. The clocks, the upkeep of feeds and the webhooks are such tasks."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

import structlog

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
