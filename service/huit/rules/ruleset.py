"""A ruleset: every option resolved, and each card's effect worked out."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, Literal

from huit.rules.cards import JOKER, RANK_OF, Card, in_pack_order, make_pack
from huit.rules.options import Options, read_options
from huit.rules.readers import as_object
from huit.rules.versions import check_engine, engine_for
from huit.text import BadValue, message


@dataclass(frozen=True, slots=True)
class Effect:
    wild: bool = False
    draw: int = 0
    skip: bool = False
    reverse: bool = False
    replay: bool = False
    stack_with: frozenset[Card] = frozenset()
    cancel_with: frozenset[Card] = frozenset()
    last: Literal["wins", "forbidden", "draws"] = "wins"
    waits: bool = False  # the penalty has answers, so it is left pending
    adds: bool = True  # as an answer, it adds its own `draw` to the waiting penalty


PLAIN = Effect()


@dataclass(frozen=True, slots=True)
class Ruleset:
    options: Options
    pack: tuple[Card, ...]
    effects: dict[Card, Effect]  # for each card of the pack
    points: dict[Card, int] | None
    max_players: int
    hand_size: int
    after_penalty: Literal["play", "lose_turn"]
    reverse_with_two: Literal["nothing", "replay"]
    wild_on_wild: bool
    max_draws: int | None
    voluntary_draw: bool
    after_draw: Literal["any", "drawn", "none"]
    must_play_after_draw: Literal["drawn", "any", "no"]
    starter: Literal["plain", "not_wild"]
    reshuffle: bool
    carte: Literal["until_caught", "until_next_move", "off"]
    carte_penalty: int
    engine: int = 1
    last_card_penalty: int = 1
    wild_cards: frozenset[Card] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "wild_cards", frozenset(card for card, effect in self.effects.items() if effect.wild))

    @classmethod
    def parse(cls, typed: Any, engine: int | None = None) -> "Ruleset":
        """Read a complete set of options. Raises BadValue, naming them, if they cannot make a game.

        A stored game gives its `engine`. A new one gets the lowest that will do.
        """
        options = read_options(typed)
        if engine is not None:
            check_engine(options, engine)
        plain = as_object(dict(options))
        pack = make_pack(plain.pop("packs"), plain.pop("lowest_rank"), plain.pop("jokers"))
        effects, points = plain.pop("effects"), plain.pop("points")
        resolved = {name: _resolve_effect(parts, pack) for name, parts in effects.items()}
        rules = cls(
            options=options,
            engine=engine or engine_for(options),
            pack=pack,
            effects={card: resolved.get(key_for(card, resolved), PLAIN) for card in pack},
            points=None if points is None else {card: points.get(key_for(card, points), 0) for card in pack},
            **plain,
        )
        rules._check_effects()
        return rules

    @property
    def scores_resignations(self) -> bool:
        """R18."""
        return self.engine >= 2 and self.points is not None

    @property
    def fewest_points_win(self) -> bool:
        """R13. Otherwise, the fewest cards do."""
        return self.engine >= 2 and self.points is not None

    @property
    def clock_draws_once(self) -> bool:
        """R19."""
        return self.engine >= 2

    def may_start(self, card: Card) -> bool:
        return self.effects[card] == PLAIN if self.starter == "plain" else not self.effects[card].wild

    def check_deal(self, players: int) -> None:
        if len(self.pack) - players * self.hand_size < 2:
            raise BadValue(
                message(
                    "{players} hands of {hand_size} leave fewer than two of the {count} cards",
                    players=players,
                    hand_size=self.hand_size,
                    count=len(self.pack),
                ),
                "hand_size",
                "packs",
                "lowest_rank",
            )
        if not any(map(self.may_start, self.effects)):
            raise BadValue(message("no card in the pack may start the discard"), "effects", "starter")

    def _check_effects(self) -> None:
        if JOKER in self.effects and not self.effects[JOKER].wild:
            raise BadValue(message('a joker has no suit, so its effect must be {"wild": true}'), "jokers", "effects.JK")
        for card, effect in self.effects.items():
            if not effect.waits:
                continue
            path = f"effects.{key_for(card, as_object(self.options['effects']))}"
            if both := in_pack_order(effect.stack_with & effect.cancel_with):
                raise BadValue(
                    message("{card} cannot both stack on the penalty and cancel it", card=both[0]),
                    f"{path}.stack_with",
                    f"{path}.cancel_with",
                )
            if idle := in_pack_order(other for other in effect.stack_with if not self.effects[other].draw):
                raise BadValue(
                    message("{card} would stack on the penalty, but has no draw of its own", card=idle[0]),
                    f"{path}.stack_with",
                )


def key_for(card: Card, table: Container[str]) -> str:
    """An exact card wins over its rank."""
    return card if card in table else RANK_OF[card]


def _resolve_effect(parts: dict[str, Any], pack: tuple[Card, ...]) -> Effect:
    answers: dict[str, Any] = {
        name: frozenset(card for card in pack if card in parts[name] or RANK_OF[card] in parts[name])
        for name in ("stack_with", "cancel_with")
        if name in parts
    }
    return Effect(**(parts | answers), waits=bool(answers))
