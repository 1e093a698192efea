"""The store knows who is using it: an older Huit cannot write, and some commands refuse beside an instance."""

import shutil
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import exc

from huit.referee.background import presence
from huit.referee.startup import enter
from huit.storage import Unavailable
from huit.storage.admin.migrate import upgrade
from huit.storage.database import Database
from huit.storage.tables import metadata
from huit.storage.workers import Workers
from tests.faults import proxies
from tests.harness.postgres import Cluster
from tests.harness.server import Server
from tests.harness.waiting import until

SECRET = {"HUIT_SECRET_KEY": "the same on every server"}
DOWN = (503, "unavailable")

# The first statement of each kind of write, as 843c060 and f26d2b4 have it.
WRITES_OF_RELEASES = [
    "INSERT INTO games (id, revision) VALUES ('', 0)",
    "UPDATE games SET revision = revision + 1",
    "SELECT counts FROM tallies",
    "SELECT last FROM feeds",
    "UPDATE webhooks SET revision = 1",
]


def everything_in(server):
    return {
        name: sorted(map(repr, server.sql(f"SELECT * FROM {name}"))) for name in metadata.tables.keys() - {"workers"}
    }


def test_a_release_that_knows_nothing_of_eras_cannot_write(tmp_path, database_url):
    with closing(Database(database_url)) as database:
        upgrade(database)
    for statement in WRITES_OF_RELEASES:
        with pytest.raises((Unavailable, exc.ProgrammingError), match="column"):
            Server(tmp_path, database_url).sql(statement)


def test_once_a_later_huit_has_migrated_the_store_an_instance_changes_nothing_and_says_why(tmp_path, database_url):
    with Server(tmp_path, database_url) as server:
        client, app = server.client(), server.api_key("app")
        table = client.create(2, app)
        [(schema,)] = server.sql("SELECT version_num FROM alembic_version")
        for write in (
            lambda: table.act(0, "resign"),
            lambda: table.act(1, "draw"),
            lambda: table.post("/disputes", {"seq": 0}, 0),
            lambda: client.post("/v1/games", {"seats": [{"name": "North"}, {"name": "South"}]}),
            lambda: client.call("DELETE", f"{table.path}/seats/0/name", None, app),
        ):
            server.sql("UPDATE alembic_version SET version_num = '9999'")
            before = everything_in(server)
            assert (write().problem, everything_in(server)) == (DOWN, before)
            assert table.get().problem == client.get("/readyz").problem == DOWN
            server.sql("UPDATE alembic_version SET version_num = :schema", schema=schema)
            server.kill()
            server.start()
    assert "another version of Huit has migrated the store" in server.log.read_text()


@pytest.mark.parametrize("database", ["sqlite", "pgbouncer"])
def test_a_command_that_needs_the_store_to_itself_refuses_beside_an_idle_instance(tmp_path, database):
    with ExitStack() as held:
        url = None
        if database == "pgbouncer":
            (postgres := held.enter_context(Cluster())).create().sql("CREATE DATABASE huit")
            url = held.enter_context(proxies.pgbouncer(postgres))
        server, target = held.enter_context(Server(tmp_path, url)), f"sqlite:///{tmp_path}/copy/copy.db"
        table = server.client().create()
        shutil.move(tmp_path / "data" / "secret.key", tmp_path)
        for command in (("db", "copy", target), ("keys", "reset", "--yes")):
            done = server.run(*command)
            assert (done.returncode, "an instance is using this store (process" in done.stderr) == (1, True)
        table.play(1)
        assert server.stop() == 0
        done = server.run("db", "copy", target)
        assert (done.returncode, done.stderr) == (0, "")


def test_an_instance_that_was_killed_or_paused_is_waited_out_and_the_paused_one_never_writes_again(
    tmp_path, database_url
):
    with Server(tmp_path, database_url, **SECRET) as paused:
        with Server(tmp_path, database_url, **SECRET):
            table = paused.client().create()
        worker = paused.worker_pids()[0]
        # Not in the middle of a write, in which it would hold SQLite's lock.
        with ExitStack() as pause:
            with closing(Database(database_url)) as database, database.transaction():
                pause.enter_context(paused.pausing(worker))
            done = paused.run("db", "copy", f"sqlite:///{tmp_path}/copy/copy.db")
        assert (done.returncode, paused.sql("SELECT * FROM workers")) == (0, []), done.stderr
        assert presence.SILENCE_SECONDS < 30
        assert table.act(0, "resign").problem == DOWN
        until(lambda: "took the store while this process ran" in paused.log.read_text())


def test_a_command_that_was_at_work_when_another_took_the_store_cannot_write(database_url):
    with closing(Database(database_url)) as first, closing(Database(database_url)) as second:
        upgrade(first)
        enter(first)
        Workers(enter(second)).shut_out_all_others()
        with pytest.raises(Unavailable, match="took the store"):
            Workers(first).forget([])
        Workers(second).forget([])
