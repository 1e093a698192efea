"""The shuffle: fixed by a key, so that anyone can repeat it once the seed is revealed."""

import hmac
from collections.abc import Callable, Iterable

from huit.rules.cards import Card, in_pack_order

# The cards and the shuffle's number in; the new pile out, top first.
Shuffle = Callable[[Iterable[Card], int], list[Card]]


def shuffled(key: bytes, cards: Iterable[Card], number: int) -> list[Card]:
    weighed = [
        (hmac.digest(key, b"%d:%d" % (number, index), "sha256"), card)
        for index, card in enumerate(in_pack_order(cards))
    ]
    return [card for _, card in sorted(weighed)]
