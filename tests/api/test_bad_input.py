"""Bad input gets a problem that names the cause and changes nothing. Ordinary variations just work."""

import json
import socket

import pytest

from huit.rules.cards import make_pack
from tests.api.test_playing import POSITION

PACK = list(make_pack(1, "2", 0))
TWO = [{"name": "North"}, {"name": "South"}]


@pytest.fixture
def table(client):
    return client.create(position=POSITION)


def raw(port, request):
    """The status and JSON that answer bytes which no HTTP library would send."""
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert b"application/problem+json" in head
    return int(head.split()[1]), json.loads(body)["code"]


def test_broken_json_is_400_with_its_cause(table):
    for body, cause in [
        (b"", "empty"),
        (b'{"type": "draw"', "line 1, column 16"),
        (b"{'type': 'draw'}", "double quotes"),
        (b'{"type": "draw", "ply": NaN}', "NaN"),
        (b'{"type": "draw", "ply": -Infinity}', "Infinity"),
        (b'{"type": "draw", "ply": 1e999}', "1e999"),
        (b'{"type": "draw", "ply": ' + b"9" * 5000 + b"}", "too many digits"),
        (b'{"type": "\\ud800"}', "surrogate"),
        (b'{"type": "\xed\xa0\x80"}', "not valid UTF-8"),
        (b'{"type": "play", "card": "8C", "suit": "c\x9cur"}', "not valid UTF-8"),
        (b'{"type": "dr\x00aw"}', "control character"),
        (b'{"type": "draw", "type": "resign"}', "twice"),
        (b"[" * 17 + b"]" * 17, "16 levels"),
        (b"[" * 60_000, "16 levels"),
    ]:
        reply = table.act(0, body)
        assert (reply.problem, cause in reply.json["detail"]) == ((400, "bad_json"), True), reply.json
    assert table.view()["seq"] == 0


def test_a_body_that_does_not_fit_names_each_field(table):
    for body, fields in [
        (b"null", ["body"]),
        (b"[" * 16 + b"]" * 16, ["body"]),
        ({}, ["type"]),
        ({"type": ["draw"]}, ["type"]),
        ({"type": "play"}, ["card"]),
        ({"type": "play", "card": "VP", "suit": "red"}, ["card", "suit"]),
        ({"type": "play", "card": "2H\u0000"}, ["card"]),
        ({"type": "play", "card": 2}, ["card"]),
        ({"type": "play", "card": "2H", "cartes": True}, ["cartes"]),
        ({"type": "play", "card": "2H", "carte": "yes"}, ["carte"]),
        ({"type": "draw", "card": "2H"}, ["card"]),
        ({"type": "draw", "ply": True}, ["ply"]),
        ({"type": "draw", "ply": 0.5}, ["ply"]),
        ({"type": "draw", "ply": 10**30}, ["ply"]),
        ({"type": "draw", "_schema": 1, "\n": 1}, ["body", "\\n"]),
        ({"type": "contre_carte", "target": -1}, ["target"]),
    ]:
        reply = table.act(0, body)
        assert reply.problem == (422, "invalid_request")
        assert sorted(error["field"] for error in reply.json["errors"]) == sorted(fields)
    assert table.view()["seq"] == 0


def test_french_notation_gets_an_explanation_in_either_language(table):
    for card in ("VP", "DC"):
        assert "8H" in table.act(0, {"type": "play", "card": card}).json["detail"]
    french = table.act(0, {"type": "play", "card": "VP", "x": 1}, headers={"Accept-Language": "fr"}).json["detail"]
    assert "J valet" in french
    assert "n'est pas un champ" in french


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ('\ufeff{"type": "play", "card": "2H"}\r\n'.encode(), {}),
        ('{"type": "play", "card": "2♥️"}'.encode("utf-16"), {}),
        (b'{"type":"play","card":"2h"}', {"Content-Type": "application/x-www-form-urlencoded"}),
        ({"type": "PLAY", "card": " 2H ", "suit": None, "carte": None, "ply": 0.0}, {}),
    ],
)
def test_bodies_as_people_send_them_are_read(table, body, headers):
    assert table.act(0, body, headers=headers).ok()["game"]["top_card"] == "2H"


