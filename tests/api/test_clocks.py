"""Deadlines, enforced by real instances that share only their database."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

from huit import times
from huit.record.verify.game import verify_game
from huit.storage.database import Database
from tests.harness.client import Stream
from tests.harness.server import Server
from tests.harness.waiting import until

# No card in the stock can be played, so each timeout is a draw and a pass.
POSITION = {"hands": [["2H", "3C"], ["3S", "4S"]], "discard": ["5H"], "stock": ["KS", "QS", "KD", "QD", "KC", "QC"]}


def moves(entries):
    return [(entry["body"]["actor"], entry["body"]["seat"], entry["body"]["action"]["type"]) for entry in entries]


def test_with_no_request_the_clock_ends_each_turn_once_and_aborts_a_game_that_nobody_plays(client, pair):
    table = client.create(position=POSITION, turn_seconds=1)
    assert times.from_text(table.created["game"]["deadline"]) == times.from_text(table.log()[0]["body"]["at"]) + 1000
    entries = Stream(pair[1].port, f"{table.path}/stream").rest()
    turns = [("clock", seat, kind) for seat in (0, 1, 0, 1) for kind in ("draw", "pass")]
    assert moves(entries[1:]) == [*turns, ("clock", None, "abort")]
    assert [table.view()[name] for name in ("status", "winners", "deadline")] == ["aborted", [], None]
    assert verify_game(table.record()).verdict == "valid"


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
            assert verify_game(table.record(0)).verdict == "valid"
            # By the player's own watch, and not by the log's word. Only in between may it go either way.
            return ("early" if answered < deadline else "late" if sent >= deadline else "close"), reply.status

    with ThreadPoolExecutor(28) as pool:
        outcomes = set(pool.map(race, [-3000, -1501, -700, -301, -150, *range(-30, 31, 3), 250]))
    assert outcomes - {("close", 200), ("close", 409)} == {("early", 200), ("late", 409)}


def instant(entry):
    return times.from_text(entry["body"]["at"])


def test_a_killed_instances_deadline_is_kept_by_another_and_an_outage_costs_no_turn(tmp_path, database_url):
    with Server(tmp_path, database_url) as doomed, Server(tmp_path, database_url) as survivor:
        table = doomed.client().create(position=POSITION, turn_seconds=2).through(survivor.client())
        doomed.kill()
        stream = Stream(survivor.port, f"{table.path}/stream", last_event_id=0)
        assert moves([stream.entry(), stream.entry()]) == [("clock", 0, "draw"), ("clock", 0, "pass")]
        patient = survivor.client().create(position=POSITION, turn_seconds=3)
        survivor.kill()
        time.sleep(3)
        restarted = times.now()
        survivor.start()
        given_back = patient.view(0)
        assert (given_back["seq"], times.from_text(given_back["deadline"]) >= restarted + 3000) == (0, True)
        patient.act(0, "draw").ok()
        assert patient.get("/states/1").ok()["deadline"] == given_back["deadline"]
        assert survivor.run("db", "check").returncode == 0
        for game, after, seat in ((table, 2, 1), (patient, 1, 0)):
            first = until(lambda game=game, after=after: game.get(f"/log?after={after}").ok()["entries"])[0]
            assert (first["body"]["actor"], first["body"]["seat"]) == ("clock", seat)
            assert instant(first) >= restarted + 1000 * game.created["game"]["turn_seconds"]
            game.act(1, "resign")
            assert (verify_game(game.record()).verdict, game.record()["format"]) == ("valid", 1)


def test_a_database_that_can_only_be_read_costs_no_turn(tmp_path):
    with Server(tmp_path) as server, closing(Database(server.database_url)) as database:
        table = server.client().create(position=POSITION, turn_seconds=2)
        with database.transaction():
            time.sleep(3.5)
            released = times.now()
        assert instant(table.get("/log?after=0&wait=20").ok()["entries"][0]) >= released + 2000


def test_officials_set_and_stop_the_clock_and_forgive_timeouts(client, api_key):
    table, arbiter = client.create(position=POSITION), api_key("arbiter")

    def set_clock(body):
        return client.post(f"{table.path}/clock", body, arbiter)

    assert set_clock({}).problem == set_clock({"turn_seconds": 0}).problem == (422, "invalid_request")
    set_clock({"turn_seconds": 1}).ok()
    until(lambda: table.view()["ply"] >= 2)
    longer = set_clock({"turn_seconds": 600}).ok()
    assert times.from_text(longer["game"]["deadline"]) == instant(longer["entries"][0]) + 600_000
    stopped = set_clock({"turn_seconds": None}).ok()["game"]
    assert (stopped["turn_seconds"], stopped["deadline"], table.play(2).view()["deadline"]) == (None, None, None)
    steps = verify_game(table.won_by(0).record()).steps
    seq = longer["game"]["seq"]
    assert (steps[seq - 1].game.timeouts[0] > 0, steps[seq].game.timeouts) == (True, (0, 0))
    assert set_clock({"turn_seconds": 5}).problem == (409, "game_over")
    assert table.go_on().view()["turn_seconds"] is None


def test_a_slow_bot_waits_before_each_move_and_is_never_timed_out(client, pair):
    position = {"hands": [["3S", "4S"], ["KC"]], "discard": ["5H"], "stock": ["KS", "QS", "KD"]}
    table = client.create([{"bot": "strong"}, {"name": "South"}], position=position, turn_seconds=1, bot_seconds=0.6)
    assert [table.created["game"][name] for name in ("turn", "bot_seconds", "deadline")] == [0, 0.6, None]
    with closing(Stream(pair[1].port, f"{table.path}/stream")) as stream:
        entries = [stream.entry() for _ in range(4)]
    assert moves(entries[1:]) == [("bot", 0, "contre_carte"), ("bot", 0, "draw"), ("bot", 0, "pass")]
    assert all(instant(later) - instant(earlier) >= 600 for earlier, later in pairwise(entries))
    table.act(1, "resign")
    assert (verify_game(table.record()).verdict, table.record()["format"]) == ("valid", 1)


def test_a_person_can_call_before_a_slow_bot_and_take_its_seat_with_a_whole_turn(client, api_key):
    seats = [{"name": "North"}, {"bot": "strong"}]
    table = client.create(seats, position=POSITION, turn_seconds=600, bot_seconds=10)
    assert moves(table.act(0, {"type": "play", "card": "2H"}).ok()["entries"]) == [("player", 0, "play")]
    assert moves(table.act(0, "carte").ok()["entries"]) == [("player", 0, "carte")]
    taken = client.post(f"{table.path}/seats/1/substitute", {"name": "South"}, api_key("arbiter")).ok()
    assert times.from_text(taken["game"]["deadline"]) == instant(taken["entries"][0]) + 600_000
    passed_on = client.post(f"{table.path}/seats/1/substitute", {"name": "West"}, taken["token"]).ok()
    assert passed_on["game"]["deadline"] == taken["game"]["deadline"]
