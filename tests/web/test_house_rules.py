"""Setting a family's rules on the page, and playing by them."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import huit
from tests.harness.waiting import until
from tests.rules.families import FAMILIES
from tests.rules.games import ruleset

MARKUP = "<img src=x onerror=alert(1)>"
SEVERAL = {"several": True}


def editor(visitor, rules=None, name=""):
    visitor.go("/").go("/#" + urlencode({"name": name, "rules": json.dumps(rules or {})}))
    expect(visitor("#house")).to_be_visible()
    return visitor


def choose(visitor, field, label):
    visitor(f"#rule-{field}").select_option(label=label)


def options_in_use(visitor, api):
    """Those of a game that is made with the rules on screen."""
    visitor.touch(visitor("#house-bar .primary"))
    visitor.touch(visitor("#new-game [value=friends]"))
    return api.get(f"/v1/games/{visitor.game_id()}/rules").ok()["options"]


def play(visitor, card):
    """The next view can come before the answer to the last move, and no tap counts until that has."""
    visitor.wait_until_steady()
    visitor.play(card)


def last_action(table):
    return table.log()[-1]["body"]["action"]


def test_a_family_sets_its_rules_on_a_phone_in_french_and_plays_them_with_a_friend(phone, api):
    north, south = phone(locale="fr-FR"), phone(locale="fr-FR")
    north.stack_the_deck("2H 2S AS 3S 7S 7C 9S 4C 9C 4D 5H").go("/").touch(north("#change-rules"))
    choose(north, "effects-2", "Le suivant pioche 2")
    expect(north("#house-latest")).to_contain_text("Les 2 · Le joueur suivant pioche aussitôt 2 cartes")
    choose(north, "adding_up", "Oui, avec toute carte qui fait piocher")
    choose(north, "hand_size", "5 cartes")
    north.touch(north.page.get_by_label("On peut poser plusieurs cartes de même valeur"))
    north.press("Plus de réglages : 7")
    north.touch(north("#rule-effects-7-stack_with-7"))
    expect(north("#house-differences")).to_contain_text("Il peut répondre par un 7")
    north.page.get_by_label("Nom de ces règles").fill("Chez Mamie")
    north.press("Garder ces règles")
    expect(north.page.get_by_label("Chez Mamie")).to_be_checked()
    link = north.invite("Nord", clock=0)

    south.go(link)
    for told in ("Chacun reçoit 5 cartes.Au lieu de : Chacun reçoit 7 cartes.", "répondre par un 2 ou un as"):
        expect(south("#join-differences")).to_contain_text(told)
    expect(south("#join-form button")).to_be_in_viewport(ratio=1)
    south.join(link, "Sud")
    expect(north("#hand button")).to_have_count(5)
    for player, card in ((north, "2H"), (south, "2S"), (north, "AS")):
        expect(player("#status")).to_have_text("À vous de jouer")
        play(player, card)
        expect(player.card(card)).to_have_count(0)
    expect(south("#draw")).to_have_text("Piocher 6")
    south.wait_until_steady()
    south.press("Piocher 6")
    expect(south("#hand button")).to_have_count(10)
    play(south, "3S")
    south.press("Poser seulement 3 de pique")  # the penalty brought another 3
    expect(north("#status")).to_have_text("À vous de jouer")
    play(north, "7S")
    expect(south(".signs")).to_contain_text("Saut de tour")
    expect(south("#status")).to_have_text("Répondez ou passez")
    expect(south("#hand .playable")).to_have_count(1)
    south.wait_until_steady()
    south.press("Passer")
    expect(north("#latest")).to_contain_text("Sud perd son tour")
    play(north, "9S")
    north.touch(north("#followers [value='9C']"))
    north.touch(north("#play-chosen"))
    expect(south("#lines li").last).to_contain_text("Nord joue 9♠︎ 9♣︎.")
    expect(north("#game")).to_have_attribute("data-status", "finished")

    record = api.get(f"/v1/games/{north.game_id()}/record").ok()
    assert (record["entries"][0]["body"]["action"]["engine"], huit.verify(record).verdict) == (3, "valid")


def test_a_published_rule_set_can_be_made_from_the_standard_game(visit, api):
    player = editor(visit())
    for summary in player("#house-folded summary").all():
        summary.click()
    for field in ("effects-7", "effects-10", "effects-J", "effects-A"):
        choose(player, field, "Nothing")
    choose(player, "hand_size", "5 cards")
    choose(player, "hand_size_with-2", "7 cards")
    choose(player, "max_draws", "Until you play")
    choose(player, "carte", "Is fine: nobody says it")
    player("#rule-voluntary_draw").uncheck()
    assert options_in_use(player, api) == ruleset(**FAMILIES["8 Americain, plain"]).options


@pytest.mark.parametrize("name", ["8 Americain, with sets", "Pesten, with an open joker", "Last Card"])
def test_a_change_leaves_the_rest_of_the_rules_as_they_were(name, visit, api):
    player = editor(visit(), FAMILIES[name])
    choose(player, "effects-3", "You play again")
    before = ruleset(**FAMILIES[name]).options
    assert options_in_use(player, api) == before | {"effects": before["effects"] | {"3": {"replay": True}}}


def test_a_presets_option_can_be_turned_off_and_stays_off_after_a_reload(visit, api):
    player = editor(visit(), {"preset": "last_card"})
    player("#rule-several").uncheck()
    expect(player("#house-differences")).to_contain_text("Not here: You may play up to 4 cards")
    player.page.reload()
    expect(player("#rule-several")).not_to_be_checked()
    assert "several" not in options_in_use(player, api)


def test_penalties_add_up_even_where_one_card_of_a_rank_differs(visit, api):
    player = editor(visit(), {"preset": "jokers"})
    choose(player, "adding_up", "Yes, with the same card")
    player.page.reload()
    choose(player, "effects-A", "Next player draws 1")
    player.page.get_by_text("Points", exact=True).first.click()
    player("#rule-points-K").fill("13")
    options = options_in_use(player, api)
    assert {name: options["effects"][name]["stack_with"] for name in ("2S", "A", "JK")} == {
        "2S": ["2", "2S"],
        "A": ["AC", "AD", "AH"],
        "JK": ["JK"],
    }
    assert options["points"]["K"] == 13


def test_a_conflict_is_explained_where_it_arises_and_nothing_is_kept_until_it_is_mended(visit):
    player = editor(visit())
    player.allow("422", "/v1/rules/preview")
    player.press("More for: ace")
    player("#rule-effects-A-stack_with-K").check()
    beside_it = player("[data-field='effects.A.stack_with'] > .problem")
    expect(beside_it).to_have_text("A king makes nobody draw, so it cannot hand a penalty on.")
    choose(player, "hand_size", "5 cards")
    player.page.reload()
    expect(player("#rule-hand_size")).to_have_value("5")
    player.press("Show the conflict")
    expect(player("[data-field='effects.A.stack_with'] :focus")).to_have_count(1)
    assert player.page.evaluate("Object.keys(localStorage)") == []
    choose(player, "effects-K", "Next player draws 3")
    expect(player("#house .problem")).to_have_count(0)
    expect(player("#house-differences")).to_contain_text("They may answer with a king")


def test_rules_travel_by_a_link_and_replace_none_unasked(visit):
    link = editor(visit(), {"hand_size": 4}, MARKUP)("#house-link input").input_value()
    friend = editor(visit(), {"hand_size": 9}, MARKUP)
    friend.press("Use these rules")
    expect(friend("#preset-rules")).to_contain_text("dealt 9 cards")
    for friend.answer, size in ((False, 9), (True, 4)):
        friend.go(link).press("Use these rules")
        until(lambda: friend.questions and friend.questions.pop(), what="the question")
        friend.go("/")
        expect(friend("#preset-rules")).to_contain_text(f"dealt {size} cards")
    expect(friend("#presets label").last).to_have_text(MARKUP)
    expect(friend("main img")).to_have_count(0)

    friend.touch(friend("#change-rules"))
    choose(friend, "hand_size", "13 cards")
    friend.press("Use these rules")
    expect(friend("#new-game [name=players] option")).to_have_text(["2", "3"])
    assert friend.questions == []
    friend.touch(friend("#change-rules"))
    friend("[name=rules_name]").fill("Renamed")
    friend.press("Use these rules")
    expect(friend("#presets bdi")).to_have_text(["Renamed"])
    friend.press("Forget them")
    expect(friend("#presets bdi")).to_have_count(0)


@pytest.mark.parametrize(
    ("rules", "told"), [('{"hand_si', "This link is incomplete."), ('{"preset":"uno"}', '"uno" is not a preset')]
)
def test_a_link_that_cannot_be_used_says_why(rules, told, visit):
    reader = visit()
    reader.allow("422", "/v1/rules/preview")
    expect(reader.go("/#" + urlencode({"rules": rules}))("#failure")).to_contain_text(told)


def test_a_guest_keeps_the_rules_of_the_table(visit, api):
    table = api.create(rules={"preset": "last_card", "several": False, "hand_size": 4})
    guest = visit().sit(table, 1)
    guest.press("Rules")
    guest.touch(guest("#keep-rules"))
    assert options_in_use(guest, api) == table.get("/rules").ok()["options"]


def test_several_cards_are_played_by_keyboard_in_the_order_chosen(visit, sandbox):
    table = sandbox("8C 8D 8H 4D 6D", "3D 4C", rules=SEVERAL)
    north = visit().sit(table)
    north.card("8C").focus()
    for key in ("Enter", "Escape", "Enter", "Tab", "Tab", "Space", "Shift+Tab", "Space", "Shift+Tab", "Enter", "Enter"):
        north.wait_until_steady()
        north.page.keyboard.press(key)
    expect(north("#hand button")).to_have_count(2)
    assert last_action(table) == {"type": "play", "card": "8C", "also": ["8H", "8D"], "suit": "clubs"}


def test_no_second_card_goes_by_accident(phone, sandbox):
    table = sandbox("9H 9C 9D 2H 4D", "3D 4C", stock="KS", rules=SEVERAL)
    north = phone().sit(table)
    north.play("9C")
    expect(north("#refusal")).to_have_text("Choose 9♥︎ first, then add 9♣︎.")
    north.tap_twice(north.card("9H"), 0.1)
    expect(north("#several")).to_be_visible()
    north.play("9C")
    expect(north("#hand .chosen")).to_have_count(2)
    north.play("2H")  # it could be played, but here it is a slip
    expect(north("#several")).to_be_hidden()
    north.play("9H")
    expect(north("#play-chosen")).to_contain_text("alone")
    assert north.posts("/actions") == []
    north.touch(north("#play-chosen"))
    expect(north("#hand button")).to_have_count(4)
    assert last_action(table) == {"type": "play", "card": "9H"}


def test_twins_go_together_with_carte_and_a_forbidden_last_set_is_not_offered(phone, sandbox):
    rules = SEVERAL | {"packs": 3, "effects": {"9": {"last": "forbidden"}}}
    table = sandbox("9H 9H 9H", "3D 4C", stock="KS", rules=rules)
    north = phone().sit(table)
    north.press("Carte!")
    north.touch(north.card("9H").first)
    north.touch(north("#followers button").first)
    expect(north("#followers button").last).to_be_disabled()
    north.touch(north("#play-chosen"))
    expect(north("#me .tag")).to_have_text("Carte!")
    assert last_action(table) == {"type": "play", "card": "9H", "also": ["9H"], "carte": True}


def test_the_viewer_tells_an_open_play_and_judges_several_cards(visit, sandbox):
    rules = SEVERAL | {"effects": {"8": {"wild": True, "names_suit": False}}}
    table = sandbox("8C 8D 4D", "3D 4C", rules=rules)
    table.act(0, {"type": "play", "card": "8C"}).ok()
    table.act(1, "resign").ok()
    reader = visit().go(f"/replay#game={table.id}&at=1")
    expect(reader("#moment")).to_contain_text("No suit has to be followed.")
    expect(reader(".sign.follow")).to_have_text("Any suit")
    reader("#other-move summary").click()
    reader("#also input").check()
    reader.press("Ask")
    expect(reader("#other-verdict")).to_contain_text("may play 8♣︎ 8♦︎.")
