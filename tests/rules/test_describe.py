import random
import re

import pytest

from huit.rules.card_names import name_cards
from huit.rules.deal import deal
from huit.rules.describe import describe, differences
from huit.rules.legality import legal_actions
from huit.rules.options import OPTIONS
from huit.rules.play import apply
from huit.rules.ruleset import Ruleset
from huit.text import LANGUAGES, BadValue
from tests.rules.errors import in_both
from tests.rules.games import PRESETS, ruleset, seeded
from tests.rules.generators import random_options, random_table

EFFECTS = ruleset().options["effects"] | {"JK": {"wild": True}, "Q": {"last": "draws"}}
KINGS = [
    {},
    *({power: True} for power in ("wild", "skip", "reverse", "replay")),
    {"wild": True, "skip": True},
    {"last": "forbidden"},
    {"last": "draws"},
    {"draw": 1},
    {"draw": 3},
    *({"draw": 3, part: [name]} for part in ("stack_with", "cancel_with") for name in ("K", "A", "AS")),
    {"draw": 3, "stack_with": ["JK"]},  # no joker answers, but the penalty still waits for a draw
    {"draw": 3, "stack_with": ["K"], "adds": False},
    {"wild": True, "names_suit": False},
    *({"skip": True, part: [name]} for part in ("stack_with", "cancel_with") for name in ("K", "7")),
    {"skip": True, "stack_with": ["JK"]},
]
VALUES = {
    "packs": [1, 2, 3],
    "lowest_rank": ["2", "6", "7"],
    "jokers": range(7),
    "max_players": range(2, 8),
    "hand_size": range(1, 14),
    "effects": [{}, {"KS": {"skip": True}}, *(EFFECTS | {"K": effect} for effect in KINGS)],
    "after_penalty": ["play", "lose_turn"],
    "reverse_with_two": ["nothing", "replay"],
    "wild_on_wild": [True, False],
    "max_draws": [1, 2, 200, None],
    "voluntary_draw": [True, False],
    "after_draw": ["any", "drawn", "none"],
    "must_play_after_draw": ["drawn", "any", "no"],
    "starter": ["plain", "not_wild", "any", "no_effect"],
    "reshuffle": [True, False],
    "carte": ["until_caught", "until_next_move", "off"],
    "carte_penalty": range(1, 11),
    "points": [None, {}, {"K": 1}, {"K": 2}, {"Q": 1}, {"KS": 1}, {"K": 1, "KS": 0}],
    "last_card_penalty": range(1, 11),
    "several": [True, False],
    "hand_size_with": [{}, {"2": 8}, {"3": 8}, {"2": 9}, {"2": 8, "3": 8}],
}


def prose(rules, language):
    return "\n".join(f"{part.title.say(language)}: {part.text.say(language)}" for part in describe(rules))


def course_of_play(rules, players, seed):
    """What a short seeded game offers and tells, step by step."""
    chance, shuffle = random.Random(seed), seeded(seed)
    outcome = deal(rules, players, 0, shuffle)
    course = [outcome.events]
    while not outcome.position.winners and len(course) < 60:
        actions = legal_actions(rules, outcome.position, outcome.position.turn)
        outcome = apply(rules, outcome.position, outcome.position.turn, chance.choice(actions), shuffle)
        course.append((actions, outcome.events))
    return course


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("option", OPTIONS)
def test_each_value_of_an_option_has_a_text_of_its_own(option, language):
    texts = {prose(ruleset(**{"effects": EFFECTS, option: value}), language) for value in VALUES[option]}
    assert len(texts) == len(VALUES[option])


def test_under_random_rules_an_option_that_leaves_the_text_alone_leaves_play_alone():
    compared = 0
    for seed in range(200):
        chance = random.Random(seed)
        rules, players = random_table(chance)
        ours = {language: _said(describe(rules), language) for language in LANGUAGES}
        for option, value in random_options(chance).items():
            if value == rules.options.get(option):
                continue
            try:
                other = Ruleset.parse(rules.options | {option: value})
                other.check_deal(players)
            except BadValue:
                continue
            theirs = describe(other)
            if any(ours[language] == _said(theirs, language) for language in LANGUAGES):
                assert course_of_play(rules, players, seed) == course_of_play(other, players, seed), (seed, option)
                compared += 1
    assert compared > 50


