"""A server that has the real key lies. Each client stops, says so, and has kept what shows it."""

import json
import shutil

import pytest

import huit
from huit.access.keyring import _signer
from huit.record.seal import Signer
from tests.clients.players import QUICK, play_south, table_for
from tests.clients.proxy import Exchange, Proxy
from tests.harness.server import Server
from tests.harness.signing import STRANGER

LONG = QUICK | {"hand_size": 12}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("dishonest")) as started:
        yield started


@pytest.fixture
def proxy(server):
    with Proxy(server) as started:
        yield started


@pytest.fixture
def twin(server, tmp_path):
    """Gives a second server with the same key, and the games as they are at that moment."""
    copy = Server(tmp_path / "twin")

    def make():
        (data := copy.folder / "data").mkdir()
        shutil.copy(server.folder / "data" / "secret.key", data)
        assert server.run("db", "backup", data / "huit.db").returncode == 0
        return copy.start()

    yield make
    copy.kill()


def signed_again(server, entry, signer=None, **changes):
    signer = signer or _signer((server.folder / "data" / "secret.key").read_text().strip())
    body = entry["body"] | changes | {"key": signer.key_id}
    entry.update(signer.seal("entry", body, body["format"]))


def on(kind, edit):
    return lambda exchange: exchange.relay(edit if exchange.kind == kind else None)


def assert_stopped(player, proxy, code, *call):
    """And that it then sends nothing more."""
    assert (error := player.fails(*call)).code == code, error
    sent = len(proxy.posts(""))
    assert player.fails("act", {"type": "resign"}).code == code
    assert len(proxy.posts("")) == sent


def assert_shows(server, keep, words):
    done = server.run("verify", keep)
    assert (done.returncode, words in done.stdout) == (1, True), done.stdout + done.stderr


@pytest.mark.parametrize("then", ["the log grows", "it is our turn", "the client resumes"])
def test_an_entry_is_rewritten(start, server, proxy, twin, keep, then):
    table = table_for(server, rules=LONG, dealer=0)
    (player := start(proxy.url)).sit_at(table, keep)
    other = table.through(twin().client()).play(1)
    table.act(1, "draw").ok()
    assert player.view()["turn"] == other.view()["turn"] == 0
    proxy.upstream = other.client
    if then == "the client resumes":
        player.kill()
        assert start(proxy.url).fails("resume", keep).code == "log_rewritten"
    elif then == "the log grows":
        other.act(1, "resign").ok()
        assert_stopped(player, proxy, "log_rewritten", "play")
    else:
        assert_stopped(player, proxy, "log_rewritten", "act", {"type": "draw"})
    assert not [entry for entry in other.log() if "proof" in entry["body"]]
    assert_shows(server, keep, "These two statements contradict each other: entry 2")


@pytest.mark.parametrize("to", ["before a move", "before the join", "before a deal"])
def test_the_log_goes_back(start, server, proxy, twin, keep, to):
    table, player = table_for(server, match={"deals": 3}), start(proxy.url)
    backup = to == "before the join" and twin()
    player.sit_at(table, keep)
    if to == "before a deal":
        table.act(1, "resign").ok()
        backup = twin()
        proxy.meddle = lambda exchange: exchange.answer(404) if exchange.kind == "actions" else exchange.relay()
        table.post("/next", None, 1).ok()
        table.client.post(f"{table.following().path}/start", None, table.tokens[1]).ok()
        play_south(table)
        assert player.fails("play").status == 404
        proxy.meddle = Exchange.relay
    else:
        backup = backup or twin()
        player.act({"type": "draw"})
    proxy.upstream = backup
    assert_stopped(player, proxy, "log_gone_back", "view")
    assert_shows(server, keep, "the log has gone back")
    player.kill()
    assert start(proxy.url).fails("resume", keep).code == "log_gone_back"


