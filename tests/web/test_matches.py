"""Matches at the table: the score sheet, going on, being dealt in while absent, and playing again."""

import json
import re

from playwright.sync_api import expect

THREE = [{"name": "North"}, {"name": "East"}, {"name": "South"}]


def as_host(visitor, table):
    return visitor.sit(table, 0, host_token=table.created["host_token"])


def test_a_match_has_a_score_sheet_and_the_same_company_plays_again_in_one_tap(phone, api):
    first = api.create(THREE, match={"wins": 2})
    north, east, south = as_host(phone(), first), phone().sit(first, 1), phone().sit(first, 2)
    first.won_by(2)
    expect(north("#final-scores tbody tr")).to_have_text(["North00", "East00", "South11"])
    south.press("Next deal")
    expect(south("#gone-on")).to_have_text("Waiting for North, East.")
    expect(north("#gone-on")).to_have_text("The others are waiting for you.")
    north.press("Next deal")
    expect(south("#gone-on")).to_have_text("Waiting for East.")
    south.press("Deal now")
    assert "not back yet" in south.questions[-1]
    expect(north("#preset-title")).to_contain_text("Deal 2")
    expect(south("#running-scores tbody tr")).to_have_text(["North0…0", "East0…0", "South1…1"])
    expect(east("#hand button").first).to_be_visible()  # with no tap
    assert {player.game_id() for player in (north, east, south)} == {first.id}
    for player in (north, east):
        player.press("Give up this deal")
    expect(south("#match-end")).to_have_text("You win the match!")
    expect(north("#match-end")).to_have_text("South wins the match")
    last_deal = first.following().id
    for player in (south, east, north):
        player.press("Play again")
    for player in (south, north):
        expect(player("#game")).to_have_attribute("data-status", "playing")
        expect(player("#preset-title")).to_contain_text("Deal 1")
    assert api.get(f"/v1/games/{north.game_id()}").ok()["previous"] == last_deal
    expect(north.go("/")("#saved-list li")).to_have_count(2)  # each match once


def test_a_player_who_is_knocked_out_is_told_and_comes_back_for_the_rematch_in_one_tap(phone, sandbox):
    first = sandbox("2C", "3C", "8C 8D 8H 8S AC AD", seats=THREE, match={"points": 150, "knockout": True}).won_by(0)
    south = phone(viewport={"width": 320, "height": 568}).sit(first, 2)
    expect(south("#match-end")).to_have_text("You are out of the match")
    expect(south("#final-scores tbody tr").last).to_have_text("South out232232")
    expect(south("#preset-title")).to_contain_text("8 Américain · Deal 1")
    last = first
    last.tokens[2] = None  # South has put the phone down
    while last.get("/match").ok()["status"] == "playing":
        last = last.go_on().won_by(0)
    rematch = last.go_on()
    expect(south("#match-end")).to_have_text("North wins the match")
    south.go("/").touch(south("#saved-list .waits a"))
    south.press("Play again")
    expect(south("#hand button")).to_have_count(7)
    assert south.game_id() == rematch.id


def test_a_match_that_is_cancelled_between_deals_says_so_to_those_who_had_not_gone_on(visit, api, arbiter_key):
    first = api.create(THREE, match={"deals": 3}).won_by(1)
    east = visit().sit(first, 1)
    first.post("/next", None, 0).ok()
    api.post(f"{first.following().path}/abort", None, arbiter_key).ok()
    expect(east("#match-end")).to_have_text("The match was abandoned")
    expect(east("#play-on")).to_be_hidden()


