"""Reloads, lost networks, restarts and other devices lose nothing."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.harness.server import Server
from tests.harness.waiting import until

NO_SERVER = "net::ERR_(CONNECTION_|INCOMPLETE_CHUNKED|EMPTY_RESPONSE|CONTENT_LENGTH_MISMATCH)"


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("restarted")) as server:
        yield server


def lose_the_answer(visitor, path, go):
    """The server gets the request, but the page is reloaded before it hears back."""
    heard = []
    visitor.page.route(f"**{path}", lambda route: heard.append(route.fetch()), times=1)
    go()
    until(lambda: visitor.page.wait_for_timeout(20) or heard, what="the request")
    visitor.page.reload()


def test_two_browsers_play_a_game_through_a_reload_and_a_restart(visit, own_server):
    north, south = visit(own_server), visit(own_server)
    # These cards give a game of about a dozen moves. Shuffled ones may take hundreds, and minutes.
    north.deal_these("2H 3C 6C 4D 9D", "3H 6H 4C 9C 2D", stock="KS QS 9S 6S 4S 3S 2S KD QD")
    south.go(north.invite("North", clock=0))
    expect(south("#join-about")).to_contain_text("with North")
    assert "invite" not in south.page.url
    south.page.reload()
    south("#join [name=player]").fill("South")
    south.press("Take a seat")
    expect(north("#others")).to_contain_text("South5 cards")

    def play_until(done):
        def step():
            return done() or north.move_if_on_turn() or south.move_if_on_turn()

        while not done():
            until(step, 60, "a move to be offered")

    def seq(visitor):
        return visitor("#game").get_attribute("data-seq")

    play_until(lambda: int(seq(north)) >= 3)
    until(lambda: seq(north) == seq(south) and not south("[aria-busy=true]").count())
    south.page.reload()
    expect(south("#hand button").first).to_be_visible()
    play_until(lambda: int(seq(south)) >= 5)
    for visitor in (north, south):
        expect(visitor("#mine")).to_have_attribute("aria-busy", "false")
    with closing(own_server.client()) as client:
        for visitor in (north, south):
            expect(visitor("#game")).to_have_attribute(
                "data-seq", str(client.get(f"/v1/games/{north.game_id()}").ok()["seq"])
            )

    for visitor in (north, south):
        visitor.allow(NO_SERVER, "/v1/games/")
    assert own_server.stop() == 0
    expect(north("#offline")).to_be_visible()
    own_server.start()
    play_until(lambda: north.has_finished() and south.has_finished())

    expect(north("#offline")).to_be_hidden()
    told = [re.sub(" You get .*", "", visitor("#lines").inner_text()) for visitor in (north, south)]
    assert told[0] == told[1]
    with closing(own_server.client()) as client:
        entries = client.get(f"/v1/games/{north.game_id()}/record").ok()["entries"]
    expect(south("#lines li")).to_have_count(len(entries))
    assert re.fullmatch("[0-9a-f]{64}", entries[1]["body"]["action"]["entropy"])


def test_a_move_made_while_the_server_is_dead_counts_even_if_the_clock_has_run_out(visit, own_server):
    position = {"hands": [["2H", "3C", "4C"], ["4H", "6C", "9C"]], "discard": ["5H"], "stock": ["KS"]}
    with closing(own_server.client()) as client:
        table = client.create(2, position=position)
        north, arbiter = visit(own_server).sit(table), own_server.api_key("arbiter")
        north.wait_until_steady()
        client.post(f"{table.path}/clock", {"turn_seconds": 8}, arbiter).ok()
        expect(north("#clock")).to_be_visible()
        north.allow(NO_SERVER, "/v1/games/")
        own_server.kill()
        north.card("2H").click()
        expect(north("#offline")).to_be_visible()
        expect(north("#clock")).to_have_text("0:00")
        own_server.start()
        expect(north(".discard .card")).to_have_attribute("data-card", "2H")
        table.act(1, {"type": "play", "card": "4H"}).ok()
    expect(north("#status")).to_have_text("Your turn")
    expect(north("#offline")).to_be_hidden()
    keys = [request.headers["idempotency-key"] for request in north.posts("/actions")]
    assert len(keys) > 1 and len(set(keys)) == 1


def test_a_creation_a_join_and_a_move_survive_a_reload_and_happen_once(visit):
    north, south = visit().go("/"), visit()
    lose_the_answer(north, "/v1/games", lambda: north.press("Invite friends"))
    south.go(north("#invite-link input").input_value())("#join [name=player]").fill("East")
    lose_the_answer(south, "/seats", lambda: south.press("Take a seat"))
    expect(south("#hand button")).to_have_count(7)
    expect(north("#status")).to_have_text("Your turn")
    lose_the_answer(north, "/actions", lambda: north.press("Draw"))
    expect(north("#hand button")).to_have_count(8)
    expect(north("#mine")).to_have_attribute("aria-busy", "false")
    expect(north("#refusal")).to_be_empty()
    for visitor, path in ((north, "/v1/games"), (south, "/seats"), (north, "/actions")):
        first, second = visitor.posts(path)
        assert first.headers["idempotency-key"] == second.headers["idempotency-key"]


def test_a_503_is_retried_and_a_refused_wait_is_begun_again(visit, sandbox):
    table, north = sandbox("2H 3C 4C", "4H 6C 9C"), visit()
    north.allow("503", "/actions|/stream")
    for path in ("/actions", "/stream"):
        north.page.route(re.compile(path), lambda route: route.fulfill(status=503, json={}), times=1)
    north.sit(table).card("2H").click()
    expect(north("#status")).to_have_text("South to play")
    table.act(1, {"type": "play", "card": "4H"}).ok()
    expect(north("#status")).to_have_text("Your turn")
    until(lambda: north.page.wait_for_timeout(20) or sum("/stream?" in sent.url for sent in north.requests) > 1)


def test_a_seat_moves_to_another_device_by_a_link_that_works_once(visit, sandbox):
    table = sandbox("2H 3C 4C", "4H 6C 9C")
    laptop, phone = visit().sit(table), visit()
    laptop.allow("401", "/v1/games/")
    laptop.press("Move to another device")
    link = laptop("#move-link input").input_value()
    laptop.press("Close")
    phone.go(link)
    expect(phone("#claim-about")).to_contain_text("North")
    assert "token" not in phone.page.url
    phone.press("Play here")
    phone.card("2H").click()
    expect(laptop("#moved")).to_be_visible()
    expect(laptop("#hand")).to_be_hidden()
    expect(laptop(".discard .card")).to_have_attribute("data-card", "2H")
    expect(laptop.go(link)("#failure")).to_contain_text("used already")


def test_without_storage_a_seat_outlives_a_reload_and_the_page_warns(phone):
    north = phone()
    north.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError'); }})"
    )
    north.go("/").press("Play against bots")
    expect(north("#unsaved")).to_be_in_viewport()
    hand = north.hand()
    north.page.reload()
    expect(north("#hand button")).to_have_count(7)
    assert north.hand() == hand


def test_a_player_and_an_onlooker_are_told_that_their_game_has_moved(visit, own_server):
    table, north, onlooker = own_server.client().create(), visit(own_server), visit(own_server)
    north.sit(table)
    onlooker.go(north.page.url)
    expect(onlooker("#others")).to_contain_text("Player 1")
    for visitor in (north, onlooker):
        visitor.allow("409", "/v1/games/")
    assert own_server.run("export", "--move", "-o", "moved.jsonl", table.id).returncode == 0
    for visitor in (north, onlooker):
        expect(visitor("body")).to_contain_text("This game has moved to another server", timeout=60_000)
