"""The shuffle: fixed by a key, so that anyone can repeat it once the seed is revealed."""

import hmac
from collections.abc import Callable, Iterable

from huit.rules.cards import Card, in_pack_order

# The cards and the shuffle's number in; the new pile out, top first.
Shuffle = Callable[[Iterable[Card], int], list[Card]]


def shuffled(key: bytes, cards: Iterable[Card], number: int) -> list[Card]:
    """Each place in the pile is weighed with the HMAC-SHA256 of `number:place`, and the lightest goes on top."""
    begun = hmac.new(key, b"%d:" % number, "sha256")

    def weight(place: int) -> bytes:
        mac = begun.copy()
        mac.update(b"%d" % place)
        return mac.digest()

    pile = in_pack_order(cards)
    return [pile[place] for place in sorted(range(len(pile)), key=weight)]