def test_a_match_that_is_won_by_forfeit_between_deals_is_shown_at_the_table_and_in_the_viewer(visit, api, arbiter_key):
    first = api.create(THREE[:2], match={"deals": 3, "scoring": "winner_collects"}, turn_seconds=600).won_by(1)
    first.rule(arbiter_key, {"points": [3, 40]}).ok()
    north, east = visit().sit(first, 0), visit().sit(first, 1)
    expect(north("#notices")).not_to_contain_text("Your dispute")
    north.press("Next deal")
    for player in (north, east):
        expect(player("#afterwards .clock")).to_be_visible()
    expect(north("#gone-on")).to_have_text("Waiting for East. When the clock runs out, the cards are dealt.")
    expect(north("#deal-now")).to_be_hidden()
    expect(north("#hands-left li").first).to_contain_text("An arbiter made the score 3, not 0.")
    east.press("Give up the match")
    assert "cannot win it" in east.questions[-1]
    expect(north("#match-end")).to_have_text("You win the match!")
    east.press("Play again")
    expect(east("#roster li")).to_have_text(["Northnot back yet", "Eastyou"])
    expect(north("#final-scores tbody tr")).to_have_text(["North3*3", "East out40*40"])
    north.go(f"/replay#game={first.id}")
    expect(north("#scores h2")).to_have_text("North wins the match")
    expect(north("#findings")).to_contain_text("Dispute a-1, by an arbiter")
    expect(north("#findings")).to_contain_text("the deal's scores are: North 3, East 40.")


def test_a_seat_that_moves_between_deals_is_lost_to_the_first_device(visit, api):
    first = api.create(THREE[:2], match={"wins": 3}).won_by(1)
    old, new = as_host(visit(), first), visit()
    old.allow("401", "/v1/games/")
    old.press("Move to another device")
    new.go(old("#move-link input").input_value()).touch(new("#claim-seat"))
    expect(old("#moved")).to_contain_text("moved to another device")
    expect(old("#play-on")).to_be_hidden()
    assert first.created["host_token"] not in json.dumps(old.context.storage_state())
    expect(old.go("/")("#saved-list .state")).to_have_text(["Your seat has moved to another device"])
    first.post("/next", None, 1).ok()
    new.press("Next deal")
    new.press("Give up the match")
    expect(old("#saved-list .state")).to_have_text(["Finished · East wins the match"])


def test_a_long_matchs_sheet_shows_its_last_deal_and_its_totals_on_a_phone(phone, api):
    last = api.create(THREE[:2], match={"deals": 9}).won_by(0)
    for _ in range(8):
        last = last.go_on().won_by(1)
    north = phone(viewport={"width": 320, "height": 568}).sit(last)
    for part in ("[aria-current]", "tbody th", ".total"):
        expect(north(f"#final-scores {part}").first).to_be_in_viewport(ratio=1)


def test_the_host_chooses_any_length_and_how_it_is_scored(phone, api):
    north = phone().go("/").choose(goal="deals", target_number=3, scoring="winner_collects")
    north.page.get_by_text("Read these rules").tap()
    expect(north("#preset-rules")).to_contain_text(re.compile("Points in a match.*8 = 32"))
    north.press("Play against bots")
    assert api.get(f"/v1/games/{north.game_id()}").ok()["match"] == {
        "deals": 3,
        "scoring": "winner_collects",
        "fine": 64,
    }
    north.go("/").choose(goal="wins", target_number=7).press("Play against bots")
    assert api.get(f"/v1/games/{north.game_id()}").ok()["match"] == {"wins": 7}


def test_giving_up_says_its_cost_first_and_each_score_is_then_explained(phone, sandbox):
    first = sandbox("2H", "3C 4C", "KC QC AS", seats=THREE, stock="KS", match={"deals": 3, "fine": 10})
    east = phone().sit(first, 1)
    east.press("Give up this deal")
    assert "a fine of 10, and the 7 points in your hand or the worst hand" in east.questions[-1]
    expect(east("#me")).to_contain_text("resigned")
    first.act(0, {"type": "play", "card": "2H"}).ok()
    told = [
        "North Wins.",
        re.compile("3♣.*4♣.* Gave up. 40 points, as the worst hand, and a fine of 10."),
        re.compile("Q♣.*K♣.*A♠.* 40 points"),
    ]
    expect(east("#hands-left li")).to_have_text(told)
    expect(east("#final-scores .total")).to_have_text([str(total) for total in first.sheet()["totals"]])
    assert first.sheet()["totals"] == [0, 50, 40]


def test_the_sheet_says_whose_points_they_were(phone, api):
    first = api.create(THREE, match={"deals": 3}).won_by(0)
    north, east = phone().sit(first, 0), phone().sit(first, 1)
    east.allow("401", "/v1/games/")
    east.press("Hand over to a bot")
    expect(north("#final-scores tbody th").nth(1)).to_have_text("Bot 2after East")
    expect(east.go("/")("#saved-list .state")).to_have_text(["Your seat has been handed over"])
    expect(north.go(f"/replay#game={first.id}")("#scores tbody th").nth(1)).to_have_text("Bot 2after East")


