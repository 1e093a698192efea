"""What `server/exchange.py` is worth, against gunicorn's own handling of a request in the same worker."""

import sys
from contextlib import closing
from pathlib import Path
from statistics import median

from tests.benchmarks.bench import DATABASES, instance
from tests.benchmarks.load import Run

PLAIN = [sys.executable, Path(__file__).with_name("plain_exchange.py")]
TURNS = 3


def exchange(cluster, runs):
    """The two take turns, a second each, so that the machine's drift falls on both."""
    for database in DATABASES:
        ratios = []
        for _ in range(runs):
            with (
                instance(cluster, database) as ours,
                instance(cluster, database, command=PLAIN) as plain,
                closing(Run(ours)) as with_ours,
                closing(Run(plain)) as with_plain,
            ):
                turns = [[run.play(1)["moves_per_s"] for run in (with_ours, with_plain)] for _ in range(TURNS + 1)]
            our_moves, plain_moves = map(sum, zip(*turns[1:], strict=True))  # the first turn is a warm-up
            ratios.append(our_moves / plain_moves)
        print(f"  {database}: moves/s {median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})")
