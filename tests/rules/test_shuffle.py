import hashlib

import pytest

from huit.rules.actions import DRAW
from huit.rules.deal import set_position
from huit.rules.engine import apply
from huit.rules.shuffle import shuffled
from tests.rules.games import ruleset, seeded
from tests.rules.notation import parse_position

KEY = bytes(range(32))
PACK = [rank + suit for suit in "CDHS" for rank in [*map(str, range(2, 11)), *"JQKA"]]


def weight(text):
    """HMAC-SHA256 from its definition in RFC 2104, sharing no code with the engine."""
    key = KEY.ljust(64, b"\0")
    inner = hashlib.sha256(bytes(byte ^ 0x36 for byte in key) + text.encode("ascii")).digest()
    return int(hashlib.sha256(bytes(byte ^ 0x5C for byte in key) + inner).hexdigest(), 16)


@pytest.mark.parametrize("number", [0, 1, 10])
@pytest.mark.parametrize("cards", [PACK, ["2C", "2C", "10C", "AC", "2D", "9H", "9H", "AS", "JK", "JK"], ["5H"]])
def test_the_shuffle_sorts_pack_order_by_the_published_weights(cards, number):
    places = sorted(range(len(cards)), key=lambda index: weight(f"{number}:{index}"))
    assert shuffled(KEY, reversed(cards), number) == [cards[place] for place in places]


def test_a_reshuffle_takes_the_next_number_and_leaves_out_the_top_card():
    rules, shuffle, under = ruleset(), seeded(1), PACK[13:26]
    start = set_position(rules, parse_position("2C | 3C", " ".join([*under, "5H"]), "KS"), shuffle).position
    position = apply(rules, start._replace(shuffles=4), 0, DRAW, shuffle).position
    assert (list(position.stock), position.discard, position.shuffles) == (shuffle(under, 4), ("5H",), 5)
