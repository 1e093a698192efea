"""A tap does what the player chose, once, and nothing else."""

import pytest
from playwright.sync_api import expect

from tests.harness.waiting import until

WITH_A_BOT = [{"name": "North"}, {"bot": "strong"}]


def actions_of(table, seat=0):
    return [entry["body"]["action"] for entry in table.log() if entry["body"]["seat"] == seat]


def moves_sent(player):
    player.wait_until_steady()
    return [request.post_data_json for request in player.posts("/actions")]


@pytest.mark.parametrize("seconds_apart", [0.06, 0.3])
def test_a_double_tap_is_one_move(phone, sandbox, seconds_apart):
    penalty = sandbox("3C 4D 6C", "2H 9C 9D", rules={"preset": "pesten"}, stock="KS QS 9S 6S 4S 3S")
    for seat, action in [(0, "draw"), (0, "pass"), (1, {"type": "play", "card": "2H"})]:
        penalty.act(seat, action).ok()
    north = phone()
    for table, control, move in [
        (sandbox("3C 4D 10H KH 5S 9S", "3D 6D", stock="KS"), "#hand [value='10H']", "play"),
        (sandbox("3C 7H 9H KH", "3D 6D", seats=WITH_A_BOT), "#hand [value='7H']", "play"),
        (sandbox("3C 4D", "3D 6D", rules={"preset": "crazy_eights"}, stock="6H KS QS"), "#draw", "draw"),
        (penalty, "#draw", "draw"),
    ]:
        seq = table.view()["seq"]
        north.sit(table).requests.clear()
        north.tap_twice(north(control), seconds_apart)
        expect(north("#game")).to_have_attribute("data-seq", str(seq + 1))
        assert [sent["type"] for sent in moves_sent(north)] == [move]
        expect(north("#refusal")).to_be_empty()


def test_the_second_tap_does_not_land_on_what_the_first_brought_up(phone, sandbox):
    north = phone().go("/")
    north.tap_twice(north("#new-game [value=bots]"), 0.3)
    expect(north("#hand button")).to_have_count(7)
    assert moves_sent(north) == [] and len(north.posts("/v1/games")) == 1
    expect(north("#refusal")).to_be_empty()
    north.sit(sandbox("8C 3H 4H", "3D 6D")).tap_twice(north.card("8C"), 0.2)
    expect(north("#suits")).to_be_visible()
    assert moves_sent(north) == []


def test_a_tap_meant_for_a_hand_that_a_penalty_has_just_changed_is_not_taken(visit, sandbox):
    table = sandbox("10H 3H", "3D 6D", stock="2H 4H 9S")
    table.act(0, {"type": "play", "card": "10H"}).ok()
    north = visit().sit(table)
    north.wait_until_steady()
    north.page.evaluate(
        """new MutationObserver(() => hand.querySelector("[value='2H']")?.click()).observe(hand, {childList: true})"""
    )
    table.act(1, {"type": "contre_carte", "target": 0}).ok()
    expect(north("#hand .playable")).to_have_count(3)
    assert moves_sent(north) == []


def test_carte_stands_through_a_wrong_card_a_second_tap_and_a_change_of_language(phone, sandbox):
    table = sandbox("2H 3C", "4H 6C")
    north = phone().sit(table)
    for name in ("Carte!", "Carte!"):
        north.press(name)
    north.play("3C")
    expect(north("#refusal")).to_contain_text("neither the suit")
    north.press("Français")
    expect(north("#status")).to_have_text("À vous de jouer")
    expect(north("#carte")).to_have_attribute("aria-pressed", "true")
    north.play("2H")
    expect(north("#me .tag")).to_be_visible()
    assert actions_of(table) == [{"type": "play", "card": "2H", "carte": True}]


def test_carte_said_just_after_the_play_is_in_time_against_a_bot_that_takes_its_time(phone, sandbox):
    table = sandbox("2H 3C", "4H 6C 9C", seats=WITH_A_BOT, bot_seconds=10)
    north, held = phone().sit(table), []
    north.page.route("**/actions", lambda route: held.append(route), times=1)
    north.play("2H")
    north.press("Carte!")  # while the play is still on its way
    until(lambda: north.page.wait_for_timeout(20) or held)
    held[0].continue_()
    expect(north("#me .tag")).to_have_text("Carte!")
    expect(north("#status")).to_have_text("Bot 2 to play")
    assert [action["type"] for action in actions_of(table)] == ["play", "carte"]


def test_a_resignation_made_offline_waits_behind_the_move_before_it(phone, sandbox):
    table = sandbox("2C 3C", "4H 6C")
    north = phone().sit(table)
    north.allow("ERR_INTERNET_DISCONNECTED", "/v1/")
    north.context.set_offline(True)
    north.press("Draw")
    north.press("Resign")
    expect(north("#offline")).to_have_text("No connection. Trying again.")
    expect(north("#unanswered p")).to_have_text("On its way: draw, resign.")
    expect(north("#unanswered p")).to_be_visible()
    north.press("Français")  # which leaves the table on screen, while the new one cannot be read
    north.play("2C")
    north.context.set_offline(False)
    expect(north("#status")).to_have_text("South gagne")
    assert actions_of(table) == [{"type": "draw"}, {"type": "resign"}]


def test_what_cannot_be_played_says_why_with_no_refusal_on_record(phone, sandbox):
    table = sandbox("QC 2H 4S", "3D 4D", stock="KS")
    north, south = phone().sit(table, 0), phone().sit(table, 1)
    north.play("QC")
    expect(north("#refusal")).to_contain_text("has neither the suit to follow (hearts)")
    north.press("Pass")
    expect(north("#refusal")).to_have_text("You must draw before passing. (Rule II.B)")
    north.press("Hint")
    expect(north("#refusal")).to_contain_text("Hint: play 2♥")
    south.play("3D")
    expect(south("#refusal")).to_have_text("It is another player's turn. (Rule I)")
    north.play("2H")
    expect(south("#status")).to_have_text("Your turn")
    expect(south("#refusal")).to_be_empty()
    assert [table.get("/refusals", seat).ok()["refusals"] for seat in (0, 1)] == [[], []]
