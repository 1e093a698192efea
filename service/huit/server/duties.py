"""What one worker runs: the application, and the clocks beside it."""

import gc
import time

from huit.api.app import create_app
from huit.referee.clocks import Clocks
from huit.referee.referee import Referee
from huit.settings import Settings
from huit.storage.database import Database, Unavailable


class Duties:
    def __init__(self, settings: Settings, max_streams: int) -> None:
        self._referee = _when_reachable(settings)
        self._clocks = Clocks(self._referee)
        self.app = create_app(self._referee, max_streams)
        gc.freeze()  # what start-up built is never garbage, and walking it would pause every request
        gc.set_threshold(10_000)  # one batch of requests holds more objects than the default
        self._clocks.start()

    def stop(self) -> None:
        """End the streams, the long polls and the clocks. Requests under way go on."""
        self._referee.watcher.stop()
        self._clocks.stop()


def _when_reachable(settings: Settings) -> Referee:
    """A worker that fails to boot takes its whole instance down, so one started during an outage waits."""
    database = Database(settings.database_url)
    while True:
        try:
            return Referee(settings, database)
        except Unavailable:
            time.sleep(0.5)
