"""Whole matches in which seat 0, who is also the host, sends all that it can at every moment, or falls silent."""

import os
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from huit.api import routes  # noqa: F401 (registers the operations)
from huit.api.operations import OPERATIONS
from huit.bots import BOTS
from huit.presets import resolve
from huit.record.terms import MAX_DEALS
from huit.referee import new_games
from tests.harness.client import Table
from tests.record.making import PRESETS

TURN = 60
GOALS = [{"deals": 3}, {"wins": 2}, {"points": 50, "fine": 0}, {"points": 40, "fine": 10, "knockout": True}]
GOALS += [{"deals": 2, "scoring": "winner_collects"}]
WRITES = [operation for operation in OPERATIONS if operation.method != "GET" and "{game_id}" in operation.path]
# What it may do to its own seat ends the fun too soon if it is done at every moment, so it is done only now and then.
TO_ITSELF = ("act", "forfeit", "substitute", "replaceToken", "eraseName", "nextGame", "startGame")


class Match:
    def __init__(self, evening, seed, seen):
        self.evening, self.chance, self.seen = evening, Random(seed), seen
        self.client, self.goal = evening.client(checked=False), GOALS[seed % len(GOALS)]
        self.is_timed, self.others = seed % 6 != 3, range(1, self.chance.choice((2, 3)))
        preset = self.chance.choice(("base", "cumul"))
        clock = {"turn_seconds": TURN} if self.is_timed else {}
        terms = {
            "rules": {"preset": preset, "hand_size": 2, "lowest_rank": "7"},
            "match": self.goal,
            "dealer": 0,
            **clock,
        }
        self.first = self.client.create(len(self.others) + 1, **terms)
        self.rules, self.tokens = resolve(PRESETS, terms["rules"])[1], self.first.tokens
        self.hosting = {self.first.id: self.first.created}
        self.silent_for, self.scores = 0, []

    def play(self):
        self.move(self.first, self.first.view()["turn"])  # until then there is nothing to lose, and a host may abort
        for _ in range(40 * MAX_DEALS):
            if (sheet := self.check())["status"] != "playing":
                return sheet
            deal = self.deal(sheet["deals"][-1]["game"])
            self.silent_for = max(0, self.silent_for - 1)
            if self.is_timed and self.chance.random() < 0.1:
                self.silent_for = self.chance.choice((2, 12, 1000))
            if not self.silent_for:
                self.try_everything(deal)
            self.take_one_step(self.deal(self.first.sheet()["deals"][-1]["game"]))
        pytest.fail("the match never ended")

    def deal(self, game_id):
        deal = Table(self.client, {"game": {"id": game_id}, "tokens": []})
        deal.tokens = self.tokens
        return deal

    def try_everything(self, deal):
        hosting = self.hosting.get(deal.id) or self.first.created
        for operation in WRITES:
            for seat in (0, *self.others) if "{seat}" in operation.path else (0,):
                for body in operation.examples.values() or [None]:
                    body = body | {"invite": hosting["invite"] or "none"} if operation.name == "joinGame" else body
                    game_id = self.chance.choice((deal.id, deal.id, self.first.id))
                    path = operation.path.format(game_id=game_id, seat=seat, dispute_id="0-1")
                    if operation.name != "nextGame":  # after the last deal that would be a rematch
                        self.client.call(operation.method, path, body, hosting["host_token"])
                    if seat or operation.name not in TO_ITSELF:
                        self.client.call(operation.method, path, body, self.tokens[0])
        for part, body, odds in (
            ("/seats/0/token", None, 0.1),
            ("/seats/0/substitute", {"name": "Again"}, 0.05),
            ("/seats/0/forfeit", None, 0.015),
            ("/actions", {"type": "resign"}, 0.06),
            ("/start", None, 0.7),
            ("/start", {"fill": "random"}, 1),
        ):
            if self.chance.random() < odds and (reply := deal.post(part, body, 0)).status == 200:
                self.tokens[0] = reply.json.get("token") or self.tokens[0]
                self.seen[part] += 1
        if deal.view()["status"] == "finished" and deal.sheet("status") == ["playing"]:
            hosted = self.client.post(f"{deal.path}/next", None, hosting["host_token"])
            if hosted.status == 201:
                self.hosting[hosted.json["game"]["id"]] = hosted.json
            if self.chance.random() < 0.6:
                deal.post("/next", None, 0).ok()

    def take_one_step(self, deal):
        """The others do no more than come back and play."""
        view = deal.view()
        if view["status"] == "playing":
            is_silent = view["turn"] == 0 and self.silent_for
            return self.evening.wait(TURN) if is_silent else self.move(deal, view["turn"])
        if deal.sheet("status") != ["playing"]:
            return None
        finished = deal if view["status"] != "waiting" else self.deal(view["previous"])
        awaited = [seat for seat in self.others if finished is deal or view["seats"][seat]["open"]]
        if awaited:
            return finished.post("/next", None, self.chance.choice(awaited)).ok()
        back = [seat for seat in self.others if not view["seats"][seat]["vacant"]]
        return self.evening.wait(TURN) if self.is_timed else deal.post("/start", None, back[0]).ok()

    def move(self, deal, seat):
        deal.act(seat, BOTS["strong"](self.rules, deal.view(seat), self.chance)).ok()

    def check(self):
        """No other seat loses its place, its name, its token or its score."""
        sheet = self.first.sheet()
        scores = [deal["scores"] for deal in sheet["deals"] if deal["scores"]]
        assert scores[: len(self.scores)] == self.scores and sheet["status"] != "abandoned"
        assert set(sheet["forfeited"]) <= {0}
        self.scores, latest = scores, self.deal(sheet["deals"][-1]["game"])
        for seat in self.others:
            place = latest.view(seat)["seats"][seat]
            is_knocked_out = self.goal.get("knockout") and sheet["totals"][seat] >= self.goal["points"]
            assert (place["name"], place["resigned"], place["timeouts"]) == (f"Player {seat}", False, 0)
            assert is_knocked_out or not place["vacant"]
        return sheet


@pytest.mark.parametrize("database", ["sqlite"])
def test_a_sore_loser_gains_nothing_and_the_match_ends(evening, monkeypatch):
    seen, cards = Counter(), Random(0)
    monkeypatch.setattr(new_games, "secrets", SimpleNamespace(token_hex=lambda size: cards.randbytes(size).hex()))
    for seed in range(int(os.environ.get("SORE_LOSERS", 10))):
        match = Match(evening, seed, seen)
        sheet = match.play()
        assert (sheet["status"], match.first.verified()) == ("finished", "valid"), seed
        assert sheet["winners"] and not set(sheet["winners"]) & set(sheet["forfeited"])
        for line in sheet["deals"]:
            deal = match.deal(line["game"])
            if deal.view()["seats"][0]["resigned"]:
                more_is_better = "wins" in match.goal or "scoring" in match.goal
                assert line["scores"][0] == (min if more_is_better else max)(line["scores"]), seed
            seen.update(
                f"clock {one['body']['action']['type']}" for one in deal.log() if one["body"]["actor"] == "clock"
            )
    assert {"/seats/0/token", "/actions", "clock start", "clock resign", "clock forfeit"} <= seen.keys()
