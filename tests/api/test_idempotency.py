"""A repeat is not applied again, and gets the first outcome, from any instance."""

from contextlib import closing

import pytest

from huit.storage.entries import CHECKPOINT_EVERY
from tests.api.test_playing import POSITION
from tests.harness.client import ENDLESS, Table, new_key
from tests.harness.server import Server

NEW_GAME = {"seats": [{"name": "North"}, {"open": True}]}
DAY = 24 * 3600 * 1000


@pytest.fixture
def other(pair):
    with closing(pair[1].client()) as connected:
        yield connected


def test_a_repeated_move_gets_its_first_answer_after_the_game_has_moved_on(client, other):
    table = client.create(position=POSITION, rules={"max_draws": None, "must_play_after_draw": "no"})
    first = table.act(0, "draw", key="one")
    table.act(0, "draw", key="two").ok()
    again = table.through(other).act(0, {"type": "DRAW", "ply": None}, key='"one"')
    assert (again.status, again.json, again.replayed, first.replayed) == (200, first.json, True, False)
    assert table.view()["seq"] == 2
    table.act(1, "resign").ok()
    assert table.act(0, "draw", key="one").json == first.json


def test_a_repeated_refusal_stays_refused_even_once_the_move_is_legal(client, other):
    table = client.create(position=POSITION)
    first = table.act(0, "pass", key="k")
    table.act(0, "draw").ok()
    again = table.through(other).act(0, "pass", key="k")
    assert (again.problem, again.json, again.replayed) == ((409, "must_draw_first"), first.json, True)
    assert table.get("/refusals", 0).ok()["counts"] == [{"seat": 0, "count": 1}]
    assert table.view()["seq"] == 1


def test_every_kind_of_repeat_gets_its_first_answer_once_the_game_has_moved_on(client, server):
    creation = (NEW_GAME | {"position": POSITION}, new_key())
    created = client.post("/v1/games", creation[0], key=creation[1])
    table, joining = Table(client, created.ok()), new_key()
    requests = [
        lambda: table.join(key=joining),
        lambda: table.act(0, "pass", key="refused"),
        lambda: table.act(0, "draw", key="accepted"),
        lambda: table.post("/verdicts", {"action": {"type": "draw"}}, 0, key="verdict"),
        lambda: table.post("/disputes", {"seq": 1}, 0, key="dispute"),
    ]
    firsts = [send() for send in requests]
    assert [first.status for first in firsts] == [201, 409, 200, 200, 201]
    table.act(1, "resign").ok()
    agains = [client.post("/v1/games", creation[0], key=creation[1]), *(send() for send in requests)]
    assert [(again.json, again.replayed) for again in agains] == [(first.json, True) for first in (created, *firsts)]


def test_a_kept_refusal_holds_no_sentence_and_is_said_in_the_language_of_its_repeat(client, server):
    table = client.create(position=POSITION)
    assert table.act(0, "pass", key="k").json["detail"] == "You must draw before passing."
    table.act(0, "draw").ok()
    again = table.act(0, "pass", key="k", headers={"Accept-Language": "fr"})
    assert (again.replayed, again.json["detail"]) == (True, "Vous devez piocher avant de passer.")
    [row] = server.sql("SELECT * FROM requests WHERE game_id = :id", id=table.id)
    assert [word in "".join(row) for word in ("must_draw_first", "passing", "piocher")] == [True, False, False]


def test_a_key_serves_one_request_of_one_caller(client):
    table = client.create(position=POSITION)
    table.act(0, "draw", key="k").ok()
    for reused in (
        table.act(0, "pass", key="k"),
        table.act(0, "carte", key="k"),
        table.post("/disputes", {"seq": 0}, 0, key="k"),
    ):
        assert reused.problem == (422, "idempotency_key_reused")
    table.act(0, "pass").ok()
    assert table.act(1, "draw", key="k").ok()["entries"][0]["private"] == {"cards": ["QD"]}
    assert table.act(1, "pass", key="x" * 256).status == 422


def test_a_repeated_creation_or_join_recovers_its_tokens(client, other):
    key, join_key = new_key(), new_key()
    first = client.post("/v1/games", NEW_GAME, key=key)
    table = Table(client, first.ok())
    joined = table.join(key=join_key)
    table.play(2)
    again = other.post("/v1/games", NEW_GAME, key=key)
    assert (again.status, again.json, again.replayed) == (201, first.json, True)
    assert (again.headers["Location"], again.json["tokens"][1]) == (table.path, None)
    rejoined = table.through(other).join(key=join_key)
    assert (rejoined.status, rejoined.json, rejoined.replayed) == (201, joined.json, True)
    assert client.post("/v1/games", NEW_GAME | {"dealer": 0}, key=key).problem == (422, "idempotency_key_reused")
    assert table.join("Another", key=join_key).problem == (422, "idempotency_key_reused")


