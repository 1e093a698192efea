"""What is fixed when a game is created: its public terms, and its secret."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import orjson

from huit.record.seal import Json, canonical, digest
from huit.rules.cards import parse_card, parse_suit
from huit.rules.deal import check_deck, check_position
from huit.rules.options import Choice, Reader, Whole, flag, read_field, read_fields
from huit.rules.position import DIRECTIONS
from huit.rules.ruleset import Ruleset
from huit.text import BadValue, message

ENGINE = 1
TURN_SECONDS = Whole(1, 30 * 24 * 3600)
SEAT = Whole(0, 9)


class Terms(NamedTuple):
    rules: Ruleset
    preset: str  # only a label: `rules` alone decides
    dealer: int
    seats: tuple[str, ...]  # named, open or bot
    turn_seconds: int | None = None
    sandbox: bool = False
    by: str | None = None  # "app" if an app's key made the game

    def action(self) -> Json:
        """Entry 0's action."""
        optional = {"turn_seconds": self.turn_seconds, "sandbox": self.sandbox, "by": self.by}
        return {
            "type": "create",
            "engine": ENGINE,
            "preset": self.preset,
            "rules": self.rules.options,
            "dealer": self.dealer,
            "seats": list(self.seats),
            **{name: value for name, value in optional.items() if value},
        }

    def check(self, secret: Json) -> None:
        """Raises BadValue unless these terms and this secret make a game."""
        players = len(self.seats)
        if not 2 <= players <= self.rules.max_players:
            raise BadValue(
                message(
                    "these rules are for 2 to {max_players} players, not {players}",
                    max_players=self.rules.max_players,
                    players=players,
                ),
                *(["seats"] if players < 2 else ["seats", "rules.max_players"]),
            )
        if set(self.seats) == {"bot"}:
            raise BadValue(message("at least one seat must be for a person"), "seats")
        read_field("dealer", Whole(0, players - 1), self.dealer)
        if "deck" in secret and "position" in secret:
            raise BadValue(message("give one or the other"), "deck", "position")
        if self.sandbox != ("deck" in secret or "position" in secret):
            raise BadValue(message("must be true exactly when a deck or a position was given"), "sandbox")
        if "position" in secret:
            read_field("position", lambda given: check_position(self.rules, players, given), secret["position"])
            return
        read_field("rules", self.rules.check_deal, players)
        if "deck" in secret:
            read_field("deck", lambda deck: check_deck(self.rules, players, deck), secret["deck"])


@lru_cache(maxsize=256)
def read_terms(action: str) -> Terms:
    """From the JSON of entry 0's action. Many games share their terms, hence the memo."""
    fields = read_fields(
        _TERMS, orjson.loads(action), required=("type", "engine", "rules", "preset", "dealer", "seats")
    )
    del fields["type"], fields["engine"]
    fields["seats"] = tuple(fields["seats"])
    return Terms(**fields)


def read_secret(revealed: Any) -> Json:
    return read_fields(_SECRET, revealed, required=("seed",))


def commitment(secret: Json) -> str:
    return digest(canonical(secret))


def _list_of(read: Reader) -> Callable[[Any], list[Any]]:
    def read_list(value: Any) -> list[Any]:
        if not isinstance(value, list):
            raise BadValue(message("must be a list"))
        return [read(item) for item in value]

    return read_list


def _matching(pattern: str) -> Reader:
    def read_text(value: Any) -> str:
        if not isinstance(value, str) or not re.fullmatch(pattern, value):
            raise BadValue(message("must match {pattern}", pattern=pattern))
        return value

    return read_text


ENTROPY = _matching("[0-9a-f]{1,64}")

_TERMS: dict[str, Reader] = {
    "type": Choice(("create",)),
    "engine": Whole(ENGINE, ENGINE),
    "preset": _matching("[a-z0-9_]{1,32}"),
    "rules": Ruleset.parse,
    "dealer": SEAT,
    "seats": _list_of(Choice(("named", "open", "bot"))),
    "turn_seconds": TURN_SECONDS,
    "sandbox": flag,
    "by": Choice(("app",)),
}
_CARDS = _list_of(parse_card)
_POSITION: dict[str, Reader] = {
    "hands": _list_of(_CARDS),
    "discard": _CARDS,
    "stock": _CARDS,
    "turn": SEAT,
    "suit": parse_suit,
    "direction": Choice(tuple(DIRECTIONS.values())),
}
_SECRET: dict[str, Reader] = {
    "seed": _matching("[0-9a-f]{64}"),
    "deck": _CARDS,
    "position": lambda given: read_fields(_POSITION, given, required=("hands", "discard", "stock", "turn")),
}
