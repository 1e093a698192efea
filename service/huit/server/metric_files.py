"""The files through which an instance's workers add up their metrics."""

import os
import shutil
import tempfile
from pathlib import Path

_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_KINDS = ("counter", "histogram", "gauge_livesum")
_BYTES = 256 * 1024  # several times what every operation and status would take


def make_folder() -> None:
    os.environ[_FOLDER] = tempfile.mkdtemp(prefix="huit-metrics-")


def remove_folder() -> None:
    shutil.rmtree(os.environ[_FOLDER], ignore_errors=True)


def reserve() -> bool:
    """Give this worker's files their room now. False if there is none, and its metrics then stay in its memory.

    prometheus_client maps sparse files, and on a full disk the first write to a new page is a SIGBUS.
    """
    try:
        for kind in _KINDS:
            with Path(os.environ[_FOLDER], f"{kind}_{os.getpid()}.db").open("ab") as file:
                file.write(bytes(_BYTES))
    except OSError:
        del os.environ[_FOLDER]
        from prometheus_client import values

        values.ValueClass = values.get_value_class()  # the master may have imported it already
        return False
    return True


def forget_gauges(pid: int) -> None:
    from prometheus_client import multiprocess

    multiprocess.mark_process_dead(pid)
