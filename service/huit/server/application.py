"""What one worker runs: the application, and beside it the clocks, the feeds and the webhooks."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar
from wsgiref.types import StartResponse, WSGIEnvironment

import structlog

from huit.api.app import create_app
from huit.referee.background.clocks import Clocks
from huit.referee.feeds import FeedUpkeep
from huit.referee.referee import USUAL_CONNECTIONS, Referee
from huit.referee.webhooks import Deliveries
from huit.server.sockets import Sockets
from huit.server.webhook_client import post
from huit.settings import Settings
from huit.storage import Unavailable
from huit.storage.database import Database

T = TypeVar("T")

log = structlog.get_logger()


class Application:
    """A WSGI application."""

    def __init__(self, settings: Settings, connections: int = USUAL_CONNECTIONS) -> None:
        """The database must be migrated. `connections` is the most that this worker takes."""
        database = Database(settings.database_url)
        self.referee = when_reachable(lambda: Referee(settings, database, connections))
        self._app = create_app(self.referee, Sockets())
        self._tasks = [Clocks(self.referee), FeedUpkeep(self.referee), Deliveries(self.referee, post)]
        for task in self._tasks:
            task.start()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        answer = self._app(environ, start_response)
        # gunicorn closes the connection after a body that broke off, but would still answer "keep-alive".
        if getattr(environ["wsgi.input"], "failed", False):
            start_response.__self__.force_close()  # type: ignore[attr-defined]
        return answer

    def stop(self) -> None:
        """End the streams, the long polls and the repeated tasks. Requests under way go on."""
        self.referee.watcher.stop()
        for task in self._tasks:
            task.stop()

    def close(self) -> None:
        """Once the last request has been answered."""
        self.stop()
        for task in self._tasks:
            task.join()
        self.referee.store.database.close()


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