def test_a_game_that_cannot_be_made_names_the_fields_in_conflict(client):
    special_stock = {"effects": {rank: {"skip": True} for rank in "2 3 4 5 6 7 8 9 10 J Q K A".split()}}  # noqa: SIM905
    for changes, field in [
        ({"seats": []}, "seats"),
        ({"seats": [], "position": POSITION}, "seats"),
        ({"seats": TWO[:1]}, "seats"),
        ({"seats": TWO * 3}, "rules.max_players"),
        ({"seats": TWO * 500}, "seats"),
        ({"seats": [{"bot": "strong"}, {"bot": "random"}]}, "seats"),
        ({"seats": [TWO[0], {"bot": "clever"}]}, "seats.1.bot"),
        ({"seats": [TWO[0], {}]}, "seats.1"),
        ({"seats": [TWO[0], None]}, "seats.1"),
        ({"seats": [TWO[0], {"name": "South", "open": True}]}, "seats.1"),
        ({"seats": [TWO[0], {"name": "x" * 65}]}, "seats.1.name"),
        ({"seats": [TWO[0], {"name": "  "}]}, "seats.1.name"),
        ({"seats": [TWO[0], {"name": "a\u0000b"}]}, "seats.1.name"),
        ({"dealer": 2}, "dealer"),
        ({"turn_seconds": 0}, "turn_seconds"),
        ({"turn_seconds": 30 * 86_400 + 1}, "turn_seconds"),
        ({"rules": "base"}, "rules"),
        ({"rules": {"preset": "uno"}}, "rules.preset"),
        ({"rules": {"hand_sise": 5}}, "rules.hand_sise"),
        ({"rules": {"hand_size": 10**30}}, "rules.hand_size"),
        ({"rules": {"jokers": 2}}, "rules.effects.JK"),
        ({"rules": {"effects": {"A": {"draw": 2, "stack_with": ["K"]}}}}, "rules.effects.A.stack_with"),
        ({"rules": special_stock}, "rules.starter"),
        ({"seats": TWO * 2, "rules": {"hand_size": 13}}, "rules.hand_size"),
        ({"deck": []}, "deck"),
        ({"deck": PACK[1:]}, "deck"),
        ({"deck": [*PACK[1:], "AS"]}, "deck"),
        ({"deck": [*PACK, "JK"]}, "deck"),
        ({"deck": PACK, "position": POSITION}, "position"),
        ({"position": POSITION | {"stock": ["5H"]}}, "position"),
        ({"position": POSITION | {"hands": [["2C"], []]}}, "position.hands"),
        ({"position": POSITION | {"hands": [["2C"]]}}, "position.hands"),
        ({"position": POSITION | {"discard": []}}, "position.discard"),
        ({"position": POSITION | {"turn": 2}}, "position.turn"),
        ({"position": POSITION | {"discard": ["JK"]}, "rules": {"preset": "jokers"}}, "position.suit"),
    ]:
        reply = client.post("/v1/games", {"seats": TWO, **changes}, key="0f0e0d0c-0b0a-4908-8706-050403020100")
        assert reply.status == 422, (changes, reply.json)
        assert field in [error["field"] for error in reply.json["errors"]], reply.json


def test_names_stay_text(client):
    names = ["'); DROP TABLE games; --", '<b>%s :x {0} \\u0000 "é"</b>', "🂡" * 64]
    table = client.create([{"name": name} for name in names]).play(2)
    assert [seat["name"] for seat in table.view()["seats"]] == table.record()["names"] == names


def test_a_name_is_what_can_be_seen_of_it(sqlite_server):
    client = sqlite_server.client()
    waiting = client.create([TWO[0], {"open": True}])
    for blank in (
        "\u200b",
        "\u3164",
        "\u00ad",
        "\ufffc\U0001d159\uffff",
        "\u0301",
        "\u200d \u2800\ufe0f",
        "\u202e\U000e0041\u115f",
    ):
        assert client.post("/v1/games", {"seats": [{"name": blank}, TWO[1]]}).problem == (422, "invalid_request")
        assert waiting.join(blank).problem == (422, "invalid_request")

    def stored(name):
        return client.create([{"name": name}, TWO[1]]).view()["seats"][0]["name"]

    disguises = ("North\u200b", "No\u200drth", "\ufeff Nor\u00adth \u2060", "\u202eNorth", "N\ufe0forth\U000e0041")
    assert {stored(name) for name in disguises} == {"North"}
    for name in (
        "علی\u200cرضا",
        "ه\u200d.ش",
        "ශ්\u200dරී",
        "👩🏽\u200d❤\ufe0f\u200d👨",
        "8\ufe0f\u20e3 ♥\ufe0f",
        "葛\U000e0100城",
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
        "Zoe\u0308",
    ):
        assert stored(name) == name


