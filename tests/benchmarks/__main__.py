import sys

import click
import pytest

from tests.benchmarks import crowds, feeds, growth, library, moves, neighbours, streams, travel, verifying, workers
from tests.harness.postgres import Cluster

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        moves.moves,
        moves.release,
        moves.flask,
        moves.pooler,
        workers.workers,
        crowds.overload,
        crowds.flood,
        neighbours.neighbours,
        growth.depth,
        growth.retries,
        growth.size,
        growth.space,
        feeds.feed,
        streams.streams,
        verifying.verify,
        travel.travel,
        library.library,
    )
}
USUAL = ["moves", "release", "flask", "workers", "overload", "flood", "space"]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*BENCHMARKS, "all"]))
@click.option("--runs", default=7, show_default=True, type=click.IntRange(1, 20))
def main(names, runs):
    """Run the named benchmarks: by default those that have a target."""
    sys.stdout.reconfigure(line_buffering=True)
    try:
        with Cluster() as cluster:
            cluster.create()
            for name in BENCHMARKS if "all" in names else names or USUAL:
                print(f"{name}:")
                BENCHMARKS[name](cluster, runs)
    except pytest.skip.Exception as missing:
        raise click.ClickException(missing.msg) from None


main()
