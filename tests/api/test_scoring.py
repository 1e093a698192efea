"""How a match is scored, and what an arbiter can make of it."""

import json

import pytest

import huit
from tests.harness.in_process import InProcess
from tests.record.edits import unsealed

ACES = {
    "hands": [["AH", "AC", "4C"], ["AD", "2S"]],
    "discard": ["5H"],
    "stock": ["KS", "KC", "KD", "QS", "QC", "QD", "3D"],
}
GOING_OUT = {"hands": [["2H"], ["JS"], ["8S"]], "discard": ["5H"], "stock": ["KS"]}


def scores(table):
    return [deal["scores"] for deal in table.sheet()["deals"]]


@pytest.mark.parametrize(("goal", "fine"), [({}, 64), ({"fine": 0}, 0), ({"fine": 2000}, 2000)])
def test_resigning_under_a_penalty_costs_the_penalty_and_the_fine(client, goal, fine):
    table = client.create(rules={"preset": "cumul"}, position=ACES, match={"points": 50} | goal)
    for seat, card in ((0, "AH"), (1, "AD"), (0, "AC")):
        table.act(seat, {"type": "play", "card": card}).ok()
    assert (table.view()["pending_draw"], table.view()["match"]) == (6, {"points": 50, "fine": fine})
    table.act(1, "resign").ok()
    assert (table.view()["points"], scores(table), table.verified()) == ([0, 2], [[0, 62 + fine]], "valid")


def test_whoever_resigns_is_charged_at_least_the_worst_hand_that_played_on(client):
    position = {"hands": [["2C"], ["KS"], ["QD", "9D"]], "discard": ["5H"], "stock": []}
    table = client.create(3, rules={"preset": "crazy_eights"}, position=position, match={"deals": 1})
    table.act(0, "resign").ok()
    [points] = [deal["points"] for deal in table.play().sheet()["deals"]]
    assert table.sheet("totals", "winners") == [[max(points) + 100, *points[1:]], table.view()["winners"]]
    assert (points[0], table.verified()) == (2, "valid")


def test_the_winner_collects_and_the_highest_total_wins(client):
    first = client.create(3, position=GOING_OUT, match={"points": 43, "scoring": "winner_collects"}).play(1)
    assert first.sheet("status", "totals") == ["playing", [42, 0, 0]]
    second = first.go_on().won_by(2)
    assert scores(second)[1] == [0, 0, sum(second.view()["points"]) + 2 * 64]
    assert (second.sheet("winners"), second.verified()) == ([[2]], "valid")


@pytest.mark.parametrize(
    "goal",
    [{"points": 9, "fine": -1}, {"points": 9, "fine": 2001}, {"wins": 2, "fine": 5}, {"deals": 2, "scoring": "other"},
     {"points": 9, "knockout": True, "scoring": "winner_collects"}, {"wins": 2, "scoring": "winner_collects"},
     {"fine": 5}],
)  # fmt: skip
def test_scoring_that_cannot_be_is_refused(sqlite_server, goal):
    refused = sqlite_server.client().post("/v1/games", {"seats": [{"name": "North"}] * 2, "match": goal})
    assert (refused.problem, refused.json["errors"][0]["field"].startswith("match")) == ((422, "invalid_request"), True)


def test_each_game_has_its_own_scale_which_is_no_house_rule(tmp_path):
    (presets := tmp_path / "presets").mkdir()
    (presets / "club.json").write_text(json.dumps({"options": {}, "match_points": {"j": 3, "8S": 4}}))
    position = GOING_OUT | {"hands": [["9H"], ["JS"], ["8S"]], "discard": ["QH"]}
    with InProcess(tmp_path, HUIT_PRESETS_DIR=presets) as server:
        for preset, totals in (("mau_mau", [0, 20, 8]), ("base", [0, 10, 32]), ("club", [0, 3, 4])):
            table = (
                server.client().create(3, rules={"preset": preset}, position=position, match={"points": 100}).play(1)
            )
            assert (table.sheet("totals"), table.view()["house_rules"]) == ([totals], False)
            assert table.get("/rules").ok()["title"] != "House rules"
        assert server.client().create(rules={"hand_size": 5}, match={"points": 100}).view()["house_rules"]


def test_a_void_deal_does_not_count_towards_the_end_of_the_match(client, api_key):
    first = client.create(match={"wins": 2}).won_by(0)
    first.rule(api_key("arbiter"), {"void": True}).ok()
    second = first.go_on().won_by(0)
    assert second.sheet("status", "totals") == ["playing", [1, 0]]
    assert (second.go_on().won_by(0).sheet("winners"), second.verified()) == ([[0]], "valid")


