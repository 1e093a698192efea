"""From a view back to a position: what the view hides is dealt at random, or inferred from its legal actions."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from huit.rules.actions import PLY
from huit.rules.cards import Card, in_pack_order, parse_card, parse_suit
from huit.rules.deal import CARD_LIST, DIRECTION, MOST_CARDS, check_cards
from huit.rules.legality import legal_actions
from huit.rules.position import DIRECTIONS, MAX_SEATS, SAFE, SAID, SEAT, SILENT, Call, Position
from huit.rules.readers import Choice, ListOf, OrNull, Reader, Whole, as_object, flag, read_field, read_fields
from huit.rules.ruleset import Ruleset
from huit.rules.shuffle import Shuffle
from huit.text import BadValue, message

_COUNT = Whole(0, MOST_CARDS)


def _with_at_least(**readers: Reader) -> Reader:
    """A view has other members too, and may gain more."""
    return lambda value: read_fields(
        readers, {name: member for name, member in as_object(value).items() if name in readers}, tuple(readers)
    )


_TABLE = _with_at_least(
    status=Choice(("playing",)),
    seq=Whole(0, 2**31),
    ply=PLY,
    seats=ListOf(_with_at_least(cards=_COUNT, said_carte=flag), most=MAX_SEATS),
    turn=SEAT,
    direction=DIRECTION,
    top_card=parse_card,
    suit=OrNull(parse_suit),
    pending_draw=Whole(0, 2**31),
    pending_skip=flag,
    stock=_COUNT,
    discard=Whole(1, MOST_CARDS),
)
_OWN_SIDE = _with_at_least(seat=SEAT, hand=CARD_LIST, legal_actions=ListOf(as_object))


def position_behind(rules: Ruleset, view: dict[str, Any], shuffle: Shuffle) -> Position:
    """Raises BadValue if no game that is being played under these rules has this view."""
    table, you = _TABLE(view), read_field("you", OrNull(_OWN_SIDE), view.get("you"))
    position = _dealt_at_random(rules, table, you, shuffle)
    if you is None:
        return position
    for guess in _after_any_draws(rules, position, you["seat"]):
        if [action.canonical() for action in legal_actions(rules, guess, you["seat"])] == you["legal_actions"]:
            return guess
    raise BadValue(message("are not those that these rules give"), "you.legal_actions")


def _dealt_at_random(rules: Ruleset, table: dict[str, Any], you: dict[str, Any] | None, shuffle: Shuffle) -> Position:
    counts = [place["cards"] for place in table["seats"]]
    in_play = [seat for seat, count in enumerate(counts) if count]
    me, hand = (you["seat"], you["hand"]) if you else (None, [])
    if len(in_play) < 2 or table["turn"] not in in_play or (me is not None and counts[me : me + 1] != [len(hand)]):
        raise BadValue(message("do not fit the rest of the view"), "seats")
    known = [*hand, table["top_card"]]
    check_cards(rules, known)
    top = rules.effects[table["top_card"]]
    if (table["pending_draw"] and not (top.draw and top.waits)) or (
        table["pending_skip"] and not (top.skip and top.waits)
    ):
        raise BadValue(message("leaves nothing waiting under these rules"), "top_card")
    # There may be fewer: a game that began from a position leaves some cards out of play.
    if sum(counts) + table["stock"] + table["discard"] > len(rules.pack):
        raise BadValue(message("it has more cards than the pack of these rules"))
    hidden = iter(shuffle((Counter(rules.pack) - Counter(known)).elements(), 0))
    hands = [hand if seat == me else islice(hidden, count) for seat, count in enumerate(counts)]
    return Position(
        hands=tuple(tuple(in_pack_order(cards)) for cards in hands),
        stock=tuple(islice(hidden, table["stock"])),
        discard=(*islice(hidden, table["discard"] - 1), table["top_card"]),
        suit=table["suit"],
        turn=table["turn"],
        direction=1 if table["direction"] == DIRECTIONS[1] else -1,
        calls=tuple(_call_of(seat, place["said_carte"], you) for seat, place in enumerate(table["seats"])),
        resigned=tuple(not count for count in counts),
        ply=table["ply"],
        pending_draw=table["pending_draw"],
        pending_skip=table["pending_skip"],
        shuffles=1,
    )


def _call_of(seat: int, said_carte: bool, you: dict[str, Any] | None) -> Call:
    """A rival whom the seat may not catch is safe."""
    if said_carte:
        return SAID
    if not (you and you["hand"]) or seat == you["seat"]:
        return SILENT
    return SILENT if {"type": "contre_carte", "target": seat} in you["legal_actions"] else SAFE


def _after_any_draws(rules: Ruleset, position: Position, seat: int) -> Iterator[Position]:
    """The rules ask only which card was drawn last, and whether the limit is reached. The fewest draws come first."""
    yield position
    if seat == position.turn:
        hand: tuple[Card, ...] = position.hands[seat]
        for draws in dict.fromkeys((1, rules.max_draws or 1)):
            yield from (position._replace(drawn=(card,) * draws) for card in dict.fromkeys(hand))
