"""Deadlines, enforced by real instances that share only their database."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from huit.record import times
from huit.record.verify import verify
from tests.harness.client import Stream
from tests.harness.server import Server
from tests.harness.waiting import until

# No card in the stock can be played, so each timeout is a draw and a pass.
POSITION = {"hands": [["2H", "3C"], ["3S", "4S"]], "discard": ["5H"], "stock": ["KS", "QS", "KD", "QD", "KC", "QC"]}


def moves(entries):
    return [(entry["body"]["actor"], entry["body"]["seat"], entry["body"]["action"]["type"]) for entry in entries]


def test_with_no_request_the_clock_ends_each_turn_once_and_resigns_the_third(client, pair):
    table = client.create(position=POSITION, turn_seconds=1)
    assert times.from_text(table.created["game"]["deadline"]) == times.from_text(table.log()[0]["body"]["at"]) + 1000
    entries = Stream(pair[1].port, f"{table.path}/stream").rest()
    turns = [("clock", seat, kind) for seat in (0, 1, 0, 1) for kind in ("draw", "pass")]
    assert moves(entries[1:]) == [*turns, ("clock", 0, "resign")]
    assert (table.view()["winners"], table.view()["deadline"]) == ([1], None)
    assert verify(table.record()).verdict == "valid"


def test_there_is_no_clock_by_default_nor_before_the_deal(client):
    assert client.create().view()["deadline"] is None
    table = client.create([{"name": "North"}, {"open": True}], turn_seconds=30 * 86_400)
    assert table.view()["deadline"] is None
    assert table.join().ok()["game"]["deadline"] is not None


def test_bots_move_within_the_clocks_move(client, pair):
    table = client.create([{"name": "North"}, {"bot": "strong"}], position=POSITION, turn_seconds=1)
    page = table.through(pair[1].client()).get("/log?after=0&wait=20").ok()
    assert moves(page["entries"])[:4] == [
        ("clock", 0, "draw"),
        ("clock", 0, "pass"),
        ("bot", 1, "draw"),
        ("bot", 1, "pass"),
    ]


def test_a_move_in_time_is_made_a_late_one_is_refused_and_none_is_both(pair):
    def race(offset):
        with closing(pair[offset % 2].client()) as client:
            table = client.create(position=POSITION, turn_seconds=3)
            deadline = times.from_text(table.created["game"]["deadline"])
            time.sleep(max(0, deadline + offset - times.now()) / 1000)
            sent = times.now()
            reply = table.act(0, {"type": "play", "card": "2H", "ply": 0})
            answered = times.now()
            table.act(1, "resign").ok()
            first = table.log()[1]["body"]
            in_time = times.from_text(first["at"]) < deadline
            assert (first["actor"], reply.status) == (("player", 200) if in_time else ("clock", 409))
            assert verify(table.record(0)).verdict == "valid"
            # By the player's own watch, and not by the log's word. Only in between may it go either way.
            return ("early" if answered < deadline else "late" if sent >= deadline else "close"), reply.status

    with ThreadPoolExecutor(28) as pool:
        outcomes = set(pool.map(race, [-3000, -1501, -700, -301, -150, *range(-30, 31, 3), 250]))
    assert outcomes - {("close", 200), ("close", 409)} == {("early", 200), ("late", 409)}


def test_a_killed_instances_deadline_is_kept_by_another_and_an_outage_costs_one_turn(tmp_path, database_url):
    with Server(tmp_path, database_url) as doomed, Server(tmp_path, database_url) as survivor:
        table = doomed.client().create(position=POSITION, turn_seconds=2).through(survivor.client())
        time.sleep(1.7)
        doomed.kill()
        stream = Stream(survivor.port, f"{table.path}/stream", last_event_id=0)
        assert moves([stream.entry(), stream.entry()]) == [("clock", 0, "draw"), ("clock", 0, "pass")]
        survivor.kill()
        time.sleep(4.1)  # with the restart, three turns' time
        restarted = times.now()
        survivor.start()
        entries = until(lambda: table.get("/log?after=2").ok()["entries"])
        assert moves(entries[:2]) == [("clock", 1, "draw"), ("clock", 1, "pass")]
        table.act(1, "resign").ok()
        instants = [
            times.from_text(entry["body"]["at"]) for entry in table.log()[3:] if entry["body"]["actor"] == "clock"
        ]
        assert instants[0] > restarted
        assert sum(instant < instants[0] + 2000 for instant in instants) == 2
        assert verify(table.record()).verdict == "valid"
