"""An app's keys, its players and metadata, and finding its games."""

import json
from contextlib import closing
from urllib.parse import quote

import pytest

from huit.record.verify.game import verify_game
from tests.api.test_secrecy import answers
from tests.harness.client import Stream, Table, new_key
from tests.harness.feed import Feed

POSITION = {"hands": [["2H", "KS"], ["3H", "4H"]], "discard": ["5H"], "stock": ["QS", "QD"]}
OPEN = {"open": True}


@pytest.fixture
def app(server):
    """A new one, with no games."""
    return server.api_key("app")


def seats_of(*players):
    return [{"name": "Somebody", "player": player} for player in players]


def players_in(game):
    return [seat["player"] for seat in game["seats"]]


def found(client, key, query):
    return [game["id"] for game in client.get(f"/v1/games?{query}", key).ok()["games"]]


def test_an_app_outlives_its_keys(server, client, app):
    asked = {"seats": seats_of("a", "b")}
    created = client.post("/v1/games", asked, app, key="first").ok()
    cursor, old_id = client.get("/v1/events", app).ok()["next"], app.split("_")[1]
    second = server.run("keys", "replace", old_id).stdout.strip()
    assert found(client, app, "") == found(client, second, "") == [created["game"]["id"]]
    assert server.run("keys", "revoke", old_id).stderr == ""
    assert f"huit keys replace {second.split('_')[1]}" in server.run("keys", "revoke", second).stderr
    third = server.run("keys", "replace", old_id).stdout.strip()
    assert [client.get("/v1/games", key).status for key in (app, second, third)] == [401, 401, 200]
    assert client.post("/v1/games", asked, third, key="first").json == created
    client.post(f"{Table(client, created).path}/abort", None, third).ok()
    assert len(client.get(f"/v1/events?after={cursor}", third).ok()["events"]) == 1
    assert server.run("keys", "list").stdout.count(f"(holder {old_id})") == 2
    assert server.run("keys", "replace", "nothing").returncode == 1


def test_a_player_follows_their_seat_and_has_only_one(client, app):
    def join(player, token=app):
        body = {"invite": table.created["invite"], "name": "Guest", "player": player}
        return client.post(f"{table.path}/seats", body, token)

    def substitute(seat, **body):
        return client.post(f"{table.path}/seats/{seat}/substitute", body, app)

    assert client.post("/v1/games", {"seats": seats_of("a", " a ")}, app).problem == (409, "already_seated")
    table = client.create([*seats_of("a"), OPEN, OPEN], app, metadata={"channel": "#cartes"})
    assert (join("a").problem, join("b", None).problem) == ((409, "already_seated"), (422, "invalid_request"))
    assert players_in(join(42).ok()["game"]) == ["a", "42", None]
    assert players_in(table.leave(1, app).ok()["game"]) == ["a", None, None]
    assert found(client, app, "player=42") == []
    table.tokens[1:] = [join(player).ok()["token"] for player in ("b", "42")]
    assert substitute(1, name="Ana", player="a").problem == (409, "already_seated")
    for name in ("Cy", "Cyril"):  # the second time, the seat goes to the player who has it
        table.tokens[1] = substitute(1, name=name, player="c").ok()["token"]
        assert players_in(client.get(table.path, app).ok()) == ["a", "c", "42"]
    assert [found(client, app, f"player={player}") for player in ("b", "c")] == [[], [table.id]]
    assert players_in(client.get(f"{table.path}/states/4", app).ok()) == ["a", "b", "42"]
    following = client.post(f"{table.won_by(0).path}/next", None, app).ok()["game"]
    assert (players_in(following), following["metadata"]) == (["a", "c", "42"], {"channel": "#cartes"})
    assert found(client, app, "player=c") == [following["id"], table.id]


@pytest.mark.parametrize("database", ["sqlite"])
def test_a_wrong_player_or_metadata_is_named(client, api_key):
    two = [{"name": "North"}, {"name": "South"}]
    for body, token, field in [
        ({"seats": seats_of("a", "b")}, None, "seats.0.player"),
        ({"seats": two, "metadata": {"a": "b"}}, None, "metadata"),
        ({"seats": seats_of("a", "b" * 129)}, api_key("app"), "seats.1.player"),
        ({"seats": seats_of("a", "\0")}, api_key("app"), "seats.1.player"),
        ({"seats": [*two, {"bot": "strong", "player": "a"}]}, api_key("app"), "seats.2.player"),
        ({"seats": two, "metadata": {"n": 1}}, api_key("app"), "metadata.n"),
        ({"seats": two, "metadata": dict.fromkeys(map(str, range(21)), "")}, api_key("app"), "metadata"),
        ({"seats": two, "metadata": {"a": "é" * 1024}}, api_key("app"), "metadata"),
    ]:
        reply = client.post("/v1/games", body, token)
        assert (reply.status, [error["field"] for error in reply.json["errors"]]) == (422, [field])


