"""What is fixed when a game is created: its public terms, and its secret."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple, cast, get_args

import orjson

from huit import times
from huit.record.bodies import Creation, Goal, Previous, SeatKind, Secret, SoFar
from huit.record.seal import FORMAT, canonical, digest
from huit.record.seat_keys import KEYS_BY_SEAT
from huit.rules.deal import CARD_LIST, check_deck, check_position, read_position
from huit.rules.position import SEAT
from huit.rules.readers import (
    Choice,
    ListOf,
    Part,
    Reader,
    Whole,
    as_object,
    flag,
    read_field,
    read_fields,
    read_parts,
    text_matching,
    with_all_of,
)
from huit.rules.ruleset import Ruleset
from huit.rules.versions import LATEST_ENGINE
from huit.text import BadValue, message

TURN_SECONDS = Whole(1, 30 * 24 * 3600)
MAX_DEALS = 200  # of a match
SCORING = Choice(("losers_pay", "winner_collects"))

GOAL = {
    "points": Part(Whole(1, 100_000), "It ends when a total reaches this."),
    "knockout": Part(flag, "With `points`: whoever reaches them is dealt in no more, until fewer than two are left."),
    "deals": Part(Whole(1, MAX_DEALS), "It ends after this many deals that count."),
    "wins": Part(Whole(1, MAX_DEALS), "It ends when a seat has won this many deals."),
    "fine": Part(Whole(0, 2000), "What resigning a deal costs beyond the hand. By default, twice the dearest card."),
    "scoring": Part(
        SCORING,
        "By default each seat is charged its hand, and the lowest total wins. With `winner_collects`, a deal's winners "
        "add the others' charges, and the highest total wins.",
    ),
}


class Terms(NamedTuple):
    rules: Ruleset
    preset: str  # only a label: `rules` alone decides
    dealer: int
    seats: tuple[SeatKind, ...]
    turn_seconds: int | None = None
    sandbox: bool = False
    by: Literal["app"] | None = None  # if an app's key made the game
    match: Goal | None = None
    previous: Previous | None = None  # the game that this one follows
    so_far: SoFar | None = None  # unless this is a match's first deal
    vacant: tuple[int, ...] = ()  # left vacant in an earlier game
    knocked_out: tuple[int, ...] = ()  # vacant too, but only until the rematch
    public_keys: tuple[str | None, ...] = ()  # by seat, if some person signs their moves
    forfeited: tuple[int, ...] = ()  # like those knocked out, except that no remedy brings them back

    @property
    def not_dealt_in(self) -> tuple[int, ...]:
        return tuple(sorted(self.vacant + self.knocked_out + self.forfeited))

    @property
    def fine(self) -> int | None:
        """None unless this is a match for points that began in format 3."""
        return self.match.get("fine") if self.match else None

    @property
    def is_a_later_deal(self) -> bool:
        return self.so_far is not None

    @property
    def format(self) -> int:
        """Of entry 0."""
        if self.fine is not None or "ended_at" in (self.so_far or {}):
            return 3
        return 2 if self.match or self.previous or any(self.public_keys) else FORMAT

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
        if self.match:
            action["match"] = self.match
        if self.previous:
            action["previous"] = self.previous
        if self.so_far:
            action["so_far"] = self.so_far
        if self.vacant:
            action["vacant"] = list(self.vacant)
        if self.knocked_out:
            action["knocked_out"] = list(self.knocked_out)
        if any(self.public_keys):
            action["public_keys"] = list(self.public_keys)
        if self.forfeited:
            action["forfeited"] = list(self.forfeited)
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
        if set(self.seats) == {"bot"} and not self.so_far:  # bots may finish a match that people began
            raise BadValue(message("at least one seat must be for a person"), "seats")
        read_field("dealer", Whole(0, players - 1), self.dealer)
        self._check_what_is_carried_over()
        self._check_public_keys()
        if "deck" in secret and "position" in secret:
            raise BadValue(message("give one or the other"), "deck", "position")
        if self.sandbox != ("deck" in secret or "position" in secret):
            raise BadValue(message("must be true exactly when a deck or a position was given"), "sandbox")
        if "position" in secret:
            read_field("position", lambda given: check_position(self.rules, players, given), secret["position"])
        if "position" not in secret or self.match:
            read_field("rules", self.rules.check_deal, players - len(self.not_dealt_in))
        if "deck" in secret:
            read_field("deck", lambda deck: check_deck(self.rules, players, deck), secret["deck"])

    def _check_public_keys(self) -> None:
        # Only a match carries keys over. In any other game that follows one, people give theirs as they sit down.
        may_sign = ("named", "open") if "ended_at" in (self.so_far or {}) else () if self.previous else ("named",)
        if self.public_keys and (
            len(self.public_keys) != len(self.seats)
            or any(key and kind not in may_sign for key, kind in zip(self.public_keys, self.seats, strict=True))
        ):
            raise BadValue(message("does not fit the other terms"), "public_keys")

    def _check_what_is_carried_over(self) -> None:
        """As far as one game can show. Only the game before it can show that these are the right values."""
        seats, out = range(len(self.seats)), self.not_dealt_in
        if self.match and counts_points(self.match) and not self.rules.scores_resignations:
            raise BadValue(message("needs rules that count points"), "match")
        if (self.sandbox and self.previous) or (not self.previous and (self.so_far or out)):
            raise BadValue(message("does not fit the other terms"), "previous")
        if self.so_far and not (self.match and len(self.so_far["totals"]) == len(seats)):
            raise BadValue(message("does not fit the other terms"), "so_far")
        if self.match and "scoring" in self.match and self.fine is None:
            raise BadValue(message("does not fit the other terms"), "match")
        says_more = self.so_far and (self.fine is not None or self.so_far.keys() - {"first", "deals", "totals"})
        if (self.forfeited or says_more) and not self._is_a_sound_deal_of_format_3():
            raise BadValue(message("does not fit the other terms"), "so_far")
        if self.knocked_out and not (self.so_far and self.match and self.match.get("knockout")):
            raise BadValue(message("does not fit the other terms"), "knocked_out")
        if list(out) != [seat for seat in seats if seat in out] or self.dealer in out or len(seats) - len(out) < 2:
            raise BadValue(message("does not fit the other terms"), "vacant")

    def _is_a_sound_deal_of_format_3(self) -> bool:
        if self.so_far is None or "ended_at" not in self.so_far:
            return False
        remedies, timed_out = self.so_far.get("remedies"), self.so_far.get("timed_out")
        seats = [seat for seat in range(len(self.seats)) if seat in (timed_out or ())]
        remedies_fit = remedies is None or (any(remedies) and len(remedies) == self.so_far["deals"])
        return remedies_fit and timed_out == (seats or None) and self.so_far.get("adjourned", True)


def counts_points(goal: Goal) -> bool:
    return "wins" not in goal


def read_goal(asked: Any) -> Goal:
    goal: Goal = read_parts(GOAL, asked)
    if not goal.get("knockout"):
        goal.pop("knockout", None)
    if goal.get("scoring") == "losers_pay":
        del goal["scoring"]
    if len(goal.keys() & {"points", "deals", "wins"}) != 1:
        raise BadValue(message("give exactly one of points, deals and wins"))
    if "knockout" in goal and "points" not in goal:
        raise BadValue(message("goes only with points"), "knockout")
    if "wins" in goal and (needless := [name for name in ("fine", "scoring") if name in goal]):
        raise BadValue(message("goes only with points or deals"), *needless)
    if "knockout" in goal and "scoring" in goal:
        raise BadValue(message("a knockout cannot be scored with winner_collects"), "knockout", "scoring")
    return goal


def with_fine(goal: Goal, rules: Ruleset) -> Goal:
    """As a new match says it in entry 0."""
    if not counts_points(goal) or "fine" in goal or rules.points is None:
        return goal
    return {**goal, "fine": 2 * max(rules.points.values())}


@lru_cache(maxsize=4096)
def read_terms(action: str) -> Terms:
    """From the JSON of entry 0's action. Many games share their terms, hence the memo."""
    fields = read_fields(
        _TERMS, orjson.loads(action), required=("type", "engine", "rules", "preset", "dealer", "seats")
    )
    del fields["type"]
    engine = fields.pop("engine")
    fields["rules"] = read_field("rules", lambda options: _read_rules(orjson.dumps(options), engine), fields["rules"])
    fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    return Terms(**fields)


