import hmac

import pytest

from huit.rules.actions import DRAW
from huit.rules.deal import set_position
from huit.rules.play import apply
from huit.rules.shuffle import shuffled
from tests.rules.games import ruleset, seeded
from tests.rules.notation import parse_position

KEY = bytes(range(32))
PACK = [rank + suit for suit in "CDHS" for rank in [*map(str, range(2, 11)), *"JQKA"]]


@pytest.mark.parametrize("key", [KEY, b"", KEY * 2, KEY * 3], ids=len)
@pytest.mark.parametrize("number", [0, 1, 10])
@pytest.mark.parametrize("cards", [PACK, ["2C", "2C", "10C", "AC", "2D", "9H", "9H", "AS", "JK", "JK"], ["5H"]])
def test_the_shuffle_sorts_pack_order_by_the_published_weights(cards, number, key):
    places = sorted(range(len(cards)), key=lambda index: hmac.digest(key, f"{number}:{index}".encode(), "sha256"))
    assert shuffled(key, reversed(cards), number) == [cards[place] for place in places]


def test_a_reshuffle_takes_the_next_number_and_leaves_out_the_top_card():
    rules, shuffle, under = ruleset(), seeded(1), PACK[13:26]
    start = set_position(rules, parse_position("2C | 3C", " ".join([*under, "5H"]), "KS"), shuffle).position
    position = apply(rules, start._replace(shuffles=4), 0, DRAW, shuffle).position
    assert (list(position.stock), position.discard, position.shuffles) == (shuffle(under, 4), ("5H",), 5)
