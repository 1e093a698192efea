"""A dispute, from the player's form to the arbiter's desk and back."""

import json

from playwright.sync_api import expect

_HANDS = "seats => seats.map(seat => [...seat.querySelectorAll('[data-card]')].map(card => card.dataset.card))"


def open_row(desk, table):
    desk.touch(desk(f"#open-disputes a[href*='{table.id}']"))


def test_a_player_disputes_a_rivals_play_and_sees_the_ruling_come(phone, visit, finished, arbiter_key):
    south = visit().hold_seat(finished, 1).go(f"/replay#game={finished.id}&at=1")
    south.page.get_by_text("Dispute this move").click()
    expect(south("#disputed-move")).to_contain_text("at entry 1: North plays 2♥")
    south("#dispute-form textarea").fill("<b>Not so.</b>")
    south.press("Open a dispute")
    expect(south("#findings")).to_contain_text("Just before, North held 2♥\ufe0e 3♥")
    expect(south("#findings")).to_contain_text("Finding: it was legal.")
    expect(south("#moments li").nth(1)).to_contain_text("disputed")
    viewer, south.page = south.page, south.context.new_page()
    south.go(f"/#game={finished.id}&seat=1")
    expect(south("#ruling")).to_have_text("Your dispute: No arbiter has ruled yet.")

    desk = phone().open_desk(f" Bearer {arbiter_key} ")
    expect(desk("#open-disputes li").filter(has_text="<b>Not so.</b>")).to_contain_text("North plays 2♥")
    open_row(desk, finished)
    expect(desk("#moment")).to_contain_text("North plays 2♥")
    assert desk("#seats .seat").evaluate_all(_HANDS) == [["3H"], ["6C", "9C", "4H"]]
    for label in ("Uphold the dispute", "Name other winners"):
        desk.page.get_by_label(label).check()
    desk.press("Sign the ruling")
    expect(desk(".ruling .problem")).to_have_text("Choose at least one winner.")
    desk.page.get_by_role("checkbox", name="South").check()
    desk(".ruling textarea").fill("Agreed at the table.")
    desk.press("Sign the ruling")
    expect(desk("#findings")).to_contain_text("the game is won by South.")
    assert finished.view()["result"] == {"winners": [1], "void": False, "ruled": True}

    expect(viewer.locator("#standing")).to_contain_text("An arbiter upheld it.")
    expect(viewer.locator("#standing")).to_be_in_viewport()
    expect(viewer.locator("#moments li").nth(1)).to_contain_text("dispute upheld")
    expect(viewer.locator("#findings figure").last).to_have_text("The note with the ruling:Agreed at the table.")
    expect(south("#status")).to_have_text("Won by South, by a ruling")
    expect(south("#lines li").nth(1)).to_contain_text("dispute upheld")
    expect(south.go("/")("#saved-list")).to_contain_text("dispute upheld")
    expect(desk.go("/desk")("#found-games li").first).to_be_visible()
    expect(desk(f"#open-disputes a[href*='{finished.id}']")).to_have_count(0)


def test_playback_stops_for_whoever_writes_a_dispute(visit, finished):
    south = visit().hold_seat(finished, 1)
    south.page.clock.install()
    south.go(f"/replay#game={finished.id}&at=0")
    expect(south("#where")).to_contain_text("Entry 0")
    south.page.clock.pause_at(south.page.evaluate("Date.now() / 1000 + 5"))
    south.press("Play through")
    south.page.get_by_text("Dispute this move").click()
    south.page.clock.run_for(5000)
    south.press("Open a dispute")
    expect(south("#findings")).to_contain_text("North plays 2♥")
    assert finished.get("/disputes", 1).ok()["disputes"][0]["finding"]["body"]["about"] == {"seq": 1}


def test_the_key_is_an_arbiters_and_stays_in_its_tab(visit, site, finished, arbiter_key):
    desk = visit().go("/desk")
    desk.allow("401|403", "/v1/games")
    app_key, another = site.api_key("app"), "This is not an arbiter's key."
    finished.client.create(token=app_key)
    for key, why in ((app_key, another), ("é", "does not know this key"), (finished.tokens[0], another)):
        desk("#unlock input").fill(key)
        desk.press("Open the desk")
        expect(desk("#key-problem")).to_contain_text(why)
    desk.open_desk(arbiter_key).page.reload()
    expect(desk("#desk")).to_be_visible()
    assert arbiter_key not in json.dumps(desk.context.storage_state())
    other_tab = desk.context.new_page()
    other_tab.goto(f"{desk.url}/desk")
    expect(other_tab.locator("#unlock")).to_be_visible()
    desk.press("Forget the key")
    expect(desk("#unlock")).to_be_visible()
    assert desk.page.evaluate("sessionStorage.length") == 0


