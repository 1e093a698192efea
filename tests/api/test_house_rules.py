"""Engine 3 over HTTP: published rule sets, the preview of rules, and what is signed about several cards."""

from random import Random

import pytest

import huit
from tests.harness.signing import NORTH
from tests.rules.families import FAMILIES
from tests.rules.notation import parse_position

PAIR = {"type": "play", "card": "9H", "also": ["9S"]}
POSITION = parse_position("9H 9S AH 4D | 3C 4S", "5H", "QS QD")


@pytest.fixture
def database():
    return "sqlite"


@pytest.mark.parametrize("name", FAMILIES)
def test_a_client_that_only_sends_legal_actions_plays_a_published_rule_set_beside_the_bots(name, client):
    table = client.create([{"name": "North"}, {"bot": "strong"}, {"bot": "random"}], rules=FAMILIES[name])
    chance, view = Random(name), table.view(0)
    while view["status"] == "playing":
        listed = view["you"]["legal_actions"]
        plays = [action for action in listed if action["type"] == "play"]
        view = table.act(0, chance.choice(plays or listed) if view["ply"] < 300 else "resign").ok()["game"]
    record = table.record()
    assert (record["entries"][0]["body"]["action"]["engine"], huit.verify(record).verdict) == (3, "valid")


def test_a_preview_is_what_a_game_with_those_rules_would_say(client):
    for rules in ({}, {"preset": "Mau-Mau", "hand_size": 6, "several": None}, *FAMILIES.values()):
        shown = client.post("/v1/rules/preview?lang=fr", rules).ok()
        assert shown == client.create(rules=rules).get("/rules?lang=fr").ok()
    shown = client.post("/v1/rules/preview", {"preset": "mau_mau", "hand_size": 10}).ok()
    assert (shown["title"], shown["preset_title"], shown["most_players"]) == ("House rules", "Mau-Mau", 3)
    assert (shown["match_points"]["A"], len(shown["differences"])) == (11, 1)
    assert shown["differences"][0]["instead_of"].endswith("Each player is dealt 5 cards.")


@pytest.mark.parametrize(
    ("rules", "fields"),
    [
        ({"effects": {"7": {"skip": True, "stack_with": ["K"]}}}, ["effects.7.stack_with"]),
        (
            {"effects": {rank: {"skip": True} for rank in "789JQKA"} | {"10": {"wild": True}}, "lowest_rank": 7},
            ["effects", "starter"],
        ),
        ({"hand": 5}, ["hand"]),
        ([], ["body"]),
    ],
)
def test_a_preview_names_the_options_at_fault(rules, fields, client):
    reply = client.post("/v1/rules/preview", rules)
    assert (reply.status, [error["field"] for error in reply.json["errors"]]) == (422, fields)


def test_the_scale_that_a_match_adds_is_no_difference_but_the_players_own_is(client):
    def differing(**rules):
        shown = client.create(rules=rules, match={"points": 100}).get("/rules").ok()
        return [difference["title"] for difference in shown["differences"]]

    assert (differing(), differing(hand_size=5), differing(points={"K": 1})) == ([], ["Set-up"], ["Winning", "Points"])


@pytest.mark.parametrize("also", [[], ["9S"] * 4, "9S", ["9X"], [None]])
def test_also_is_one_to_three_cards(also, client):
    table = client.create(rules={"several": True}, position=POSITION)
    reply = table.act(0, PAIR | {"also": also})
    assert (reply.status, reply.json["errors"][0]["field"].partition(".")[0]) == (422, "also")


def test_a_signed_play_covers_each_of_its_cards_however_they_are_typed(client):
    seats = [{"name": "North", "public_key": NORTH.public_key}, {"name": "South"}]
    table = client.create(seats, rules={"several": True}, position=POSITION)
    alone, both = (NORTH.proof(table.log()[0], 0, action) for action in ({"type": "play", "card": "9H"}, PAIR))
    assert table.act(0, PAIR | {"proof": alone}).problem == (403, "bad_signature")
    entry = table.act(0, PAIR | {"also": ["9♠"], "proof": both}).ok()["entries"][0]
    assert entry["body"]["action"] == PAIR
    table.act(1, "resign").ok()
    assert huit.verify(table.record()).signed_throughout == [0]


def test_several_cards_refused_in_an_older_engine_put_the_record_in_a_format_that_knows_them(client):
    table = client.create(position=POSITION)
    assert table.act(0, PAIR).problem == (409, "several_not_allowed")
    table.act(1, "resign").ok()
    record = table.get("/record", 0).ok()
    assert (record["format"], record["refusals"][0]["body"]["format"], bool(huit.verify(record))) == (3, 3, True)
    assert table.get("/record").ok()["format"] == 1  # a spectator's copy has no refusal


def test_advice_and_a_finding_know_of_a_waiting_skip(client):
    effects = {"A": {"skip": True, "stack_with": ["A"]}, "4": {"wild": True, "names_suit": False}}
    table = client.create(rules={"effects": effects}, position=POSITION)
    assert [one["card"] for one in table.get("/advice", 0).ok()["unplayable"]] == ["9S"]
    table.act(0, {"type": "play", "card": "AH"}).ok()
    assert table.get("/advice", 1).ok()["hint"] == {"type": "pass"}
    assert table.act(1, "draw").problem == (409, "turn_skipped")
    about_it, about_the_ace = (
        table.post("/disputes", about, 1).ok()["finding"]["body"] for about in ({"refusal": 1}, {"seq": 1})
    )
    assert (about_it["code"], about_it["before"]["pending_skip"]) == ("turn_skipped", True)
    assert "pending_skip" not in about_the_ace["before"]
