import pytest

from huit.rules.options import OPTIONS
from huit.rules.ruleset import Ruleset
from tests.rules.errors import bad_value
from tests.rules.games import ruleset

WILD_JOKER = {"JK": {"wild": True}}
BOUNDS = {
    "packs": (1, 3),
    "jokers": (0, 6),
    "max_players": (2, 10),
    "hand_size": (1, 13),
    "max_draws": (1, 200),
    "carte_penalty": (1, 10),
}


def refusal_of(players=2, **options):
    return bad_value(lambda: ruleset(**options).check_deal(players))


@pytest.mark.parametrize(("name", "bounds"), BOUNDS.items())
def test_a_number_is_accepted_up_to_its_bounds_and_no_further(name, bounds):
    low, high = bounds
    assert [ruleset(effects=WILD_JOKER, **{name: value}).options[name] for value in bounds] == [low, high]
    for value in (low - 1, high + 1, True, float(high), str(high)):
        error = refusal_of(effects=WILD_JOKER, **{name: value})
        assert error.fields == (name,)
        assert f"from {low} to {high}" in error.text.en


def test_draws_and_points_are_accepted_up_to_their_bounds():
    rules = ruleset(effects={"2": {"draw": 1}, "3": {"draw": 20}}, points={"2": 0, "3": 1000})
    assert [(rules.effects[card].draw, rules.points[card]) for card in ("2H", "3H")] == [(1, 0), (20, 1000)]


@pytest.mark.parametrize("name", OPTIONS)
def test_every_option_is_typed(name):
    assert refusal_of(**{name: ["nonsense"]}).fields == (name,)


@pytest.mark.parametrize("name", ruleset().options)
def test_every_option_of_engine_1_is_required(name):
    others = {key: value for key, value in ruleset().options.items() if key != name}
    assert bad_value(Ruleset.parse, others).fields == (name,)


