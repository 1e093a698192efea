"""Matches at the table: the score sheet, going on, being left out, and playing again."""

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
    north.press("Start with those here")
    assert "lose their seats" in north.questions[-1]
    expect(north("#preset-title")).to_contain_text("Deal 2")
    expect(south("#running-scores tbody tr")).to_have_text(["North0…0", "South1…1"])
    expect(east("#gone-on")).to_have_text("The others have gone on without you. Watch")
    expect(east("#play-on")).to_be_hidden()
    expect(east.go("/")("#saved-list .state")).to_have_text("The others have gone on without you")
    north.press("Resign")
    expect(south("#match-end")).to_have_text("You win the match!")
    expect(north("#match-end")).to_have_text("South wins the match")
    last_deal = north.game_id()
    for player in (south, north):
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
    expect(south("#final-scores tbody tr").last).to_have_text("South out168168")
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


def test_a_match_that_the_host_cancels_between_deals_says_so_to_those_who_had_not_gone_on(visit, api):
    first = api.create(THREE, match={"deals": 3}).won_by(1)
    north, east = as_host(visit(), first), visit().sit(first, 1)
    north.press("Next deal")
    north.press("Cancel the match")
    expect(east("#match-end")).to_have_text("The match was abandoned")
    expect(east("#play-on")).to_be_hidden()


def test_whoever_takes_a_seat_between_deals_is_told_of_its_score(visit, api):
    first = api.create([*THREE[:2], {"open": True}], match={"wins": 3})
    first.join("South").ok()
    north, west = as_host(visit(), first.won_by(2)), visit()
    north.press("Next deal")
    north.press("Remove South")
    assert north.questions == ["Free the seat of South? Whoever takes it next takes over its score."]
    west.go(north("#invite-link input").input_value())
    expect(west("#join-terms")).to_contain_text("You take over seat 3, with its score of 1.")
    west.go(f"/#game={first.id}&invite={first.created['invite']}")
    expect(west("#join-watch")).to_have_attribute("href", f"/#game={north.game_id()}")
    expect(west("#join-title")).to_have_text("This game has begun without you")


def test_a_host_who_has_handed_over_can_still_start_the_next_deal(visit, api):
    first = api.create(THREE, match={"wins": 3})
    north = as_host(visit(), first)
    north.allow("401", "/v1/games/")
    north.press("Hand over to a bot")
    expect(north("#moved")).to_be_visible()
    for seat in (1, 2):
        first.act(seat, "resign").ok()
    first.post("/next", None, 1).ok()
    north.press("Next deal")
    north.press("Start with those here")
    expect(north("#others .seat")).to_have_count(2)
    expect(north.go("/")("#saved-list strong")).to_have_text("Bot 1, East")


def test_a_long_matchs_sheet_shows_its_last_deal_and_its_totals_on_a_phone(phone, api):
    last = api.create(THREE[:2], match={"deals": 9}).won_by(0)
    for _ in range(8):
        last = last.go_on().won_by(1)
    north = phone(viewport={"width": 320, "height": 568}).sit(last)
    for part in ("[aria-current]", "tbody th", ".total"):
        expect(north(f"#final-scores {part}").first).to_be_in_viewport(ratio=1)
