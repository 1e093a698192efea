"""The presets, written out a second time from the manual's table."""

import pytest

from tests.rules.games import PRESETS

WILD, SKIP, REVERSE, REPLAY = ({name: True} for name in ("wild", "skip", "reverse", "replay"))
NEVER_LAST = {"last": "forbidden"}
COURTS = dict.fromkeys("JQK", 10)

BASE = {
    "packs": 1,
    "lowest_rank": "2",
    "jokers": 0,
    "max_players": 5,
    "hand_size": 7,
    "effects": {"8": WILD, "A": {"draw": 2}, "J": REVERSE, "10": REPLAY, "7": SKIP},
    "after_penalty": "play",
    "reverse_with_two": "nothing",
    "wild_on_wild": True,
    "max_draws": 1,
    "voluntary_draw": True,
    "after_draw": "any",
    "must_play_after_draw": "drawn",
    "starter": "plain",
    "reshuffle": True,
    "carte": "until_caught",
    "carte_penalty": 2,
    "points": None,
}
DIFFERENCES = {
    "base": {},
    "cumul": {
        "effects": BASE["effects"]
        | {
            "A": {"draw": 2, "stack_with": ["A"], "cancel_with": ["8"]},
            "2": {"draw": 2},
            "10": REPLAY | {"last": "draws"},
        },
        "after_penalty": "lose_turn",
        "must_play_after_draw": "no",
    },
    "jokers": {
        "jokers": 2,
        "hand_size": 8,
        "effects": {"8": WILD, "JK": WILD | {"draw": 5}, "2": {"draw": 2}, "2S": {"draw": 4}, "J": SKIP, "AS": REVERSE},
        "after_penalty": "lose_turn",
        "after_draw": "drawn",
        "must_play_after_draw": "no",
        "points": {"JK": 50, "8": 25, "2S": 25, "2": 15, "A": 15} | COURTS | dict.fromkeys([*"345679", "10"], 5),
    },
    "crazy_eights": {
        "hand_size": 5,
        "effects": {"8": WILD},
        "max_draws": None,
        "must_play_after_draw": "no",
        "reshuffle": False,
        "carte": "off",
        "points": {str(number): number for number in range(2, 11)} | {"8": 50, "A": 1} | COURTS,
    },
    "mau_mau": {
        "lowest_rank": "7",
        "hand_size": 5,
        "effects": {"J": WILD, "7": {"draw": 2, "stack_with": ["7"]}, "8": SKIP},
        "after_penalty": "lose_turn",
        "after_draw": "drawn",
        "must_play_after_draw": "no",
        "starter": "not_wild",
    },
    "pesten": {
        "jokers": 2,
        "effects": {
            "J": WILD | NEVER_LAST,
            "2": {"draw": 2, "stack_with": ["2", "JK"]} | NEVER_LAST,
            "JK": WILD | {"draw": 5, "stack_with": ["2", "JK"]} | NEVER_LAST,
            "7": REPLAY | NEVER_LAST,
            "8": SKIP | NEVER_LAST,
            "A": REVERSE | NEVER_LAST,
        },
        "reverse_with_two": "replay",
        "after_draw": "drawn",
        "must_play_after_draw": "no",
    },
    "prsi": {
        "lowest_rank": "7",
        "hand_size": 5,
        "effects": {"Q": WILD, "7": {"draw": 2, "stack_with": ["7"]}, "A": SKIP | {"stack_with": ["A"]}},
        "after_penalty": "lose_turn",
        "after_draw": "none",
        "carte": "off",
    },
    "last_card": {
        "effects": {
            "A": WILD,
            "2": {"draw": 2, "stack_with": ["2"]},
            "5": {"draw": 5, "stack_with": ["5"]},
            "10": SKIP | {"several": "once"},
            "J": REPLAY,
        },
        "several": True,
        "after_penalty": "lose_turn",
        "starter": "no_effect",
        "carte": "until_next_move",
    },
}


@pytest.mark.parametrize("name", DIFFERENCES)
def test_a_preset_differs_from_base_as_the_manual_says(name):
    assert PRESETS[name].rules.options == BASE | DIFFERENCES[name]