def test_an_unknown_option_or_word_is_answered_with_the_choices():
    assert "packs, lowest_rank, jokers" in refusal_of(hand=5).text.en
    assert "play, lose_turn" in refusal_of(after_penalty="skip").text.en


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ({"hand": 5}, ["hand"]),
        ({"lowest_rank": "5"}, ["lowest_rank"]),
        ({"carte": False}, ["carte"]),
        ({"reshuffle": "no"}, ["reshuffle"]),
        ({"hand_size": None}, ["hand_size"]),
        ({"hand_size_with": {"1": 5}}, ["hand_size_with.1"]),
        ({"hand_size_with": {"2": 14}}, ["hand_size_with.2"]),
        ({"effects": {"8": {"several": "twice"}}}, ["effects.8.several"]),
        ({"points": {"K": -1}}, ["points.K"]),
        ({"points": {"K": 1001}}, ["points.K"]),
        ({"effects": {"V": {}}}, ["effects"]),
        ({"effects": {"10": {}, "T": {}}}, ["effects"]),
        ({"effects": {"8": True}}, ["effects.8"]),
        ({"effects": {"8": {"wilde": True}}}, ["effects.8.wilde"]),
        ({"effects": {"8": {"last": "loses"}}}, ["effects.8.last"]),
        ({"effects": {"A": {"draw": 0}}}, ["effects.A.draw"]),
        ({"effects": {"A": {"draw": 21}}}, ["effects.A.draw"]),
        ({"effects": {"A": {"draw": 2, "stack_with": "A"}}}, ["effects.A.stack_with"]),
    ],
)
def test_a_bad_value_is_refused_by_its_path(options, fields):
    assert list(refusal_of(**options).fields) == fields


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ({"jokers": 1}, ["jokers", "effects.JK"]),
        ({"jokers": 1, "effects": {"JK": {"draw": 2}}}, ["jokers", "effects.JK"]),
        ({"effects": {"A": {"draw": 2, "skip": True}}}, ["effects.A.draw", "effects.A.skip"]),
        ({"effects": {"A": {"reverse": True, "replay": True}}}, ["effects.A.reverse", "effects.A.replay"]),
        ({"effects": {"A": {"stack_with": ["2"]}, "2": {"draw": 2}}}, ["effects.A.stack_with"]),
        ({"effects": {"A": {"replay": True, "cancel_with": ["8"]}}}, ["effects.A.cancel_with"]),
        ({"effects": {"A": {"skip": True, "stack_with": ["2"]}, "2": {"draw": 2}}}, ["effects.A.stack_with"]),
        ({"effects": {"A": {"skip": True}, "2": {"draw": 2, "stack_with": ["A"]}}}, ["effects.2.stack_with"]),
        ({"effects": {"A": {"skip": True, "stack_with": ["A"], "adds": False}}}, ["effects.A.adds"]),
        ({"hand_size_with": {"5": 13}}, ["hand_size_with.5", "packs", "lowest_rank"]),
        ({"effects": {"8": {"names_suit": False}}}, ["effects.8.names_suit"]),
        ({"players": 3, "lowest_rank": "7", "hand_size_with": {"3": 11}}, ["hand_size_with.3", "packs", "lowest_rank"]),
        ({"effects": {"AS": {"draw": 2, "stack_with": ["K"]}}}, ["effects.AS.stack_with"]),
        ({"effects": {"A": {"draw": 2, "stack_with": ["A"]}, "AS": {"skip": True}}}, ["effects.A.stack_with"]),
        (
            {"effects": {"A": {"draw": 2, "stack_with": ["A"], "cancel_with": ["AS"]}}},
            ["effects.A.stack_with", "effects.A.cancel_with"],
        ),
        ({"players": 5, "lowest_rank": "7"}, ["hand_size", "packs", "lowest_rank"]),
        ({"players": 3, "lowest_rank": "7", "hand_size": 11}, ["hand_size", "packs", "lowest_rank"]),
        (
            {"lowest_rank": "7", "effects": {rank: {"skip": True} for rank in ["10", *"789JQKA"]}},
            ["effects", "starter"],
        ),
    ],
)
def test_options_that_cannot_make_a_game_are_named(options, fields):
    assert list(refusal_of(**options).fields) == fields


def test_the_deal_must_leave_two_cards():
    ruleset(hand_size=10).check_deal(5)
    assert "fewer than two of the 53 cards" in refusal_of(4, hand_size=13, jokers=1, effects=WILD_JOKER).text.en


def test_a_table_is_refused_if_it_could_not_be_started_without_someone():
    for options, field in [({"hand_size_with": {"4": 13}}, "hand_size_with.4"), ({"hand_size": 13}, "hand_size")]:
        options = {"hand_size_with": {"5": 4}} | options
        assert (refusal_of(5, **options).fields[0], ruleset(**options).most_players) == (field, 3)


def test_where_cards_go_singly_a_rule_about_several_makes_none_special():
    assert [ruleset(several=on, effects={"9": {"several": "no"}}).may_start("9H") for on in (False, True)] == [
        True,
        False,
    ]


def test_cards_that_are_not_in_the_pack_cause_no_conflict():
    rules = ruleset(lowest_rank="7", effects={"A": {"draw": 2, "stack_with": ["A", "2"]}, "JK": {"skip": True}})
    assert rules.effects["AH"].stack_with == {"AC", "AD", "AH", "AS"}


def test_options_are_stored_in_one_form_however_they_were_typed():
    rules = ruleset(
        lowest_rank=7,
        after_penalty=" Lose-Turn ",
        effects={
            "t": {"replay": True, "wild": False, "last": "wins"},
            "a♠": {"draw": 2, "stack_with": [], "cancel_with": [8, "8", "k"]},
        },
    )
    assert (rules.options["lowest_rank"], rules.options["after_penalty"]) == ("7", "lose_turn")
    assert rules.options["effects"] == {"10": {"replay": True}, "AS": {"draw": 2, "cancel_with": ["8", "K"]}}
    assert Ruleset.parse(rules.options) == rules
