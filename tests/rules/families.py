"""Published rule sets of this family of games, as `rules` for a new game."""

from tests.rules.games import PRESETS

WILD, SKIP, REVERSE, REPLAY = ({name: True} for name in ("wild", "skip", "reverse", "replay"))


def _effects_of(preset):
    return PRESETS[preset].rules.options["effects"]


FAMILIES = {
    "8 Americain, plain": {
        "hand_size": 5,
        "hand_size_with": {"2": 7},
        "effects": {"8": WILD},
        "max_draws": None,
        "voluntary_draw": False,
        "carte": "off",
    },
    "8 Americain, with sets": {
        "hand_size": 8,
        "max_players": 6,
        "several": True,
        "effects": {
            "J": REVERSE,
            "10": REPLAY,
            "7": SKIP | {"several": "once"},
            "A": {"draw": 2, "stack_with": ["A"], "several": "no"},
            "8": WILD | {"several": "no"},
        },
        "after_penalty": "lose_turn",
        "after_draw": "none",
        "reverse_with_two": "replay",
    },
    "Olsen": {
        "effects": {"8": WILD},
        "several": True,
        "max_draws": 3,
        "voluntary_draw": False,
        "starter": "any",
        "carte": "off",
    },
    "Last Card": {"preset": "last_card"},
    "Mau-Mau, with answers": {
        "preset": "mau_mau",
        "effects": _effects_of("mau_mau") | {"8": SKIP | {"stack_with": ["8"]}, "A": REPLAY},
    },
    "Prsi": {"preset": "prsi"},
    "Pesten, with an open joker": {
        "preset": "pesten",
        "effects": _effects_of("pesten") | {"JK": _effects_of("pesten")["JK"] | {"names_suit": False}},
    },
}
