"""`huit keys reset`: the way back when the secret key has gone with its disk."""

import shutil

import pytest

from huit.record.verify.game import verify_game
from tests.harness.server import Server


@pytest.mark.parametrize(("database", "new_key"), [("postgres", "a new key, for tests"), ("sqlite", None)])
def test_games_go_on_under_a_new_key_once_their_tokens_are_replaced(tmp_path, database_url, new_key):
    with Server(tmp_path, database_url) as server:
        client, app, arbiter = server.client(), server.api_key("app"), server.api_key("arbiter")
        finished, waiting = client.create().play(), client.create([{"name": "North"}, {"open": True}])
        table = client.create([{"name": "North"}, {"bot": "random"}, {"name": "South"}], app).play(1)
        old_secret, old_keys = (tmp_path / "data" / "secret.key").read_text(), client.get("/v1/keys").ok()["keys"]
        for mistyped in ("", old_secret[1:]):
            assert "is not lost" in server.run("keys", "reset", "--yes", HUIT_SECRET_KEY=mistyped).stderr
        assert server.stop() == 0
    shutil.rmtree(tmp_path / "data")
    server.environment |= {"HUIT_SECRET_KEY": new_key} if new_key else {}
    assert "huit keys reset" in server.run("keys", "rotate").stderr

    declined = server.run("keys", "reset", input="n\n")
    assert (declined.returncode, len(server.sql("SELECT id FROM signing_keys"))) == (1, 1)
    assert not (tmp_path / "data").exists()
    done = server.run("keys", "reset", input="y\n")
    assert dict(line.split(": ") for line in done.stdout.strip().splitlines()) == {
        table.id: f"new tokens for seats 0, 2 (app {app.split('_')[1]})",
        waiting.id: f"a new invite and tokens, from `huit tokens {waiting.id}`",
    }
    for command in (("db", "upgrade"), ("keys", "reset", "--yes")):
        assert "retired" in server.run(*command, HUIT_SECRET_KEY=old_secret, HUIT_DATA_DIR="elsewhere").stderr

    with server:
        keys = client.get("/v1/keys").ok()["keys"]
        assert (len(keys), keys.items() > old_keys.items()) == (2, True)
        assert table.get("", 0).problem == (401, "bad_token")
        for seat, key in ((0, app), (2, arbiter)):
            table.tokens[seat] = client.post(f"{table.path}/seats/{seat}/token", None, key).ok()["token"]
        assert verify_game(table.play().record(), list(keys.values())).verdict == "valid"
        assert verify_game(finished.record(), list(old_keys.values())).verdict == "valid"
        assert client.post(f"{waiting.path}/abort", None, arbiter).status == 200
