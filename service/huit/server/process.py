"""Huit in a process that some WSGI server started: it migrates, runs the clocks, and puts the database away."""

import atexit
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from wsgiref.types import StartResponse, WSGIEnvironment

import structlog

from huit.logs import configure_logs
from huit.server import stock_workers
from huit.settings import CannotStart, Settings

if TYPE_CHECKING:
    from huit.server.application import Application

ASSUMED_CONNECTIONS = 1000  # under a server that does not say; it is gunicorn's default


class Process:
    """A WSGI application. Connections and threads do not survive a fork, so each process starts its own."""

    def __init__(self) -> None:
        self._applications: dict[int, Application] = {}  # by process id
        if master := stock_workers.this_master():
            self._start_in_each_worker(master.app)
        else:
            self._started()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._started()(environ, start_response)

    def _start_in_each_worker(self, loader: Any) -> None:
        """As the worker asks for what was preloaded. A hook in gunicorn's settings would not outlast SIGHUP."""
        preloaded = loader.wsgi

        def start_too() -> Any:
            if stock_workers.this_worker():
                self._started()
            return preloaded()

        loader.wsgi = start_too

    def _started(self) -> "Application":
        pid = os.getpid()
        if pid not in self._applications:
            application = _start()
            # Of two first requests at once, one wins. A lock made before gevent's patch could block the whole worker.
            if self._applications.setdefault(pid, application) is application:
                atexit.register(self._close, pid)
            else:
                application.stop()
        return self._applications[pid]

    def _close(self, pid: int) -> None:
        if os.getpid() == pid:  # a child inherits its parent's exit handlers
            self._applications[pid].close()


def _start() -> "Application":
    if not structlog.is_configured():
        configure_logs()
    # Only now, which is after gevent's patch if there is one.
    from huit.referee.startup import explained
    from huit.server.application import Application, when_reachable
    from huit.server.preparing import prepare

    worker = stock_workers.this_worker()
    try:
        with explained(settings := Settings.from_environment()):
            if worker and stock_workers.is_a_replacement(worker):
                when_reachable(lambda: prepare(settings))
            else:
                prepare(settings)
            application = Application(settings, worker.cfg.worker_connections if worker else ASSUMED_CONNECTIONS)
    except CannotStart as error:
        if not worker:
            raise
        structlog.get_logger().error("cannot_start", cause=str(error))
        stock_workers.give_up(worker)
    if worker:
        stock_workers.attend(worker, application)
    return application
