"""What one worker runs: its referee, and beside it the clocks, the feeds and the webhooks."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import gevent
import gevent.monkey
import structlog

from huit.referee.background.clocks import Clocks
from huit.referee.background.presence import Presence
from huit.referee.feeds import FeedUpkeep
from huit.referee.referee import USUAL_CONNECTIONS, Referee
from huit.referee.startup import enter
from huit.referee.webhooks import Deliveries
from huit.server.webhook_client import post
from huit.settings import Settings
from huit.storage import Unavailable
from huit.storage.batch import let_others_run
from huit.storage.database import Database

GATHER_SECONDS = 0.01

T = TypeVar("T")

log = structlog.get_logger()


class Application:
    def __init__(self, settings: Settings, connections: int = USUAL_CONNECTIONS) -> None:
        """The database must be migrated. `connections` is the most that this worker takes."""
        database = Database(settings.database_url, gather=until_idle)
        self.referee = when_reachable(lambda: Referee(settings, enter(database), connections))
        self._presence = Presence(self.referee)
        self._tasks = [Clocks(self.referee), FeedUpkeep(self.referee), Deliveries(self.referee, post)]
        for task in (self._presence, *self._tasks):
            task.start()

    def stop(self) -> None:
        """End the streams, the long polls and the repeated tasks. Requests under way go on."""
        self.referee.watcher.stop()
        for task in self._tasks:
            task.stop()

    def close(self) -> None:
        """Once the last request has been answered."""
        self.stop()
        self._presence.stop()
        for task in (self._presence, *self._tasks):
            task.join()
        self._presence.leave()
        self.referee.store.database.close()


def until_idle() -> None:
    """A trip to the database is put off while there is other work, so it is shared by all that it could be."""
    if not gevent.monkey.is_module_patched("socket"):
        let_others_run()
        return
    with suppress(TimeoutError), gevent.Timeout(GATHER_SECONDS, TimeoutError):
        gevent.idle()


def when_reachable(open_it: Callable[[], T]) -> T:
    """A worker that fails to boot takes its whole instance down, so one started during an outage waits."""
    said = None
    while True:
        try:
            return open_it()
        except Unavailable as error:
            if str(error) != said:
                log.warning("database_unavailable", cause=(said := str(error)))
            time.sleep(0.5)
