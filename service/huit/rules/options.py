"""The options of a ruleset: what each accepts, its canonical form, and the engine that it needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from huit.rules.cards import parse_rank_or_card
from huit.rules.position import MAX_SEATS
from huit.rules.readers import Choice, OrNull, Reader, Whole, as_object, flag, read_field, read_fields
from huit.text import BadValue, message

Options = dict[str, object]  # canonical, as a game stores them


@dataclass(frozen=True)
class Added:
    """An option, or a part of an effect, that came with a later engine.

    Its default is the behaviour from before. It is left out while it has that value, so no older game changes.
    """

    read: Reader
    default: object
    engine: int

    def __call__(self, value: Any) -> Any:
        return self.read(value)


@dataclass(frozen=True)
class ByCard:
    """An object whose keys are ranks, exact cards or JK."""

    read: Reader

    def __call__(self, value: Any) -> dict[str, object]:
        table = {}
        for typed, item in as_object(value).items():
            name = parse_rank_or_card(typed)
            if name in table:
                raise BadValue(message("names {name} twice", name=name))
            table[name] = read_field(name, self.read, item)
        return table


def answers(value: Any) -> list[str]:
    if not isinstance(value, list):
        raise BadValue(message("must be a list of ranks or cards"))
    return list(dict.fromkeys(map(parse_rank_or_card, value)))


ANSWERS = ("stack_with", "cancel_with")
EFFECT_PARTS: dict[str, Reader] = {
    "wild": flag,
    "draw": Whole(1, 20),
    "skip": flag,
    "reverse": flag,
    "replay": flag,
    "stack_with": answers,
    "cancel_with": answers,
    "last": Choice(("wins", "forbidden", "draws")),
    "adds": Added(flag, default=True, engine=2),
    "several": Added(Choice(("each", "once", "no")), default="each", engine=3),
    "names_suit": Added(flag, default=True, engine=3),
}


def effect(value: Any) -> Options:
    """An effect without the parts that say nothing: false, empty, a last card that wins, or a default."""
    parts = {
        name: part
        for name, part in _without_defaults(EFFECT_PARTS, read_fields(EFFECT_PARTS, value)).items()
        if isinstance(EFFECT_PARTS[name], Added) or part not in (False, [], "wins")
    }
    if len(powers := [name for name in ("draw", "skip", "reverse", "replay") if name in parts]) > 1:
        raise BadValue(message("a card has at most one of draw, skip, reverse and replay"), *powers)
    if "draw" not in parts and "skip" not in parts and (lists := [name for name in ANSWERS if name in parts]):
        raise BadValue(message("only a card with draw or skip can be answered"), *lists)
    if "draw" not in parts and "adds" in parts:
        raise BadValue(message("only a card with draw has a number to add"), "adds")
    if "wild" not in parts and "names_suit" in parts:
        raise BadValue(message("only a wild card has a suit to name"), "names_suit")
    return parts


HAND_SIZE = Whole(1, 13)
BY_PLAYERS: dict[str, Reader] = {str(players): HAND_SIZE for players in range(2, MAX_SEATS + 1)}


def hand_sizes(value: Any) -> Options:
    return read_fields(BY_PLAYERS, value)


OPTIONS: dict[str, Reader] = {
    "packs": Whole(1, 3),
    "lowest_rank": Choice(("2", "6", "7")),
    "jokers": Whole(0, 6),
    "max_players": Whole(2, 10),
    "hand_size": HAND_SIZE,
    "effects": ByCard(effect),
    "after_penalty": Choice(("play", "lose_turn")),
    "reverse_with_two": Choice(("nothing", "replay")),
    "wild_on_wild": flag,
    "max_draws": OrNull(Whole(1, 200)),
    "voluntary_draw": flag,
    "after_draw": Choice(("any", "drawn", "none")),
    "must_play_after_draw": Choice(("drawn", "any", "no")),
    "starter": Choice(("plain", "not_wild", "any", "no_effect")),
    "reshuffle": flag,
    "carte": Choice(("until_caught", "until_next_move", "off")),
    "carte_penalty": Whole(1, 10),
    "points": OrNull(ByCard(Whole(0, 1000))),
    "last_card_penalty": Added(Whole(1, 10), default=1, engine=2),
    "several": Added(flag, default=False, engine=3),
    "hand_size_with": Added(hand_sizes, default={}, engine=3),
}
REQUIRED_OPTIONS = tuple(name for name, read in OPTIONS.items() if not isinstance(read, Added))


def read_options(typed: Any) -> Options:
    return _without_defaults(OPTIONS, read_fields(OPTIONS, typed, REQUIRED_OPTIONS))


def later_engines(options: Options) -> Iterator[int]:
    """For each thing in these options that engine 1 does not know, the engine that it came with."""
    effects = as_object(options["effects"]).values()
    used = [OPTIONS[name] for name in options] + [EFFECT_PARTS[name] for parts in effects for name in parts]
    yield from (read.engine for read in used if isinstance(read, Added))
    # These two are later uses of options that engine 1 has.
    if options["starter"] in ("any", "no_effect"):
        yield 3
    if any("skip" in parts and name in parts for parts in effects for name in ANSWERS):
        yield 3


def _without_defaults(readers: Mapping[str, Reader], values: Options) -> Options:
    defaults = {name: read.default for name, read in readers.items() if isinstance(read, Added)}
    return {name: value for name, value in values.items() if name not in defaults or value != defaults[name]}
