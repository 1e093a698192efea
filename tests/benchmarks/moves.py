"""Moves a second: against boardgame.io, against the last release, and against what Flask alone could make."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean, median

from tests.benchmarks.bench import DATABASES, instance, spread
from tests.benchmarks.load import Run
from tests.faults.proxies import pgbouncer
from tests.harness.server import Server

ROOT = Path(__file__).parents[2]
PEER = Path(__file__).parent / "peer"
RELEASE = "f26d2b4"
WARM_SECONDS, RUN_SECONDS = 2, 5  # as in peer/bench.js
TURNS = 8
# Those compared run back to back, since a shared machine's speed drifts.
ORDER = [("huit", "postgres"), ("peer", "postgres"), ("peer", "file"), ("huit", "sqlite"), ("peer", "memory")]
PAIRS = [("postgres", "postgres"), ("sqlite", "file"), ("sqlite", "memory")]


def moves(cluster, runs):
    """Each run measures both servers on every store, and each ratio is the median of the runs' own."""
    with_peer = _peer_is_ready()
    results = []
    for number in range(runs):
        result = {
            (who, store): (_huit if who == "huit" else _peer)(cluster, store)
            for who, store in ORDER
            if with_peer or who == "huit"
        }
        results.append(result)
        print(f"  run {number + 1}:", ", ".join(f"{' '.join(who)} {its['moves_per_s']}" for who, its in result.items()))
    for who in results[0]:
        rate, p50, p99 = (
            median(result[who][name] for result in results) for name in ("moves_per_s", "p50_ms", "p99_ms")
        )
        print(f"  {' on '.join(who)}: {rate:.0f} moves/s, p50 {p50} ms, p99 {p99} ms")
    for database, store in PAIRS if with_peer else ():
        rates, p99s = (
            [result["huit", database][name] / result["peer", store][name] for result in results]
            for name in ("moves_per_s", "p99_ms")
        )
        print(f"  huit on {database} / peer on {store}: moves/s {spread(rates)}, p99 {median(p99s):.2f}x")


def release(cluster, runs):
    """The release's source comes from git, and runs on today's libraries."""
    with tempfile.TemporaryDirectory() as source:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        for database in DATABASES:
            rates = [
                _taking_turns(
                    instance(cluster, database, limits=True),
                    instance(cluster, database, limits=True, PYTHONPATH=f"{source}/service"),
                )
                for _ in range(runs)
            ]
            _report(f"{database}, against {RELEASE}", rates)


def flask(cluster, runs):
    for database in DATABASES:
        with tempfile.TemporaryDirectory() as folder:
            rates = [
                _taking_turns(instance(cluster, database, workers=1, limits=True), BareFlask(folder, as_typed=True))
                for _ in range(runs)
            ]
        _report(f"{database}, one worker, against Flask alone", rates)


def pooler(cluster, runs):
    cluster.sql("CREATE DATABASE huit")
    with pgbouncer(cluster) as url, tempfile.TemporaryDirectory() as folder:
        pooled = partial(Server, folder, url, workers=2, as_typed=True, HUIT_RATE_LIMITS=None)
        rates = [_taking_turns(pooled(), instance(cluster, "postgres", limits=True)) for _ in range(runs)]
    _report("behind PgBouncer, against straight to PostgreSQL", rates)


class BareFlask(Server):
    def serving(self):
        options = ["--bind", f"127.0.0.1:{self.port}", "--no-control-socket", "--chdir", ROOT, "--keep-alive", "75"]
        return [sys.executable, "-m", "gunicorn", *options, "-k", "gevent", "tests.benchmarks.bare_flask:app"]


def _taking_turns(one, other):
    with one as first, other as second, closing(Run(first)) as ours, closing(Run(second)) as theirs:
        for run in (ours, theirs):
            run.play(WARM_SECONDS)
        turns = [[run.play(1)["moves_per_s"] for run in (ours, theirs)] for _ in range(TURNS)]
    return tuple(map(mean, zip(*turns, strict=True)))


def _report(label, rates):
    ours, theirs = map(median, zip(*rates, strict=True))
    print(f"  {label}: {spread([one / other for one, other in rates])}; {ours:.0f} against {theirs:.0f} moves/s")


def _huit(cluster, database):
    with instance(cluster, database, limits=True) as server, closing(Run(server)) as run:
        run.play(WARM_SECONDS)
        return run.play(RUN_SECONDS)


def _peer(cluster, store):
    command = ["node", "bench.js", store, *([cluster.new_database()] if store == "postgres" else [])]
    return json.loads(subprocess.run(command, cwd=PEER, capture_output=True, check=True, timeout=90).stdout)


def _peer_is_ready():
    if not shutil.which("npm"):
        print("  The peer is left out: it needs Node.js and npm.")
        return False
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--no-package-lock", "--no-audit"], cwd=PEER, check=True)
    return True
