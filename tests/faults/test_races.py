"""Requests sent at the same instant to two instances, while other games go on."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.site import Site
from tests.harness.citus import SHARDED
from tests.harness.client import new_key

TRIES = 50
REPEATS = 4

NAMED, OPEN = {"name": "Ana"}, {"open": True}
# Seat 0 may play either heart, and it is then seat 1's turn.
TWO_CHOICES = {"hands": [["3H", "4H", "9S", "9C"], ["3S", "4S", "6D"]], "discard": ["5H"], "stock": ["KS", "KD", "KC"]}


@pytest.fixture(scope="module", params=["sqlite", "postgres", *SHARDED])
def site(request, tmp_path_factory):
    url = request.getfixturevalue("new_database")(request.param)
    with Site(tmp_path_factory.mktemp("races"), url) as running:
        yield running


@pytest.fixture
def race(site):
    """Send each (path, body, token, key) at once, to the instances in turn."""
    clients = [site.client(site.servers[number % 2]) for number in range(REPEATS)]

    def send_at_once(*requests):
        start = threading.Barrier(len(requests))

        def send(client, request):
            path, body, token, key = request
            start.wait(30)
            return site.ledger.note(key, client.post(path, body, token, key=key))

        return list(pool.map(send, clients, requests))

    with ThreadPoolExecutor(REPEATS) as pool, site.load(players=2, pause=0.05):
        yield send_at_once
    site.audit()


def test_of_two_conflicting_moves_exactly_one_is_accepted(site, race):
    player = site.player()
    for _ in range(TRIES):
        game = player.create(position=TWO_CHOICES)
        path, token = f"/v1/games/{game}/actions", site.ledger.tokens[game][0]
        replies = race(*[(path, {"type": "play", "card": card}, token, new_key()) for card in ("3H", "4H")])
        assert sorted(reply.problem for reply in replies) == [(200, None), (409, "not_your_turn")]
        assert player.view(game)["ply"] == 1


def test_of_those_who_race_for_the_last_seat_exactly_one_gets_it(site, race):
    player = site.player()
    for _ in range(TRIES // 2):
        created = player.post("/v1/games", {"seats": [NAMED, OPEN]}).ok()
        game, names = created["game"]["id"], [f"Guest {number}" for number in range(REPEATS)]
        replies = race(
            *[(f"/v1/games/{game}/seats", {"invite": created["invite"], "name": it}, None, new_key()) for it in names]
        )
        assert sorted(reply.problem for reply in replies) == [(201, None)] + [(409, "game_full")] * (REPEATS - 1)
        winner = next(name for name, reply in zip(names, replies, strict=True) if reply.status == 201)
        assert player.view(game, 1)["seats"][1]["name"] == winner


def test_a_creation_a_join_a_refusal_and_a_move_that_race_their_own_repeats_happen_once(site, race):
    def once(status, path, body, token=None):
        replies = race(*[(path, body, token, new_key())] * REPEATS)
        assert [reply.status for reply in replies] == [status] * REPEATS
        assert [reply.json for reply in replies] == [replies[0].json] * REPEATS
        assert sum(not reply.replayed for reply in replies) == 1
        return replies[0].json

    for _ in range(TRIES // 4):
        # With a second open seat, a join that was applied twice would take it.
        created = once(201, "/v1/games", {"seats": [NAMED, OPEN, OPEN]})
        game = created["game"]["id"]
        for seat in (1, 2):
            assert once(201, f"/v1/games/{game}/seats", {"invite": created["invite"], "name": "Bo"})["seat"] == seat
        tokens, actions = site.ledger.tokens[game], f"/v1/games/{game}/actions"
        assert once(409, actions, {"type": "draw"}, tokens[1])["receipt"]["body"]["n"] == 1
        once(200, actions, site.player().view(game, 0)["you"]["legal_actions"][0], tokens[0])
