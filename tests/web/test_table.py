"""Playing at the table."""

import json
import re
from contextlib import closing

from playwright.sync_api import expect

from tests.harness.waiting import until

MARKUP = "<img src=x onerror=alert(1)><b>&amp;</b>"
_PRESS_DRAW_JUST_AFTER_A_SHIFT = """async () => {
    const {shifted} = await import(new URL("../common/steady.js", document.querySelector("script[src*=main]").src));
    shifted();
    document.getElementById("draw").click();
}"""
UUID_4 = "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"


def test_a_phone_on_plain_http_plays_a_whole_game_against_a_bot(site, api, phone, tmp_path):
    north = phone().deal_these("3C 8C 2H", "3D 4D 6H 9C", stock="KS QS 9S 6S 4S 2S 3S").go("/").choose(pace=0)
    assert north.page.evaluate("[crypto.subtle, crypto.randomUUID]") == [None, None]
    north.page.get_by_label("Crazy Eights").check()
    north.page.get_by_text("Read these rules").click()
    expect(north("#preset-rules")).to_contain_text(api.get("/v1/rulesets/crazy_eights").ok()["description"][0]["text"])
    north("#lobby [name=player]").fill("North")
    north.press("Play against bots")
    game = north.game_id()
    until(lambda: not north.move_if_on_turn() and north.has_finished(), 120, "the game to end")

    record = api.get(f"/v1/games/{game}/record").ok()
    expect(north("#lines li")).to_have_count(len(record["entries"]))
    expect(north("#status")).to_have_text(re.compile("win"))
    keys = [request.headers["idempotency-key"] for request in north.posts("")]
    assert len(set(keys)) == len(keys) and all(re.fullmatch(UUID_4, key) for key in keys)
    assert all("ply" in request.post_data_json for request in north.posts("/actions"))

    with north.page.expect_download() as download:
        north.press("Download my receipts")
    (tmp_path / "game.json").write_text(json.dumps(record))
    checked = site.run("verify", tmp_path / "game.json", "--receipt", download.value.path(), "--json")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert json.loads(checked.stdout)["receipts"] > 1

    north("header .brand").click()
    expect(north("#saved-list")).to_contain_text("North, Bot 2Finished")
    north("#saved-list a").click()
    assert north.game_id() == game


def test_a_game_is_played_by_keyboard_alone_with_the_suit_picker(visit, sandbox):
    table = sandbox("3C 8C 2H", "3D 4D 6D")
    north = visit().sit(table)
    expect(north("#hand .playable")).to_have_count(2)

    def keys(*names):
        for name in names:
            north.wait_until_steady()
            north.page.keyboard.press(name)

    until(lambda: keys("Tab") or north("#hand :focus").count(), what="the focus to reach the hand")
    expect(north(":focus")).to_have_accessible_name("8 of clubs, playable")
    keys("Enter")
    expect(north("#suit-choices button")).to_have_text(["clubs", "diamonds", "hearts", "spades"])
    keys("Escape", "Enter", "Tab", "Enter")
    expect(north(".sign.follow")).to_contain_text("diamonds")
    expect(north("#latest")).to_contain_text("and asks for diamonds")
    table.act(1, {"type": "play", "card": "3D"}).ok()
    expect(north("#status")).to_have_text("Your turn")
    keys("ArrowLeft")
    expect(north(":focus")).to_have_accessible_name("3 of clubs, playable")
    keys("Space")
    expect(north("#status")).to_have_text("South to play")
    table.act(1, "draw").ok()
    table.act(1, "pass").ok()
    expect(north("#status")).to_have_text("Your turn")
    keys("Tab", "Enter")
    expect(north("#latest")).to_contain_text("North draws 1 card. You get Q♠")
    north("#hand button").first.focus()
    table.act(1, "resign").ok()
    expect(north("#afterwards")).to_be_focused()