def _said(paragraphs, language):
    return [(part.title.say(language), part.text.say(language)) for part in paragraphs]


def test_any_rules_give_every_section_in_order_and_in_whole_sentences():
    tables = [random_table(random.Random(seed))[0] for seed in range(100)]
    for rules in [*(preset.rules for preset in PRESETS.values()), *tables]:
        paragraphs = describe(rules)
        sections = [part.section for part in paragraphs]
        assert sections == sorted(sections)
        assert set(sections) == {"I", "II.A", "II.B", "II.C", "II.D", "III"}
        for text in (part.text.say(language) for part in paragraphs for language in LANGUAGES):
            assert text[0].isupper() and text.endswith(".")
            assert not re.search(r"None|[{}_]|  |\b1 (cards|cartes)", text)


def test_cards_that_are_not_in_the_pack_are_not_described():
    effects = {"A": {"draw": 2, "stack_with": ["A"]}}
    absent = {"2": {"draw": 1}, "JK": {"wild": True}, "A": {"draw": 2, "stack_with": ["A", "2"], "cancel_with": ["3"]}}
    plain = ruleset(lowest_rank="7", effects=effects, points={"K": 1})
    assert describe(ruleset(lowest_rank="7", effects=absent, points={"K": 1, "JK": 50})) == describe(plain)


def test_the_base_game_has_a_paragraph_for_each_special_rank():
    special = {part.title.en: part.text for part in describe(ruleset()) if part.section == "III"}
    assert list(special) == ["7s", "8s", "10s", "Jacks", "Aces"]
    assert in_both(special["Aces"]) == (
        "The next player draws 2 cards at once, and then takes their turn as usual.",
        "Le joueur suivant pioche aussitôt 2 cartes, puis joue normalement.",
    )


def test_the_number_of_players_is_what_the_pack_can_seat():
    assert "for 2 to 4 players" in prose(ruleset(lowest_rank="7"), "en")


def test_cards_are_named_by_rank_where_that_is_shorter():
    cards = ["2C", "2D", "2H", "QH", "AC", "AD", "AH", "AS", "JK"]
    assert in_both(name_cards(cards)) == (
        "2s (except the 2 of spades), the queen of hearts, aces and jokers",
        "les 2 (sauf le 2 de pique), la dame de cœur, les as et les jokers",
    )
    assert in_both(name_cards(["AS", "JK"], either=True)) == (
        "the ace of spades or a joker",
        "l'as de pique ou un joker",
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("power", [{"draw": 2}, {"skip": True}, {"reverse": True}])
def test_each_way_of_going_together_has_a_text_of_its_own(power, language):
    tables = [ruleset(several=True, effects={"K": power | {"several": way}}) for way in ("each", "once", "no")]
    assert len({prose(rules, language) for rules in tables}) == 3


def test_differences_are_the_sentences_that_came_and_went():
    effects = ruleset().options["effects"] | {"2": {"draw": 2}, "7": {}}
    found = differences(ruleset(hand_size=5, effects=effects), ruleset())
    assert [(one.title.en, one.text.en, one.instead_of.en) for one in found] == [
        ("Set-up", "Each player is dealt 5 cards.", "Each player is dealt 7 cards."),
        (
            "2s",
            "The next player draws 2 cards at once, and then takes their turn as usual.",
            "",
        ),
        ("7s", "This card has no effect.", "The next player misses their turn."),
    ]


def test_under_random_rules_an_option_that_changes_the_text_is_told_as_a_difference():
    told = 0
    for seed in range(60):
        chance = random.Random(seed)
        rules = random_table(chance)[0]
        for option, value in random_options(chance).items():
            try:
                other = Ruleset.parse(rules.options | {option: value})
            except BadValue:
                continue
            assert bool(differences(other, rules)) == (prose(other, "en") != prose(rules, "en")), (seed, option)
            told += bool(differences(other, rules))
    assert told > 300