def test_an_anonymous_key_must_be_a_random_uuid(client, api_key):
    for key in ("game-1", "00000000-0000-0000-0000-000000000000", "6ba7b810-9dad-11d1-80b4-00c04fd430c8"):
        assert client.post("/v1/games", NEW_GAME, key=key).json["errors"][0]["field"] == "Idempotency-Key"
    assert client.create(NEW_GAME["seats"]).join(key="1").status == 422
    ids = [client.post("/v1/games", NEW_GAME, api_key("app", n), key="game-1").ok()["game"]["id"] for n in (0, 0, 1)]
    assert ids[0] == ids[1] != ids[2]


def test_a_key_recovers_no_token_and_no_hand_once_the_token_is_replaced(client):
    key, join_key = new_key(), new_key()
    table = Table(client, client.post("/v1/games", NEW_GAME, key=key).ok())
    table.join(key=join_key).ok()
    for seat in (0, 1):
        table.post(f"/seats/{seat}/token", seat=seat).ok()
    assert client.post("/v1/games", NEW_GAME, key=key).ok()["tokens"] == [None, None]
    again = table.join(key=join_key).ok()
    assert (again["token"], "you" in again["game"], "private" in again["entries"][0]) == (None, False, False)


def test_a_key_recovers_tokens_for_24_hours(tmp_path):
    key, join_key = new_key(), new_key()
    with Server(tmp_path) as today:
        table = Table(today.client(), today.client().post("/v1/games", NEW_GAME, key=key).ok())
        table.join(key=join_key).ok()
    tomorrow = Server(tmp_path)
    shift = f"from huit import times; now = times.now; times.now = lambda: now() + {DAY}"
    tomorrow.command = [tomorrow.command[0], "-c", f"{shift}; from huit.__main__ import run; run()"]
    with tomorrow:
        again = tomorrow.client().post("/v1/games", NEW_GAME, key=key)
        assert (again.replayed, again.json["game"]["id"]) == (True, table.id)
        assert (again.json["tokens"], again.json["host_token"], again.json["invite"]) == ([None, None], None, None)
        assert table.through(tomorrow.client()).join(key=join_key).ok()["token"] is None


def test_every_other_post_is_replayed_too(client, api_key):
    table, arbiter = client.create(position=POSITION), api_key("arbiter")
    seat = table.tokens[1]
    requests = [
        ("/verdicts", {"action": {"type": "draw"}}, seat),
        ("/stream-tickets", None, seat),
        ("/disputes", {"seq": 0}, seat),
        ("/disputes/1-1/ruling", {"decision": "rejected"}, arbiter),
        ("/seats/1/token", None, arbiter),
        ("/abort", None, arbiter),
    ]
    for suffix, body, token in requests:
        first = client.post(table.path + suffix, body, token, key=suffix)
        if suffix == "/verdicts":
            table.act(0, {"type": "play", "card": "2H"}).ok()
        again = client.post(table.path + suffix, body, token, key=suffix)
        assert (again.status, again.json, again.replayed) == (first.status, first.ok(), True), suffix
    assert table.view()["seq"] == 3


def test_the_database_holds_no_token_and_no_key(client, server, api_key):
    key, app = new_key(), api_key("app")
    table = Table(client, client.post("/v1/games", NEW_GAME, key=key).ok())
    table.join(key=new_key()).ok()
    table.act(0, "draw", key=key).ok()
    dump = "".join(str(server.sql(f"SELECT * FROM {name}")) for name in ("api_keys", "signing_keys"))
    for name, column in (("games", "id"), ("entries", "game_id"), ("requests", "game_id")):
        dump += str(server.sql(f"SELECT * FROM {name} WHERE {column} = :game", game=table.id))
    secret_key = (server.folder / "data" / "secret.key").read_text().strip()
    assert table.id in dump
    for secret in (*table.tokens, table.created["host_token"], table.created["invite"], key, app, secret_key):
        assert secret[-24:] not in dump


def test_any_retry_in_a_long_game_gets_its_first_answer_and_reads_no_further_back_than_a_checkpoint(client, server):
    table, sent = client.create(rules=ENDLESS), []
    for ply in range(2 * CHECKPOINT_EVERY + 3):
        seat, action = table.next_move() if len(table.view(ply % 2)["you"]["hand"]) > 7 else (ply % 2, "draw")
        for who, what in ((1 - seat, "pass"), (seat, action)):  # a refusal, and then the move
            sent.append(((who, what), key := new_key(), table.act(who, what, key=key).json))

    def assert_the_same(requests):
        assert [table.act(*move, key=key).json for move, key, _ in requests] == [first for *_, first in requests]

    assert_the_same(sent)
    server.edit_entry(table.id, 1, lambda text: text.replace("player", "clock"))
    assert_the_same(sent[2 * CHECKPOINT_EVERY :])
    server.edit_entry(table.id, 1, lambda text: text.replace("clock", "player"))
    server.sql("UPDATE entries SET checkpoint = NULL WHERE game_id = :id", id=table.id)  # as an older Huit wrote it
    assert_the_same(sent[-8:])
