"""A scratch PostgreSQL cluster."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from tests import needs
from tests.harness.waiting import free_port, until

_numbers = itertools.count()


def postgres_program(name):
    if chosen := os.environ.get("POSTGRES_BIN"):
        return str(Path(chosen, name))
    packaged = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    how = "install PostgreSQL 13 or later (`apt-get install postgresql`, `brew install postgresql`)"
    return str(packaged[-1]) if packaged else needs.program(name, how=how)


def unprivileged():
    """Arguments for `subprocess`: PostgreSQL and PgBouncer refuse to run as root."""
    return {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}


def scratch_folder():
    """A folder that the unprivileged user owns, which pytest's own are not."""
    folder = Path(tempfile.mkdtemp(prefix="huit-test-"))
    if user := unprivileged().get("user"):
        shutil.chown(folder, user)
    return folder


class Cluster:
    settings = ()

    def __init__(self):
        self.program("initdb")
        self.folder = scratch_folder()
        self.data = self.folder / "data"
        self.port = free_port()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "-D", self.data, "stop", "-m", "immediate", check=False)
        shutil.rmtree(self.folder, ignore_errors=True)

    def program(self, name):
        return postgres_program(name)

    def run(self, program, *arguments, check=True):
        command = [self.program(program), *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120, **unprivileged())
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def create(self):
        self.run("initdb", "-D", self.data, "-U", "huit", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        return self.start()

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        options += " -c dynamic_shared_memory_type=mmap"  # a killed cluster would leave files in /dev/shm
        options += "".join(f" -c {setting}" for setting in self.settings)
        self.run("pg_ctl", "-D", self.data, "-l", self.folder / "log", "-o", options, "-w", "start")
        return self

    def stop(self, mode="fast"):
        self.run("pg_ctl", "-D", self.data, "-m", mode, "-w", "stop")

    def kill(self):
        """kill -9, for all its processes at once."""
        pid_file = self.data / "postmaster.pid"
        shared_memory = pid_file.read_text().splitlines()[6].split()[1]
        _signal(self._freeze(), signal.SIGKILL)
        pid_file.unlink()
        subprocess.run(["ipcrm", "-m", shared_memory], capture_output=True)

    @contextmanager
    def frozen(self):
        """Connections stay open and new ones are queued, but nothing answers."""
        pids = self._freeze()
        try:
            yield
        finally:
            _signal(pids, signal.SIGCONT)

    def follow(self, primary):
        """Start as the standby without which `primary` acknowledges no commit."""
        self.run("pg_basebackup", "-d", primary.url(), "-D", self.data, "-R", "--checkpoint=fast", "--no-sync")
        self.start()
        primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'")
        primary.sql("SELECT pg_reload_conf()")
        until(lambda: primary.sql("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"), 60, "the standby")
        return self

    def promote(self):
        self.run("pg_ctl", "-D", self.data, "-w", "promote")

    def url(self, database="postgres"):
        return f"postgresql://huit@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        name = f"huit_{next(_numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def _freeze(self):
        postmaster = int((self.data / "postmaster.pid").read_text().split()[0])
        os.kill(postmaster, signal.SIGSTOP)  # first, so that it has no more children
        children = subprocess.run(["pgrep", "-P", str(postmaster)], capture_output=True, text=True).stdout.split()
        pids = [*map(int, children), postmaster]
        _signal(pids, signal.SIGSTOP)
        return pids


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
