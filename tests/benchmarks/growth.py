"""The space that a game takes, and whether a request costs more in a long game, a large database, or a retry."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import text

from huit.referee.referee import Referee
from huit.referee.startup import enter
from huit.settings import Settings
from huit.storage.database import Database
from huit.storage.tables import entries, games, requests, tallies
from tests.benchmarks.bench import DATABASES, instance, ratio_of_medians, resume_and_move, timed
from tests.harness.client import ENDLESS, Table, new_key

SAMPLES = 600
SIZES = (1000, 10_000)
TYPICAL_PLIES = 40
PLAYED = 500
SEATS = [{"name": "North"}, {"name": "South"}]


def depth(cluster, runs):
    for database in DATABASES:
        with instance(cluster, database) as server:
            client = server.client(checked=False)
            long = [client.create(rules=ENDLESS).stall(1000) for _ in range(3)]
            short = [client.create(rules=ENDLESS).stall(5) for _ in range(SAMPLES // 10)]
            costs = [[resume_and_move(tables[n % len(tables)]) for tables in (long, short)] for n in range(SAMPLES)]
        _report(f"{database}, ply 1,000 to 1,200 against 5 to 15", costs)


def retries(cluster, runs):
    """Each move is repeated once its game has moved on."""
    for database in DATABASES:
        with instance(cluster, database) as server:
            table, firsts, repeats = server.client(checked=False).create(rules=ENDLESS).stall(1000), [], []
            for _ in range(SAMPLES // 3):
                move, key = (table.view()["turn"], "draw"), new_key()
                firsts.append(timed(table.act, *move, key=key)[1])
                table.stall(2)
                reply, cost = timed(table.act, *move, key=key)
                assert (reply.status, reply.replayed) == (200, True)
                repeats.append(cost)
        ratio_of_medians(f"{database}, past ply 1,000, a retry against its first request", repeats, firsts)


def size(cluster, runs):
    for database in DATABASES:
        with instance(cluster, database) as large, instance(cluster, database) as small:
            stored = [_fill(large, SIZES[1]), _fill(small, SIZES[0])]
            if database == "postgres":
                cluster.sql("CHECKPOINT")
            # Each sample is a stored game that nothing has touched yet.
            costs = [[resume_and_move(table) for table in tables] for tables in zip(*stored, strict=True)]
        _report(f"{database}, {SIZES[1]:,} games against {SIZES[0]:,}", costs)


def space(cluster, runs):
    """The games are really played, many at once, so the indexes are as loose as in life. Nothing is tidied."""
    for database in DATABASES:
        with instance(cluster, database) as server, ThreadPoolExecutor(8) as players:
            before = _bytes_stored(server)
            list(players.map(lambda _: _play_to_the_end(server), range(PLAYED)))
            print(
                f"  {database}: {(_bytes_stored(server) - before) // PLAYED} bytes for a game of {TYPICAL_PLIES} plies"
            )


def _play_to_the_end(server):
    with closing(server.client(checked=False)) as client:
        table = Table(client, client.post("/v1/games", {"seats": SEATS, "rules": ENDLESS}, key=new_key()).ok())
        for _ in range(TYPICAL_PLIES):
            resume_and_move(table)
        table.act(0, "resign", key=new_key()).ok()


def _report(label, costs):
    for place, what in enumerate(("a resume", "a move")):
        ratio_of_medians(f"{label}, {what}", *([sample[side][place] for sample in costs] for side in (0, 1)))


def _fill(server, count):
    """Copy one played game, with its log and its keys, under random ids. Return some of the copies, ready to play."""
    client = server.client(checked=False)
    model = client.create(rules=ENDLESS)
    for _ in range(TYPICAL_PLIES):
        resume_and_move(model)
    ids = [random.randbytes(12).hex() for _ in range(count - 1)]
    with closing(Database(server.database_url, patient=True)) as database:
        for start in range(0, len(ids), 5000):
            copy_game(database, model.id, ids[start : start + 5000])
        referee = Referee(Settings.from_environment(server.environment), enter(database))
        copies = []
        for game_id in random.sample(ids, SAMPLES):
            saved = referee.store.games.load(game_id)
            tokens = [referee.credentials.seat_token(saved, seat) for seat in (0, 1)]
            copies.append(Table(client, {"game": {"id": game_id}, "tokens": tokens}))
    return copies


def copy_game(database, model_id, ids):
    with database.transaction() as connection:
        connection.exec_driver_sql("CREATE TEMPORARY TABLE copies (new_id text)")
        connection.execute(text("INSERT INTO copies VALUES (:id)"), [{"id": game_id} for game_id in sorted(ids)])
        for table in (games, tallies, entries, requests):
            key, *rest = table.c.keys()
            others = ", ".join(rest)
            select = f"SELECT new_id, {others} FROM copies CROSS JOIN {table.name} WHERE {key} = :model"
            connection.execute(text(f"INSERT INTO {table.name} ({key}, {others}) {select}"), {"model": model_id})
        connection.exec_driver_sql("DROP TABLE copies")


def _bytes_stored(server):
    if server.database_url.startswith("sqlite"):
        return server.sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]
    return server.sql("SELECT pg_database_size(current_database())")[0][0]
