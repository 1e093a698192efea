"""Group commit and new entries, on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from huit.access.credentials import SPECTATOR
from huit.access.permissions import CREATE_GAME
from huit.limits.costs import UNMETERED
from huit.record.moves import Move
from huit.referee.background.watcher import Listener
from huit.referee.new_games import create
from huit.referee.referee import Ask, Referee
from huit.referee.startup import enter
from huit.referee.writing.drafts import Draft, next_instant
from huit.referee.writing.idempotency import Keyed
from huit.rules.actions import DRAW, RESIGN
from huit.settings import Settings
from huit.storage.admin.migrate import upgrade
from huit.storage.batch import Batcher
from huit.storage.database import CONNECTIONS, Database
from huit.storage.entries import packed, unpacked
from huit.storage.group_commit import append
from huit.storage.kept_requests import Logged
from huit.storage.locked_game import KeyTaken
from huit.storage.new_entries import NewEntries
from tests.harness.server import Server
from tests.harness.waiting import until


@pytest.fixture
def referee(database_url, tmp_path):
    with closing(Database(database_url)) as database:
        upgrade(database)
        yield Referee(Settings.from_environment({"HUIT_DATA_DIR": str(tmp_path)}), enter(database))


def new_game(referee):
    return create(referee, Ask(SPECTATOR, CREATE_GAME, ""), {"seats": [{"name": "A"}, {"name": "B"}]}).body["game"][
        "id"
    ]


def change(referee, game_id, action, key=None):
    draft = Draft(referee, saved := referee.store.games.load(game_id), next_instant(saved.game), UNMETERED)
    draft.add(Move("player", 0, action))
    return draft.finish(key and Keyed(key, "digest"))


def test_each_change_in_a_batch_stands_or_falls_alone(referee):
    fresh, raced, stale, keyed = games = [new_game(referee) for _ in range(4)]
    overtaken = change(referee, stale, RESIGN, "late")
    assert append(referee.store.database, [change(referee, stale, DRAW), change(referee, keyed, DRAW, "k")]) == [
        True,
        True,
    ]
    batch = [
        change(referee, fresh, DRAW, "k"),
        change(referee, raced, DRAW),
        change(referee, raced, RESIGN, "second"),
        overtaken,
        change(referee, keyed, RESIGN, "k"),
    ]
    assert append(referee.store.database, batch) == [True, True, False, False, False]
    for game_id in games:
        game = referee.store.games.load(game_id).game
        assert (game.seq, game.status, len(referee.store.games.log(game_id, 0, 9))) == (1, "playing", 2)
        assert referee.replayed(game, 1, UNMETERED) == game
    assert referee.store.games.request(fresh, "k").outcome == Logged(1, 1)
    assert referee.store.games.request(raced, "second") is referee.store.games.request(stale, "late") is None


def test_an_entry_and_its_snapshot_are_one_commit(referee):
    game_id = new_game(referee)
    draw = change(referee, game_id, DRAW)
    with pytest.raises(Exception, match=r"(?i)unique"):
        referee.store.games.append(draw._replace(entries=draw.entries * 2))
    assert (referee.store.games.load(game_id).game.seq, len(referee.store.games.log(game_id, 0, 9))) == (0, 1)
    assert referee.store.games.append(draw)


def test_a_move_decided_before_an_erasure_does_not_write_the_name_back(referee):
    game_id = new_game(referee)
    draw = change(referee, game_id, DRAW)
    with referee.store.games.locked(game_id) as game:
        game.erase_name(0)
    assert not referee.store.games.append(draw)
    assert referee.store.games.load(game_id).names == [None, "B"]


@pytest.mark.parametrize("database", ["postgres"])
def test_a_tally_or_a_kept_request_holds_up_no_move(referee):
    game_id = new_game(referee)
    draw = change(referee, game_id, DRAW, "k")
    with pytest.raises(KeyTaken), referee.store.games.locked(game_id) as game:
        game.count("refusals 1")
        assert referee.store.games.append(draw)
        game.keep(draw.request)
    assert (referee.store.games.tallies(game_id), referee.store.games.load(game_id).game.seq) == ({}, 1)


@pytest.mark.parametrize("database", ["postgres"])
def test_an_erasure_turns_a_move_down_once_and_repeating_it_never_does(referee):
    game_id, other = new_game(referee), new_game(referee)
    batch = [change(referee, game_id, DRAW), change(referee, other, DRAW)]
    with referee.store.games.locked(game_id) as game:
        game.erase_name(1)
        assert append(referee.store.database, batch) == [False, True]  # at once, and with no harm to the batch
    again = change(referee, game_id, DRAW)
    with referee.store.games.locked(game_id) as game:
        game.erase_name(1)
        assert referee.store.games.append(again)
    saved = referee.store.games.load(game_id)
    assert (saved.names, saved.game.seq) == (["A", None], 1)


def test_commits_are_synced(referee):
    with referee.store.database.connect() as connection:
        if referee.store.database.is_sqlite:
            assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2  # FULL
            return
        name = connection.connection.driver_connection.info.dbname
    for unsafe in ("off", "local"):
        with referee.store.database.connect() as connection:
            connection.exec_driver_sql(f"ALTER DATABASE {name} SET synchronous_commit = {unsafe}")
        referee.store.database.close()
        with referee.store.database.connect() as connection:
            assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


@pytest.mark.parametrize("database", ["postgres"])
def test_the_feed_does_not_skip_a_transaction_that_commits_late(referee, database_url):
    game_id, feed = new_game(referee), NewEntries(referee.store.database)
    feed.follow([game_id, "late"])
    with psycopg.connect(database_url) as slow:
        slow.execute("INSERT INTO entries (game_id, seq, sealed) VALUES ('late', 0, '{}')")
        assert referee.store.games.append(change(referee, game_id, DRAW))
        assert [(found, entry.seq) for found, entry in feed.read()] == [(game_id, 1)]
        assert feed.read() == []
    assert [found for found, _ in feed.read()] == ["late"]
    assert feed.read() == []


def test_requests_that_arrive_together_share_a_trip_and_not_each_others_errors():
    trips, first_began, release = [], threading.Event(), threading.Event()

    def invert(numbers):
        trips.append(list(numbers))
        first_began.set()
        release.wait(10)
        return [1 / number for number in numbers]

    batcher = Batcher(invert)
    with ThreadPoolExecutor(4) as pool:
        results = [pool.submit(batcher.submit, 1)]
        first_began.wait(10)
        results += [pool.submit(batcher.submit, number) for number in (2, 0, 4)]
        until(lambda: len(batcher._open.items) == 3)
        release.set()
    assert (trips[0], sorted(trips[1])) == ([1], [0, 2, 4])
    assert [results[place].result() for place in (0, 1, 3)] == [1, 0.5, 0.25]
    assert isinstance(results[2].exception(), ZeroDivisionError)


@pytest.mark.parametrize("database", ["postgres"])
def test_a_worker_holds_no_more_connections_than_the_manual_says(tmp_path, database_url, cluster):
    held = (
        f"SELECT 1 FROM pg_stat_activity WHERE application_name = 'huit' AND datname = '{database_url.split('/')[-1]}'"
    )
    with Server(tmp_path, database_url) as server, ThreadPoolExecutor(24) as pool, ExitStack() as streams:
        tables = [server.client().create(turn_seconds=1) for _ in range(8)]
        streams.enter_context(closing(server.client().stream(f"{tables[0].path}/stream")))
        app, most = server.api_key("app"), 0

        def ask(table):
            with closing(server.client()) as client:
                for _ in range(20):
                    table.through(client).act(0, "carte")
                    client.get("/v1/games", app)
                    client.create(turn_seconds=1)

        asking = [pool.submit(ask, table) for table in tables * 3]
        while not all(one.done() for one in asking):
            most = max(most, len(cluster.sql(held)))
        assert [one.result() for one in asking] and 0 < most <= CONNECTIONS == 8


def test_a_worker_reads_only_the_new_entries_of_the_games_that_it_follows(referee):
    followed, other, feed = new_game(referee), new_game(referee), NewEntries(referee.store.database)
    feed.follow([followed])
    for game_id in (other, followed):
        assert referee.store.games.append(change(referee, game_id, DRAW))
    assert feed.read() == [(followed, *referee.store.games.log(followed, 1, 1))]
    feed.follow([other])
    assert feed.read() == []


def test_a_listener_who_comes_during_a_look_is_sent_to_the_log(referee):
    """That look does not know of their game, and so passes its entry by."""
    game_id, watcher, feed = new_game(referee), referee.watcher, NewEntries(referee.store.database)
    watcher._polling, listener, read = True, Listener(game_id, 0), feed.read  # this test is the poller
    watcher.add(Listener(new_game(referee), 0))

    def read_as_a_listener_comes():
        watcher.add(listener)
        listener.behind = False  # it has read the log, and found nothing yet
        assert referee.store.games.append(change(referee, game_id, DRAW))
        watcher._stopped = True
        return read()

    feed.read = read_as_a_listener_comes
    watcher._follow(feed)
    assert (listener.inbox, listener.behind) == ([], True)


def test_an_entry_is_packed_as_it_always_will_be_and_an_older_or_damaged_one_is_taken_as_it_is():
    stored = bytes.fromhex("38ac8a8b89c8c3161a38821a1e0660330d11861a24a2196b90a4540b0024881c70")
    sealed = '{"body":{"action":{"type":"draw"},"actor":"player","seq":1},"hash":"0a","signature":"0b"}'
    assert unpacked(stored) == unpacked(packed(sealed)) == unpacked(sealed.encode()) == sealed
    assert unpacked(stored[:-1] + b"\0") != sealed
