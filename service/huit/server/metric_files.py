"""The files through which an instance's workers add up their metrics."""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_KINDS = ("counter", "histogram", "gauge_livesum")
_BYTES = 256 * 1024  # several times what every operation and status would take


def make_folder() -> None:
    os.environ[_FOLDER] = tempfile.mkdtemp(prefix="huit-metrics-")


def remove_folder() -> None:
    shutil.rmtree(os.environ[_FOLDER], ignore_errors=True)


def free_number(taken: set[int]) -> int:
    """A new worker goes on counting in the files of one that has gone, so that restarts add no files."""
    return next(number for number in count() if number not in taken)


def reserve(number: int) -> bool:
    """Give this worker's files their room now. False if there is none, and its metrics then stay in its memory.

    prometheus_client maps sparse files, and on a full disk the first write to a new page is a SIGBUS.
    """
    from prometheus_client import values

    try:
        for kind in _KINDS:
            with Path(os.environ[_FOLDER], f"{kind}_{number}.db").open("ab") as file:
                file.write(bytes(max(0, _BYTES - file.tell())))
    except OSError:
        del os.environ[_FOLDER]
        values.ValueClass = values.MutexValue
        return False
    values.ValueClass = values.MultiProcessValue(lambda: number)
    return True


def forget_gauges(number: int) -> None:
    from prometheus_client import multiprocess

    multiprocess.mark_process_dead(number)