def test_a_player_who_forgets_carte_is_caught_and_one_who_says_it_is_safe(visit, sandbox):
    table = sandbox("2H 3C", "4H 6C")
    north, south = visit().sit(table, 0), visit().sit(table, 1)
    south.press("Contre-carte")
    expect(south("#refusal")).to_contain_text("Nobody can be caught")
    north.card("2H").click()
    south.press("Contre-carte North")
    expect(north("#hand button")).to_have_count(3)
    north.press("Carte!")
    expect(north("#refusal")).to_contain_text("Too late")
    south.press("Carte!")
    expect(south("#carte")).to_have_attribute("aria-pressed", "true")
    south.card("4H").click()
    expect(north("#others .tag")).to_have_text("Carte!")
    expect(north("#catch.urgent")).to_have_count(0)
    expect(north("#caught-out")).to_contain_text("South caught you")  # until North moves
    north.press("Draw")
    expect(north("#caught-out")).to_have_count(0)


def test_carte_can_be_said_afterwards_or_left_to_the_page(visit, sandbox):
    table = sandbox("2H 3C", "4H 6C")
    player = visit().sit(table, 0)
    player.card("2H").click()
    player("#carte.urgent").click()
    expect(player("#me .tag")).to_have_text("Carte!")
    player.sit(table, 1)("#auto-carte").check()
    player.card("4H").click()
    expect(player("#me .tag")).to_have_text("Carte!")
    assert table.log()[-1]["body"]["action"] == {"type": "play", "card": "4H", "carte": True}


def test_carte_that_is_pressed_during_a_rivals_turn_is_remembered(phone, sandbox):
    table = sandbox("2H 3C 4C", "4H 6C")
    south = phone().sit(table, 1)
    south.press("Carte!")
    table.act(0, {"type": "play", "card": "2H"}).ok()
    expect(south("#hand .playable")).to_have_count(1)
    south.play("4H")
    expect(south("#me .tag")).to_have_text("Carte!")


def test_carte_just_after_the_play_is_in_time_against_a_bot_that_takes_no_time(phone, sandbox):
    table, north = sandbox("2H 3C", "4H 6C 9C", seats=[{"name": "North"}, {"bot": "strong"}]), phone()
    north.page.clock.install()
    north.sit(table).wait_until_steady()
    north.page.clock.pause_at(north.page.evaluate("Date.now() / 1000 + 5"))
    north.play("2H")
    north.touch(north("#carte.urgent"))
    expect(north("#me .tag")).to_have_text("Carte!")
    assert table.log()[1]["body"]["action"] == {"type": "play", "card": "2H", "carte": True}


def test_the_page_says_carte_for_a_play_that_the_clock_made(phone, api, sandbox, arbiter_key):
    table = sandbox("2H 3C", "4H 6C 9C", rules={"voluntary_draw": False})
    north = phone().sit(table)
    north("#auto-carte").check()
    api.post(f"{table.path}/clock", {"turn_seconds": 2}, arbiter_key).ok()
    expect(north("#lines")).to_contain_text("North says “Carte!”")


def test_draw_takes_every_press_while_there_is_nothing_else_to_do(phone, sandbox):
    north = phone().sit(sandbox("3C", "4H", stock="KS QS 9S 6H 4S", rules={"preset": "crazy_eights"}))
    north.press("Draw")
    expect(north("#draw.any-time")).to_be_visible()
    for cards in (3, 4, 5):
        north.page.evaluate(_PRESS_DRAW_JUST_AFTER_A_SHIFT)
        expect(north("#hand button")).to_have_count(cards)
        expect(north("#mine")).to_have_attribute("aria-busy", "false")
    expect(north("#draw.any-time")).to_have_count(0)  # the 6 of hearts can be played


def test_a_card_that_cannot_be_played_shows_its_reason_in_the_chosen_language(visit, sandbox):
    north = visit(locale="fr-FR").sit(sandbox("QC 2H 4H", "3D 4D"))
    expect(north("#status")).to_have_text("À vous de jouer")
    expect(north.card("QC")).to_have_accessible_name("dame de trèfle")
    north.card("QC").click()
    expect(north("#refusal")).to_have_text(
        re.compile(r"La dame de trèfle n'a ni la couleur demandée \(cœur\).*Règle II.A")
    )
    north.press("Règles")
    expect(north("#rules")).to_contain_text("Mise en place")
    north.press("Fermer")
    north.press("English")
    expect(north("#status")).to_have_text("Your turn")
    north.page.reload()
    north.card("QC").click()
    expect(north("#refusal")).to_contain_text("has neither the suit to follow (hearts)")