def test_games_are_found_by_state_day_player_and_link(visit, site, api, arbiter_key):
    seats = [{"name": "Found", "player": "m42"}, {"name": "South"}]
    table = api.create(seats, token=site.api_key("app"))
    desk = visit().open_desk(arbiter_key)
    desk.allow("404", "/v1/games/")

    def finds(count, **fields):
        desk("#search").evaluate("form => form.reset()")
        for name, value in fields.items():
            field = desk(f"#search [name={name}]")
            field.select_option(value) if name == "status" else field.fill(value)
        with desk.page.expect_response("**/v1/games**"):
            desk.press("Search")
        expect(desk("#found-games li")).to_have_count(count)

    finds(1, player="m42", status="playing", since="2020-01-01")
    finds(0, player="m42", status="finished")
    finds(1, game=f"http://elsewhere/#game={table.id}&seat=1")
    expect(desk("#found-games li")).to_contain_text("Found, SouthFound to play")
    finds(0, player="m42", until="2020-01-01")
    finds(0, game="0" * 24)
    expect(desk("#games-state")).to_have_text("This server does not have this game.")


def test_an_arbiter_sees_a_live_games_hands_and_sets_its_clock_and_seats(visit, sandbox, arbiter_key):
    table = sandbox("2H 3C 4C", "4H 6C 9C")
    table.act(1, "draw")
    table.post("/disputes", {"refusal": 1}, 1).ok()
    desk = visit().open_desk(arbiter_key)
    open_row(desk, table)
    expect(desk("#findings")).to_contain_text("Finding: it was not legal. It is another player's turn. (Rule I)")
    assert desk("#seats .seat").evaluate_all(_HANDS) == [["3C", "4C", "2H"], ["6C", "9C", "4H"]]
    desk.page.get_by_label("Uphold the dispute").check()
    expect(desk(".ruling")).to_contain_text("only in a game that has finished")
    desk(".ruling textarea").fill("Half written")
    table.post("/disputes", {"seq": 0}, 0).ok()
    expect(desk("#findings summary")).to_have_count(2)
    expect(desk(".ruling textarea").first).to_be_focused()
    desk("#set-clock select").select_option("300")
    desk.press("Set the clock")
    expect(desk("#live-state")).to_contain_text("A turn lasts 5 min, and this one ends on")
    desk("[data-deed=bot][data-seat='1']").click()
    desk.answer = "West"
    expect(desk("#live-seats")).to_contain_text("Bot 2")
    desk("[data-deed=person][data-seat='0']").click()
    west = visit().go(desk("#new-link input").input_value())
    west.press("Play here")
    west.play("2H")
    expect(desk("#moments")).to_contain_text("West plays 2♥")
    expect(desk(".ruling textarea").first).to_have_value("Half written")
    desk.press("Last")
    desk.page.get_by_text("The rules of this game").click()
    expect(desk("#game-rules-text")).to_contain_text("8 Américain")
    viewer, desk.page = desk.page, desk.context.new_page()
    expect(desk.go(viewer.url)("#lacking")).to_contain_text("This tab has no arbiter's key")
    row = desk.open_desk(arbiter_key)(f"#open-disputes a[href*='{table.id}&dispute=1-1']")
    expect(row).to_contain_text("Dispute 1-1, by Player 2Refused: Player 2 tried to draw.")  # and not the bot
    desk.page = viewer
    desk.answer = True
    desk.press("Cancel the game")
    expect(west("#status")).to_have_text("The game was cancelled")
    expect(desk("#officiating")).to_be_hidden()


def test_the_arbiter_rules_on_the_dispute_that_they_chose_and_a_replaced_remedy_says_so(visit, api, arbiter_key):
    first = api.create(match={"wins": 2}).won_by(0)
    for seat in (0, 1):
        first.post("/disputes", {"seq": 1}, seat).ok()
    remedy = {"decision": "upheld", "remedy": {"winners": [1]}}
    reader = visit().go(f"/replay#game={first.go_on().id}")
    expect(reader("#scores .total")).to_have_text(["1", "0"])
    api.post(f"{first.path}/disputes/0-1/ruling", remedy, arbiter_key).ok()
    expect(reader("#scores .total")).to_have_text(["0", "1"])
    first.post("/disputes", {"seq": 0}, 0).ok()
    desk = visit().open_desk(arbiter_key)
    desk(f"#open-disputes a[href*='{first.id}&dispute=1-1']").click()
    form = desk(".ruling:visible")
    for label in ("Uphold the dispute", "Make the game void"):
        form.get_by_label(label).check()
    form.get_by_role("button").click()
    expect(desk("#standing")).to_contain_text("the game is void")
    assert desk.questions == ["Sign this ruling on dispute 1-1? It is final."]
    expect(desk("#dispute-0-1")).to_contain_text("A later ruling has replaced its remedy.")


def test_going_back_does_not_bring_back_a_key_that_was_forgotten(visit, sandbox, arbiter_key):
    desk = visit().open_desk(arbiter_key).go(f"/replay#game={sandbox('2H 3C', '4H 6C').id}&desk=1")
    expect(desk("#seats [data-card]")).to_have_count(4)
    # Playwright turns off the cache that keeps a page for Back, so this says what the browser would.
    desk.page.evaluate("sessionStorage.clear(); dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(desk("#lacking")).to_contain_text("This tab has no arbiter's key")
    expect(desk("#seats [data-card]")).to_have_count(0)
    expect(desk("#officiating")).to_be_hidden()
