"""A ruleset: every option resolved, and each card's effect worked out."""

from collections.abc import Collection, Container
from dataclasses import dataclass, field
from typing import Any, Literal

from huit.rules.card_names import name_cards
from huit.rules.cards import JOKER, RANK_OF, Card, in_pack_order, make_pack
from huit.rules.options import ANSWERS, Options, read_options
from huit.rules.readers import as_object
from huit.rules.versions import check_engine, engine_for
from huit.text import BadValue, Text, message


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
    waits: bool = False  # the penalty or the skip has answers, so it is left pending
    adds: bool = True  # as an answer, it adds its own `draw` to the waiting penalty
    several: Literal["each", "once", "no"] = "each"
    names_suit: bool = True  # if it is wild

    def times(self, cards: int) -> int:
        """How often it acts, in a play of that many cards."""
        return cards if self.several == "each" and self.adds and not (self.skip and self.waits) else 1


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
    starter: Literal["plain", "not_wild", "any", "no_effect"]
    reshuffle: bool
    carte: Literal["until_caught", "until_next_move", "off"]
    carte_penalty: int
    engine: int = 1
    last_card_penalty: int = 1
    several: bool = False
    hand_size_with: dict[str, int] = field(default_factory=dict)
    wild_cards: frozenset[Card] = field(init=False, compare=False)
    naming_cards: frozenset[Card] = field(init=False, compare=False)  # the wild ones that name a suit

    def __post_init__(self) -> None:
        wild = frozenset(card for card, effect in self.effects.items() if effect.wild)
        object.__setattr__(self, "wild_cards", wild)
        object.__setattr__(self, "naming_cards", frozenset(card for card in wild if self.effects[card].names_suit))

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
        resolved = {name: _resolve_effect(parts, pack, "several" in options) for name, parts in effects.items()}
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

    @property
    def most_players(self) -> int:
        """The pack may seat fewer than `max_players` allows. Below 2, it seats no game."""
        tables = range(2, self.max_players + 1)
        return next((players - 1 for players in tables if not self._can_deal(players)), self.max_players)

    def hand_size_for(self, players: int) -> int:
        return self.hand_size_with.get(str(players), self.hand_size)

    def leaves_the_play_open(self, card: Card) -> bool:
        return not self.effects[card].names_suit

    def may_start(self, card: Card) -> bool:
        if self.starter == "plain":
            return self.effects[card] == PLAIN
        return self.starter != "not_wild" or card not in self.wild_cards

    def check_deal(self, seats: int) -> None:
        """Every smaller table too, since a game may be started without someone, and hands may then be larger."""
        named = [players for players in map(int, self.hand_size_with) if players <= self.max_players]
        for players in (*range(seats, 1, -1), *named):
            if not self._can_deal(players):
                raise BadValue(
                    message(
                        "{players} hands of {hand_size} leave fewer than two of the {count} cards",
                        players=players,
                        hand_size=self.hand_size_for(players),
                        count=len(self.pack),
                    ),
                    f"hand_size_with.{players}" if str(players) in self.hand_size_with else "hand_size",
                    "packs",
                    "lowest_rank",
                )
        if not any(map(self.may_start, self.effects)):
            raise BadValue(message("no card in the pack may start the discard"), "effects", "starter")

    def _can_deal(self, players: int) -> bool:
        return len(self.pack) - players * self.hand_size_for(players) >= 2

    def _check_effects(self) -> None:
        if JOKER in self.effects and not self.effects[JOKER].wild:
            raise BadValue(message("a joker has no suit, so it must be wild"), "jokers", "effects.JK")
        for card, effect in self.effects.items():
            if effect.waits:
                self._check_answers(effect, f"effects.{key_for(card, as_object(self.options['effects']))}")

    def _check_answers(self, effect: Effect, path: str) -> None:
        if both := effect.stack_with & effect.cancel_with:
            why = message("{card} cannot both hand it on and cancel it", card=_first_rank_of(both))
            raise BadValue(why, f"{path}.stack_with", f"{path}.cancel_with")
        if idle := {card for card in effect.stack_with if effect.draw and not self.effects[card].draw}:
            why = message("{card} makes nobody draw, so it cannot hand a penalty on", card=_first_rank_of(idle))
            raise BadValue(why, f"{path}.stack_with")
        if idle := {card for card in effect.stack_with if effect.skip and not self.effects[card].skip}:
            why = message("{card} skips nobody, so it cannot hand a skip on", card=_first_rank_of(idle))
            raise BadValue(why, f"{path}.stack_with")


def _first_rank_of(cards: Collection[Card]) -> Text:
    rank = RANK_OF[in_pack_order(cards)[0]]
    return name_cards([card for card in cards if RANK_OF[card] == rank], either=True)


def key_for(card: Card, table: Container[str]) -> str:
    """An exact card wins over its rank."""
    return card if card in table else RANK_OF[card]


def _resolve_effect(parts: dict[str, Any], pack: tuple[Card, ...], several: bool) -> Effect:
    if not several:
        parts = parts | {"several": PLAIN.several}  # every card goes singly, so that sets none apart
    answers: dict[str, Any] = {
        name: frozenset(card for card in pack if card in parts[name] or RANK_OF[card] in parts[name])
        for name in ANSWERS
        if name in parts
    }
    return Effect(**(parts | answers), waits=bool(answers))
