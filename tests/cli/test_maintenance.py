"""The operator's commands, beside a running server."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from huit.record.verify.game import verify_game
from tests.harness.client import ENDLESS
from tests.harness.postgres import postgres_program
from tests.harness.server import Server


@pytest.fixture
def own(tmp_path, database_url):
    with Server(tmp_path, database_url) as server:
        yield server


def resigned(client, **fields):
    table = client.create(**fields).play(3)
    table.act(0, "resign").ok()
    return table


def test_an_api_key_is_shown_once_listed_and_revoked(server, client):
    key = server.run("keys", "create", "--role", "arbiter", "--label", "Club\nfinal").stdout.strip()
    key_id = key.split("_")[1]
    assert client.get("/v1/disputes", key).status == 200
    assert server.run("keys", "revoke", key_id).returncode == 0
    assert client.get("/v1/disputes", key).problem == (401, "bad_token")
    listed = server.run("keys", "list").stdout
    [line] = [line.split() for line in listed.splitlines() if line.startswith(key_id)]
    assert (line[1], line[3:], key[-20:] in listed) == ("arbiter", ["revoked", "Club\\nfinal"], False)
    assert server.run("keys", "revoke", "nothing").returncode == 1


def test_check_finds_each_kind_of_damage_and_rebuilds_only_a_games_row(own):
    client = own.client()
    sound, garbled, swapped, edited, cut, leaked, unnamed = (client.create().play(4) for _ in range(7))
    sound.act(0, {"type": "pass", "ply": 99})
    sound.post("/disputes", {"refusal": 1}, 0).ok()
    view = garbled.view(0)
    for table, damage in [
        (garbled, "UPDATE games SET snapshot = 'rubbish' WHERE id = :game"),
        (swapped, "UPDATE games SET snapshot = replace(snapshot, 'silent', 'said') WHERE id = :game"),
        (cut, "DELETE FROM entries WHERE game_id = :game AND seq = 4"),
        (unnamed, "UPDATE games SET names = '[' WHERE id = :game"),
        (leaked, "UPDATE entries SET private = NULL WHERE game_id = :game AND seq = 0"),
    ]:
        own.sql(damage, game=table.id)
    own.edit_entry(edited.id, 2, lambda text: text.replace("player", "clock"))
    checked = own.run("db", "check")
    faults = dict(line.split(": ", 1) for line in checked.stdout.splitlines())
    assert (checked.returncode, faults.pop("7 games")) == (1, "1 sound, 0 rebuilt, 6 faulty.")
    assert faults[garbled.id] == faults[swapped.id] == "the snapshot differs from the replayed log"
    assert [faults[table.id][:18] for table in (edited, cut, leaked)] == [
        "invalid at entry 2",
        "the log has 4 entr",
        "the private cards ",
    ]
    assert own.run("db", "check", "--rebuild").stdout.endswith("1 sound, 3 rebuilt, 3 faulty.\n")
    assert [seat["name"] for seat in unnamed.view()["seats"]] == [None, None]
    assert garbled.view(0) == view
    assert verify_game(garbled.play().record()).verdict == "valid"


def test_a_backup_taken_while_serving_restores(own, database, request, tmp_path):
    table, backup = own.client().create(rules=ENDLESS).stall(10), tmp_path / "backup"
    busy, done = table.through(own.client()), []

    def keep_playing():
        for _ in range(4000):
            if not done:
                busy.stall(1)

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(keep_playing)
        try:
            if database == "sqlite":
                assert own.run("db", "backup", backup).returncode == 0
            else:
                subprocess.run(
                    [postgres_program("pg_dump"), "--format=custom", f"--file={backup}", own.database_url], check=True
                )
            assert own.run("db", "check").returncode == 0
        finally:
            done.append(True)
        playing.result()
    (data := tmp_path / "restored" / "data").mkdir(parents=True)
    shutil.copy(tmp_path / "data" / "secret.key", data)
    url = None
    if database == "sqlite":
        shutil.copy(backup, data / "huit.db")
        assert "exists already" in own.run("db", "backup", backup).stderr
    else:
        url = request.getfixturevalue("cluster").new_database()
        subprocess.run([postgres_program("pg_restore"), f"--dbname={url}", backup], check=True)
    with Server(data.parent, url) as restored:
        copy = table.through(restored.client())
        kept = copy.log()
        assert (len(kept) > 10, kept) == (True, table.log()[: len(kept)])
        copy.stall(2).act(0, "resign").ok()
        assert restored.run("db", "check").stdout == "1 game: 1 sound, 0 rebuilt, 0 faulty.\n"


def test_after_a_rotation_old_records_verify_and_old_tokens_work(own, tmp_path):
    client, key_file = own.client(), tmp_path / "data" / "secret.key"
    finished, table = resigned(client), client.create([{"name": "North"}, {"open": True}])
    first_secret = key_file.read_text()
    owner = 65534 if os.geteuid() == 0 else os.geteuid()
    os.chown(key_file, owner, -1)
    assert own.run("keys", "rotate").returncode == 0
    assert ([old.read_text() for old in key_file.parent.glob("secret.key.*")], key_file.stat().st_uid) == (
        [first_secret],
        owner,
    )
    table.join().ok()  # still signed with the first key
    own.kill()
    own.start()
    table.play(2)
    own.environment |= {"HUIT_SECRET_KEY": key_file.read_text()}
    assert "HUIT_NEW_SECRET_KEY" in own.run("keys", "rotate").stderr
    assert own.run("keys", "rotate", HUIT_NEW_SECRET_KEY="n" * 64).returncode == 0
    assert "retired" in own.run("db", "upgrade", HUIT_SECRET_KEY=first_secret).stderr
    own.kill()
    own.environment |= {"HUIT_SECRET_KEY": "n" * 64}
    own.start()
    table.act(1, "resign").ok()
    keys = client.get("/v1/keys").ok()["keys"]
    assert list(dict.fromkeys(entry["body"]["key"] for entry in table.log())) == list(keys)
    assert [verify_game(game.record(), list(keys.values())).verdict for game in (finished, table)] == ["valid"] * 2


def test_purge_takes_old_ended_games_and_spares_the_disputed(own):
    client = own.client()
    old, disputed, recent, unfinished = resigned(client), resigned(client), resigned(client), client.create()
    old.act(0, "draw", key="refused")
    disputed.post("/disputes", {"seq": 0}, 0).ok()
    own.sql("UPDATE games SET updated_at = updated_at - 864000000 WHERE id != :game", game=recent.id)  # ten days

    def left():
        return [table for table in (old, disputed, recent, unfinished) if table.get().status == 200]

    dry = own.run("purge", "--older-than", "9d", "--dry-run").stdout
    assert (f"Would purge {old.id}" in dry, f"Spared {disputed.id}" in dry, len(left())) == (True, True, 4)
    assert own.run("purge", "--older-than", "2 weeks").stdout == "Purged 0, spared 0.\n"
    assert own.run("purge", "--older-than", "9m").returncode == 2  # minutes or months
    own.run("purge", "--older-than", "9")
    assert left() == [disputed, recent, unfinished]
    for name in ("entries", "refusals", "requests"):
        assert own.sql(f"SELECT count(*) FROM {name} WHERE game_id = :game", game=old.id) == [(0,)]
    own.run("purge", "--older-than", "216h", "--unfinished")
    assert left() == [disputed, recent]


def test_a_key_that_made_a_purged_game_makes_a_new_one_with_a_new_id(own):
    client, app, body = own.client(), own.api_key("app"), {"seats": [{"name": "North"}, {"name": "South"}]}
    first = client.post("/v1/games", body, app, key="table 1").ok()
    own.run("purge", "--older-than", "0s", "--unfinished")
    second = client.post("/v1/games", body, app, key="table 1").ok()
    assert client.get(f"/v1/games/{first['game']['id']}").problem == (404, "game_not_found")
    assert client.get(f"/v1/games/{second['game']['id']}", first["tokens"][0]).status == 403
    assert client.post("/v1/games", body, app, key="table 1").ok() == second


def test_erase_removes_a_name_and_the_record_still_verifies(server, client):
    table = resigned(client)
    table.post("/disputes", {"seq": 0, "note": "Personal"}, 1).ok()
    assert server.run("erase", table.id, 1).returncode == 0
    record = table.record(1)
    assert (record["names"], "Personal" in json.dumps(record), verify_game(record).verdict) == (
        ["Player 0", None],
        False,
        "valid",
    )
    assert "no game with this id" in server.run("erase", "0" * 24, 0).stderr


def test_a_command_in_the_wrong_folder_makes_no_database(tmp_path):
    refused = Server(tmp_path).run("purge", "--older-than", "1d")
    assert (refused.returncode, "there is no database" in refused.stderr, list(tmp_path.iterdir())) == (1, True, [])


def test_a_database_that_cannot_be_distributed_gets_the_cause(tmp_path, database, database_url):
    server = Server(tmp_path, database_url)
    assert server.run("db", "upgrade").returncode == 0
    done = server.run("db", "distribute")
    cause = "only PostgreSQL with Citus" if database == "sqlite" else "does not have Citus: run CREATE EXTENSION"
    assert (done.returncode, cause in done.stderr) == (1, True)


def test_a_damaged_checkpoint_is_named_and_dropped(database_url, tmp_path):
    with Server(tmp_path, database_url) as server:
        table = server.client().create(rules=ENDLESS).stall(33)
        first = table.act(1, "draw", key="late").ok()
        table.stall(1)
        assert server.run("db", "check").returncode == 0
        server.sql("UPDATE entries SET checkpoint = 'rubbish' WHERE seq = 32")
        assert table.act(1, "draw", key="late").ok() == first
        assert f"{table.id}: the snapshot differs" in server.run("db", "check").stdout
        assert [server.run("db", "check", *flags).returncode for flags in (["--rebuild"], [])] == [0, 0]
        assert table.act(1, "draw", key="late").ok() == first