def test_a_parameter_that_nearly_is_one_names_the_right_one_and_others_are_ignored(client, table, api_key):
    for path, typed, meant in [
        ("/v1/games", "stauts", "status"),
        ("/v1/games", "Status", "status"),
        ("/v1/games", "status[]", "status"),
        (table.path, "seat_id", "seat"),
        (f"{table.path}/log", "afterId", "after"),
        (f"{table.path}/log", "wiat", "wait"),
        (f"{table.path}/log", "limt", "limit"),
        (f"{table.path}/log", "wait_seconds", "wait"),
        ("/v1/games", "state", "status"),
        ("/v1/rulesets", "LANG", "lang"),
        ("/v1/rulesets", "language", "lang"),
    ]:
        reply = client.get(f"{path}?{typed}=0", api_key("app") if path == "/v1/games" else None)
        assert reply.json["errors"] == [{"field": typed, "detail": f"is not a parameter here, but {meant} is"}]
    table.act(0, "resign").ok()
    own = "_=1&t=1&ts=1&v=1&cb=1&nocache&rand=1&seed=1&salt=1&sent=1&long=1&tick=1&timestamp=1&id=1&utm_source=x"
    own += "&east=1&teas=1"
    for path in (table.path, f"{table.path}/log", f"{table.path}/stream", "/v1/rulesets", "/v1/keys"):
        assert client.get(f"{path}?{own}").status == 200
    assert client.get(f"/v1/games?{own}", api_key("app")).status == 200


def test_a_filter_that_a_list_does_not_have_is_refused(client, api_key):
    for path, typed in [
        ("/v1/games", "metadata.evening"),
        ("/v1/games", "metadata[evening]"),
        ("/v1/games", "name"),
        ("/v1/games", "preset"),
        ("/v1/disputes", "game"),
        ("/v1/events", "type"),
    ]:
        [error] = client.get(f"{path}?{typed}=x", api_key("app")).json["errors"]
        assert (error["field"], "choose from after, limit" in error["detail"]) == (typed, True)


def test_no_number_in_a_cursor_is_too_large_for_its_column(client, api_key):
    for digits in range(1, 22):
        big = "9" * digits
        for path in (f"disputes?after={big}-a-{big}-{big}", f"games?after={big}-a", f"events?after={big}-{big}-a"):
            assert client.get(f"/v1/{path}", api_key("app")).status in (200, 410, 422), path


def test_every_number_in_a_url_has_bounds(table):
    for suffix in ("/log?limit=1001", "/log?limit=0", "/log?wait=61", "/log?wait=nan", "/log?after=1e3", "?seat=10"):
        assert table.get(suffix).problem == (422, "invalid_request"), suffix
    assert table.get(f"/states/{10**30}").status == table.get("/states/-1").status == 422
    assert table.get("/stream", headers={"Last-Event-ID": "x"}).json["errors"][0]["field"] == "Last-Event-ID"


@pytest.mark.real_server
def test_a_body_is_at_most_64_kib_chunked_or_not(table, server):
    padded = b'{"type": "draw"}'.ljust(64 * 1024)
    assert table.act(0, padded + b" ").problem == (413, "too_large")
    head = f"POST {table.path}/actions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {table.tokens[0]}\r\n".encode()
    chunked = head + b"Transfer-Encoding: chunked\r\n\r\n"
    assert raw(server.port, chunked + b"10001\r\n" + padded + b" \r\n0\r\n\r\n") == (413, "too_large")
    assert raw(server.port, head + b"Content-Length: 99999999999\r\n\r\n") == (413, "too_large")
    assert raw(server.port, chunked + b"zz\r\n") == (400, "bad_request")
    assert raw(server.port, head + b'Content-Length: 99\r\n\r\n{"type": "draw"}') == (400, "bad_request")
    assert table.view()["seq"] == 0
    assert table.act(0, padded).status == 200


@pytest.mark.real_server
def test_errors_outside_any_operation_are_problems_too(client, server):
    assert client.get("/v1/nowhere").problem == client.get("/static/../settings.py").problem == (404, "not_found")
    assert client.get("/static/%00").problem == (404, "not_found")
    reply = client.call("PUT", "/v1/games")
    assert (reply.problem, "POST" in reply.headers["Allow"]) == ((405, "method_not_allowed"), True)
    assert raw(server.port, b"hello there\r\n\r\n") == (400, "bad_request")
    assert raw(server.port, b"GET / HTTP/1.1\r\nHost: x\r\nX: " + b"y" * 9000 + b"\r\n\r\n") == (
        431,
        "headers_too_large",
    )
    assert raw(server.port, b"GET /v1/games/\xff/log?after=\xff HTTP/1.1\r\nHost: x\r\n\r\n")[0] in (400, 422)
