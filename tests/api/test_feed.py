"""An app's feed."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from huit import times
from huit.limits.costs import ENTRIES_A_REQUEST, WINDOW_SECONDS
from huit.limits.slow_jobs import SLICE
from huit.referee.feeds import KEPT_MS, FeedUpkeep
from huit.storage.feeds import BATCH
from tests.harness.citus import SHARDED, lock_waits
from tests.harness.client import ENDLESS
from tests.harness.feed import Feed, logs_in
from tests.harness.in_process import InProcess
from tests.harness.waiting import until

# Nothing in the stock can be played.
POSITION = {"hands": [["2H", "3C"], ["3S", "4S"], ["6D", "9D"]], "discard": ["5H"], "stock": ["KS", "QS", "KD", "QD"]}
SEATS = [{"name": "North", "player": "m1"}, {"bot": "strong"}, {"name": "South", "player": "m2"}]


@pytest.fixture
def app(server):
    return server.api_key("app")


def test_each_entry_and_dispute_is_one_event_and_names_whose_turn_it_is(client, pair, app, api_key):
    feed = Feed.through(pair[1].client(), app)
    assert (feed.page()["events"], feed.page()["has_more"]) == ([], False)
    client.create(), client.create(2, api_key("app", 1))
    table = client.create(SEATS, app, position=POSITION, metadata={"table": "7"})

    def official(path, body, key=app):
        return client.post(table.path + path, body, key).ok()

    table.act(0, {"type": "play", "card": "2H", "carte": True}).ok()  # the bot then draws and passes
    table.act(0, "draw")  # a refusal is no event
    table.post("/disputes", {"seq": 1}, 0).ok()
    official("/disputes/0-1/ruling", {"decision": "rejected"}, api_key("arbiter"))
    live = feed.rest()
    official("/seats/2/substitute", {"name": "West", "player": "m3"})
    official("/seats/1/substitute", {"name": "East"})
    table.tokens[1:] = [official(f"/seats/{seat}/token", None)["token"] for seat in (1, 2)]
    table.act(2, "resign").ok()
    table.post("/seats/0/substitute", {"bot": "random"}, 0).ok()
    table.post("/disputes", {"seq": 1}, 1).ok()
    table.act(1, "resign").ok()
    official("/disputes/1-1/ruling", {"decision": "upheld", "remedy": {"void": True}}, api_key("arbiter"))

    events = live + feed.rest("limit=2")
    assert Feed.through(client, app).rest() == events
    assert logs_in(events) == {table.id: table.log()}
    assert len({event["id"] for event in events}) == len(events)
    assert all(event["metadata"] == {"table": "7"} for event in events)
    turns = {event["entry"]["body"]["seq"]: tuple(event["turn"].values()) for event in events if event.get("turn")}
    assert {seq: turn for seq, turn in turns.items() if seq <= 8} == {
        0: (0, "m1", None),
        3: (2, "m2", None),
        4: (2, "m3", None),
        8: (0, "m1", None),
    }
    assert [(event["type"], event["dispute"], event.get("result")) for event in events if "dispute" in event] == [
        ("dispute_opened", "0-1", None),
        ("dispute_closed", "0-1", None),
        ("dispute_opened", "1-1", None),
        ("dispute_closed", "1-1", {"winners": [], "void": True, "ruled": True}),
    ]
    assert [event["type"] for event in events[3:6]] == ["entry", "dispute_opened", "dispute_closed"]


def test_readers_on_two_instances_get_the_same_events_once_while_games_are_played(pair, app):
    done = threading.Event()

    def play(number):
        with closing(pair[number % 2].client(checked=False)) as client:
            table = client.create(2, app, rules=ENDLESS).stall(25)
            return table.id, table.log()

    def read(number):
        with closing(pair[number].client(checked=False)) as client:
            feed = Feed.through(client, app)
            while not done.is_set():
                feed.page(f"limit=7&wait={0.2 * number}")
            feed.rest()
            return feed.events

    with ThreadPoolExecutor(8) as pool:
        readers = [pool.submit(read, number) for number in (0, 1)]
        try:
            logs = dict(pool.map(play, range(6)))
        finally:
            done.set()
        first, second = (reader.result() for reader in readers)
    assert (first == second, logs_in(first) == logs) == (True, True)


def test_a_backlog_of_several_batches_comes_whole_and_in_order(client, app):
    tables, count = [], 0
    while count <= 2 * BATCH:
        tables.append(client.create([{"name": "North"}, *[{"bot": "random"}] * 4], app))
        count += tables[-1].post("/seats/0/substitute", {"bot": "random"}, 0).ok()["game"]["seq"]
    assert logs_in(Feed.through(client, app).rest("limit=1000")) == {table.id: table.log() for table in tables}


@pytest.mark.parametrize("database", ["postgres", *SHARDED])
def test_a_move_whose_commit_is_overtaken_is_not_passed_over(server, client, pair, app, database):
    slow, quick, feed = client.create(2, app), client.create(2, app), Feed.through(client, app)
    feed.rest()
    waiting = lock_waits(database == "citus")
    with ThreadPoolExecutor(1) as pool, psycopg.connect(server.database_url) as blocker:
        # An uncommitted row with the same key holds the slow move's transaction open.
        blocker.execute("INSERT INTO entries (game_id, seq, sealed) VALUES (%s, 1, '')", [slow.id])
        moved = pool.submit(until, lambda: slow.through(pair[1].client()).act(0, "draw", key="slow").status == 200)
        until(lambda: server.sql(waiting))
        quick.act(0, "draw").ok()
        assert [event["game"] for event in feed.rest()] == [quick.id]
        blocker.rollback()
        moved.result()
    assert [event["game"] for event in feed.rest()] == [slow.id]


@pytest.mark.parametrize("database", ["postgres", *SHARDED])
def test_no_move_waits_for_the_publishers_lock(server, client, app):
    with psycopg.connect(server.database_url) as publisher:
        publisher.execute("SELECT 1 FROM feeds FOR UPDATE")
        table = client.create(2, app).play(2)
        table.post("/disputes", {"seq": 0}, 0).ok()
    assert logs_in(Feed.through(client, app).rest()) == {table.id: table.log()}


def test_a_long_poll_ends_with_an_event_its_time_or_its_key(server, client, pair, app):
    table, feed = client.create(2, app), Feed.through(client, app)
    assert len(feed.page("wait=20")["events"]) == 1
    assert (
        client.get("/v1/events?after=now", app).ok()
        == feed.page("wait=0.1")
        == {"events": [], "next": feed.cursor, "has_more": False}
    )

    with ThreadPoolExecutor(1) as pool, closing(pair[1].client()) as other:
        for is_revoked in (False, True):
            waiting = pool.submit(other.get, f"/v1/events?after={feed.cursor}&wait=25", app)
            time.sleep(0.3)  # the outcome is the same if it has not begun to wait
            if is_revoked:
                server.run("keys", "revoke", app)
            table.play(1)
            if is_revoked:
                assert waiting.result().problem == (401, "bad_token")
            else:
                assert waiting.result().ok()["events"] == feed.rest() != []


def test_a_cursor_is_told_of_events_that_were_purged_expired_or_lost_and_only_then(tmp_path, database_url, monkeypatch):
    with InProcess(tmp_path, database_url) as server:
        upkeep = FeedUpkeep(server.application.referee)
        client, app, stranger = server.client(), server.api_key("app"), server.api_key("app")

        def status(cursor, key=app):
            return client.get(f"/v1/events?after={cursor}", key).problem

        def cursor_at_the_end():
            (feed := Feed.through(client, app)).rest("limit=1")
            return feed.cursor

        def purge(table):
            server.sql("UPDATE games SET updated_at = 1 WHERE id = :game", game=table.id)
            assert "Purged 1," in server.run("purge", "--older-than", "1d").stdout

        fine, expired = (200, None), (410, "cursor_expired")
        kept = client.create(2, app)
        behind = cursor_at_the_end()
        gone = client.create(2, app).won_by(0)
        past_it = cursor_at_the_end()
        kept.play(1)
        purge(gone)
        assert (status(behind), status(past_it)) == (expired, fine)
        assert logs_in(Feed.through(client, app).rest("limit=1")) == {kept.id: kept.log()}

        before = cursor_at_the_end()
        purge(client.create(2, app).won_by(0))  # whose events nobody has read
        assert status(before) == expired
        caught_up = cursor_at_the_end()
        assert client.get(f"/v1/events?after={caught_up}&wait=0.1", app).ok()["events"] == []

        kept.play(1)
        at_the_end = cursor_at_the_end()
        server.sql("UPDATE events SET at = :at", at=times.now() - KEPT_MS + 60_000)
        monkeypatch.setattr(times, "has_settled", lambda: True)
        upkeep.run_once()
        assert status(caught_up) == fine
        server.sql("UPDATE events SET at = 1")
        upkeep.run_once()
        assert (status(caught_up), status(at_the_end)) == (expired, fine)
        assert server.sql("SELECT * FROM events") == []

        # A restore takes the feed back, and its numbers then go to other events.
        kept.play(1)
        lost = cursor_at_the_end()
        server.sql("DELETE FROM events")
        server.sql("UPDATE feeds SET last_number = last_number - 1 WHERE last_number > 0")
        assert status(lost) == expired
        kept.play(2)
        assert status(lost) == status(cursor_at_the_end(), stranger) == expired
        assert status("yesterday") == (422, "invalid_request")

        healthy = client.create([{"name": "A", "player": "a"}, {"name": "B"}], app)
        server.sql("UPDATE games SET snapshot = '' WHERE id = :game", game=kept.id)
        page = client.get("/v1/events", app).ok()
        assert (page["unreadable"], logs_in(page["events"])) == ([kept.id], {healthy.id: healthy.log()})
        server.sql("DELETE FROM players")
        assert "2 rebuilt, 0 faulty" in server.run("db", "check", "--rebuild").stdout
        assert len(client.get("/v1/games?player=a&on_turn=true", app).ok()["games"]) == 1


def test_a_reader_past_the_allowance_gets_less_at_a_time_and_passes_over_no_event(tmp_path, rate_clock):
    with InProcess(tmp_path) as unlimited:
        client, app = unlimited.client(), unlimited.api_key("app")
        for _ in range(2):
            table = client.create(2, app, rules=ENDLESS).stall(SLICE + ENTRIES_A_REQUEST)
            client.post(f"{table.path}/seats/0/substitute", {"name": "East"}, app).ok()  # so its events need a replay
        events = Feed.through(client, app).rest()
    with InProcess(tmp_path, HUIT_RATE_LIMITS=0.000099) as limited:  # 2 requests for a key, which one replay uses up
        feed = Feed.through(client := limited.client(), app)
        client.get("/v1/events?after=now", app).ok()
        assert feed.page("limit=1000")["has_more"]
        assert client.get("/v1/events", app).problem == (429, "rate_limited")
        for _ in range(10):
            rate_clock.now += WINDOW_SECONDS
            feed.page("limit=1000")
    assert feed.events == events