@pytest.mark.parametrize("where", ["seats", "next"])
@pytest.mark.parametrize("key", [STRANGER.public_key, None], ids=["another", "none"])
def test_the_seats_key_is_swapped(start, server, proxy, keep, where, key):
    def swap(exchange):
        if exchange.kind == where:
            exchange.json["public_key"] = key
        exchange.relay()

    table, player, proxy.meddle = table_for(server, {"bot": "strong"}, match={"deals": 2}), start(proxy.url), swap
    if where == "seats":
        assert player.fails("join", table.id, table.created["invite"], "North", keep).code == "key_swapped"
    else:
        player.sit_at(table, keep)
        assert_stopped(player, proxy, "key_swapped", "play")
    assert_shows(server, keep, "does not give seat 0 the key that this file has")


def test_the_seats_own_move_is_answered_with_another(start, server, proxy, keep):
    (player := start(proxy.url)).sit_at(table_for(server), keep)
    proxy.meddle = on("actions", lambda answer: signed_again(server, answer["entries"][0], action={"type": "pass"}))
    assert_stopped(player, proxy, "log_rewritten", "act", {"type": "draw"})
    assert_shows(server, keep, "seat 0's key did not sign this action")


def test_the_seats_entropy_is_replaced(start, server, proxy, keep):
    def choose_the_deal(exchange):
        if exchange.kind == "seats":
            exchange.json["entropy"] = "00"
        exchange.relay()

    table, proxy.meddle = table_for(server), choose_the_deal
    for _ in ("at the join", "and when it is run again"):
        error = start(proxy.url).fails("join", table.id, table.created["invite"], "North", keep)
        assert (error.code, "entropy" in str(error)) == ("log_rewritten", True)


@pytest.mark.parametrize(
    "edit",
    [
        lambda server, entry: entry["body"].update(at="2026-01-01T00:00:00.000Z"),
        lambda server, entry: entry.update(signature=entry["signature"][::-1]),
        lambda server, entry: signed_again(server, entry, game="0" * 24),
    ],
    ids=["body", "signature", "game"],
)
def test_an_entry_is_not_as_it_was_signed(start, server, proxy, keep, edit):
    (player := start(proxy.url)).sit_at(table_for(server), keep)
    proxy.meddle = on("actions", lambda answer: edit(server, answer["entries"][0]))
    assert_stopped(player, proxy, "bad_seal", "act", {"type": "draw"})
    # It proves nothing, so it is not kept, and the seat goes on once the truth comes through.
    player.kill()
    proxy.meddle = Exchange.relay
    (player := start(proxy.url)).resume(keep)
    assert (player.view()["ply"], huit.verify(keep).verdict) == (1, "incomplete")


def test_a_new_key_of_the_servers_counts_only_once_the_player_trusts_it(start, server, proxy, keep):
    new = Signer(bytes(32))
    (player := start(proxy.url)).sit_at(table_for(server), keep)
    proxy.meddle = on("actions", lambda answer: signed_again(server, answer["entries"][0], new))
    assert_stopped(player, proxy, "unknown_key", "act", {"type": "draw"})
    assert player.fails("resume", keep, new.key_id).code == "unknown_key"
    player.resume(keep, f" {new.public_key.upper()}\n")
    assert new.public_key in json.loads(keep.read_text())["keys"].values()


def test_a_record_that_is_rewritten_afterwards_fails_the_python_seats_own_check(server, proxy, twin, keep):
    table = table_for(server)
    with huit.Client(proxy.url).join(table.id, table.created["invite"], "North", keep) as seat:
        other = table.through(twin().client())
        seat.act({"type": "resign"})
        assert seat.verify()
        other.act(1, "resign").ok()
        proxy.upstream = other.client
        assert "contradict" in seat.verify().reason
        proxy.upstream = server
        assert seat.verify().verdict == "invalid"
    assert_shows(server, keep, "contradict")


def test_a_sore_loser_cannot_pass_an_honest_record_off_as_one_that_went_back(server):
    table = table_for(server)
    seat = huit.Client(server.url).join(table.id, table.created["invite"], "North")
    earlier = seat._witness.record()
    seat.act({"type": "resign"})
    later = earlier | {"seal": table.record()["seal"]}
    for record in (earlier, later, table_for(server).record()):
        assert huit.verify(seat.receipts() | {"record": record}).verdict != "invalid"
