"""A wrong URL, token or file gets an error that names the cause, and loses nothing."""

import json

import pytest

import huit
from huit.record.keep_file import evidence_in
from tests.clients.players import Raised, table_for
from tests.clients.proxy import Proxy
from tests.harness.waiting import free_port


@pytest.fixture
def server(sqlite_server):
    return sqlite_server


def test_a_url_that_is_no_servers_is_refused_and_not_repeated(start, server):
    player = start(server.url)
    for url in (
        None,
        "",
        "127.0.0.1:8000",
        "ftp://127.0.0.1",
        "http://",
        "http://a:s3cret@127.0.0.1",
        f"{server.url}/#invite=s3cret",
    ):
        error = player.fails("client", url, None, {})
        assert (error.code, "s3cret" in str(error)) == ("bad_url", False), url
    assert player.fails("request", "GET", "@127.0.0.1/v1/keys").code == "bad_url"


def test_an_address_with_no_huit_gets_no_secret_and_leaves_no_file(start, server, keep):
    def be_a_web_site(exchange):
        exchange.answer(200, b"<h1>Hello</h1>", {"Content-Type": "text/html"})

    player = start(server.url)
    with Proxy(server, be_a_web_site) as site:
        nobody = f"http://127.0.0.1:{free_port()}"
        for url, code in ((site.url, "not_huit"), (f"{server.url}/v1", "not_huit"), (nobody, "no_answer")):
            player.client(url, None, {"patience": 0})
            for error in (player.fails("join", "a", "b", "North", keep), player.fails("seat", "a", "b", keep)):
                assert (error.code, url in str(error)) == (code, True)
    assert {(exchange.path, exchange.headers["Authorization"]) for exchange in site.seen} == {("/v1/keys", None)}
    assert list(keep.parent.iterdir()) == []


def test_no_redirect_is_followed(start, server):
    def send_elsewhere(exchange):
        exchange.answer(307, headers={"Location": elsewhere.url + exchange.path})

    with Proxy(server) as elsewhere, Proxy(server, send_elsewhere) as proxy:
        error = start(proxy.url, "a-key").fails("request", "POST", "/v1/games", {})
    assert (error.code, elsewhere.url in str(error), elsewhere.seen) == ("redirected", True, [])


def test_a_seat_that_is_not_given_says_why_and_leaves_no_file(start, server, keep):
    table, player = table_for(server), start(server.url)
    for code, *call in (
        ("bad_invite", "join", table.id, "invite.x", "North"),
        ("game_not_found", "join", "0" * 24, table.created["invite"], "North"),
        ("invalid_request", "join", table.id, table.created["invite"], " "),
        ("bad_token", "seat", table.id, table.tokens[1][:-2]),
        ("bad_token", "seat", table.id, f"{table.tokens[1]}\r\nX: é"),
        ("bad_token", "seat", table.id, table.created["host_token"]),
        ("bad_invite", "join", table.id, None, "North"),
        ("bad_token", "seat", table.id, None),
        ("keep_unusable", "resume"),
    ):
        assert player.fails(*call, keep).code == code
        assert list(keep.parent.iterdir()) == []
    for path in (keep / "no" / "folder", keep.parent, "/dev/null"):
        assert player.fails("join", table.id, table.created["invite"], "North", path).code.startswith("keep_")
    assert table.view()["seq"] == 0


def edited(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


DAMAGE = {
    "cut short": ("keep_damaged", lambda text: text[: len(text) // 2]),
    "a receipt": ("keep_damaged", lambda text: text.replace('"actor":"host"', '"actor":"clock"')),
    "the private key": ("keep_damaged", edited(private_key="00" * 32)),
    "the join": ("keep_damaged", edited(joined_at=0)),
    "the evidence alone": ("keep_foreign", lambda text: json.dumps(evidence_in(json.loads(text)))),
    "no games": ("keep_damaged", edited(games=[])),
    "no token": ("keep_damaged", edited(token=None)),
    "another server's": ("keep_foreign", edited(server="http://127.0.0.1:1")),
    "a later Huit's": ("keep_foreign", edited(huit_keep=2)),
    "notes": ("keep_foreign", lambda text: "Buy a new pack of cards.\n"),
    "other JSON": ("keep_foreign", lambda text: '{"format": 1}'),
}


def test_a_file_that_is_damaged_or_foreign_is_named_and_left_as_it_is(start, server, keep):
    table, other, player = table_for(server), table_for(server), start(server.url)
    token = player.sit_at(table, keep)["token"]
    player.close()
    sound = keep.read_text()
    for name, (code, change) in DAMAGE.items():
        keep.write_text(text := change(sound))
        for call in (["resume"], ["join", table.id, table.created["invite"], "North"], ["seat", table.id, token]):
            error = player.fails(*call, keep)
            assert (error.code, str(keep) in str(error), keep.read_text()) == (code, True, text), name
    keep.write_text(sound)
    for call in (
        ["join", other.id, other.created["invite"], "North"],
        ["join", table.id, table.created["invite"], "West"],
        ["seat", other.id, other.tokens[1]],
        ["seat", table.id, table.tokens[1]],
    ):
        assert (player.fails(*call, keep).code, keep.read_text()) == ("keep_foreign", sound)


def test_a_file_is_resumed_as_an_editor_saves_it_and_by_the_other_client(start, server, keep, language):
    table = table_for(server, {"bot": "strong"})
    (first := start(server.url, language="python" if language == "javascript" else "javascript")).sit_at(table, keep)
    first.act({"type": "draw"})
    first.kill()
    keep.write_text(json.dumps(json.loads(keep.read_text()), indent=2), "utf-8-sig", newline="\r\n")
    keep.with_name(f"{keep.name}.huit-part").write_text('{"huit_keep":1,"ser')  # a crash in mid-write
    (second := start(server.url)).resume(keep)
    second.play()
    assert huit.verify(keep).signed_throughout == [0]


def test_a_file_is_one_processs_until_that_closes_it_or_dies(start, server, keep):
    table, first, second = table_for(server), start(server.url), start(server.url)
    first.sit_at(table, keep)
    first.act({"type": "draw"})
    before = keep.read_bytes()
    for call in (["resume"], ["join", table.id, table.created["invite"], "North"]):
        assert (second.fails(*call, keep).code, keep.read_bytes()) == ("keep_in_use", before)
    first.close()
    second.resume(keep)
    assert first.fails("act", {"type": "resign"}).code == "keep_unusable"
    second.kill()
    first.resume(keep)
    assert table.view()["status"] == "playing"


def test_a_move_that_cannot_be_kept_is_not_sent_then_or_later(start, server, keep):
    table, player = table_for(server), start(server.url)
    player.sit_at(table, keep)
    sound = keep.read_bytes()
    keep.write_text("Something else was saved here.")
    with pytest.raises(Raised, match="changed by something else"):
        player.act({"type": "resign"})
    assert keep.read_text() == "Something else was saved here."
    keep.write_bytes(sound)
    assert player.act({"type": "draw"})["status"] == "playing"
