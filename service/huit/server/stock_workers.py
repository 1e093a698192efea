"""Living in one of gunicorn's own workers, which know nothing of streams and long polls.

WSGI tells an application neither that its server is stopping nor that others are waiting for the thread that it holds.
The worker knows both, and is found on the call stack.
"""

import inspect
import select
import sys
import threading
import time
from typing import TYPE_CHECKING, Any, NoReturn

from gunicorn.arbiter import Arbiter
from gunicorn.workers.base import Worker
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.gthread import ThreadWorker
from gunicorn.workers.sync import SyncWorker

if TYPE_CHECKING:
    from huit.server.application import Application

LOOK_SECONDS = 0.1
LEAST_WAIT_SECONDS = 0.3  # a reader has this long before it must give way, so that two cannot spin
GIVE_UP_APART_SECONDS = 10


def this_worker() -> Any:
    """None under another server, and in gunicorn's master."""
    return _on_the_stack(Worker)


def this_master() -> Any:
    """gunicorn's master, if it is this very process that loads the application, as with `--preload`."""
    return None if this_worker() else _on_the_stack(Arbiter)


def is_a_replacement(worker: Any) -> bool:
    return bool(worker.age > worker.cfg.workers)


def give_up(worker: Any) -> NoReturn:
    """Exit with the code on which the master stops too.

    A second such exit would crash the master as it stops. So workers that fail together take turns, and those that
    are told to stop meanwhile just go.
    """
    my_turn = time.monotonic() + (worker.age - 1) % worker.cfg.workers * GIVE_UP_APART_SECONDS
    while worker.alive and time.monotonic() < my_turn:
        worker.notify()
        time.sleep(LOOK_SECONDS)
    sys.exit(Arbiter.WORKER_BOOT_ERROR if worker.alive else 0)


def attend(worker: Any, application: "Application") -> None:
    """From now on, end the readers' waits when the worker stops, or when it has no thread left for other callers."""
    threading.Thread(target=_attend, args=(worker, application), name="attendant", daemon=True).start()


def _attend(worker: Any, application: "Application") -> None:
    was_crowded = False
    while worker.alive:
        time.sleep(LOOK_SECONDS)
        if isinstance(worker, AsyncWorker) or not (readers := application.referee.watcher.waits()):
            continue
        worker.notify()  # or the master would take a worker that is waiting for a hung one
        is_crowded = _others_are_waiting(worker, len(readers))
        oldest = min(readers, key=lambda reader: reader.since)
        # At the first look, another worker may be about to take the caller.
        if is_crowded and was_crowded and time.monotonic() - oldest.since > LEAST_WAIT_SECONDS:
            oldest.close()
        was_crowded = is_crowded
    application.stop()


def _others_are_waiting(worker: Any, readers: int) -> bool:
    if isinstance(worker, SyncWorker):
        return bool(select.select(worker.sockets, [], [], 0)[0])
    if isinstance(worker, ThreadWorker):
        requests = worker.nr_conns - len(worker.keepalived_conns) - len(worker.pending_conns)
        return bool(requests > worker.cfg.threads and readers >= worker.cfg.threads)
    return True  # tornado, for one, sends nothing of an answer until it is over


def _on_the_stack(kind: type) -> Any:
    frame = inspect.currentframe()
    while frame and not isinstance(frame.f_locals.get("self"), kind):
        frame = frame.f_back
    return frame and frame.f_locals["self"]
