"""What an app's feed costs its moves, how soon an event can be read, and whether pages slow as games pile up."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import mean, median

from sqlalchemy import text

from huit.storage.database import Database
from tests.benchmarks.bench import DATABASES, instance, ratio_of_medians, spread, timed
from tests.benchmarks.growth import SIZES, copy_game
from tests.benchmarks.load import NEW_GAME, Line, Run, percentile, whole_answer
from tests.benchmarks.moves import WARM_SECONDS
from tests.harness.client import ENDLESS
from tests.harness.feed import Feed
from tests.harness.server import Server

SAMPLES = 300
TURNS = 8
PLAYERS_GAMES = 50
STORED_PLIES = 5
OF_AN_APP = NEW_GAME | {"seats": [{"name": str(n), "player": f"m{n}"} for n in (0, 1)], "metadata": {"table": "7"}}


class Reader:
    """Follows the feed by long polls, on the load's own loop."""

    def __init__(self, run, key):
        self.key, self.line, self.count = key, Line(run.port, run.selector, self.read), 0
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


def pages(cluster, runs):
    """One app has all the games. A player has 50 of them, and the feed holds an event for each entry."""
    for database in DATABASES:
        with instance(cluster, database) as large, instance(cluster, database) as small:
            sides = [_filled(large, SIZES[1]), _filled(small, SIZES[0])]
            if database == "postgres":
                cluster.sql("CHECKPOINT")
            costs = [[_page_costs(*side) for side in sides] for _ in range(SAMPLES)]
        for place, what in enumerate(("a page of a player's games", "a page of the feed")):
            label = f"{database}, {SIZES[1]:,} games against {SIZES[0]:,}, {what}"
            ratio_of_medians(label, *([sample[side][place] for sample in costs] for side in (0, 1)))


def _page_costs(client, key, count):
    player, number = random.randrange(count // PLAYERS_GAMES), random.randrange(1, count * STORED_PLIES)
    games, of_games = timed(client.get, f"/v1/games?player=p{player}", key)
    events, of_feed = timed(client.get, f"/v1/events?after={number}-0-0", key)
    assert (len(games.ok()["games"]), len(events.ok()["events"])) == (PLAYERS_GAMES, 100)
    return of_games, of_feed


def _filled(server, count):
    client, key = server.client(checked=False), server.api_key("app")
    model = client.create(OF_AN_APP["seats"], key, rules=ENDLESS, metadata={"table": "7"}).stall(STORED_PLIES)
    Feed.through(client, key).rest()
    ids = [random.randbytes(12).hex() for _ in range(count)]
    with closing(Database(server.database_url, patient=True)) as database:
        for start in range(0, count, 5000):
            copy_game(database, model.id, ids[start : start + 5000])
        with database.transaction() as connection:
            for statement in _PLAYERS_AND_EVENTS:
                connection.execute(text(statement), {"players": count // PLAYERS_GAMES, "model": model.id})
        if not database.is_sqlite:
            with database.connect() as connection:
                connection.exec_driver_sql("VACUUM")  # as autovacuum would have, or each first read is a write
    return client, key, count


_PLAYERS_AND_EVENTS = [
    """INSERT INTO players SELECT id, 0, 'p' || (row_number() OVER (ORDER BY id) % :players), app_id, created_at
       FROM games WHERE id != :model""",
    "DELETE FROM events",
    """INSERT INTO events
       SELECT app_id, row_number() OVER (ORDER BY id, entries.seq), '0', updated_at, id, entries.seq, 'entry', '', NULL
       FROM games JOIN entries ON game_id = id""",
    "UPDATE feeds SET last_number = (SELECT max(number) FROM events)",
]