@pytest.mark.real_server
def test_only_the_app_and_arbiters_see_players_and_metadata_until_they_are_erased(server, client, app, api_key):
    player, note = "HUSH'; -- 100% \\ é😀", {"HUSH name": 'HUSH\0\n"value"'}
    table = client.create([*seats_of(player), OPEN], app, metadata=note, match={"wins": 2})
    told = [table.join(key=new_key()), table.post("/disputes", {"seq": 0}, 0), table.act(1, "pass")]
    told += [table.post("/seats/1/substitute", {"name": "East"}, 1)]
    table.tokens[1] = told[-1].json["token"]
    with closing(Stream(client.port, f"{table.path}/stream?view=true", table.tokens[0])) as stream:
        assert "HUSH" not in json.dumps([stream.block() for _ in range(5)])
    for ended in (False, True):
        if ended:
            told += [table.act(1, "resign"), table.post("/next", None, 0), table.as_host("/next")]
        for token in (None, table.created["host_token"], *table.tokens, server.api_key("app"), api_key("monitor")):
            assert "HUSH" not in answers(table, token, 2)
    assert not any(b"HUSH" in reply.raw or b'"metadata"' in reply.raw for reply in told)
    assert found(client, api_key("app", 1), f"player={quote(player)}") == []

    for official in (app, api_key("arbiter")):
        game = client.get(table.path, official).ok()
        assert (players_in(game), game["metadata"]) == ([player, None], note)
        assert table.id in found(client, official, f"player={quote(player)}")
        assert b"HUSH" not in client.get(f"{table.path}/match/record", official).raw
    assert "HUSH" in json.dumps(Feed.through(client, app).rest())
    assert "HUSH" not in server.log.read_text() + client.get("/metrics").raw.decode()

    for game_id in (table.id, table.view()["next"]):
        client.call("DELETE", f"/v1/games/{game_id}/seats/0/name", None, app).ok()
        client.call("DELETE", f"/v1/games/{game_id}/metadata", None, app).ok()
    assert "HUSH" not in json.dumps([client.get("/v1/games", app).ok(), Feed.through(client, app).rest()])
    assert "HUSH" not in str(
        [server.sql(f"SELECT * FROM {name}") for name in ("games", "players", "requests", "events")]
    )
    assert verify_game(table.record()).verdict == "valid"


def test_games_are_found_by_player_turn_state_and_time(client, app, api_key):
    me = new_key()
    mine, theirs, over = (
        client.create(seats_of(*pair), app, position=POSITION) for pair in ((me, "b"), ("b", me), (me, "c"))
    )
    over.act(0, "resign").ok()
    elsewhere = client.create(seats_of(me, "b"), api_key("app", 1))
    assert found(client, app, f"player={me}") == [over.id, theirs.id, mine.id]
    assert found(client, api_key("arbiter"), f"player={me}") == [elsewhere.id, over.id, theirs.id, mine.id]
    assert found(client, api_key("arbiter"), "limit=1") == [elsewhere.id]
    assert found(client, app, f"player={me}&status=finished") == [over.id]
    assert found(client, app, f"player={me}&on_turn=true") == [mine.id]
    page = client.get(f"/v1/games?player={me}&limit=2", app).ok()
    assert found(client, app, f"player={me}&after={page['next']}") == [mine.id]

    moved = theirs.act(0, {"type": "play", "card": "2H"}).ok()
    assert found(client, app, f"player={me}&on_turn=true") == [theirs.id, mine.id]
    at = moved["entries"][0]["body"]["at"]
    assert (moved["game"]["updated_at"], moved["game"]["created_at"]) == (at, theirs.log()[0]["body"]["at"])
    for spelling in (at, at.lower(), at[:-1], at[:-1] + "+00:00", quote(at[:-1] + "+00:00")):
        assert found(client, app, f"since={spelling}") == [theirs.id]
    assert theirs.id in found(client, app, f"since={at[:10]}&until={at[:10]}")
    assert found(client, app, f"until={over.view()['updated_at']}") == [over.id, mine.id]
    assert found(client, app, "until=0001-01-01") == found(client, app, "since=9999-12-31") == []
    for query, field in [
        ("on_turn=true", "on_turn"),
        ("since=25/12/2026", "since"),
        ("player_id=b", "player_id"),
        ("player=", "player"),
    ]:
        assert [error["field"] for error in client.get(f"/v1/games?{query}", app).json["errors"]] == [field]


@pytest.mark.parametrize("database", ["sqlite"])
def test_house_rules_are_options_that_differ_from_the_presets(client):
    asked = [{"preset": "cumul"}, {"hand_size": 7}, {"hand_size": 5}]
    assert [client.create(rules=rules).view()["house_rules"] for rules in asked] == [False, False, True]


def test_an_app_lists_its_own_disputes_and_sees_no_live_hand_and_no_note(client, app, api_key):
    table, other = client.create(2, app, position=POSITION), client.create(2, api_key("app", 1))
    table.act(0, {"type": "play", "card": "KS"})
    table.post("/disputes", {"refusal": 1, "note": "I hold the 2H."}, 0).ok()
    other.post("/disputes", {"seq": 0}, 0).ok()

    def read():
        [listed], [of_game] = (
            client.get(path, app).ok()["disputes"] for path in ("/v1/disputes", f"{table.path}/disputes")
        )
        assert listed == of_game == client.get(f"{table.path}/disputes/0-1", app).ok()
        return listed

    assert [read()[name] for name in ("game", "id", "finding", "note")] == [table.id, "0-1", None, None]
    assert client.get(f"{table.path}/disputes/0-2", app).status == 404
    table.won_by(0)
    assert (read()["finding"]["body"]["action"]["card"], read()["note"]) == ("KS", None)
    assert verify_game(client.get(f"{table.path}/record", app).ok()).verdict == "valid"
