"""Pieces of sentences in both languages: lists, counts and the names of cards."""

from collections.abc import Collection, Iterable, Sequence

from huit.rules.cards import JOKER, RANK_OF, RANKS, SUIT_OF, SUITS_IN_FRENCH, Card, in_pack_order
from huit.text import Text

_RANK_NAMES = {
    "J": Text("jack", "valet"),
    "Q": Text("queen", "dame"),
    "K": Text("king", "roi"),
    "A": Text("ace", "as"),
    JOKER: Text("joker", "joker"),
}


def joined(parts: Iterable[Text | None], between: str = " ") -> Text:
    kept = [part for part in parts if part]
    return Text(between.join(part.en for part in kept), between.join(part.fr for part in kept))


def listed(parts: Sequence[Text], *, either: bool = False) -> Text:
    """`a, b and c`, or `a, b or c`."""
    if len(parts) == 1:
        return parts[0]
    return joined([joined(parts[:-1], ", "), Text("or", "ou") if either else Text("and", "et"), parts[-1]])


def capitalised(text: Text) -> Text:
    return Text(text.en[0].upper() + text.en[1:], text.fr[0].upper() + text.fr[1:])


def count_of_cards(count: int) -> Text:
    return Text("one card", "une carte") if count == 1 else Text(f"{count} cards", f"{count} cartes")


def name_cards(cards: Collection[Card], *, either: bool = False) -> Text:
    """`aces and the 2 of spades`, or with `either`, `an ace or the 2 of spades`. There must be at least one."""
    names: list[Text] = []
    for rank in (*RANKS, JOKER):
        named = in_pack_order({card for card in cards if RANK_OF[card] == rank})
        others = [card for card in SUIT_OF if RANK_OF[card] == rank and card not in named]
        if not named or len(others) > 1:
            names += map(name_card, named)
            continue
        name = _any_of(rank) if either else _all_of(rank)
        for other in map(name_card, others):
            name = Text(f"{name.en} (except {other.en})", f"{name.fr} (sauf {other.fr})")
        names.append(name)
    return listed(names, either=either)


def contracted(french: str) -> str:
    """`de le 5` becomes `du 5`, and `à le 5` becomes `au 5`."""
    return french.replace(" de le ", " du ").replace(" à le ", " au ")


def _name_rank(rank: str) -> Text:
    return _RANK_NAMES.get(rank, Text(rank, rank))


def _all_of(rank: str) -> Text:
    name = _name_rank(rank)
    return Text(f"{name.en}s", f"les {name.fr}" + ("s" if rank in ("J", "Q", "K", JOKER) else ""))


def _any_of(rank: str) -> Text:
    name = _name_rank(rank)
    return Text(f"{'an' if rank in ('8', 'A') else 'a'} {name.en}", f"{'une' if rank == 'Q' else 'un'} {name.fr}")


def name_card(card: Card) -> Text:
    if card == JOKER:
        return Text("the joker", "le joker")
    name, suit = _name_rank(RANK_OF[card]), SUIT_OF[card]
    article = {"Q": "la ", "A": "l'"}.get(RANK_OF[card], "le ")
    return Text(f"the {name.en} of {suit}", f"{article}{name.fr} de {SUITS_IN_FRENCH[suit]}")