def test_a_seat_that_loses_its_win_by_a_ruling_is_charged_as_if_it_had_resigned(client, api_key):
    table = client.create(position=GOING_OUT | {"hands": [["2H"], ["JS"]]}, match={"deals": 1}).play(1)
    table.rule(api_key("arbiter"), {"winners": [1]}).ok()
    assert (table.sheet("totals", "winners"), table.verified()) == ([[10 + 64, 0], [1]], "valid")


def test_a_finished_match_that_a_remedy_leaves_undecided_goes_on_unless_its_rematch_has_begun(server, client, api_key):
    arbiter = api_key("arbiter")
    reopened, closed = (client.create(match={"wins": 2}).won_by(0).go_on().won_by(0) for _ in range(2))
    rematch = closed.go_on()
    for table in (reopened, closed):
        table.rule(arbiter, {"winners": [1]}).ok()
    assert (reopened.sheet("status", "totals"), reopened.verified()) == (["playing", [1, 1]], "incomplete")
    assert (reopened.go_on().won_by(1).sheet("winners"), reopened.verified()) == ([[1]], "valid")
    assert (closed.sheet("status", "winners"), closed.verified()) == (["finished", [0, 1]], "valid")
    assert closed.post("/next", None, 0).ok()["game"]["id"] == rematch.id
    record = closed.get("/match/record").ok()
    assert huit.verify(record | {"rematch": reopened.following().log()[0]}).verdict == "invalid"


def test_who_is_dealt_in_follows_the_remedies_that_there_were_when_the_deal_was_made(client, api_key):
    arbiter = api_key("arbiter")
    first = client.create(3, position=GOING_OUT, match={"points": 30, "knockout": True}).play(1)
    second = first.go_on()
    first.rule(arbiter, {"points": [0, 10, 20]}).ok()
    assert [seat["vacant"] for seat in second.view()["seats"]] == [False, False, True]
    second.won_by(0).rule(arbiter, {"points": [1, 2, 0]}).ok()
    third = second.go_on()
    assert [seat["cards"] > 0 for seat in third.view()["seats"]] == [True] * 3
    assert (third.won_by(2).sheet("winners"), third.verified()) == ([[2]], "valid")
    record = unsealed(third.get("/match/record").ok())
    record["deals"][0] |= {"disputes": []}
    assert "remedy in deal 1, which is missing" in huit.verify(record).reason


@pytest.mark.parametrize("next_deal", ["not made", "waiting", "under way"])
def test_a_ruling_puts_a_cheat_out_for_good(client, api_key, next_deal):
    arbiter, first = api_key("arbiter"), client.create(3, match={"deals": 2}).won_by(0)
    for seat in {"not made": (), "waiting": (0, 1), "under way": (0, 1, 2)}[next_deal]:
        first.post("/next", None, seat).ok()
    first.rule(arbiter, {"forfeit": [0]}).ok()
    first.rule(arbiter, {"points": [0, 500, 500]}).ok()
    assert first.rule(arbiter, {"forfeit": [1, 2]}).problem == (422, "invalid_request")
    second = first.go_on()
    assert (second.view()["status"], second.view()["seats"][0]["cards"]) == ("playing", 0)
    assert (second.won_by(2).sheet("winners", "forfeited"), second.verified()) == ([[2], [0]], "valid")


def test_a_remedy_that_does_not_fit_is_refused(client, api_key):
    arbiter, single = api_key("arbiter"), client.create().won_by(0)
    deal = client.create([{"name": "North"}, {"name": "South"}, {"open": True}], match={"deals": 2})
    deal.as_host("/start").ok(), deal.won_by(0)
    unfit = [{"points": [1, 2]}, {"points": [1, 2, 3]}, {"points": [-1, 0, 0]}, {"points": []}, {"forfeit": []}]
    unfit += [{"forfeit": [2]}, {"forfeit": [0, 1]}, {"void": True, "forfeit": [0]}]
    for table, remedy in [(single, {"points": [0, 1]}), (single, {"forfeit": [0]}), *((deal, one) for one in unfit)]:
        assert table.rule(arbiter, remedy).problem == (422, "invalid_request"), remedy
    deal.rule(arbiter, {"points": [0, 0, 0]}).ok()
    assert deal.sheet("status", "totals") == ["playing", [0, 0, 0]]
