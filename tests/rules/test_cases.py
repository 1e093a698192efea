import re

import pytest

from huit.rules.actions import read_action
from huit.rules.options import OPTIONS
from huit.rules.refusals import Refusal, Refused
from tests.rules.games import Game, ruleset
from tests.rules.notation import CASE_FILES, observe, read_cases, read_setup, read_steps

CASES = [case for path in CASE_FILES for case in read_cases(path)]


@pytest.mark.parametrize("lines", [pytest.param(lines, id=name) for name, lines in CASES])
def test_the_engine_plays_the_case_as_written(lines):
    options, position = read_setup(lines)
    game = Game(ruleset(**options), position)
    for step in read_steps(lines):
        try:
            game.act(step.seat, read_action(step.action))
            code = None
        except Refused as refused:
            code = refused.refusal.code
        assert code == step.refused, step.line
        seen = game.view(step.seat) | {"status": "finished" if game.position.winners else "playing"}
        assert {key: observe(seen, key) for key in step.shows} == step.shows, step.line


def test_every_case_expects_something():
    assert [name for name, lines in CASES if not any(step.refused or step.shows for step in read_steps(lines))] == []


def test_every_ruling_after_the_deal_has_a_case():
    named = {int(number) for name, _ in CASES for number in re.findall(r"^R(\d+) ", name)}
    assert named == set(range(3, 20))  # R1 and R2 are in test_deal.py


def test_every_refusal_of_a_started_game_has_a_case():
    met = {step.refused for _, lines in CASES for step in read_steps(lines) if step.refused}
    assert met == {refusal.code for refusal in Refusal} - {"game_not_started", "seat_vacant"}  # no position gives these


def test_every_option_that_acts_after_the_deal_has_a_case():
    varied = {name for _, lines in CASES for name in read_setup(lines)[0]}
    assert set(OPTIONS) - varied == {"max_players", "hand_size", "hand_size_with", "lowest_rank", "starter"}
