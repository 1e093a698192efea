"""The gunicorn master: its configuration, and the files through which its workers add up their metrics."""

import gc
import logging
import os
import resource
import shutil
import tempfile
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

import structlog
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from huit.logs import configure_logs, make_stderr_lossy, standard_formatter
from huit.settings import Settings, sqlite_path

MAX_CONNECTIONS = 20_000  # for each worker
_SPARE_FILES = 100

_METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_KINDS_OF_METRICS = ("counter", "histogram", "gauge_livesum")
_METRICS_BYTES = 256 * 1024  # several times what every operation and status would take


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
            # HUIT_TRUSTED_PROXIES decides what a proxy may say. So no header is believed here, whoever sent it.
            "secure_scheme_headers": {},
            "forwarder_headers": "",
            "forwarded_allow_ips": "*",
            "control_socket_disable": True,
            "sendfile": False,  # the worker holds an answer's head back for its body
            "proc_name": "huit",
            "logger_class": _Logger,
            "pre_fork": lambda arbiter, worker: self._number(worker, arbiter.WORKERS.values()),
            "child_exit": lambda arbiter, worker: _forget_gauges(worker.number),
            "on_exit": lambda arbiter: self._tidy_up(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        make_stderr_lossy()
        _make_metrics_folder()
        super().run()

    def load(self) -> Any:
        """Runs in each worker, after gevent's patch."""
        configure_logs()
        if not _reserve_metrics_files(self._newest_number):
            structlog.get_logger().warning("metrics_not_shared", cause="no room in the temporary folder")
        from huit.api.app import create_app
        from huit.server.application import Application
        from huit.server.sockets import Sockets

        self.application = Application(self.settings, self.cfg.worker_connections)
        app = create_app(self.settings, lambda: self.application.referee, Sockets())
        gc.freeze()  # what start-up built is never garbage, and walking it would pause every request
        gc.set_threshold(10_000)  # one batch of requests holds more objects than the default
        return app

    def _number(self, worker: Any, others: Iterable[Any]) -> None:
        """Runs just before the fork, so the worker finds its own number as the newest."""
        self._newest_number = worker.number = _free_number({other.number for other in others})

    def _tidy_up(self) -> None:
        """After the last worker, however it ended."""
        _remove_metrics_folder()
        if (path := sqlite_path(self.settings.database_url)) and path.exists():
            from huit.storage.backends.sqlite import Sqlite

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


def _make_metrics_folder() -> None:
    os.environ[_METRICS_FOLDER] = tempfile.mkdtemp(prefix="huit-metrics-")


def _remove_metrics_folder() -> None:
    shutil.rmtree(os.environ[_METRICS_FOLDER], ignore_errors=True)


def _free_number(taken: set[int]) -> int:
    """A new worker goes on counting in the files of one that has gone, so that restarts add no files."""
    return next(number for number in count() if number not in taken)


def _reserve_metrics_files(number: int) -> bool:
    """Give this worker's files their room now. False if there is none, and its metrics then stay in its memory.

    prometheus_client maps sparse files, and on a full disk the first write to a new page is a SIGBUS.
    """
    from prometheus_client import values

    try:
        for kind in _KINDS_OF_METRICS:
            with Path(os.environ[_METRICS_FOLDER], f"{kind}_{number}.db").open("ab") as file:
                file.write(bytes(max(0, _METRICS_BYTES - file.tell())))
    except OSError:
        del os.environ[_METRICS_FOLDER]
        values.ValueClass = values.MutexValue
        return False
    values.ValueClass = values.MultiProcessValue(lambda: number)
    return True


def _forget_gauges(number: int) -> None:
    from prometheus_client import multiprocess

    multiprocess.mark_process_dead(number)
