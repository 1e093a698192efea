"""What the benchmarks share."""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from tests.harness.client import new_key
from tests.harness.server import Server

DATABASES = ("sqlite", "postgres")


@contextmanager
def instance(cluster, database, workers=2, limits=False, **settings):
    """`huit serve` with its default settings, on an empty database. Only with `limits` does it limit rates."""
    url = cluster.new_database() if database == "postgres" else None
    settings |= {"HUIT_RATE_LIMITS": None} if limits else {}
    with (
        tempfile.TemporaryDirectory(prefix="huit-bench-") as folder,
        Server(folder, url, workers, as_typed=True, **settings) as server,
    ):
        if "PYTHONPATH" in settings:  # a release, whose workers do not say when they are ready
            time.sleep(2)
        else:
            server.wait_for_every_worker()
        yield server
    if url:
        cluster.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


def resident_kb(server):
    """Of each worker."""
    pids = ",".join(map(str, server.worker_pids()))
    return [int(size) for size in subprocess.check_output(["ps", "-o", "rss=", "-p", pids]).split()]


def timed(call, *arguments, **options):
    """The result, and the milliseconds that it took."""
    began = time.perf_counter()
    return call(*arguments, **options), (time.perf_counter() - began) * 1000


def resume_and_move(table):
    """The milliseconds that each takes, in a game under ENDLESS rules."""
    view, resume = timed(table.view, 0)
    if (seat := view["turn"]) != 0:
        view = table.view(seat)
    action = view["you"]["legal_actions"][0] if len(view["you"]["hand"]) > 7 else "draw"
    reply, move = timed(table.act, seat, action, key=new_key())
    reply.ok()
    return resume, move


def ratio_of_medians(label, costs, base_costs):
    cost, base = median(costs), median(base_costs)
    print(f"  {label}: {cost / base:.2f}x ({cost:.2f} ms against {base:.2f} ms)")


def spread(values, unit="x", digits=2):
    """The median and the range."""
    return f"{median(values):.{digits}f}{unit} ({min(values):.{digits}f} to {max(values):.{digits}f})"
