"""Each worker tells the store that it is alive, so that a command can know who is using it.

A command goes by whether a worker's row changes while it watches. That trusts no clock, and needs no session that a
pooler would not keep.
"""

import os
import platform
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

import structlog

from huit import times
from huit.referee.background.tasks import RepeatedTask
from huit.referee.referee import Referee
from huit.settings import CannotStart
from huit.storage import Unavailable
from huit.storage.workers import Worker, Workers
from huit.text import printable

BEAT_SECONDS = 4
SILENCE_SECONDS = 20  # after which a worker counts as killed
LOOK_SECONDS = 0.2
_LONG_GONE_MS = 3_600_000

Tell = Callable[[str], None]  # says a line to the operator

log = structlog.get_logger()


class Presence(RepeatedTask):
    name = "presence"
    pause_seconds = BEAT_SECONDS

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self._workers = referee.store.workers
        self._own = Worker(secrets.token_hex(8), f"process {os.getpid()} on {platform.node()}", 0, 0, 0)
        self._complaint: str | None = None

    def start(self) -> None:
        with suppress(Unavailable):  # on a full disk, it still serves reads
            # A row that is wrongly taken for a dead worker's comes back with its next beat.
            self._workers.forget([one for one in self._workers.all() if one.seen_at < times.now() - _LONG_GONE_MS])
        self.run_once()
        super().start()

    def run_once(self) -> None:
        with suppress(Unavailable):  # the write is tried all the same, and says why
            times.follow(self._referee.store.database.clock)
        beats, saw_a_jump = self._own.beats + 1, int(times.has_just_jumped())
        self._own = self._own._replace(beats=beats, seen_at=times.now(), saw_a_jump=saw_a_jump)
        try:
            self._workers.save(self._own)
            self._complaint = None
        except Unavailable as error:
            if str(error) != self._complaint:
                log.warning("database_unavailable", cause=str(error))
            self._complaint = str(error)

    def leave(self) -> None:
        """Once it has stopped."""
        with suppress(Unavailable):
            self._workers.forget([self._own])


def require_nobody(workers: Workers, tell: Tell) -> None:
    """For a command that needs the store to itself."""
    if worker := _one_alive(workers, workers.all(), tell):
        raise CannotStart(
            f"an instance is using this store ({printable(worker.name)}), and this command needs it to itself. "
            "Stop every instance, and run it again"
        )


def require_a_steady_clock(workers: Workers, tell: Tell) -> None:
    """For a command that deletes by age. It has only just started, so it cannot have seen a jump by itself."""
    doubters = [one for one in workers.all() if one.saw_a_jump or abs(one.seen_at - times.now()) > times.LARGE_JUMP_MS]
    if worker := _one_alive(workers, doubters, tell):
        raise CannotStart(
            f"the clock has just jumped, as {printable(worker.name)} has seen, so no game's age is sure. "
            f"It now says {times.to_text(times.now())}. If that is right, run this again in an hour"
        )


def _one_alive(workers: Workers, suspects: list[Worker], tell: Tell) -> Worker | None:
    """Those that stay silent are forgotten."""
    beats = {worker.id: worker.beats for worker in suspects}
    if beats:
        tell(f"Watching for a running instance, for up to {SILENCE_SECONDS} seconds.")
    give_up = time.monotonic() + SILENCE_SECONDS
    while suspects and time.monotonic() < give_up:
        time.sleep(LOOK_SECONDS)
        suspects = [worker for worker in workers.all() if worker.id in beats]
        for worker in suspects:
            if worker.beats != beats[worker.id]:
                return worker
    if suspects:
        with suppress(Unavailable):  # a store that cannot be written can still be copied
            workers.forget(suspects)
    return None
