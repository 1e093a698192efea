"""The types that mypy checks and the schemas that the contract publishes name the same fields."""

import ast
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import huit
from huit.api.openapi import contract
from huit.api.responses import STATUS_OF, ProblemBody
from huit.api.schemas import disputes, entries, games, log, matches
from huit.api.schemas.actions import action
from huit.api.schemas.entries import event
from huit.record import bodies
from huit.record.formalities import DEFINITIONS
from huit.record.game import GameResult
from huit.record.matches import DealScore, ScoreSheet
from huit.referee.views import ShownGame, ShownSeat
from huit.rules.actions import ACTIONS, Action, ActionFields, ActionType
from huit.rules.deal import GivenPosition
from huit.rules.events import Event
from huit.rules.view import OwnView


@pytest.mark.parametrize(
    ("schema", "shapes"),
    [
        (games.Game, [ShownGame]),
        (games.GameResult, [GameResult]),
        (games.MatchGoal, [bodies.Goal]),
        (matches.ScoreSheet, [ScoreSheet]),
        (matches.DealScore, [DealScore]),
        (disputes.Remedy, [bodies.Remedy]),
        (games.Seat, [ShownSeat]),
        (games.You, [OwnView]),
        (games.Position, [GivenPosition]),
        (entries.Create, [bodies.Creation]),
        (entries.PreviousGame, [bodies.Previous]),
        (entries.MatchSoFar, [bodies.SoFar]),
        (log.EntryBody, [bodies.EntryBody]),
        (log.RefusalBody, [bodies.Stamp, bodies.RefusalFacts]),
        (disputes.FindingBody, [bodies.Stamp, bodies.DatedFinding]),
        (disputes.RulingBody, [bodies.Stamp, bodies.RulingFacts]),
        (log.Problem, [ProblemBody]),
    ],
)
def test_a_schema_has_the_fields_of_its_type(schema, shapes):
    assert set(schema().fields) == {name for shape in shapes for name in shape.__annotations__}


def test_each_event_has_the_fields_of_its_type():
    hints = [get_type_hints(shape) for shape in get_args(Event)]
    typed = {kind: set(fields) for fields in hints for kind in get_args(fields["type"])}
    assert typed == {kind: set(schema.fields) for kind, schema in event().variants.items()}


def test_the_table_of_actions_and_their_type_agree():
    assert tuple(ACTIONS) == get_args(ActionType)
    fields = {name for schema in action().variants.values() for name in schema.fields}
    assert fields - {"proof"} == set(Action._fields) == set(ActionFields.__annotations__)


def test_each_formality_is_published_with_the_fields_that_the_verifier_reads():
    published = entries.logged_action().variants
    assert set(DEFINITIONS) == set(get_args(bodies.FormalityType)) == published.keys() - ACTIONS.keys()
    for kind in DEFINITIONS.keys() - {"create"}:
        assert set(published[kind].fields) == {"type", *DEFINITIONS[kind].fields}


def test_the_contract_has_a_response_for_every_status():
    published = {
        int(status) for path in contract()["paths"].values() for one in path.values() for status in one["responses"]
    }
    assert set(STATUS_OF.values()) - published == {405, 416}  # another method, and a range of a static file


def test_every_code_that_is_raised_has_a_status():
    nodes = [
        node for path in Path(huit.__file__).parent.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Problem"]
    codes = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert "game_full" in codes and codes <= STATUS_OF.keys()
