"""The shuffle: fixed by a key, so that anyone can repeat it once the seed is revealed."""

import hmac
from collections.abc import Callable, Iterable

from huit.rules.cards import Card, in_pack_order

# The cards and the shuffle's number in; the new pile out, top first.
Shuffle = Callable[[Iterable[Card], int], list[Card]]


def shuffled(key: bytes, cards: Iterable[Card], number: int) -> list[Card]:
    begun = hmac.new(key, b"%d:" % number, "sha256")  # a copy costs less than taking in the key again

    def weight(index: int) -> bytes:
        mac = begun.copy()
        mac.update(b"%d" % index)
        return mac.digest()

    pile = in_pack_order(cards)
    return [pile[index] for index in sorted(range(len(pile)), key=weight)]
