import pytest

from huit.rules.actions import Action, read_action
from tests.rules.errors import bad_value


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "play", "card": "8C", "suit": "hearts", "carte": True},
        {"type": "play", "card": "2H"},
        {"type": "contre_carte", "target": 0},
        *({"type": kind} for kind in ("draw", "pass", "carte", "resign")),
    ],
)
def test_an_action_is_logged_without_its_ply_and_refused_with_it(fields):
    assert read_action(fields).as_sent() == fields
    action = read_action(fields | {"ply": 0})
    assert (action.canonical(), action.as_sent()) == (fields, fields | {"ply": 0})


def test_an_action_is_made_canonical():
    action = read_action({"type": "play", "card": "8♣", "suit": "cœur", "carte": False})
    assert action == Action("play", "8C", "hearts")
    assert action.canonical() == {"type": "play", "card": "8C", "suit": "hearts"}


@pytest.mark.parametrize(
    ("fields", "at_fault"),
    [
        ("draw", ()),
        ({}, ()),
        ({"type": ["draw"]}, ()),
        ({"type": "fold"}, ()),
        ({"type": "play"}, ("card",)),
        ({"type": "play", "card": "8C", "cart": True}, ("cart",)),
        ({"type": "play", "card": "8C", "carte": 1}, ("carte",)),
        ({"type": "draw", "card": "8C"}, ("card",)),
        ({"type": "draw", "ply": -1}, ("ply",)),
        ({"type": "contre_carte"}, ("target",)),
        ({"type": "contre_carte", "target": True}, ("target",)),
    ],
)
def test_a_malformed_action_is_refused_with_the_field_at_fault(fields, at_fault):
    assert bad_value(read_action, fields).fields == at_fault


def test_an_unknown_action_is_echoed():
    text = bad_value(read_action, {"type": "fold"}).text
    assert '"fold"' in text.en and '"fold"' in text.say("fr")
