"""A disk that can be filled: a small tmpfs where mounting is allowed, else a limit on the size of a server's files."""

import errno
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def small_disk(folder):
    """Yields `full(server)`, a context in which nothing in `folder` can grow."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]
    if sys.platform != "linux" or not shutil.which("mount"):
        pytest.skip("filling a disk needs Linux")
    if subprocess.run(mount, capture_output=True).returncode:
        yield size_limited
        return
    try:
        yield filled
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)  # a killed worker may not have let go of it yet


@contextmanager
def filled(server):
    ballast = server.folder / "ballast"
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError) as failure:
        while True:
            file.write(bytes(1 << 20))
    assert failure.value.errno == errno.ENOSPC
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def size_limited(server):
    """Writing past the limit fails as it does on a full disk: Python ignores SIGXFSZ."""
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)

    def limit(limits):
        for pid in (server.process.pid, *server.worker_pids()):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)

    limit((server.log.stat().st_size, before[1]))
    try:
        yield
    finally:
        limit(before)
