"""Whatever JSON reaches a parser, it gives a canonical value or raises BadValue."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from huit.rules.actions import read_action
from huit.rules.cards import CARDS, RANKS, SUITS, parse_card, parse_rank_or_card, parse_suit
from huit.rules.describe import describe
from huit.rules.options import EFFECT_PARTS, OPTIONS
from huit.rules.ruleset import Ruleset
from huit.text import BadValue
from tests.rules.games import PRESETS

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)

names = st.sampled_from([*RANKS, "2S", "AS", "8H", "JK", "t", "joker"])
texts = names | st.text("0128TJKAtjCDHSh♥♣œ \ufe0f\0\ud800", max_size=4) | st.text(max_size=12)
scalars = st.none() | st.booleans() | st.integers(-1, 21) | st.integers() | st.floats() | texts
anything = scalars | st.lists(scalars, max_size=2) | st.dictionaries(texts, scalars | st.lists(scalars), max_size=2)
parts = st.just(True) | st.integers(1, 3) | st.lists(names, max_size=2) | st.sampled_from(["forbidden", "draws"])
effects = st.dictionaries(st.sampled_from([*EFFECT_PARTS]), parts | anything, max_size=3)
penalties = st.fixed_dictionaries(
    {"draw": st.just(2)},
    optional={
        "wild": st.booleans(),
        "stack_with": st.lists(names, max_size=2),
        "cancel_with": st.lists(names, max_size=2),
    },
)
changes = st.dictionaries(st.sampled_from([*OPTIONS]) | texts, anything, max_size=2) | st.fixed_dictionaries(
    {"effects": st.dictionaries(names, effects | penalties, max_size=3)},
    optional={"jokers": st.integers(0, 2), "points": st.dictionaries(names, scalars, max_size=2)},
)
actions = st.fixed_dictionaries(
    {"type": st.sampled_from(["play", "draw", "contre_carte"]) | anything},
    optional=dict.fromkeys(["card", "suit", "carte", "target", "ply"], anything),
)


def attempt(parse, typed):
    """The value read, or None after a refusal that is safe to print."""
    try:
        return parse(typed)
    except BadValue as error:
        assert all(text.isprintable() for text in (error.text.en, error.text.say("fr"), *error.fields))
        return None


@seeded
@given(texts | anything)
def test_any_value_is_a_card_a_rank_a_suit_or_a_bad_value(typed):
    assert attempt(parse_card, typed) in (None, *CARDS)
    assert attempt(parse_rank_or_card, typed) in (None, *CARDS, *RANKS)
    assert attempt(parse_suit, typed) in (None, *SUITS)


@seeded
@given(st.sampled_from(sorted(PRESETS)), changes)
def test_any_change_to_a_preset_is_a_ruleset_or_a_bad_value(preset, change):
    if rules := attempt(Ruleset.parse, PRESETS[preset].rules.options | change):
        assert Ruleset.parse(rules.options) == rules
        assert describe(rules)


@seeded
@given(anything)
def test_a_stray_value_is_not_a_ruleset(typed):
    assert attempt(Ruleset.parse, typed) is None


@seeded
@given(actions | anything)
def test_any_value_is_an_action_or_a_bad_value(typed):
    if action := attempt(read_action, typed):
        assert read_action(action.as_sent()) == action
