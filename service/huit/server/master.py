"""The gunicorn master: its configuration, and what it does before and after the workers."""

import gc
import logging
import resource
from collections.abc import Iterable
from typing import Any

import structlog
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from huit.logs import configure_logs, standard_formatter
from huit.server import metric_files, stderr
from huit.settings import Settings, sqlite_path

MAX_CONNECTIONS = 20_000  # for each worker
_SPARE_FILES = 100


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        for handler in self.error_log.handlers:
            handler.setFormatter(standard_formatter())
        logging.getLogger().handlers = list(self.error_log.handlers)


class Master(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, host: str, port: int, workers: int) -> None:
        self.settings = settings
        self._newest_number = 0
        self._options = {
            "bind": f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": workers,
            "worker_class": "huit.server.worker.Worker",
            "worker_connections": min(MAX_CONNECTIONS, _raise_file_limit() - _SPARE_FILES),
            "keepalive": settings.keepalive_seconds,  # also the time allowed for a request's headers
            "graceful_timeout": 15,
            "forwarded_allow_ips": "",  # HUIT_TRUSTED_PROXIES decides instead
            "control_socket_disable": True,
            "proc_name": "huit",
            "logger_class": _Logger,
            "pre_fork": lambda arbiter, worker: self._number(worker, arbiter.WORKERS.values()),
            "child_exit": lambda arbiter, worker: metric_files.forget_gauges(worker.number),
            "on_exit": lambda arbiter: self._tidy_up(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        stderr.make_lossy()
        metric_files.make_folder()
        super().run()

    def load(self) -> Any:
        """Runs in each worker, after gevent's patch."""
        configure_logs()
        if not metric_files.reserve(self._newest_number):
            structlog.get_logger().warning("metrics_not_shared", cause="no room in the temporary folder")
        from huit.server.application import Application

        self.application = Application(self.settings, self.cfg.worker_connections)
        gc.freeze()  # what start-up built is never garbage, and walking it would pause every request
        gc.set_threshold(10_000)  # one batch of requests holds more objects than the default
        return self.application

    def _number(self, worker: Any, others: Iterable[Any]) -> None:
        """Runs just before the fork, so the worker finds its own number as the newest."""
        self._newest_number = worker.number = metric_files.free_number({other.number for other in others})

    def _tidy_up(self) -> None:
        """After the last worker, however it ended."""
        metric_files.remove_folder()
        if (path := sqlite_path(self.settings.database_url)) and path.exists():
            from huit.storage.sqlite import Sqlite

            Sqlite(path, patient=False).put_away()


def _raise_file_limit() -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = MAX_CONNECTIONS + _SPARE_FILES
    for wanted in (most if hard == resource.RLIM_INFINITY else min(most, hard), 10_240):
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            continue
        return wanted
    return soft