@lru_cache(maxsize=256)
def _read_rules(options: bytes, engine: int) -> Ruleset:
    """A game that follows another has terms of its own, but still shares its rules."""
    return Ruleset.parse(orjson.loads(options), engine)


def read_secret(revealed: Any) -> Secret:
    return cast(Secret, read_fields(_SECRET, revealed, required=("seed",)))


def commitment(secret: Secret) -> str:
    return digest(canonical(secret))


ENTROPY = text_matching("[0-9a-f]{1,64}")
LABEL = text_matching("[a-z0-9_]{1,32}")  # of a preset or a bot
_HASH = text_matching("[0-9a-f]{64}")
_GAME_ID = text_matching("[0-9a-f]{1,64}")


def _instant(value: Any) -> str:
    if times.from_text(value) is None:
        raise BadValue(message("its time is not a valid instant"))
    return str(value)


_SO_FAR: dict[str, Reader] = {
    "first": _GAME_ID,
    "deals": Whole(1, MAX_DEALS - 1),
    "totals": ListOf(Whole(0, 2**31)),
    "ended_at": _instant,
    "remedies": ListOf(Whole(0, 2**31)),
    "timed_out": ListOf(SEAT),
    "adjourned": flag,
}
_TERMS: dict[str, Reader] = {
    "type": Choice(("create",)),
    "engine": Whole(1, LATEST_ENGINE),
    "preset": LABEL,
    "rules": as_object,
    "dealer": SEAT,
    "seats": ListOf(Choice(get_args(SeatKind))),
    "turn_seconds": TURN_SECONDS,
    "sandbox": flag,
    "by": Choice(("app",)),
    "match": read_goal,
    "previous": with_all_of(game=_GAME_ID, hash=_HASH),
    "so_far": lambda value: read_fields(_SO_FAR, value, required=("first", "deals", "totals")),
    "vacant": ListOf(SEAT),
    "knocked_out": ListOf(SEAT),
    "public_keys": KEYS_BY_SEAT,
    "forfeited": ListOf(SEAT),
}
_SECRET: dict[str, Reader] = {"seed": _HASH, "deck": CARD_LIST, "position": read_position}
