"""Running a `huit` command in a process that is forked with its imports done. They take most of a command's time."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from huit.launcher import run

SECONDS = 180

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        __name__,
        "huit.cli",
        "huit.server.preparing",
        "huit.storage.postgres",
        "huit.referee.store_check",
        "alembic.command",
    ]
)


def run_forked(arguments, environment, cwd, input=None):
    """Not for `serve`, whose workers must import these only after gevent's patch."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_text(input or "", "utf-8")
        process = _FORKS.Process(target=_be_the_command, args=(arguments, environment, cwd, streams))
        process.start()
        process.join(SECONDS)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, SECONDS)
        return subprocess.CompletedProcess(
            arguments, process.exitcode, *(out.read_text("utf-8") for out in streams[1:])
        )


def _be_the_command(arguments, environment, cwd, streams):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, (name, path) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8", closefd=False))
    sys.argv = ["huit", *arguments]
    run()
