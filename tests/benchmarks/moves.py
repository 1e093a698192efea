"""Moves a second and p99 against boardgame.io, and a worker's memory under that load."""

import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path
from statistics import median

from tests.benchmarks.bench import DATABASES, instance, resident_kb, spread
from tests.benchmarks.load import Run

PEER = Path(__file__).parent / "peer"
WARM_SECONDS, RUN_SECONDS = 2, 5  # as in peer/bench.js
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


def memory(cluster, runs):
    for database in DATABASES:
        with instance(cluster, database) as server, closing(Run(server)) as run:
            sizes, count = [], 0
            for _ in range(4):
                count += run.play(10)["moves_per_s"] * 10
                sizes.append(f"{max(resident_kb(server)) / 1024:.1f}")
        print(f"  {database}: the larger worker holds {', '.join(sizes)} MB after each 10 s, over {count} moves")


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
