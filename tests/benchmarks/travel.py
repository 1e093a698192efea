"""The memory and the time that copying, exporting, verifying and importing take, as the store grows tenfold."""

import re
import selectors
import subprocess
import time
from pathlib import Path

from tests.benchmarks.bench import instance
from tests.benchmarks.growth import SIZES
from tests.benchmarks.load import NEW_GAME, TABLES, Line, address, whole_answer
from tests.harness.server import HUIT


def travel(cluster, runs):
    """From SQLite to PostgreSQL. The games have just been dealt, since playing so many would take hours."""
    with instance(cluster, "sqlite") as server:
        for made, count in zip((0, *SIZES), SIZES, strict=False):
            _create(server, count - made)
            assert server.stop() == 0  # `db copy` needs the store to itself
            server.kill()
            elsewhere = {"HUIT_DATABASE_URL": cluster.new_database(), "HUIT_DATA_DIR": str(server.folder / "other")}
            for name, arguments, settings, said in [
                ("copy", ["db", "copy", cluster.new_database()], {}, f"Copied and checked {count} games"),
                ("export", ["export", "--unfinished", "-o", "games"], {}, f"{count} unfinished"),
                ("verify", ["verify", "games"], {}, f"{count} not ended; faults 0"),
                ("import", ["import", "--source-is-gone", "games"], elsewhere, f"{count} unfinished"),
            ]:
                output, seconds, megabytes = _measured(server, arguments, settings)
                assert said in output, output
                print(f"  {count:,} games, {name}: at most {megabytes:.0f} MB, in {seconds:.0f} s")
            server.start()


def _measured(server, arguments, settings):
    """The peak is read from /proc, since the one that `wait4` gives starts at the size of this process."""
    began, peak = time.perf_counter(), 0
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*HUIT, *arguments], env=server.environment | settings, cwd=server.folder, **options) as run:
        while run.poll() is None:
            if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text()):
                peak = int(found[1])
            time.sleep(0.05)
        return run.stdout.read(), time.perf_counter() - began, peak / 1024


def _create(server, count):
    with selectors.DefaultSelector() as selector:
        idle = []

        def open_line(number):
            def read(data):
                if not whole_answer(data):
                    return data
                idle.append(line)
                return b""

            return (line := Line(server.port, selector, read, address(number)))

        idle += map(open_line, range(TABLES))
        while count or len(idle) < TABLES:
            while count and idle:
                idle.pop().send("POST", "/v1/games", None, NEW_GAME)
                count -= 1
            ready = selector.select(60)
            assert ready, "the server stopped answering"
            for key, _ in ready:
                key.data.receive()
        for line in idle:
            line.socket.close()
