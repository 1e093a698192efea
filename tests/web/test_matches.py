"""Matches at the table: the score sheet, going on, being dealt in while absent, and playing again."""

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
    expect(south("#roster li")).to_have_text(["Northnot back yet", "Eastnot back yet", "Southyou"])
    expect(north("#gone-on")).to_have_text("The others are waiting for you.")
    north.press("Next deal")
    expect(north("#roster button, #cancel-game:visible, #leave:visible, #invitation:visible")).to_have_count(0)
    south.press("Deal now")
    assert "not back yet" in south.questions[-1]
    expect(north("#preset-title")).to_contain_text("Deal 2")
    expect(south("#running-scores tbody tr")).to_have_text(["North0…0", "East0…0", "South1…1"])
    expect(east("#gone-on")).to_have_text("Play has gone on.")
    east.press("Next deal")
    expect(east("#hand button").first).to_be_visible()
    for player in (north, east):
        player.press("Resign")
    expect(south("#match-end")).to_have_text("You win the match!")
    expect(north("#match-end")).to_have_text("South wins the match")
    last_deal = north.game_id()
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
        expect(player("#clock")).to_be_visible()
    expect(north("#start")).to_be_hidden()
    first.post("/seats/1/forfeit", None, 1).ok()
    expect(north("#match-end")).to_have_text("You win the match!")
    expect(north("#status")).to_have_text("No cards were dealt, since only one player was left")
    east.press("Play again")
    expect(east("#roster li")).to_have_text(["Northnot back yet", "Eastyou"])
    expect(north("#final-scores tbody tr")).to_have_text(["North3*03", "East out40*\N{EN DASH}40"])
    north.go(f"/replay#game={first.id}")
    expect(north("#scores h2")).to_have_text("North wins the match")
    expect(north("#findings")).to_contain_text("Dispute a-1, by an arbiter")
    expect(north("#findings")).to_contain_text("the deal's scores are: North 3, East 40.")


def test_a_seat_that_moves_between_deals_is_lost_to_the_first_device(visit, api):
    first = api.create(THREE[:2], match={"wins": 3}).won_by(1)
    old, new = visit().sit(first, 0), visit()
    old.allow("401", "/v1/games/")
    old.press("Move to another device")
    new.go(old("#move-link input").input_value()).touch(new("#claim-seat"))
    expect(old("#moved")).to_be_visible()
    first.post("/next", None, 1).ok()
    new.press("Next deal")
    expect(new("#hand button").first).to_be_visible()


def test_a_long_matchs_sheet_shows_its_last_deal_and_its_totals_on_a_phone(phone, api):
    last = api.create(THREE[:2], match={"deals": 9}).won_by(0)
    for _ in range(8):
        last = last.go_on().won_by(1)
    north = phone(viewport={"width": 320, "height": 568}).sit(last)
    for part in ("[aria-current]", "tbody th", ".total"):
        expect(north(f"#final-scores {part}").first).to_be_in_viewport(ratio=1)
