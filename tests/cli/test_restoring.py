"""After a restore, nothing secret or unique is given out twice, and no later copy of a game is lost."""

import shutil
import subprocess

import pytest

from tests.harness.feed import Feed
from tests.harness.in_process import InProcess
from tests.harness.postgres import postgres_program

DEAD = (401, "bad_token")


class Restorable(InProcess):
    """Its one client outlives a restore."""

    def back_up(self):
        self.backup = self.folder / "backup"
        if self.database_url.startswith("sqlite"):
            assert self.run("db", "backup", self.backup).returncode == 0
        else:
            subprocess.run([postgres_program("pg_dump"), "-Fc", f"--file={self.backup}", self.database_url], check=True)

    def restore(self):
        self.kill()
        if self.database_url.startswith("sqlite"):
            shutil.copy(self.backup, self.folder / "data" / "huit.db")
        else:
            restore = [postgres_program("pg_restore"), "--clean", f"--dbname={self.database_url}", self.backup]
            subprocess.run(restore, check=True)
        self.start()

    def client(self):
        client = super().client()
        client._application = lambda *request: self._app(*request)
        return client


@pytest.fixture
def own(tmp_path, database, new_database):
    with Restorable(tmp_path, new_database(database)) as server:
        yield server


def test_whoever_was_given_a_seat_before_a_restore_does_not_hold_the_next_persons_token(own):
    client, arbiter = own.client(), own.api_key("arbiter")
    lobby, replaced, handed = client.create([{"name": "North"}, {"open": True}]), client.create(), client.create()
    first = client.create(match={"deals": 3}).won_by(0)
    later = first.go_on()
    rematch = client.create().won_by(0)
    rematch.post("/next", None, 0).ok()
    own.back_up()

    def given():
        """Each game, with the token that its seat 1 now gets."""
        return [
            (lobby.path, lobby.join().ok()["token"]),
            (replaced.path, client.post(f"{replaced.path}/seats/1/token", None, arbiter).ok()["token"]),
            (handed.path, client.post(f"{handed.path}/seats/1/substitute", {"name": "New"}, arbiter).ok()["token"]),
            (later.path, token := client.post(f"{later.path}/seats/1/token", None, arbiter).ok()["token"]),
            (first.path, token),
            (rematch.following().path, rematch.post("/next", None, 1).ok()["token"]),
        ]

    lost = given()
    lost_ticket = lobby.post("/stream-tickets", None, 1).ok()["url"]
    own.restore()
    assert [client.get(path, token).problem for path, token in lost] == [DEAD] * 6
    assert [client.get(path, token).status for path, token in given()] == [200] * 6
    assert [client.get(path, token).problem for path, token in lost] == [DEAD] * 6
    assert client.get(lost_ticket).problem == DEAD
    assert lobby.get("", 0).status == 200
    assert own.run("db", "check").returncode == 0


def test_a_dispute_that_is_opened_and_ruled_on_again_has_new_event_ids(own):
    client, app, arbiter = own.client(), own.api_key("app"), own.api_key("arbiter")
    table = client.create(2, app).won_by(0)
    own.back_up()

    def ids_of(decision):
        table.post("/disputes", {"seq": 0}, 1).ok()
        client.post(f"{table.path}/disputes/1-1/ruling", {"decision": decision}, arbiter).ok()
        return {event["id"] for event in Feed.through(client, app).rest() if "dispute" in event}

    lost = ids_of("upheld")
    own.restore()
    assert len(lost | ids_of("rejected")) == 4


def test_an_export_that_is_later_than_the_restored_store_is_kept_and_brings_the_game_up_to_date(own, tmp_path):
    client, file = own.client(), tmp_path / "games.jsonl"
    table, lobby = client.create().play(2), client.create([{"name": "North"}, {"open": True}])
    own.back_up()
    log, token = table.won_by(0).log(), lobby.join().ok()["token"]
    assert own.run("export", "--unfinished", "-o", file).returncode == 0
    own.restore()
    before, done = file.read_bytes(), own.run("export", "-o", file)
    assert (done.returncode, "has only an earlier part" in done.stderr, file.read_bytes()) == (1, True, before)
    assert "Brought 2 games up to date" in own.run("import", file).stdout
    assert (table.log(), client.get(lobby.path, token).status) == (log, 200)
    assert own.run("export", "-o", file).returncode == own.run("db", "check").returncode == 0


def test_an_export_of_a_game_that_has_since_gone_another_way_is_kept(own, tmp_path):
    table, file = own.client().create(), tmp_path / "games.jsonl"
    own.back_up()
    table.won_by(0)
    assert own.run("export", "-o", file).returncode == 0
    own.restore()
    table.won_by(1)
    assert "which is different in this store" in own.run("export", "-o", file).stderr
    assert "from entry 1 on" in own.run("import", file).stdout
