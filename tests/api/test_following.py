"""Streams and long polls, with the moves taken by another instance."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest

from huit import times
from huit.referee.referee import Referee
from huit.settings import Settings
from huit.storage.database import Database
from tests.api.test_playing import POSITION
from tests.harness.client import ENDLESS, Stream


@pytest.fixture
def far(pair):
    """The instance that takes no moves."""
    return pair[1]


def test_each_reader_gets_its_own_entries_and_the_end_stops_a_browser(client, far):
    table = client.create()
    streams = {seat: Stream(far.port, f"{table.path}/stream", table.tokens[seat]) for seat in (0, 1)}
    streams[None] = Stream(far.port, f"{table.path}/stream")
    assert streams[0].response.headers["Content-Type"] == "text/event-stream"
    last = table.play().view()["seq"]
    for seat, stream in streams.items():
        assert stream.rest() == table.log(seat)
    assert Stream(far.port, f"{table.path}/stream", last_event_id=last).status == 204
    assert Stream(far.port, f"{table.path}/stream?after=0", last_event_id=last - 2).rest() == table.log()[-2:]


def test_a_stream_cut_and_resumed_at_random_has_no_gap_and_no_repeat(client, pair):
    chance, table, got = Random(5), client.create(4), []
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(table.play)
        while not got or "secret" not in got[-1]["body"]:
            last = got[-1]["body"]["seq"] if got else None
            with closing(Stream(chance.choice(pair).port, f"{table.path}/stream", table.tokens[0], last)) as stream:
                got += filter(None, (stream.entry() for _ in range(chance.randint(0, 4))))
    assert got == playing.result().log(0)


def test_a_reader_far_behind_catches_up_in_order(client, far):
    table = client.create(rules=ENDLESS)
    stalled = Stream(far.port, f"{table.path}/stream")
    table.stall(450)
    table.act(0, "resign").ok()
    assert stalled.rest() == Stream(far.port, f"{table.path}/stream").rest() == table.log()


def test_a_quiet_stream_has_heartbeats(client, far):
    with closing(Stream(far.port, f"{client.create().path}/stream", last_event_id=0)) as stream:
        assert [stream.block() for _ in range(3)] == [{"retry": "1000"}, {"": "heartbeat"}, {"": "heartbeat"}]


def test_a_long_poll_returns_with_the_next_entry_or_empty(client, far):
    table = client.create(position=POSITION)
    distant = table.through(far.client())
    began = time.monotonic()
    assert distant.get("/log?after=0&wait=0.3").ok() == {"entries": [], "has_more": False}
    assert time.monotonic() - began >= 0.3
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(distant.get, "/log?after=0&wait=60", 0)
        time.sleep(0.2)
        entries = table.act(0, "draw").ok()["entries"]
        assert waiting.result(5).ok() == {"entries": entries, "has_more": False}
    table.act(0, "resign").ok()
    assert distant.get("/log?after=2&wait=60").ok()["entries"] == []


def test_replacing_a_token_ends_its_streams_and_polls_and_no_others(client, far):
    table = client.create(position=POSITION)
    old, path = table.tokens[0], f"{table.path}/stream"
    ticket = table.post("/stream-tickets", seat=0).ok()["url"]
    cut = [Stream(far.port, path, old, 0), Stream(far.port, path, old, 1), Stream(far.port, ticket, None, 0)]
    kept = Stream(far.port, path, table.tokens[1], 0)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(far.client().get, f"{table.path}/log?after=0&wait=60", old)
        time.sleep(0.2)
        table.tokens[0] = table.post("/seats/0/token", seat=0).ok()["token"]
        table.act(0, "draw").ok()
        assert waiting.result(5).problem == (401, "bad_token")
    assert [stream.rest() for stream in cut] == [[], [], []]
    assert [kept.entry()["body"]["seq"], kept.entry()["body"]["seq"]] == [1, 2]
    assert Stream(far.port, path, old).status == Stream(far.port, ticket).status == 401
    renewed = Stream(far.port, path, table.tokens[0])
    assert [renewed.entry() for _ in range(3)] == table.log(0)


def test_revoking_an_arbiters_key_ends_its_stream(client, far):
    table, key = client.create(position=POSITION), far.api_key("arbiter")
    stream = Stream(far.port, f"{table.path}/stream?seat=0", key)
    assert stream.entry()["private"] == {"cards": POSITION["hands"][0]}
    assert far.run("keys", "revoke", key).returncode == 0
    table.act(0, "draw").ok()
    assert stream.rest() == []


def test_a_ticket_only_reads_and_once_expired_needs_its_cookie(client, far):
    table = client.create(position=POSITION)
    issued = table.post("/stream-tickets", seat=1).ok()
    assert table.tokens[1][-32:] not in issued["url"]
    assert client.get(table.path, issued["ticket"]).status == 401
    assert Stream(far.port, f"{table.path}/stream?ticket={table.tokens[1]}").status == 401
    stream = Stream(far.port, issued["url"])
    assert stream.entry()["private"] == {"cards": ["3S", "4S"]}
    cookie = stream.response.headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert f"Path={table.path}/stream" in cookie

    with closing(Database(far.database_url)) as database:
        credentials = Referee(Settings.from_environment(far.environment), database).credentials
    holder = credentials.claims(issued["ticket"])
    expired, rivals = (
        f"{table.path}/stream?ticket={credentials.extend(holder._replace(seat=seat), 1)}" for seat in (1, 0)
    )
    returning = {"Cookie": cookie.partition(";")[0]}
    assert Stream(far.port, expired).status == Stream(far.port, rivals, headers=returning).status == 401
    assert Stream(far.port, expired, headers=returning).entry()["private"] == {"cards": ["3S", "4S"]}
    assert issued["ticket"] not in far.log.read_text()

    # A cookie is no ticket, even beside itself: neither today's, nor one of those that call themselves tickets.
    for value in (cookie.partition(";")[0].partition("=")[2], credentials.extend(holder, times.now() + 86_400_000)):
        jar = {"Cookie": f"huit_seat_1={value}"}
        assert Stream(far.port, expired, headers=jar).status == 200
        for headers in ({}, jar):
            assert Stream(far.port, f"{table.path}/stream?ticket={value}", headers=headers).status == 401
        assert client.get(table.path, value).status == 401


@pytest.mark.parametrize("database", ["postgres"])
def test_waiting_readers_hold_no_database_connection(client, far, cluster):
    table = client.create()
    streams = [Stream(far.port, f"{table.path}/stream") for _ in range(60)]
    assert all(stream.entry() for stream in streams)
    name = far.database_url.rpartition("/")[2]
    assert cluster.sql(f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{name}'")[0][0] <= 20
    entry = table.act(0, "draw").ok()["entries"][0]
    assert all(stream.entry()["hash"] == entry["hash"] for stream in streams)
