"""A SQLite store as a file: copied, put back, and written by several processes."""

import fcntl
import os
import shutil
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event

from huit.storage.admin.copy import back_up
from huit.storage.admin.migrate import upgrade
from huit.storage.database import Database
from tests.harness.client import ENDLESS
from tests.harness.server import Server


def entries_in_a_copy_of(path, folder):
    with closing(sqlite3.connect(shutil.copy(path, folder / "copy.db"))) as copy:
        return copy.execute("SELECT count(*) FROM entries").fetchone()[0]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_stopped_store_is_one_file_with_every_move(tmp_path, how):
    with Server(tmp_path, workers=2, as_typed=True) as server:
        server.client().create(rules=ENDLESS).stall(40)
        server.process.send_signal(how)
        assert server.process.wait(30) == 0
    assert sorted(path.name for path in (tmp_path / "data").iterdir()) == ["huit.db", "secret.key"]
    assert entries_in_a_copy_of(tmp_path / "data" / "huit.db", tmp_path) == 41


def test_any_command_makes_a_killed_servers_store_whole_and_none_disturbs_a_live_one(tmp_path):
    with Server(tmp_path) as server:
        table = server.client().create(rules=ENDLESS).stall(5)
        assert server.run("keys", "list").returncode == 0
        table.stall(5)
        assert (tmp_path / "data" / "huit.db-wal").stat().st_size
    assert server.run("keys", "list").returncode == 0
    assert entries_in_a_copy_of(tmp_path / "data" / "huit.db", tmp_path) == 11


@pytest.mark.parametrize("taken", ["by the command", "by copying a stopped store"])
def test_a_backup_put_beside_a_killed_servers_log_is_refused_unharmed(tmp_path, taken):
    data, backup = tmp_path / "data", tmp_path / "backup.db"
    with Server(tmp_path) as server:
        table = server.client().create(rules=ENDLESS).stall(5)
        if taken == "by the command":
            assert server.run("db", "backup", backup).returncode == 0
        else:
            server.stop()
            shutil.copy(data / "huit.db", backup)
            server.start()
        table.stall(20)
    shutil.copy(backup, data / "huit.db")
    refused = server.run("serve", "--port", server.port)
    assert (refused.returncode, "move huit.db-wal and huit.db-shm out" in refused.stderr) == (1, True), refused.stderr
    assert (data / "huit.db").read_bytes() == backup.read_bytes()
    for name in ("huit.db-wal", "huit.db-shm"):
        (data / name).unlink()
    with server:
        assert table.stall(1).view()["seq"] == 6


def test_a_killed_servers_log_is_not_destroyed_when_its_file_has_been_moved_away(tmp_path):
    with Server(tmp_path) as server:
        table = server.client().create(rules=ENDLESS).stall(5)
    moved = (tmp_path / "data" / "huit.db").rename(tmp_path / "moved.db")
    assert "huit.db-wal is there" in server.run("db", "upgrade").stderr
    moved.rename(tmp_path / "data" / "huit.db")
    with server:
        assert table.view()["seq"] == 5


@pytest.mark.parametrize("spoilt_from", [0, 8192])
def test_a_ruined_file_gets_a_sentence(tmp_path, spoilt_from):
    server = Server(tmp_path)
    assert server.run("seed").returncode == 0
    whole = (path := tmp_path / "data" / "huit.db").read_bytes()
    path.write_bytes(whole[:spoilt_from].ljust(len(whole), b"x"))
    for command in (("serve", "--port", server.port), ("db", "check")):
        refused = server.run(*command)
        assert (refused.returncode, "huit.db is damaged" in refused.stderr) == (1, True), refused.stderr
        assert "Traceback" not in refused.stderr


def is_locked(folder):
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(handle)
    return False


def test_no_other_writer_may_begin_until_a_commit_and_its_checkpoint_have_returned(tmp_path):
    """The WAL-reset bug needs a write during a checkpoint, which SQLite runs inside COMMIT."""
    seen = {}
    with closing(Database(f"sqlite:///{tmp_path}/huit.db")) as database:
        note = lambda statement: seen.update({statement: is_locked(tmp_path)})  # noqa: E731
        event.listen(database.engine, "connect", lambda connection, _: connection.set_trace_callback(note))
        upgrade(database)
        assert (seen["BEGIN IMMEDIATE"], seen["COMMIT"], is_locked(tmp_path)) == (True, True, False)


def test_a_server_writes_nothing_during_another_processs_turn_and_goes_on_reading(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor(3) as pool:
        table, handle = server.client().create(), os.open(tmp_path / "data", os.O_RDONLY)
        fcntl.flock(handle, fcntl.LOCK_EX)
        writes = [
            pool.submit(table.through(server.client()).act, 0, "draw"),
            pool.submit(table.through(server.client()).act, 1, "draw"),
            pool.submit(server.client().post, "/v1/games", {"seats": [{"name": "North"}, {"bot": "random"}]}),
        ]
        time.sleep(0.5)
        assert (table.view()["seq"], any(write.done() for write in writes)) == (0, False)
        os.close(handle)
        assert [write.result().status for write in writes] == [200, 409, 201]


def test_the_write_ahead_log_shrinks_once_a_long_reader_has_gone(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/huit.db")) as database:

        def write(megabytes):
            with database.transaction() as connection:
                connection.exec_driver_sql("CREATE TABLE IF NOT EXISTS filler (data)")
                connection.exec_driver_sql(f"INSERT INTO filler VALUES (zeroblob({megabytes * 2**20}))")
            return (tmp_path / "huit.db-wal").stat().st_size / 2**20

        write(1)
        with database.at_one_instant() as backup:
            backup.exec_driver_sql("SELECT count(*) FROM filler")
            assert write(40) > 40
        write(1)
        assert write(1) <= 16


def test_a_backup_is_synced_before_it_has_its_name_and_its_folder_after(tmp_path, monkeypatch):
    backup, synced, fsync = tmp_path / "backup", [], os.fsync

    def watched(handle):
        synced.append((os.fstat(handle).st_ino, backup.exists()))
        fsync(handle)

    with closing(Database(f"sqlite:///{tmp_path / 'huit.db'}")) as database:
        upgrade(database)
        monkeypatch.setattr(os, "fsync", watched)
        back_up(database, backup, lambda *progress: None)
    assert synced == [(backup.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