def test_links_made_in_the_first_deal_lead_to_the_deal_under_way(phone, api):
    first = api.create([THREE[0], {"open": True}], match={"deals": 3})
    first.join("East").ok()
    old, new = phone().sit(first, 0), phone()
    old.allow("401", "/v1/games/")
    old.press("Move to another device")
    link = old("#move-link input").input_value()
    first.won_by(0).go_on()
    invitation = f"/#game={first.id}&invite={first.created['invite']}"
    expect(old.go("/").go(invitation)("#preset-title")).to_contain_text("Deal 2")
    new.go(link).press("Play here")
    expect(new("#hand button")).to_have_count(7)
    expect(old("#moved")).to_be_visible()
    expect(old("#hand")).to_be_hidden()
    guest = phone().go(invitation)
    guest.press("Only watch")
    expect(guest("#preset-title")).to_contain_text("Deal 2")


def test_seats_that_were_saved_deal_by_deal_become_one(phone, api):
    first = api.create(THREE[:2], match={"deals": 3}).won_by(0)
    second = first.go_on()
    second.tokens[0] = second.post("/seats/0/token", None, 0).ok()["token"]
    north = phone().hold_seat(first, 0, superseded=True).hold_seat(second, 0)
    expect(north.go("/")("#saved-list .state")).to_have_text([re.compile("Your turn|East to play")])
    north.touch(north("#saved-list a"))
    expect(north("#hand button")).to_have_count(7)


def test_bots_play_a_match_out_once_its_last_person_is_out(phone, sandbox):
    seats = [THREE[0], {"bot": "strong"}, {"bot": "strong"}]
    first = sandbox("8C 8D", "3H", "4C", seats=seats, stock="KS", match={"deals": 2})
    north = phone().sit(first)
    north.press("Give up the match")
    expect(north("#match-end")).to_have_text(re.compile("the match"))
    expect(north("#play-on")).to_have_text("Play again")
    assert (first.sheet()["status"], len(first.sheet()["deals"])) == ("finished", 2)


def test_whoever_leaves_a_rematch_can_take_their_seat_again(phone, api):
    east = phone().sit(api.create(THREE, turn_seconds=600).won_by(0), 1)
    east.allow("401", "/v1/games/")
    east.press("Play again")
    expect(east("#host-starts")).to_contain_text("Once the others have had 10 min")
    expect(east("#clock")).to_be_visible()
    east.press("Leave the table")
    east.touch(east("#moved a"))
    east.press("Play again")
    expect(east("#roster li").nth(1)).to_have_text("Eastyou")


def test_a_seat_that_moved_after_the_end_is_taken_from_the_first_device_in_the_rematch(phone, api):
    old, new = phone().sit(api.create([THREE[0], {"bot": "strong"}]).won_by(1)), phone()
    new.allow("409", "/token")
    old.press("Move to another device")
    new.go(old("#move-link input").input_value()).press("Play here")
    new.press("Play again")
    new.press("Play here")
    expect(new("#hand button").first).to_be_visible()
    old.press("Close")
    old.press("Play again")
    expect(old("#moved")).to_contain_text("moved to another device")
    expect(old("#hand")).to_be_hidden()


def test_a_change_of_device_between_deals_does_not_pass_for_an_adjournment(phone, api):
    first = api.create(THREE, match={"deals": 3}, turn_seconds=600).won_by(0)
    first.post("/seats/1/token", None, 1).ok()
    expect(phone().sit(first)("#gone-on")).to_have_text("Once somebody asks for the next deal, the others have 10 min.")


def test_a_player_who_starts_a_rematch_too_soon_is_told_before_being_asked(phone, api):
    first = api.create(THREE, turn_seconds=600).won_by(0)
    first.post("/next", None, 2).ok()
    east = phone().sit(first, 1)
    east.press("Play again")
    east.press("Start with those here")
    expect(east("#refusal")).to_have_text("The others still have time to come back.")
    assert east.questions == []
