"""Changes of a table that race each other across two instances, and a `next` that is cut short."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from huit.record.verify.game import verify_game
from huit.record.verify.match import verify_match
from tests.harness.citus import SHARDED, lock_waits
from tests.harness.client import NETWORK_ERRORS, Table, new_key
from tests.harness.server import Server
from tests.harness.waiting import until

TRIES = 12
NAMED, OPEN = {"name": "Ana"}, {"open": True}
POSITION = {"hands": [["3H", "9S", "9C"], ["3S", "4S", "6D"]], "discard": ["5H"], "stock": ["KS", "KD", "KC"]}


@pytest.fixture
def race(pair):
    """Send each (path, body, token) at once, to the instances in turn."""
    with ExitStack() as held, ThreadPoolExecutor(6) as pool:
        clients = [held.enter_context(closing(pair[number % 2].client())) for number in range(6)]

        def send_at_once(*requests):
            start = threading.Barrier(len(requests))

            def send(client, request):
                start.wait(30)
                return client.post(*request)

            return list(pool.map(send, clients, requests))

        yield send_at_once


def test_a_join_that_races_the_start_is_dealt_in_or_refused(client, race):
    for _ in range(TRIES):
        table = client.create([NAMED, NAMED, OPEN, OPEN])
        joining = (f"{table.path}/seats", {"invite": table.created["invite"], "name": "Bo"}, None)
        started, joined = race((f"{table.path}/start", None, table.created["host_token"]), joining)
        seat = table.view()["seats"][2]
        assert started.status == 200
        assert (joined.problem, seat["name"], seat["vacant"], seat["cards"] > 0) in [
            ((201, None), "Bo", False, True),
            ((409, "game_full"), None, True, False),
        ]


def test_a_move_that_races_its_players_replacement_comes_before_it_or_not_at_all(client, race, api_key):
    for _ in range(TRIES):
        table = client.create(position=POSITION)
        handed, moved = race(
            (f"{table.path}/seats/0/substitute", {"name": "Bo"}, api_key("arbiter")),
            (f"{table.path}/actions", {"type": "play", "card": "3H"}, table.tokens[0]),
        )
        done = [entry["body"]["action"]["type"] for entry in table.log()[1:]]
        assert (moved.status, done) in [(200, ["play", "substitute"]), (401, ["substitute"])]
        table.tokens[0] = handed.ok()["token"]
        assert verify_game(table.won_by(1).record()).verdict == "valid"


def test_everyone_who_asks_at_once_gets_the_same_next_game(server, client, race, api_key):
    app = api_key("app")
    for _ in range(TRIES):
        first = client.create(3, app, match={"deals": 2}).won_by(0)
        askers = [first.tokens[0], *first.tokens, first.created["host_token"], app]
        *seated, hosted, created = (
            reply.ok() for reply in race(*[(f"{first.path}/next", None, one) for one in askers])
        )
        assert {answer["game"]["id"] for answer in (*seated, hosted, created)} == {first.view()["next"]}
        assert [answer["token"] for answer in seated] == [created["tokens"][0], *created["tokens"]]
        assert server.sql("SELECT count(*) FROM games WHERE match_id = :first", first=first.id) == [(2,)]
        Table(client, created).won_by(1)
        assert verify_match(first.get("/match/record").ok()).overall.verdict == "valid"


@pytest.mark.parametrize("database", ["postgres", *SHARDED])
def test_a_next_that_is_killed_halfway_is_finished_by_another_instance(server, client, database):
    first, key = client.create(match={"deals": 2}).won_by(0), new_key()
    waiting = lock_waits(database == "citus") + " AND strpos(query, 'SET next_id') > 0"
    with Server(server.folder, server.database_url) as doomed, ThreadPoolExecutor(1) as pool:
        # The lock holds the request between making the successor and linking to it.
        with psycopg.connect(server.database_url) as blocker:
            blocker.execute("SELECT 1 FROM games WHERE id = %s FOR UPDATE", [first.id])
            asked = pool.submit(first.through(doomed.client()).post, "/next", {"entropy": "ab"}, 0, key=key)
            [(backend,)] = until(lambda: server.sql(waiting))
            doomed.kill()
            server.sql("SELECT pg_terminate_backend(:backend)", backend=backend)
            until(lambda: not server.sql(waiting))
        with pytest.raises(NETWORK_ERRORS):
            asked.result()
    [(orphan,)] = server.sql("SELECT id FROM games WHERE match_id = :first AND id != :first", first=first.id)
    assert first.view()["next"] is None
    assert first.post("/next", {"entropy": "ab"}, 0, key=key).ok()["game"]["id"] == first.view()["next"] == orphan
    first.go_on().won_by(1)
    report = verify_match(first.get("/match/record").ok())
    assert (report.overall.verdict, report.deals[1].steps[-1].game.entropy) == ("valid", ("ab", None))
