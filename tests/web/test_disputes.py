"""A dispute, from the player's form to the arbiter's desk and back."""

import json
import re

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
    expect(desk(".ruling .problem")).to_have_text("Choose at least one player.")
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


def test_the_key_is_an_arbiters_and_stays_in_the_desks_tabs(visit, site, finished, arbiter_key):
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
    expect(other_tab.locator("#desk")).to_be_visible()
    desk.press("Forget the key")
    for tab in (desk.page, other_tab):
        expect(tab.locator("#unlock")).to_be_visible()
        assert tab.evaluate("sessionStorage.length") == 0


def test_games_are_found_by_name_state_day_player_and_id(visit, site, api, arbiter_key):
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
    finds(1, game=table.id[:6])
    finds(1, game=" FOUND ")
    desk.touch(desk("#found-games a"))
    desk.touch(desk("#to-desk"))
    expect(desk("#search [name=game]")).to_have_value(" FOUND ")
    expect(desk("#found-games li")).to_have_count(1)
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
    expect(desk("#moment")).to_contain_text(re.compile("West plays 2♥|Bot 2"))  # the felt has gone on with the game
    expect(desk(".ruling textarea").first).to_have_value("Half written")
    desk.press("Last")
    desk.page.get_by_text("The rules of this game").click()
    expect(desk("#game-rules-text")).to_contain_text("8 Américain")
    viewer, desk.page = desk.page, desk.context.new_page()
    expect(desk.go(viewer.url)("#officiating")).to_be_visible()  # the first tab has given it the key
    row = desk.go("/desk")(f"#open-disputes a[href*='{table.id}&dispute=1-1']")
    expect(row).to_contain_text("Dispute 1-1, by SouthRefused: Player 2 tried to draw.")  # and not the bot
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
    for label in ("Uphold the dispute", "Make the deal void"):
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


def test_an_arbiter_fines_a_player_whom_nobody_complained_of_and_sees_the_sheet_first(phone, api, arbiter_key):
    first = api.create([{"name": name} for name in ("Ana", "Ben", "Zoé")], match={"deals": 3}).won_by(0)
    ana, desk, totals = phone().sit(first), phone().open_desk(arbiter_key), first.sheet()["totals"]
    desk.go(f"/replay#game={first.id}&desk=1").press("Rule on this move")
    desk.page.get_by_label("Set the deal's scores").check()
    desk("[name=score-0]").fill("500")
    fined = [str(total) for total in (500, *totals[1:])]
    expect(desk(".preview .total")).to_have_text(fined)
    expect(desk(".preview .notice")).to_have_text("The match goes on.")
    assert first.sheet()["totals"] == totals
    desk.press("Sign the ruling")
    expect(ana("#final-scores .total")).to_have_text(fined)
    expect(ana("#hands-left li").first).to_contain_text("An arbiter made the score 500, not 0.")

    desk.touch(desk("[data-deed=forfeit][data-seat='1']"))
    expect(desk("#live-seats li")).to_have_count(2)
    desk.press("Rule on this move")
    desk.page.get_by_label("Put a player out of the match").check()
    desk.page.get_by_role("checkbox", name="Zoé").check()
    expect(desk(".preview .notice")).to_have_text("Ana wins the match")
    desk.press("Sign the ruling")
    expect(ana("#match-end")).to_have_text("You win the match!")


def test_the_second_of_two_arbiters_is_told_and_keeps_their_note(visit, api, finished, arbiter_key):
    finished.post("/disputes", {"seq": 1}, 1).ok()
    desk = visit().open_desk(arbiter_key)
    open_row(desk, finished)
    desk(".ruling textarea").fill("A long and careful note.")
    api.post(f"{finished.path}/disputes/1-1/ruling", {"decision": "rejected"}, arbiter_key).ok()
    expect(desk(".overtaken")).to_contain_text("Another arbiter ruled first")
    expect(desk(".overtaken")).to_contain_text("A long and careful note.")


def test_a_player_hears_the_first_of_two_rulings_even_after_handing_the_seat_over(phone, api, sandbox, arbiter_key):
    table = sandbox("2H 3C 4C", "4H 6C 9C")
    for _ in range(2):
        table.post("/disputes", {"seq": 0}, 1).ok()
    south = phone().sit(table, 1)
    south.allow("401", "/v1/games/")
    south.press("Hand over to a bot")
    expect(south("#moved")).to_be_visible()
    api.post(f"{table.path}/disputes/1-1/ruling", {"decision": "upheld"}, arbiter_key).ok()
    table.act(0, "draw").ok()
    expect(south("#ruling")).to_have_text("Your dispute: An arbiter upheld it. 1 more awaits a ruling.")
    expect(south.go("/")("#saved-list")).to_contain_text("dispute upheld")


def test_a_note_does_not_follow_its_writer_to_another_game(visit, finished, sandbox):
    other = sandbox("2H 3C", "4H 6C")
    south = visit().hold_seat(finished, 1).hold_seat(other, 1).go(f"/replay#game={finished.id}&at=1")
    south.page.get_by_text("Dispute this move").click()
    south("#dispute-form textarea").fill("About the first game.")
    expect(south.go(f"/replay#game={other.id}")("#game-title")).to_contain_text(other.id)
    expect(south("#dispute-form textarea")).to_have_value("")
