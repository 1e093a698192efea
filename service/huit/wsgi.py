"""`huit.wsgi:app`, for any WSGI server and for Flask's test client. It migrates, and runs the clocks and webhooks."""

import atexit
import os
import sys
import threading
import time
from typing import TYPE_CHECKING, Any, NoReturn

import gevent.monkey
import structlog
from gunicorn.config import Config

from huit.api.app import create_app
from huit.logs import configure_logs
from huit.referee.referee import USUAL_CONNECTIONS, Referee
from huit.server.sockets import Sockets
from huit.settings import CannotStart, Settings

if TYPE_CHECKING:
    from huit.server.application import Application

# Without gevent each reader holds a thread, and WSGI does not say whether other callers are waiting for one.
LONGEST_WAIT_SECONDS = 0.4
LOOK_SECONDS = 0.1
GIVE_UP_APART_SECONDS = 10
WORKER_BOOT_ERROR = 3  # the exit code on which gunicorn's master stops too


class Process:
    """Connections and threads do not survive a fork, so each process starts its own."""

    def __init__(self) -> None:
        self._applications: dict[int, Application] = {}  # by process id
        if os.environ.get("SERVER_SOFTWARE", "").startswith("gunicorn/"):
            # This may be the master, with --preload. The hook goes on the class, since a reload makes new settings.
            Config.post_worker_init = self._start_in_gunicorns_worker
        else:
            self._started()

    def referee(self) -> Referee:
        return self._started().referee

    def _start_in_gunicorns_worker(self, worker: Any) -> None:
        try:
            is_a_replacement = worker.age > worker.cfg.workers
            application = self._started(worker.cfg.worker_connections, waits_for_the_database=is_a_replacement)
        except CannotStart as error:
            structlog.get_logger().error("cannot_start", cause=str(error))
            _give_up(worker)
        threading.Thread(target=_stop_with, args=(worker, application), daemon=True).start()
        worker.cfg.settings["post_worker_init"].get()(worker)  # the operator's own

    def _started(self, connections: int | None = None, waits_for_the_database: bool = False) -> "Application":
        pid = os.getpid()
        if pid not in self._applications:
            application = _start(connections, waits_for_the_database)
            # Of two first requests at once, one wins. A lock made before gevent's patch could block the whole worker.
            if self._applications.setdefault(pid, application) is application:
                atexit.register(self._close, pid)
            else:
                application.stop()
        return self._applications[pid]

    def _close(self, pid: int) -> None:
        if os.getpid() == pid:  # a child inherits its parent's exit handlers
            self._applications[pid].close()


def _start(connections: int | None, waits_for_the_database: bool) -> "Application":
    if not structlog.is_configured():
        configure_logs()
    # Only now, which is after gevent's patch if there is one.
    from huit.referee.startup import explained, prepare
    from huit.server.application import Application, when_reachable

    with explained(settings := Settings.from_environment()):
        if waits_for_the_database:
            when_reachable(lambda: prepare(settings))
        else:
            prepare(settings)
        application = Application(settings, connections or USUAL_CONNECTIONS)
    if not gevent.monkey.is_module_patched("socket"):
        application.referee.watcher.longest_wait = LONGEST_WAIT_SECONDS
    return application


def _stop_with(worker: Any, application: "Application") -> None:
    """Or a worker that is told to stop would wait for its readers."""
    while worker.alive:
        time.sleep(LOOK_SECONDS)
    application.stop()


def _give_up(worker: Any) -> NoReturn:
    """A second boot error would crash the master as it stops, so workers that fail together take turns."""
    my_turn = time.monotonic() + (worker.age - 1) % worker.cfg.workers * GIVE_UP_APART_SECONDS
    while worker.alive and time.monotonic() < my_turn:
        worker.notify()
        time.sleep(LOOK_SECONDS)
    sys.exit(WORKER_BOOT_ERROR if worker.alive else 0)


def _settings() -> Settings:
    try:
        return Settings.from_environment()
    except CannotStart:
        return Settings.from_environment({})  # nothing is served with these: the start fails, and says why


app = create_app(_settings(), Process().referee, Sockets())
