"""`huit db copy`."""

from contextlib import closing

import pytest

from huit.settings import CannotStart
from huit.storage.admin import copy
from huit.storage.admin.migrate import upgrade
from huit.storage.database import Database
from tests.cli.club import Club
from tests.harness.feed import Feed
from tests.harness.server import Server
from tests.harness.signing import NORTH

SECRET = {"HUIT_SECRET_KEY": "the same on every server"}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("club"), **SECRET) as server:
        club = Club(server)
        club.seen = club.seen_through(server, club.arbiter)
        with closing(server.client()) as client:
            club.events = Feed.through(client, club.app).rest()
        assert server.stop() == 0
        yield club


def copy_in_this_process(source_url, target_url, show=lambda done, of: None):
    with closing(Database(source_url, patient=True)) as source, closing(Database(target_url, patient=True)) as target:
        upgrade(target)
        return copy.copy_store(source, target, show, copy.unchanged(source))


def test_a_store_goes_to_postgres_and_back_and_every_token_key_retry_and_cursor_works(club, cluster, tmp_path):
    source = club.server
    for name, url in (("there", cluster.new_database()), ("back", f"sqlite:///{tmp_path}/back.db")):
        done = source.run("db", "copy", url)
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout.startswith("Copied and checked 6 games")
        assert source.run("db", "copy", url).stdout.startswith("It was there already")
        with Server(tmp_path / name, url, **SECRET) as source, closing(source.client()) as client:
            assert club.seen_through(source, club.arbiter) == club.seen
            table = club.under_way.through(client)
            again = NORTH.act(table, 0, "draw", seen=0, key=club.key)
            assert (again.replayed, again.json) == (True, club.drawn)
            assert client.get(f"/v1/events?after={club.feed.cursor}", club.app).ok()["events"] == club.events[2:]
            assert source.run("db", "check").stdout == "6 games: 6 sound, 0 rebuilt, 0 faulty.\n"
            if name == "back":
                NORTH.act(table, 0, "pass").ok()
                club.waiting.through(client).join().ok()
            assert source.stop() == 0


@pytest.mark.parametrize("failure", [KeyboardInterrupt, "a changed row"])
def test_a_copy_that_fails_keeps_nothing_and_can_be_run_again(club, database_url, monkeypatch, failure):
    monkeypatch.setattr(copy, "PAGE", 3)
    written = copy._written

    def interrupt(done, of):
        if failure is KeyboardInterrupt and done > of * 0.9:
            raise KeyboardInterrupt

    def write_wrongly(connection, table, pages):
        yield from written(connection, table, pages)
        connection.exec_driver_sql("UPDATE refusals SET seq = seq + 1")

    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, CannotStart), match=r"^$|refusals differs"):
        patch.setattr(copy, "_written", written if failure is KeyboardInterrupt else write_wrongly)
        copy_in_this_process(club.server.database_url, database_url, interrupt)
    copied = copy_in_this_process(club.server.database_url, database_url)
    assert (copied.games, copied.was_there) == (6, False)


def test_a_source_that_is_written_to_meanwhile_is_not_copied(club, database_url, tmp_path):
    copy_in_this_process(club.server.database_url, database_url)
    (tmp_path / "elsewhere").mkdir()
    source, target = (
        Server(tmp_path, url, **SECRET) for url in (database_url, f"sqlite:///{tmp_path}/elsewhere/to.db")
    )

    def delete_a_log(done, of):
        source.sql("DELETE FROM entries WHERE game_id = :id", id=club.lone.id)

    with pytest.raises(CannotStart, match="was written to meanwhile"):
        copy_in_this_process(database_url, target.database_url, delete_a_log)
    assert target.sql("SELECT * FROM games") == []


def test_what_cannot_be_copied_gets_its_cause(club, tmp_path):
    other, prepared, damaged = (Server(tmp_path / name) for name in ("other", "prepared", "damaged"))
    assert other.run("seed").returncode == prepared.run("db", "upgrade").returncode == 0
    for url, cause in [
        (other.database_url, "is not empty, and is not a copy of this store"),
        (club.server.database_url, "it is the database that is in use"),
        ("copy.db", "it must be postgresql://"),
        (f"postgresql://huit:hunter2@127.0.0.1:{other.port}/huit", "did not finish"),
    ]:
        done = club.server.run("db", "copy", url)
        assert (done.returncode > 0, cause in done.stderr, "hunter2" in done.stderr) == (True, True, False), done.stderr
    assert other.run("db", "check").returncode == 0
    assert club.server.run("db", "copy", damaged.database_url).returncode == 0
    damaged.sql("UPDATE games SET names = CAST(x'ff' AS text) WHERE id = :id", id=club.lone.id)
    assert f'for "{club.lone.id}", is damaged' in damaged.run("db", "copy", prepared.database_url).stderr
    assert club.server.run("db", "copy", prepared.database_url).returncode == 0
    assert prepared.run("db", "check", **SECRET).returncode == 0
