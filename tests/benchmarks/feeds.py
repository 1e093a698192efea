"""What an app's feed costs its moves, and how soon an event can be read."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import mean, median

from tests.benchmarks.bench import DATABASES, instance, spread
from tests.benchmarks.load import NEW_GAME, Line, Run, percentile, whole_answer
from tests.benchmarks.moves import WARM_SECONDS
from tests.harness.client import ENDLESS
from tests.harness.feed import Feed
from tests.harness.server import Server

SAMPLES = 300
TURNS = 8
OF_AN_APP = NEW_GAME | {"seats": [{"name": str(n), "player": f"m{n}"} for n in (0, 1)], "metadata": {"table": "7"}}


class Reader:
    """Follows the feed by long polls, on the load's own loop."""

    def __init__(self, run, key):
        self.key, self.line, self.count = key, Line(run.port, run.selector, self.read, "127.0.0.1"), 0
        self.line.send("GET", "/v1/events?wait=30&limit=1000", key)

    def read(self, data):
        if not (page := whole_answer(data)):
            return data
        self.count += len(page["events"])
        self.line.send("GET", f"/v1/events?wait=30&limit=1000&after={page['next']}", self.key)
        return b""


def feed(cluster, runs):
    for database in DATABASES:
        rates = [_rates(cluster, database) for _ in range(runs)]
        ratios = [with_feed / without for with_feed, without in rates]
        with_feed, without = map(median, zip(*rates, strict=True))
        print(f"  {database}: moves/s with a feed {spread(ratios)}; {with_feed:.0f} against {without:.0f}")
        for is_loaded in (False, True):
            delays = _delays(cluster, database, is_loaded)
            where = "beside that load" if is_loaded else "on quiet instances"
            print(
                f"  {database}: an event {where} after {median(delays):.0f} ms, p99 {percentile(delays, 0.99):.0f} ms"
            )


def _rates(cluster, database):
    """In an app's games and in games of no app. The two take short turns, since a shared machine's speed drifts."""
    with instance(cluster, database) as one, instance(cluster, database) as other:
        key = one.api_key("app")
        with closing(Run(one, new_game=OF_AN_APP, key=key)) as of_app, closing(Run(other)) as plain:
            reader = Reader(of_app, key)
            for run in (of_app, plain):
                run.play(WARM_SECONDS)
            before = reader.count
            turns = [[run.play(1)["moves_per_s"] for run in (of_app, plain)] for _ in range(TURNS)]
    with_feed, without = map(mean, zip(*turns, strict=True))
    assert reader.count - before > 0.95 * with_feed * TURNS, "the reader fell behind"
    return with_feed, without


def _delays(cluster, database, is_loaded):
    """From a move's answer on one instance to its event on another. Any load is the same app's, on the first."""
    with (
        instance(cluster, database) as server,
        Server(server.folder, server.database_url, as_typed=True) as other,
        ThreadPoolExecutor(2) as pool,
    ):
        key = server.api_key("app")
        table, heard, answered = server.client(checked=False).create(2, key, rules=ENDLESS), {}, {}
        reader = Feed.through(other.client(checked=False), key)

        def read():
            while SAMPLES not in heard:
                events, now = reader.page("wait=5&limit=1000")["events"], time.perf_counter()
                heard.update({event["entry"]["body"]["seq"]: now for event in events if event["game"] == table.id})
                reader.events.clear()

        def load(run):
            with closing(run):
                while not reading.done():
                    run.play(1)

        run = is_loaded and Run(server, new_game=OF_AN_APP, key=key)
        reading = pool.submit(read)
        loading = run and pool.submit(load, run)
        for seq in range(1, SAMPLES + 1):
            time.sleep(random.uniform(0, 0.1))
            table.stall(1)
            answered[seq] = time.perf_counter()
        reading.result()
        if loading:
            loading.result()
    return [max(0, heard[seq] - at) * 1000 for seq, at in answered.items()]
