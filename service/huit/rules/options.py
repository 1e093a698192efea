"""The options of a ruleset: what each accepts, and its canonical form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from huit.rules.cards import parse_rank_or_card
from huit.text import BadValue, message, quoted

Reader = Callable[[Any], Any]


@dataclass(frozen=True)
class Whole:
    low: int
    high: int

    def __call__(self, value: Any) -> int:
        if type(value) is not int or not self.low <= value <= self.high:
            raise BadValue(message("must be a whole number from {low} to {high}", low=self.low, high=self.high))
        return value


@dataclass(frozen=True)
class Choice:
    words: tuple[str, ...]

    def __call__(self, value: Any) -> str:
        word = str(value).strip().lower().replace("-", "_") if type(value) in (str, int) else None
        if word is None or word not in self.words:
            raise BadValue(message("must be one of {words}", words=", ".join(self.words)))
        return word


@dataclass(frozen=True)
class OrNull:
    read: Reader

    def __call__(self, value: Any) -> Any:
        return None if value is None else self.read(value)


@dataclass(frozen=True)
class ByCard:
    """An object whose keys are ranks, exact cards or JK."""

    read: Reader

    def __call__(self, value: Any) -> dict[str, Any]:
        table = {}
        for typed, item in _as_object(value).items():
            name = parse_rank_or_card(typed)
            if name in table:
                raise BadValue(message("names {name} twice", name=name))
            table[name] = read_field(name, self.read, item)
        return table


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise BadValue(message("must be true or false"))
    return value


def answers(value: Any) -> list[str]:
    if not isinstance(value, list):
        raise BadValue(message("must be a list of ranks or cards"))
    return list(dict.fromkeys(map(parse_rank_or_card, value)))


EFFECT_PARTS: dict[str, Reader] = {
    "wild": flag,
    "draw": Whole(1, 20),
    "skip": flag,
    "reverse": flag,
    "replay": flag,
    "stack_with": answers,
    "cancel_with": answers,
    "last": Choice(("wins", "forbidden", "draws")),
}


def effect(value: Any) -> dict[str, Any]:
    """An effect without the parts that say nothing: false, empty, or a last card that wins."""
    parts = {name: part for name, part in read_fields(EFFECT_PARTS, value).items() if part and part != "wins"}
    if len(powers := [name for name in ("draw", "skip", "reverse", "replay") if name in parts]) > 1:
        raise BadValue(message("a card has at most one of draw, skip, reverse and replay"), *powers)
    if "draw" not in parts and (lists := [name for name in ("stack_with", "cancel_with") if name in parts]):
        raise BadValue(message("only a card with draw can be answered"), *lists)
    return parts


OPTIONS: dict[str, Reader] = {
    "packs": Whole(1, 3),
    "lowest_rank": Choice(("2", "6", "7")),
    "jokers": Whole(0, 6),
    "max_players": Whole(2, 10),
    "hand_size": Whole(1, 13),
    "effects": ByCard(effect),
    "after_penalty": Choice(("play", "lose_turn")),
    "reverse_with_two": Choice(("nothing", "replay")),
    "wild_on_wild": flag,
    "max_draws": OrNull(Whole(1, 200)),
    "voluntary_draw": flag,
    "after_draw": Choice(("any", "drawn", "none")),
    "must_play_after_draw": Choice(("drawn", "any", "no")),
    "starter": Choice(("plain", "not_wild")),
    "reshuffle": flag,
    "carte": Choice(("until_caught", "until_next_move", "off")),
    "carte_penalty": Whole(1, 10),
    "points": OrNull(ByCard(Whole(0, 1000))),
}


def read_fields(readers: Mapping[str, Reader], value: Any, required: tuple[str, ...] = ()) -> dict[str, Any]:
    """Read an object's members, each with its own reader. An unknown member is an error."""
    members = _as_object(value)
    for name in members:
        if name not in readers:
            known = ", ".join(readers)
            raise BadValue(message("is unknown; choose from {known}", known=known), quoted(name)[1:-1])
    if missing := [name for name in required if name not in members]:
        raise BadValue(message("is required"), *missing)
    return {name: read_field(name, read, members[name]) for name, read in readers.items() if name in members}


def read_field(name: str, read: Reader, value: Any) -> Any:
    try:
        return read(value)
    except BadValue as error:
        raise error.under(name) from None


def _as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadValue(message("must be an object"))
    return value
