"""The shuffle: fixed by a key, so that anyone can repeat it once the seed is revealed."""

from collections.abc import Callable, Iterable
from hashlib import sha256

from huit.rules.cards import Card, in_pack_order

# The cards and the shuffle's number in; the new pile out, top first.
Shuffle = Callable[[Iterable[Card], int], list[Card]]

_INNER, _OUTER = (bytes(byte ^ pad for byte in range(256)) for pad in (0x36, 0x5C))


def shuffled(key: bytes, cards: Iterable[Card], number: int) -> list[Card]:
    """Each card is weighed with HMAC-SHA256. That is spelt out, as in RFC 2104, to take in the key only once."""
    block = (key if len(key) <= 64 else sha256(key).digest()).ljust(64, b"\0")
    begun_inner, begun_outer = sha256(block.translate(_INNER) + b"%d:" % number), sha256(block.translate(_OUTER))

    def weight(index: int) -> bytes:
        inner, outer = begun_inner.copy(), begun_outer.copy()
        inner.update(b"%d" % index)
        outer.update(inner.digest())
        return outer.digest()

    pile = in_pack_order(cards)
    return [pile[index] for index in sorted(range(len(pile)), key=weight)]
