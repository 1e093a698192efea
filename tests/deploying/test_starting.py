"""What a start says about its database, and the databases that it refuses."""

import json
import os
import socket
import time
from contextlib import closing

import pytest

from huit.settings import Settings
from huit.storage.admin.migrate import upgrade
from huit.storage.database import Database
from tests import needs
from tests.harness.server import Server

KEY = "k" * 64


def logged(server, event):
    return [line for line in map(json.loads, server.log.read_text().splitlines()) if line["event"] == event]


def refusal(server):
    refused = server.run("serve", "--port", server.port)
    assert (refused.returncode, "Traceback" in refused.stderr) == (1, False), refused.stderr
    return refused.stderr


def encoded_as(cluster, encoding):
    cluster.sql(f"DROP DATABASE IF EXISTS {encoding} WITH (FORCE)")
    cluster.sql(f"CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0")
    return cluster.url(encoding)


def test_the_database_in_use_is_named_and_a_platforms_own_variable_is_not_taken_in_silence(tmp_path):
    with Server(tmp_path, DATABASE_URL="postgres://huit:hunter2@db.example/huit") as server:
        assert [line["database"] for line in logged(server, "database_in_use")] == [server.database_url]
        [warning] = logged(server, "check_the_settings")
        assert (warning["level"], "Huit reads only HUIT_DATABASE_URL" in warning["cause"]) == ("warning", True)
        assert "hunter2" not in server.log.read_text()


def test_a_key_that_only_a_disk_holds_is_warned_of_on_postgresql(tmp_path, cluster):
    url = cluster.new_database().replace("huit@", "huit:hunter2@")
    with Server(tmp_path, url, as_typed=True) as server:
        [warning] = logged(server, "check_the_settings")
        assert str(tmp_path / "data" / "secret.key") in warning["cause"]
        assert f"port={cluster.port}" in logged(server, "database_in_use")[0]["database"]
        assert "hunter2" not in server.log.read_text()
    assert "HUIT_SECRET_KEY is not set" in server.run("db", "upgrade").stderr
    key = (tmp_path / "data" / "secret.key").read_text()
    assert server.run("db", "upgrade", HUIT_SECRET_KEY=key, DATABASE_URL=url).stderr == ""


def test_a_new_database_that_cannot_hold_every_name_is_refused_and_one_in_use_still_opens(tmp_path, cluster):
    server = Server(tmp_path, encoded_as(cluster, "latin1"), as_typed=True, HUIT_SECRET_KEY=KEY)
    assert "encoding is LATIN1" in refusal(server)
    assert cluster.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'", "latin1") == [(0,)]
    with closing(Database(server.database_url)) as database, pytest.MonkeyPatch.context() as patch:
        patch.setattr("huit.storage.admin.migrate._narrow_encoding", lambda connection: None)
        upgrade(database, "0001")
    with server:
        assert "encoding is LATIN1" in logged(server, "check_the_settings")[0]["cause"]
        assert server.client().create().play(2).view()["seq"] == 2


def test_a_database_with_no_encoding_holds_any_name(tmp_path, cluster):
    with Server(tmp_path, encoded_as(cluster, "sql_ascii"), as_typed=True, HUIT_SECRET_KEY=KEY) as server:
        table = server.client().create([{"name": "cœur 🂡"}, {"bot": "random"}]).play(1)
        assert (table.view()["seats"][0]["name"], logged(server, "check_the_settings")) == ("cœur 🂡", [])


@pytest.mark.parametrize(("locked", "ending"), [("data", "stop"), ("data/huit.db", "stop"), ("data/huit.db*", "kill")])
def test_a_store_that_cannot_be_written_is_refused(tmp_path, locked, ending):
    with Server(tmp_path) as server:
        server.client().create()
        getattr(server, ending)()
    if os.geteuid() == 0:  # permissions bind root only without this right
        setpriv = needs.program("setpriv", how="`apt-get install util-linux`")
        server.command = [setpriv, "--bounding-set=-dac_override", "--inh-caps=-dac_override", *server.command]
    for path in tmp_path.glob(locked):
        path.chmod(0o500)
    try:
        assert "huit.db cannot be written" in refusal(server)
        assert server.run("db", "check").stdout == "1 game: 1 sound, 0 rebuilt, 0 faulty.\n"
    finally:
        (tmp_path / "data").chmod(0o700)


def test_a_role_that_may_only_read_is_refused(tmp_path, cluster):
    url = cluster.new_database()
    assert Server(tmp_path, url).run("db", "upgrade").returncode == 0
    cluster.sql("CREATE ROLE onlooker LOGIN")
    cluster.sql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO onlooker", url.rpartition("/")[2])
    assert "permission denied" in refusal(Server(tmp_path, url.replace("huit@", "onlooker@")))


def test_an_idle_connection_outlasts_a_balancers_minute_unless_told_otherwise(tmp_path):
    assert Settings.from_environment({}).keepalive_seconds == 75
    with (
        Server(tmp_path, HUIT_KEEPALIVE_SECONDS=2) as server,
        socket.create_connection(("127.0.0.1", server.port)) as line,
    ):
        line.settimeout(20)
        began = time.monotonic()
        line.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
        assert b"Connection: keep-alive" in line.makefile("rb").read()
        assert time.monotonic() - began >= 1.9
