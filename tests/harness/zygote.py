"""A process that imports Huit once, and then forks a `huit` command for each request of `forking.py`.

Its argument is `commands` or `servers`. Its standard input is a socket, and it ends when the tests close that.
"""

import gc
import json
import os
import pkgutil
import posix  # `os` as it is without gevent's patch
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module

from huit.__main__ import run

IN_THE_MASTER = ["huit.cli.main", "huit.server.master", "huit.server.worker"]
IN_A_WORKER = [
    "apispec.ext.marshmallow",
    "flask",
    "flask_cors",
    "flask_swagger_ui",
    "huit.rules.describe",
    "huit.server.webhook_client",
    "prometheus_client.multiprocess",
    "yaml",
]


def load_for_commands():
    load("huit.cli.main", "huit.logs", "huit.referee.startup", "alembic.command", "alembic.config")
    load_packages("huit.storage", "huit.referee")


def load_for_servers():
    """In the order of `huit serve`: what the master imports, gevent's patch, and then what a worker imports."""
    load(*IN_THE_MASTER)
    import_module("gevent.monkey").patch_all()
    load(*IN_A_WORKER)
    load_packages("huit.storage", "huit.referee", "huit.api.schemas")
    assert "huit.api.telemetry" not in sys.modules, "each worker must make its metrics itself, in its own files"
    import_module("huit.cli.serve").prepare_apart = lambda: None  # `Server.start` has run that step


def load(*modules):
    for name in modules:
        import_module(name)


def load_packages(*packages):
    for name in packages:
        load(*(found.name for found in pkgutil.walk_packages(import_module(name).__path__, f"{name}.")))


def fork_on_request(requests):
    """Returns only in a command's process, with its line to the test and its three standard streams."""
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if posix.fork() == 0:
            if command := posix.fork():
                report_exit(command, descriptors[0])
            return descriptors
        for descriptor in descriptors:
            posix.close(descriptor)
        with suppress(ChildProcessError):
            while posix.waitpid(-1, os.WNOHANG)[0]:  # or those that have ended would stay as zombies
                pass
    os._exit(0)


def report_exit(command, line):
    """Only a parent learns how a process ended, so each command has one that does nothing else."""
    try:
        posix.write(line, b"%d\n" % os.waitstatus_to_exitcode(posix.waitpid(command, 0)[1]))
    finally:
        os._exit(0)


def become_the_command(line, *streams):
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        posix.close(stream)
    with os.fdopen(line, "rb") as asked:
        arguments, environment, cwd = json.loads(asked.readline())
        posix.write(line, b"%d\n" % os.getpid())
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    tempfile.tempdir = None  # so that TMPDIR is read again
    sys.argv = ["huit", *arguments]


def run_and_leave():
    """Without taking the modules apart, which would cost as much as most commands."""
    try:
        run()
    except SystemExit as ending:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ending.code or 0)


if __name__ == "__main__":
    gc.disable()
    requests = socket.socket(fileno=os.dup(0))
    {"commands": load_for_commands, "servers": load_for_servers}[sys.argv[1]]()
    gc.freeze()  # a collection in a child would copy every page that it shares with this process
    gc.enable()
    with requests:
        descriptors = fork_on_request(requests)
    become_the_command(*descriptors)
    run_and_leave()
