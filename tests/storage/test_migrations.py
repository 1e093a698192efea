"""The migrations, against the models and against what earlier releases stored."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import MetaData, insert

from huit import times
from huit.record.verify.game import verify_game
from huit.storage.admin.migrate import upgrade
from huit.storage.database import Database
from huit.storage.tables import metadata
from tests.harness.client import Table
from tests.harness.contract import holds
from tests.harness.deadlock import through_a_deadlock
from tests.harness.feed import Feed, logs_in
from tests.harness.server import Server

# Each file holds the rows of a database at the revision that it is named after. They are never regenerated.
STORED = sorted((Path(__file__).parent / "stored").glob("*.json"))


def test_the_migrations_give_the_tables_that_the_code_expects(database_url):
    with closing(Database(database_url)) as database:
        assert upgrade(database) == upgrade(database)
        with database.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_migration_that_deadlocks_with_a_request_begins_again(cluster):
    url = cluster.new_database()
    with closing(Database(url, patient=True)) as database:
        upgrade(database, "0003")
        assert through_a_deadlock(url, lambda: upgrade(database), ["games", "api_keys", "disputes"]) > "0005"


def store_rows(database_url, revision, tables):
    with closing(Database(database_url)) as database:
        upgrade(database, revision)
        with database.transaction() as connection:
            (then := MetaData()).reflect(connection)
            for name, rows in tables.items():
                connection.execute(insert(then.tables[name]), rows)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_games_stored_at_an_earlier_revision_open_whole(path, database_url, tmp_path):
    stored = json.loads(path.read_bytes())
    store_rows(database_url, path.stem, stored["rows"])
    with Server(tmp_path, database_url, HUIT_SECRET_KEY=stored["secret_key"]) as server:
        client = server.client()
        table = Table(client, stored["under_way"])
        assert holds(table.view(0), stored["view"])
        assert table.act(0, "draw", key="draw").ok()["entries"] == stored["first_draw"]["entries"]
        assert client.post("/v1/games", stored["new_game"], stored["app"], key="first").ok()["tokens"] == table.tokens
        assert table.act(0, {"type": "pass", "ply": 999}).json["receipt"]["body"]["n"] == 2
        assert verify_game(table.play().record(0)).verdict == "valid"
        assert Table(client, stored["waiting"]).join().ok()["game"]["status"] == "playing"
        assert server.run("db", "check").stdout == "4 games: 4 sound, 0 rebuilt, 0 faulty.\n"


def test_an_apps_feed_begins_with_its_recent_games(database_url, tmp_path):
    stored = json.loads(STORED[0].read_bytes())
    recent = stored["under_way"]["game"]["id"]
    for game in stored["rows"]["games"]:
        game["updated_at"] = times.now() if game["id"] == recent else 1
    store_rows(database_url, STORED[0].stem, stored["rows"])
    with Server(tmp_path, database_url, HUIT_SECRET_KEY=stored["secret_key"]) as server:
        table = Table(server.client(), stored["under_way"]).play(1)
        events = Feed.through(table.client, stored["app"]).rest()
        assert logs_in(events) == {recent: table.log()}
        disputes = table.client.get(f"{table.path}/disputes", stored["app"]).ok()["disputes"]
        assert [event["dispute"] for event in events if event["type"] == "dispute_opened"] == [
            one["id"] for one in disputes
        ]


def test_a_newer_schema_is_refused(database_url, tmp_path):
    server = Server(tmp_path, database_url)
    assert server.run("db", "upgrade").returncode == 0
    server.sql("UPDATE alembic_version SET version_num = '9999'")
    refused = server.run("serve", "--port", server.port)
    assert (refused.returncode, "is newer than this Huit knows" in refused.stderr) == (1, True)


def test_instances_that_start_at_once_share_one_schema_and_one_key(database_url, tmp_path):
    servers = [Server(tmp_path, database_url).launch() for _ in range(3)]
    try:
        clients = [server.wait_until_ready().client() for server in servers]
        table = clients[0].create()
        for client in clients:
            table.through(client).play(1)
        assert len(clients[2].get("/v1/keys").ok()["keys"]) == 1
        assert verify_game(table.record()).verdict == "incomplete"
    finally:
        for server in servers:
            server.kill()
