"""Requests about a match that race each other across two instances, and the same with one of them killed."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import NamedTuple

import pytest

from huit import times
from tests.harness.client import NETWORK_ERRORS, new_key
from tests.harness.server import Server
from tests.harness.waiting import until

TABLES = 8
LAST_CARD = {"hands": [["2H"], ["3S"], ["4S"]], "discard": ["5H"], "stock": ["KS", "KD", "KC"]}


class Race(NamedTuple):
    requests: list  # each a path, a body and a credential
    check: object  # given their replies; it must hold in whichever order they came
    not_before: int = 0


def deeds(table):
    return [(entry["body"]["actor"], entry["body"]["action"]["type"]) for entry in table.log()[1:]]


def the_deadline_against_a_next(client, arbiter):
    first = client.create(match={"wins": 2}, turn_seconds=2)
    deadline = first.won_by(0).post("/next", None, 0).ok()["game"]["deadline"]

    def check(late):
        second = first.following()
        client.post(f"{second.path}/clock", {"turn_seconds": None}, arbiter)
        assert deeds(second)[:2] in ([("player", "join")] * 2, [("player", "join"), ("clock", "start")])
        assert (late.ok()["game"]["id"], client.get(second.path, late.json["token"]).status) == (second.id, 200)
        assert sum(event["type"] == "dealt" for entry in second.log() for event in entry["body"]["events"]) == 1
        first.verified()

    return Race([(f"{first.path}/next", None, first.tokens[1])], check, times.from_text(deadline) or 0)


def a_forfeit_against_the_last_card(client, arbiter):
    first = client.create(3, position=LAST_CARD, match={"deals": 2})

    def check(forfeited, played):
        assert (forfeited.status, played.status, first.view()["winners"]) == (200, 200, [0])
        was_first = forfeited.json["game"]["id"] == first.id
        assert first.sheet("totals", "forfeited") == [[0, 4 + 64 if was_first else 3, 4], [1]]
        second = first.go_on()
        assert [*deeds(first), *deeds(second)].count(("player", "forfeit")) == 1
        assert (second.view()["seats"][1]["vacant"], second.won_by(0).verified()) == (True, "valid")

    last_card = (f"{first.path}/actions", {"type": "play", "card": "2H"}, first.tokens[0])
    return Race([(f"{first.path}/seats/1/forfeit", None, first.tokens[1]), last_card], check)


def _a_remedy_against(client, arbiter, goal, remedy, check):
    first = client.create(3, match=goal).won_by(0)
    client.post(f"{first.path}/disputes", {"seq": 0}, arbiter).ok()
    ruling = (f"{first.path}/disputes/a-1/ruling", {"decision": "upheld", "remedy": remedy}, arbiter)
    return Race([ruling, (f"{first.path}/next", None, first.tokens[1])], lambda *replies: check(first, *replies))


def a_ruled_forfeit_against_the_next_deal(client, arbiter):
    def check(first, ruled, went_on):
        ruled.ok(), went_on.ok()
        second = first.go_on()
        assert (second.view()["seats"][0]["cards"], second.won_by(1).sheet("winners", "forfeited")) == (0, [[1], [0]])
        assert first.verified() == "valid"

    return _a_remedy_against(client, arbiter, {"deals": 2, "fine": 2000}, {"forfeit": [0]}, check)


def a_remedy_that_reopens_against_the_rematch(client, arbiter):
    def check(first, ruled, went_on):
        ruled.ok(), went_on.ok()
        is_a_rematch = first.following().sheet("id") != [first.id]
        assert first.sheet("status") == ["finished" if is_a_rematch else "playing"]
        assert first.go_on().won_by(1).verified() == first.verified() == "valid"

    return _a_remedy_against(client, arbiter, {"wins": 1}, {"void": True}, check)


def a_replaced_token_against_a_next(client, arbiter):
    first = client.create(match={"deals": 2}).won_by(0)
    leaked = first.tokens[0]

    def check(replaced, stolen):
        first.tokens[0] = replaced.ok()["token"]
        second = first.go_on()
        assert stolen.status in (201, 401) and deeds(second).count(("player", "replace_token")) == 1
        for token in (leaked, stolen.json.get("token") or leaked):
            assert {client.get(deal.path, token).status for deal in (first, second)} == {401}
        assert second.won_by(1).verified() == "valid"

    return Race([(f"{first.path}/seats/0/token", None, leaked), (f"{first.path}/next", None, leaked)], check)


def an_erasure_against_a_next(client, arbiter):
    first = client.create(match={"deals": 2}).won_by(0)

    def check(erased, went_on):
        erased.ok(), went_on.ok()
        assert [deal.view()["seats"][0]["name"] for deal in (first, first.following())] == [None, None]

    return Race([(f"{first.path}/seats/0/name", None, arbiter), (f"{first.path}/next", None, first.tokens[1])], check)


RACES = [
    the_deadline_against_a_next,
    a_forfeit_against_the_last_card,
    a_ruled_forfeit_against_the_next_deal,
    a_remedy_that_reopens_against_the_rematch,
    a_replaced_token_against_a_next,
    an_erasure_against_a_next,
]


@pytest.mark.parametrize("is_killed", [False, True], ids=["both live", "one killed"])
@pytest.mark.parametrize("set_up", RACES, ids=lambda race: race.__name__)
def test_whichever_comes_first_the_match_is_sound(server, client, api_key, set_up, is_killed):
    """The kill comes with the first answer, when the other requests are at every stage. Each is then sent again."""
    arbiter, chance, answered = api_key("arbiter"), random.Random(1), threading.Event()

    def send(instance, request, not_before):
        path, body, token = request
        method, key = "DELETE" if path.endswith("/name") else "POST", new_key()
        with closing(instance.client()) as first_try, closing(server.client()) as second_try:
            start.wait(60)
            time.sleep(max(0, not_before - times.now()) / 1000)
            with suppress(*NETWORK_ERRORS):
                reply = first_try.call(method, path, body, token, key)
                answered.set()
                if reply.status != 503:
                    return reply
            return until(lambda: (reply := second_try.call(method, path, body, token, key)).status != 503 and reply)

    with Server(server.folder, server.database_url) as other, ThreadPoolExecutor(2 * TABLES) as pool:
        races = [set_up(client, arbiter) for _ in range(TABLES)]
        start = threading.Barrier(sum(len(race.requests) for race in races))
        sent = [
            [
                pool.submit(send, (server, other)[(table + n) % 2], request, race.not_before + chance.randint(-40, 40))
                for n, request in enumerate(race.requests)
            ]
            for table, race in enumerate(races)
        ]
        if is_killed:
            assert answered.wait(60)
            other.kill()
        replies = [[one.result() for one in of_race] for of_race in sent]
    for race, its_replies in zip(races, replies, strict=True):
        race.check(*its_replies)
