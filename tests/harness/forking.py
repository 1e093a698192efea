"""Running a `huit` command in a process that is forked with its imports done. They take most of a command's time."""

import itertools
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.harness.environment import clean_environment

SECONDS = 180


class Zygote:
    """The way to a `zygote.py`, which is started on first use."""

    def __init__(self, kind):
        self._command = [sys.executable, "-P", str(Path(__file__).with_name("zygote.py")), kind]
        self._requests = None
        self._lock = threading.Lock()

    def send(self, files):
        with self._lock:
            if not self._requests:
                self._start()
            socket.send_fds(self._requests, [b"."], [file.fileno() for file in files])

    def _start(self):
        self._requests, its_end = socket.socketpair()
        with its_end:
            self._process = subprocess.Popen(
                self._command, env=clean_environment(), stdin=its_end, stdout=subprocess.DEVNULL
            )


# A server's imports must follow gevent's patch, and the other commands never have that patch.
_COMMANDS = Zygote("commands")
# Two take turns: forks of one process order their sets alike, which would hide a disagreement between instances.
_SERVERS = itertools.cycle([Zygote("servers"), Zygote("servers")])


class Forked:
    """`huit` with those arguments, in a session of its own. It has the parts of `Popen` that tests use."""

    def __init__(self, arguments, environment, cwd, stdin, stdout, stderr):
        self.args = arguments
        self.returncode = None
        self._lock = threading.Lock()
        self._line, its_end = socket.socketpair()
        with its_end:
            (next(_SERVERS) if arguments[0] == "serve" else _COMMANDS).send([its_end, stdin, stdout, stderr])
        self._line.sendall(json.dumps([arguments, environment, str(cwd)]).encode() + b"\n")
        self.pid = self._read_number()

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout=None):
        if self.returncode is None:
            ending = select.poll()
            ending.register(self._line, select.POLLIN)
            if not ending.poll(None if timeout is None else timeout * 1000):
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._lock:
                if self.returncode is None:
                    self.returncode = self._read_number()
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __del__(self):
        self._line.close()

    def _read_number(self):
        """The zygote sends two: the process id, and later the exit code."""
        with self._line.makefile("rb", buffering=0) as answers:
            answer = answers.readline()
        assert answer, "the zygote has died: see the captured standard error"
        return int(answer)


def run_forked(arguments, environment, cwd, input=None):
    """As `subprocess.run` would, with the output captured as text."""
    with ExitStack() as held:
        stdin, *outputs = (held.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8")) for _ in range(3))
        stdin.write(input or "")
        stdin.seek(0)
        process = Forked(arguments, environment, cwd, stdin, *outputs)
        held.callback(process.kill)
        process.wait(SECONDS)
        for output in outputs:
            output.seek(0)
        return subprocess.CompletedProcess(arguments, process.returncode, *(output.read() for output in outputs))
