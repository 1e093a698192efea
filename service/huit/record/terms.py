"""What is fixed when a game is created: its public terms, and its secret."""

import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple, cast, get_args

import orjson

from huit.record.bodies import Creation, SeatKind, Secret
from huit.record.seal import canonical, digest
from huit.rules.deal import check_deck, check_position
from huit.rules.engines import LATEST_ENGINE
from huit.rules.readers import Choice, ListOf, Reader, Whole, as_object, flag, read_field, read_fields
from huit.rules.ruleset import Ruleset
from huit.rules.sandbox import CARD_LIST, SEAT, read_position
from huit.text import BadValue, message

ENGINE = LATEST_ENGINE  # the latest that this Huit knows; a game's own is in its rules
TURN_SECONDS = Whole(1, 30 * 24 * 3600)


class Terms(NamedTuple):
    rules: Ruleset
    preset: str  # only a label: `rules` alone decides
    dealer: int
    seats: tuple[SeatKind, ...]
    turn_seconds: int | None = None
    sandbox: bool = False
    by: Literal["app"] | None = None  # if an app's key made the game

    def action(self) -> Creation:
        """Entry 0's action, just as it was written. Whatever is added to it must be left out while at its default."""
        action: Creation = {
            "type": "create",
            "engine": self.rules.engine,
            "preset": self.preset,
            "rules": self.rules.options,
            "dealer": self.dealer,
            "seats": list(self.seats),
        }
        if self.turn_seconds:
            action["turn_seconds"] = self.turn_seconds
        if self.sandbox:
            action["sandbox"] = True
        if self.by:
            action["by"] = self.by
        return action

    def check(self, secret: Secret) -> None:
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
    del fields["type"]
    engine = fields.pop("engine")
    fields["rules"] = read_field("rules", lambda options: Ruleset.parse(options, engine), fields["rules"])
    fields["seats"] = tuple(fields["seats"])
    return Terms(**fields)


def read_secret(revealed: Any) -> Secret:
    return cast(Secret, read_fields(_SECRET, revealed, required=("seed",)))


def commitment(secret: Secret) -> str:
    return digest(canonical(secret))


def _matching(pattern: str) -> Reader:
    def read_text(value: Any) -> str:
        if not isinstance(value, str) or not re.fullmatch(pattern, value):
            raise BadValue(message("must match {pattern}", pattern=pattern))
        return value

    return read_text


ENTROPY = _matching("[0-9a-f]{1,64}")

_TERMS: dict[str, Reader] = {
    "type": Choice(("create",)),
    "engine": Whole(1, LATEST_ENGINE),
    "preset": _matching("[a-z0-9_]{1,32}"),
    "rules": as_object,
    "dealer": SEAT,
    "seats": ListOf(Choice(get_args(SeatKind))),
    "turn_seconds": TURN_SECONDS,
    "sandbox": flag,
    "by": Choice(("app",)),
}
_SECRET: dict[str, Reader] = {"seed": _matching("[0-9a-f]{64}"), "deck": CARD_LIST, "position": read_position}
