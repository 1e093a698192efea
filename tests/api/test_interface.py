"""What saves a user interface a request or a rule: the view on the stream, and advice."""

import json
from contextlib import closing
from random import Random

import pytest

from tests.harness.client import Stream

POSITION = {"hands": [["2H", "8C", "KS", "KS"], ["3S", "4S"]], "discard": ["5H"], "stock": ["QS", "QD"]}


def up_to_the_view(stream):
    """The seq of each entry, and then the view."""
    seqs = []
    while (block := stream.block()).get("event") != "view":
        seqs += [int(block["id"])] if "data" in block else []
    assert "id" not in block
    return seqs, json.loads(block["data"])


def test_each_batch_is_followed_by_the_readers_own_view(client, pair):
    table = client.create([{"name": "North"}, {"bot": "strong"}], position=POSITION, rules={"packs": 2})
    ticket = table.post("/stream-tickets", None, 0).ok()["url"]
    with (
        closing(Stream(pair[1].port, f"{ticket}&view=true")) as own,
        closing(Stream(pair[1].port, f"{table.path}/stream?view=1")) as public,
    ):
        assert (up_to_the_view(own), up_to_the_view(public)) == (([0], table.view(0)), ([0], table.view()))
        moved = table.act(0, {"type": "play", "card": "2H"}).ok()
        assert up_to_the_view(own) == ([1, 2, 3], moved["game"])
        table.post("/seats/0/substitute", {"name": "West"}, 0).ok()
        assert own.rest() == []
        table.client.post(f"{table.path}/abort", None, pair[0].api_key("arbiter")).ok()
        while (view := up_to_the_view(public)[1])["status"] == "playing":
            assert "you" not in view
        assert (view, public.rest()) == (table.view(), [])


def test_advice_says_why_each_card_cannot_be_played_and_hints_only_on_turn(client):
    table = client.create(position=POSITION, rules={"packs": 2})
    advice = table.get("/advice", 0, headers={"Accept-Language": "fr"}).ok()
    [why] = advice["unplayable"]
    assert (why["card"], why["code"], why["rule"], "roi de pique" in why["detail"]) == (
        "KS",
        "card_not_playable",
        "II.A",
        True,
    )
    waiting = table.get("/advice", 1).ok()
    assert (waiting["hint"], {why["code"] for why in waiting["unplayable"]}) == (None, {"not_your_turn"})
    assert (table.view()["seq"], table.get("/refusals", 0).ok()["refusals"]) == (0, [])
    assert table.won_by(0).get("/advice", 0).ok()["hint"] is None
    assert client.create([{"name": "North"}, {"open": True}]).get("/advice", 0).ok() == {"unplayable": [], "hint": None}


@pytest.mark.parametrize(("database", "preset"), [("sqlite", "cumul"), ("sqlite", "pesten")])
def test_advice_agrees_with_the_legal_actions(client, preset):
    table, chance = client.create(3, rules={"preset": preset}), Random(8)
    for _ in range(40):
        if (seat := table.view()["turn"]) is None:
            break
        you, advice = table.view(seat)["you"], table.get("/advice", seat).ok()
        playable = {action["card"] for action in you["legal_actions"] if "card" in action}
        assert {why["card"] for why in advice["unplayable"]} == set(you["hand"]) - playable
        assert advice["hint"] in you["legal_actions"]
        table.act(seat, chance.choice(you["legal_actions"])).ok()
