"""A whole match on screen, in which the host leaves for good, a player changes device, and an arbiter fines someone."""

from playwright.sync_api import expect


def play_the_deal(winner, loser, host_drops_out, number):
    for player in (winner, loser):
        expect(player("#preset-title")).to_contain_text(f"Deal {number}")
        expect(player("#hand button").first).to_be_visible()
    loser.press("Give up this deal")
    expect(loser("#me")).to_contain_text("resigned")
    host_drops_out()
    expect(winner("#hands-left li")).to_have_count(3)


def test_a_match_outlives_its_host_a_change_of_device_and_a_fine(phone, visit, arbiter_key):
    ana, ben, zoe = phone(), phone(), phone(viewport={"width": 1280, "height": 720}, has_touch=False)
    link = ana.invite("Ana", players=3, goal="deals", target_number=2, clock=0)
    ben.join(link, "Ben")
    zoe.join(link, "Zoé")
    play_the_deal(zoe, ben, lambda: ana.press("Give up this deal"), 1)
    expect(ana("#play-on")).to_be_visible()
    ana.page.close()

    tablet = phone(viewport={"width": 768, "height": 1024})
    ben.allow("401", "/v1/games/")
    ben.press("Move to another device")
    tablet.go(ben("#move-link input").input_value()).press("Play here")
    expect(ben("#moved")).to_be_visible()

    desk = visit().open_desk(arbiter_key)
    desk("#search [name=game]").fill("zoe")
    with desk.page.expect_response("**/v1/games?search=zoe*"):
        desk.press("Search")
    expect(desk("#found-games li").first).to_contain_text("Deal 1 · Zoé wins this deal")
    desk(f"#found-games a[href*='{zoe.game_id()}']").click()
    desk.press("Rule on this move")
    desk.page.get_by_label("Set the deal's scores").check()
    desk("[name=score-2]").fill("2000")
    desk.press("Sign the ruling")
    expect(tablet("#hands-left li").last).to_contain_text("An arbiter made the score 2000, not 0.")

    for player in (tablet, zoe):
        player.press("Next deal")
    expect(tablet("#gone-on")).to_have_text("Waiting for Ana.")
    tablet.press("Deal now")

    def put_the_host_out():
        desk.page.reload()
        desk.touch(desk("[data-deed=forfeit][data-seat='0']"))

    play_the_deal(tablet, zoe, put_the_host_out, 2)
    expect(tablet("#match-end")).to_have_text("You win the match!")
    expect(ben.go("/")("#saved-list .state")).to_have_text(["Finished · You win the match!"])
    expect(zoe.go("/")("#saved-list .state")).to_have_text(["Finished · Ben wins the match"])