def test_a_move_that_the_game_has_overtaken_is_refused_with_a_receipt(visit, sandbox):
    table = sandbox("2H 4H", "3D 4D")
    north = visit().sit(table)
    north.allow("409", "/actions")
    north.page.route("**/actions", lambda route: table.act(0, "draw").ok() and route.continue_(), times=1)
    north.play("2H")
    expect(north("#refusal")).to_have_text("The game had moved on since the move was chosen. (Rule I)")
    with north.page.expect_download() as download:
        north.press("Download my receipts")
    receipts = json.loads(download.value.path().read_text())
    assert [receipt["body"].get("n") for receipt in receipts] == [1, None]


def test_the_table_shows_the_direction_a_penalty_and_the_clock(visit, sandbox):
    seats = [{"name": "North"}, {"name": "East"}, {"name": "South"}]
    table = sandbox("JH 2C 3C", "3D 4D", "AH 4C 6C", seats=seats, rules={"preset": "cumul"}, turn_seconds=600)
    east = visit().sit(table, 1)
    expect(east("#clock")).to_have_text(re.compile(r"^(10:00|9:\d\d)$"))
    table.act(0, {"type": "play", "card": "JH"}).ok()
    expect(east(".signs")).to_contain_text("anticlockwise")
    expect(east("#others [aria-current]")).to_contain_text("South")
    table.act(2, {"type": "play", "card": "AH"}).ok()
    expect(east(".penalty")).to_have_text("Penalty +2")
    east.press("Draw 2")
    expect(east("#hand button")).to_have_count(4)
    east.press("Resign")
    expect(east("#me")).to_contain_text("resigned")
    expect(east("#actions")).to_be_hidden()


def test_bots_that_take_their_time_are_seen_as_they_move(visit, sandbox):
    seats = [{"name": "North"}, {"bot": "strong"}, {"bot": "strong"}]
    table = sandbox("2H 2C 3C", "3H 6C 9C", "4H 6D 9D", seats=seats, bot_seconds=3)
    north = visit().sit(table)
    north.play("2H")
    for card, status in (("2H", "Bot 2 to play"), ("3H", "Bot 3 to play"), ("4H", "Your turn")):
        expect(north(".discard .card")).to_have_attribute("data-card", card)
        expect(north("#status")).to_have_text(status)


def test_a_name_full_of_markup_is_shown_as_text(visit, sandbox):
    table = sandbox("2H 3C", "4H 6C", seats=[{"name": MARKUP}, {"name": "South"}])
    table.act(0, {"type": "play", "card": "2H"}).ok()
    south = visit().sit(table, 1)

    def shown_as_text(*places):
        for place in places:
            expect(south(place)).to_contain_text(MARKUP)
        expect(south("main :is(img, b)")).to_have_count(0)

    shown_as_text("#others", "#lines", "#catch")
    south("header .brand").click()
    shown_as_text("#saved-list")
    south.go(f"/replay#game={table.id}&at=1")
    shown_as_text("#seats", "#moment", "#moments")


def test_a_server_closed_to_new_games_is_explained_and_still_lets_friends_play_again(phone, sqlite_server):
    with closing(sqlite_server.client()) as client:
        table = client.create().won_by(0)
    friend = phone(server=sqlite_server)
    friend.allow("401", "/v1/games$")
    friend.go("/").press("Play against bots")
    expect(friend("#create-problem")).to_contain_text("Ask someone there for an invitation.")
    friend.sit(table, 1).press("Play again")
    expect(friend("#roster li")).to_have_text(["Player 0not back yet", "Player 1you"])


def test_the_contract_viewer_renders_under_the_policy(visit):
    reader = visit()
    answer = reader.page.goto(reader.url + "/docs")
    assert "default-src 'none'" in answer.headers["content-security-policy"]
    reader(".opblock-summary").filter(has_text="/v1/games/{game_id}/actions").click()
    expect(reader(".opblock.is-open")).to_contain_text("The answer comes only after the commit")
    expect(reader(".opblock.is-open .responses-table")).to_be_visible()
    reader(".opblock-summary").filter(has_text="/v1/games/{game_id}/stream").first.click()
    reader(".opblock.is-open").filter(has_text="Server-Sent").get_by_role("button", name="Try it out").click()
    expect(reader(".no-streams")).to_contain_text("A stream cannot be tried here")
    reader.page.get_by_role("link", name="Huit", exact=True).click()
    expect(reader("#lobby")).to_be_visible()
