"""What an honest table waits for while something costly goes on beside it, on SQLite."""

import random
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from huit import times
from huit.storage.database import Database
from tests.api.test_long_games import BOTS_POSITION, ONE_PERSON, UNWINNABLE
from tests.benchmarks.bench import instance, resume_and_move, timed
from tests.benchmarks.growth import copy_game
from tests.benchmarks.load import address, percentile
from tests.harness.client import ENDLESS

SECONDS = 15
LONG_GAME = 5000
NINE_BOTS = {
    "seats": [{"name": "North"}, *[{"bot": "random"}] * 9],
    "turn_seconds": 1,
    "rules": {"max_players": 10, "packs": 3},
}


def neighbours(cluster, runs):
    with instance(cluster, "sqlite") as server:
        long = server.client(checked=False).create(rules=ENDLESS).stall(LONG_GAME)
        _report(server, "nothing", ExitStack)
        _report(server, "300 streams of a long game that nobody reads, limits off", lambda: _unread(server, long))
        server.kill()
        del server.environment["HUIT_RATE_LIMITS"]
        server.start()
        last_state = f"{long.path}/states/{LONG_GAME}"
        _report(server, "60 long replays at once", lambda: _repeated(server, 60, "GET", last_state))
        _report(server, "games abandoned to 9 bots", lambda: _repeated(server, 2, "POST", "/v1/games", NINE_BOTS))
    with instance(cluster, "sqlite", limits=True) as server:
        _report(server, "20,000 deadlines that pass at once", lambda: _backlog(server))


def _report(server, what, nuisance):
    client = server.client(checked=False, source=address(1))
    table = client.create(rules=ENDLESS)
    disputed = client.create(ONE_PERSON, rules=UNWINNABLE, position=BOTS_POSITION)
    disputed.act(0, "resign").ok()
    moves, replays, lateness = [], [], []
    with nuisance():
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            clocked = client.create(turn_seconds=1)
            moves += [resume_and_move(table)[1] for _ in range(30)]
            reply, cost = timed(disputed.get, "/states/500")
            reply.ok()
            replays.append(cost)
            entry = clocked.get("/log?after=0&wait=30").ok()["entries"][0]
            lateness.append(times.from_text(entry["body"]["at"]) - times.from_text(clocked.created["game"]["deadline"]))
            time.sleep(0.5)  # which keeps this client within its own allowance
    print(
        f"  beside {what}: p99 of a move {percentile(moves, 0.99):.0f} ms; "
        f"at worst, a replay of 500 entries {max(replays):.0f} ms and a clock {max(lateness)} ms late"
    )


@contextmanager
def _repeated(server, connections, *request):
    """From one address, as fast as it is answered, with a short pause after a refusal."""
    stop = threading.Event()

    def repeat():
        with closing(server.client(checked=False, source=address(0), timeout=60)) as client:
            while not stop.is_set():
                status = client.call(*request).status
                assert status in (200, 201, 429, 503)
                stop.wait(0.5 if status > 201 else 0)

    with ThreadPoolExecutor(connections) as pool:
        repeating = [pool.submit(repeat) for _ in range(connections)]
        try:
            yield
        finally:
            stop.set()
    for one in repeating:
        one.result()


@contextmanager
def _unread(server, table):
    with ExitStack() as held:
        for _ in range(300):
            connection = held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            connection.sendall(f"GET {table.path}/stream HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        yield


@contextmanager
def _backlog(server):
    model = server.client(checked=False).create(turn_seconds=20)
    with closing(Database(server.database_url, patient=True)) as database:
        for _ in range(20):
            copy_game(database, model.id, [random.randbytes(12).hex() for _ in range(1000)])
    time.sleep(max(0, times.from_text(model.created["game"]["deadline"]) - times.now()) / 1000)
    yield
