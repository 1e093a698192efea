"""The notation of `cases/*.cases`. It knows only the JSON of the API, so any runner can use it.

    an ace makes the next player draw two      the name; a blank line ends the case
    rules {"preset": "base"}                   optional
    hands AH 3C 4C | 3S 4S                     by seat
    discard 5H                                 top last
    stock KH QS                                top first
    turn 0                                     optional
    0 play AH -> cards=2,4 turn=1              SEAT ACTION -> what that seat's view then shows
    0 draw -> refused not_your_turn
    1 play 3S +3D -> top_card=3D               a card after a plus goes in `also`

No case depends on the order of a reshuffle.
"""

import json
from pathlib import Path
from typing import NamedTuple

CASE_FILES = sorted((Path(__file__).parent / "cases").glob("*.cases"))


class Step(NamedTuple):
    line: str
    seat: int
    action: dict
    refused: str | None  # the code
    shows: dict[str, str]  # what `observe` must give for each key


def read_cases(path):
    """Each case's name and lines."""
    lines = [line.strip() for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    for block in "\n".join(lines).strip().split("\n\n"):
        name, *rest = block.strip().splitlines()
        yield name, rest


def read_setup(lines):
    """The `rules` and `position` of the request that would create the case's game."""
    setup = dict(line.partition(" ")[::2] for line in lines if not line[0].isdigit())
    position = parse_position(setup["hands"], setup["discard"], setup["stock"], int(setup.get("turn", 0)))
    return json.loads(setup.get("rules", '{"preset": "base"}')), position


def read_steps(lines):
    for line in (line for line in lines if line[0].isdigit()):
        move, _, expected = line.partition("->")
        seat, *words = move.split()
        match expected.split():
            case ["refused", code]:
                yield Step(line, int(seat), parse_action(*words), code, {})
            case pairs:
                shows = dict(pair.split("=") for pair in pairs)
                if "hand" in shows:
                    shows["hand"] = ",".join(sorted(shows["hand"].split(",")))
                yield Step(line, int(seat), parse_action(*words), None, shows)


def parse_position(hands, discard, stock, turn=0):
    return {
        "hands": [hand.split() for hand in hands.split("|")],
        "discard": discard.split(),
        "stock": stock.split(),
        "turn": turn,
    }


def parse_action(kind, *words):
    action = {"type": kind}
    for word in words:
        if word == "carte":
            action["carte"] = True
        elif word.startswith("ply="):
            action["ply"] = int(word[4:])
        elif kind == "contre_carte":
            action["target"] = int(word)
        elif word.startswith("+"):
            action.setdefault("also", []).append(word[1:])
        else:
            action["suit" if "card" in action else "card"] = word
    return action


def observe(view, key):
    """One fact of a seat's view, as a case writes it."""
    if key in ("cards", "said_carte"):
        value = [int(seat[key]) for seat in view["seats"]]
    elif key == "hand":
        value = sorted(view["you"]["hand"])
    else:
        value = view[key]
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
