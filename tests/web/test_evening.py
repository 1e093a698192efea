"""An evening with friends: the waiting room, the clock, leaving, and watching."""

import re

from playwright.sync_api import expect

from huit.api.pages import network_address
from huit.record.game import MAX_TIMEOUTS
from tests.harness.client import ENDLESS
from tests.harness.server import Server

THREE = [{"name": "North"}, {"name": "East"}, {"name": "South"}]
_COLLECT_NOTICES = """() => {
    window.warnings = new Set();
    new MutationObserver(() => warnings.add(notices.textContent)).observe(notices, {childList: true});
}"""


def view_of(api, visitor):
    return api.get(f"/v1/games/{visitor.game_id()}").ok()


def test_friends_come_and_go_and_the_host_starts_with_those_who_are_there(phone, api):
    north, east, south = phone(), phone(), phone()
    link = north.invite("North", players=4)
    expect(north("#start")).to_be_hidden()
    expect(east.go(link)("#join-terms")).to_contain_text("A turn lasts 1 min. After that the clock plays for you")
    expect(east("#join-terms")).to_contain_text(f"{MAX_TIMEOUTS} times in a row")
    east.join(link, "East\t")
    expect(east.go("/").go(link)("#roster")).to_contain_text("Eastyou")  # back in the same seat
    south.join(link, "South")
    for guest in (east, south):
        guest.allow("401", "/v1/games/")
    east.press("Leave the table")
    expect(east("#moved")).to_contain_text("You no longer have a seat")
    north.press("Remove South")
    expect(north("#roster li")).to_have_text(["Northyou", "Free seat", "Free seat", "Free seat"])
    expect(south("#moved")).to_have_text("You have been removed from this table. You are only watching.")
    expect(south.go("/").go(link)("#join-title")).to_have_text("You have been removed from this table")
    east.touch(east("#moved a"))
    east.press("Take a seat")
    north.press("Start with those here")
    expect(east("#hand button")).to_have_count(7)
    expect(east("#others .seat")).to_have_text(["North7 cards"])
    expect(phone().go(link)("#join-title")).to_have_text("This game has begun without you")
    view = view_of(api, north)
    assert [(seat["name"], seat["vacant"]) for seat in view["seats"]][1:3] == [("East", False), (None, True)]
    assert (view["turn_seconds"], view["bot_seconds"]) == (60, 1)


def test_the_hosts_address_bar_is_an_invitation_and_a_guest_may_only_watch(phone):
    north, east = phone(), phone()
    north.invite("North", players=3)
    address = north.page.url
    east.go(address).press("Only watch")
    expect(east("#watching")).to_contain_text("ask a player for the invitation link")
    east.page.reload()
    expect(east("#watching")).to_be_visible()
    east.join(address, "East")
    north.page.reload()
    north.press("Start with those here")
    expect(north("#hand button")).to_have_count(7)
    assert "invite" not in north.page.url


def test_a_newcomer_is_not_removed_in_place_of_whoever_left_while_the_host_was_asked(visit, api):
    table = api.create([THREE[0], {"open": True}, {"open": True}])
    table.join("East").ok()
    north = visit().sit(table, 0, host_token=table.created["host_token"])
    north.meanwhile = lambda: (table.leave(1).ok(), table.join("West").ok())
    with north.page.expect_response(re.compile(r"/log\?after=1$")):
        north.press("Remove East")
    expect(north("#roster")).to_contain_text("West")
    north.meanwhile = None
    north.press("Remove West")
    expect(north("#roster li")).to_have_text(["Northyou", "Free seat", "Free seat"])
    assert [request.method for request in north.requests].count("DELETE") == 1


def test_the_host_moves_device_before_the_deal_and_fills_the_table_with_bots(phone, api):
    laptop, other = phone(), phone()
    link = laptop.invite("North", players=3, clock=0)
    laptop.allow("401", "/v1/games/")
    laptop.press("Move to another device")
    move = laptop("#move-link input").input_value()
    other.go(move).press("Play here")
    expect(other("#invite-link input")).to_have_value(link)
    expect(laptop("#moved")).to_be_in_viewport()
    expect(laptop("#moving")).to_be_hidden()
    expect(laptop("#cancel-game")).to_be_hidden()
    expect(other.go("/").go(move)("#roster")).to_contain_text("Northyou")  # the used link still leads here
    assert "host" not in other.page.url
    other.page.set_viewport_size({"width": 320, "height": 568})
    other.press("Start with bots in the empty seats")
    expect(other(".discard .card")).to_be_in_viewport(ratio=1)
    expect(other("#others .seat")).to_have_text(["Bot 27 cards", "Bot 37 cards"])
    view = view_of(api, other)
    assert (view["turn_seconds"], view["seats"][1]["bot"]) == (None, "strong")


def test_cancelling_asks_first_and_the_invitation_then_says_so(visit, api):
    north = visit()
    link = north.invite("North")
    north.answer = False
    north.press("Cancel the game")
    assert north.questions == ["Cancel the game, for everyone?"] and view_of(api, north)["status"] == "waiting"
    north.answer = True
    north.press("Cancel the game")
    expect(north("#status")).to_have_text("The game was cancelled")
    late = visit().go(link)
    expect(late("#join-title")).to_have_text("This game was cancelled")
    expect(late("#join-form")).to_be_hidden()


