"""The shuffle: fixed by a key, so that anyone can repeat it once the seed is revealed."""

import hmac
from collections.abc import Callable, Iterable

from huit.rules.cards import Card, in_pack_order

# The cards and the shuffle's number in; the new pile out, top first.
Shuffle = Callable[[Iterable[Card], int], list[Card]]


def shuffled(key: bytes, cards: Iterable[Card], number: int) -> list[Card]:
    """Each place in the pile is weighed with HMAC-SHA256, and the lightest goes on top."""
    pile = in_pack_order(cards)
    weights = [hmac.digest(key, b"%d:%d" % (number, place), "sha256") for place in range(len(pile))]
    return [card for _, card in sorted(zip(weights, pile, strict=True))]
