"""`huit serve` and the other commands, as real processes."""

import os
import signal
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import text

from huit.storage.database import Database
from huit.storage.entries import packed, unpacked
from tests.harness.client import Client
from tests.harness.environment import clean_environment
from tests.harness.forking import Forked, run_forked
from tests.harness.waiting import free_port, until

HUIT = [sys.executable, "-m", "huit"]


def huit(*arguments, environment=None, command=HUIT, **options):
    command = [*command, *map(str, arguments)]
    environment = environment or clean_environment()
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=180, **options)


class Server:
    """An instance. Two with the same `folder` share its secret key and, by default, its SQLite database.

    It is forked with its imports done, so its master has gevent's patch too. A test of starting, stopping or signals
    asks for it `as_typed`, which takes seconds more.
    """

    def __init__(self, folder, database_url=None, workers=1, as_typed=False, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.workers = workers
        self.command = HUIT
        # Python and the libraries read their own variables as they load, which a fork is too late for.
        self.as_typed = as_typed or not all(name.startswith("HUIT_") for name in settings)
        self.process = None
        self.log = self.folder / f"server-{self.port}.log"
        defaults = {"HUIT_DATA_DIR": self.folder / "data", "HUIT_DATABASE_URL": database_url, "HUIT_RATE_LIMITS": "off"}
        # A killed server cannot remove its temporary files, so they go where the test's own do.
        self.environment = clean_environment(TMPDIR=self.folder, **defaults | settings)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def is_running(self):
        return self.process is not None

    def serving(self):
        return [*self.command, "serve", "--port", str(self.port), "--workers", str(self.workers)]

    def launch(self):
        """Always as it is typed, and without waiting for it."""
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.serving(),
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def start(self):
        command = self.serving()
        if self.as_typed or command[: len(HUIT)] != HUIT:
            self.launch()
        else:
            self._fork(command[len(HUIT) :])
        return self.wait_until_ready()

    def wait_until_ready(self):
        try:
            until(self._is_ready, 90, "the server")
        except BaseException:
            self.kill()
            raise
        return self

    def wait_for_every_worker(self):
        """Or the first to start would take all of a load's connections."""
        until(lambda: self.sql("SELECT count(*) FROM workers")[0][0] >= self.workers, 90, "the workers")
        return self

    def kill(self):
        """kill -9, for the master and its workers."""
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def stop(self):
        """Ask it to shut down, and return its exit code."""
        self.process.terminate()
        return self.process.wait(30)

    def client(self, **options):
        return Client(self.port, **options)

    def run(self, *arguments, input=None, **settings):
        """Another `huit` command, with this instance's settings."""
        if self.command == HUIT and arguments[0] != "serve":
            return run_forked(list(map(str, arguments)), self.environment | settings, self.folder, input)
        return huit(
            *arguments, environment=self.environment | settings, command=self.command, cwd=self.folder, input=input
        )

    def api_key(self, role):
        done = self.run("keys", "create", "--role", role)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    @property
    def database_url(self):
        return self.environment.get("HUIT_DATABASE_URL", f"sqlite:///{self.environment['HUIT_DATA_DIR']}/huit.db")

    def sql(self, statement, **parameters):
        """Go behind the server's back."""
        with closing(Database(self.database_url)) as database, database.transaction() as connection:
            result = connection.execute(text(statement), parameters)
            return result.all() if result.returns_rows else None

    def edit_entry(self, game, seq, edit):
        """`edit` is given its JSON as text."""
        place, where = {"game": game, "seq": seq}, "WHERE game_id = :game AND seq = :seq"
        [(sealed,)] = self.sql(f"SELECT sealed FROM entries {where}", **place)
        self.sql(f"UPDATE entries SET sealed = :sealed {where}", sealed=packed(edit(unpacked(sealed))), **place)

    def worker_pids(self):
        listed = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        return [int(pid) for pid in listed.stdout.split()]

    @contextmanager
    def pausing(self, worker):
        """Meanwhile, new connections go to the other workers."""
        os.kill(worker, signal.SIGSTOP)
        try:
            until(lambda: b"T" in subprocess.check_output(["ps", "-o", "state=", "-p", str(worker)]), what="the pause")
            yield
        finally:
            os.kill(worker, signal.SIGCONT)

    def _fork(self, arguments):
        """The two steps of `huit serve`, each in its own process as there."""
        prepared = self.run("prepare")
        assert prepared.returncode == 0, prepared.stderr
        with self.log.open("ab", buffering=0) as log, Path(os.devnull).open("rb") as nothing:
            log.write(prepared.stderr.encode())
            self.process = Forked(arguments, self.environment, self.folder, nothing, log, log)

    def _is_ready(self):
        assert self.process.poll() is None, f"the server exited:\n{self.log.read_text()[-3000:]}"
        try:
            with closing(self.client(timeout=30)) as client:
                return client.get("/readyz").status == 200
        except OSError:
            return False


class Gunicorn(Server):
    """`huit.wsgi:app` under gunicorn's own workers."""

    def __init__(self, folder, database_url, options, **settings):
        super().__init__(folder, database_url, **settings)
        self.options = options.split()

    def serving(self):
        address = ["--bind", f"127.0.0.1:{self.port}", "--no-control-socket"]
        return [sys.executable, "-m", "gunicorn", *address, *self.options, "huit.wsgi:app"]