def test_the_form_keeps_its_choices_and_words_its_own_refusals(visit, api):
    north = visit().go("/").choose(players=4, goal="knockout", clock=300, level="random", pace=2)
    north.page.get_by_label("Mau-Mau").check()
    north("#new-game [name=player]").fill("\u200b")
    north.allow("422", "/v1/games$")
    north.press("Play against bots")
    expect(north("#create-problem")).to_have_text("This name cannot be used. Try another.")
    north("#new-game [name=player]").fill("Jean\x07Luc")
    north.page.reload()
    expect(north("[name=level] :checked")).to_have_text("Easy: never calls Contre-carte")
    north.press("Play against bots")
    view = view_of(api, north)
    assert [seat["name"] or seat["bot"] for seat in view["seats"]] == ["Jean Luc", "random", "random", "random"]
    assert (view["preset"], view["turn_seconds"], view["bot_seconds"]) == ("mau_mau", 300, 2)
    assert view["match"] == {"points": 200, "knockout": True, "fine": 40}


def test_the_default_bot_takes_its_time_and_catches_a_player_who_forgets_carte(phone, api):
    north = phone().deal_these("2H 3C", "4H 6C 9C").go("/")
    north.press("Play against bots")
    north.play("2H")
    expect(north("#lines")).to_contain_text("Bot 2 calls “Contre-carte!” on South.")
    view = view_of(api, north)
    assert (view["bot_seconds"], view["turn_seconds"]) == (1, None)


def test_whoever_must_leave_hands_over_to_a_bot_and_the_others_go_on(phone, sandbox):
    table = sandbox("2H 3C 4C", "4H 6C 9C")
    table.act(0, {"type": "play", "card": "2H"}).ok()
    north, south = phone().sit(table, 0), phone().sit(table, 1)
    south.allow("401", "/v1/games/")
    south.press("Hand over to a bot")
    expect(south("#moved")).to_contain_text("Your seat has been handed over")
    expect(north("#latest")).to_contain_text("A bot takes over seat 2.Bot 2 plays 4♥")
    expect(north("#status")).to_have_text("Your turn")


def test_a_late_move_is_told_so_and_each_timeout_warns_until_the_last(visit, api, arbiter_key):
    table = api.create([{"name": "North"}, {"bot": "strong"}], rules=ENDLESS | {"hand_size": 13}).play(1)
    north, held = visit().sit(table), []
    north.page.evaluate(_COLLECT_NOTICES)
    north.allow("409", "/actions")
    north.page.route("**/actions", lambda route: held.append(route), times=1)
    north.press("Draw")
    api.post(f"{table.path}/clock", {"turn_seconds": 3}, arbiter_key).ok()
    expect(north("#timeouts")).to_be_visible()
    held[0].continue_()
    expect(north("#refusal")).to_have_text("Too late: the clock played for you.")
    expect(north("#timeouts")).to_have_text("Your time ran out 3 times in a row, so you have resigned.")
    assert north.page.evaluate("[...warnings]")[:2] == [
        "The clock played for you. If your time runs out 2 more times in a row, you resign.",
        "The clock played for you. If your time runs out once more, you resign.",
    ]
    expect(north("#lines")).to_contain_text("Time is up once too often. North resigns.")
    expect(north("#refusal")).to_be_empty()
    north.page.get_by_role("link", name="Replay or dispute").click()
    expect(north("#moment")).to_contain_text("Refused: North tried to draw.")
    north.press("Last")
    north.press("Was this legal here?")
    expect(north("#verdict")).to_contain_text("The clock resigned this seat")


def test_a_watcher_is_told_so_and_a_player_gets_their_own_seat_from_any_address(visit, sandbox):
    table = sandbox("2H 3C", "4H 6C", "4D 6D", seats=THREE)
    east = visit().sit(table, 1)
    east.go(f"/#game={table.id}&seat=0")
    expect(east.page).to_have_url(re.compile("seat=1$"))
    assert east.hand() == ["6C", "4H"]
    east.press("Link for watching")
    watcher = visit().go(east("#watch-link input").input_value())
    expect(watcher("#watching")).to_have_text("You are watching.")
    expect(watcher("#mine")).to_be_hidden()
    east.sit(table, 2).page.get_by_role("link", name="Play as East").click()
    expect(east("#me")).to_contain_text("East")
    expect(east.go("/")("#saved-list small")).to_contain_text([re.compile("as (East|South)")] * 2)


def test_an_invitation_made_on_the_servers_own_machine_works_on_the_network(visit, tmp_path):
    class OnEveryAddress(Server):
        def serving(self):
            return [*super().serving(), "--host", "0.0.0.0"]

    north = visit()
    assert north.invite("North").startswith(north.url)
    expect(north("#invite-link .only-here")).to_be_visible()
    with OnEveryAddress(tmp_path) as server:
        north, address = visit(server), network_address() or "127.0.0.1"
        link = north.invite("North")
        assert link.startswith(f"http://{address}:{server.port}/#game=")
        south = visit(server, host=address).join(link, "South")
        expect(south("#hand button")).to_have_count(7)
        assert south("meta[name=network-origin]").get_attribute("content") == ""
        for visitor in (north, south):
            visitor.page.close()
