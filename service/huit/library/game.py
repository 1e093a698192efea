"""`huit.Game`: a game in this process, with the service's rules, views and actions, and no log."""

import secrets
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, Self, SupportsIndex, cast

import orjson

from huit import times
from huit.library.verdict import Document, read_and_check
from huit.presets import BASE, Preset, are_house_rules, load_presets, operators_folder, resolve
from huit.record.bodies import SeatKind, Secret, Status
from huit.record.game import Game as LoggedGame
from huit.record.game import ShownGame
from huit.record.remedies import result_of
from huit.record.seal import digest
from huit.record.terms import Terms
from huit.record.verify.file import Known
from huit.rules.actions import ACTIONS, Action, read_action
from huit.rules.deal import deal
from huit.rules.events import Event
from huit.rules.play import apply
from huit.rules.position import MAX_SEATS, Position
from huit.rules.readers import Choice, Whole, as_object, read_field
from huit.rules.refusals import Refusal, Refused
from huit.rules.ruleset import Ruleset
from huit.rules.view import show_table
from huit.text import BadValue, about, message

_PLAYERS = Whole(2, MAX_SEATS)
_NAMED: tuple[SeatKind, ...] = ("named",)
_TYPE = Choice(tuple(ACTIONS))
_LENIENT = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY


class Game:
    """A game of 8 Américain. The last seat deals, and no seat has a clock."""

    __slots__ = ("_opening", "_position", "_seq", "seed")  # play replaces the position, and changes nothing in it
    _opening: "_Opening"
    _position: Position | None  # None where no card can be played
    _seq: int

    def __init__(
        self, players: int = 2, rules: Mapping[str, Any] | Ruleset | str | None = None, seed: int | str | None = None
    ) -> None:
        """`rules` is as in the API, or a preset's name. The same seed gives the same game, on any machine.

        Raises ValueError, naming the cause, if they cannot make a game.
        """
        self.seed: int | str | None = secrets.token_hex(16) if seed is None else _seed_from(seed)
        players = _whole_from(players, _PLAYERS, "players")
        preset, ruleset = _rules_from(rules)
        terms = Terms(ruleset, preset, dealer=players - 1, seats=_NAMED * players)
        secret: Secret = {"seed": digest(str(self.seed).encode(errors="surrogatepass"))}
        terms.check(secret)
        game = LoggedGame.before_creation(digest(secret["seed"].encode())[:24], terms, secret)
        position = deal(ruleset, players, terms.dealer, game.shuffle).position
        self._open(game._replace(position=position, seq=0), created_at=0)

    @classmethod
    def from_record(cls, record: Document, at: int | None = None) -> Self:
        """The game as it stood after entry `at`, by default the last, with every card and every shuffle to come.

        Raises ValueError unless the record is valid, and so of a game that has ended.
        """
        checked = read_and_check(record, Known())
        if checked.is_match:
            raise BadValue(message('it holds a whole match: give one of its "deals"'), "record")
        report = checked.overall
        if report.why:
            at_fault = report.entry is not None and message("entry {seq}", seq=report.entry)
            raise BadValue(about(at_fault, report.why) if at_fault else report.why, "record")
        last = len(report.steps) - 1
        step = report.steps[last if at is None else _whole_from(at, Whole(0, last), "at")]
        game = cls.__new__(cls)
        game.seed = None
        game._open(step.game, created_at=report.steps[0].game.at)
        return game

    @property
    def players(self) -> int:
        return len(self._opening.seats)

    @property
    def rules(self) -> Ruleset:
        """What a bot is given beside its view."""
        return self._opening.rules

    @property
    def status(self) -> Status:
        if self._position is None:
            return self._opening.game.status
        return "finished" if self._position.winners else "playing"

    @property
    def turn(self) -> int | None:
        """The seat on turn. None unless the game is being played."""
        position = self._position
        return None if position is None or position.winners else position.turn

    @property
    def winners(self) -> list[int]:
        """Empty until the game has finished."""
        return list(self._position.winners) if self._position else self._opening.game.winners

    def view(self, seat: int | None = None) -> ShownGame:
        """What the API would show this seat, or with None a spectator. It is the caller's own, to keep or change."""
        return self._opening.view(self._position, self._seq, None if seat is None else self._seat(seat))

    def apply(self, seat: int | None, action: Mapping[str, Any]) -> list[Event]:
        """Make a move, and get its public events.

        Raises Refused if the rules refuse it, and ValueError if it is no action. The game is then as it was.
        """
        opening, position, move = self._opening, self._position, _read_action(_encoded(action, "action"))
        try:
            if position is None or position.winners:
                raise Refused(Refusal.NOT_STARTED if self.status == "waiting" else Refusal.OVER)
            seat = self._seat(seat)
            if seat in opening.vacant:
                raise Refused(Refusal.VACANT)
            self._position, events, _ = apply(opening.rules, position, seat, move, opening.shuffle)
        except Refused as refused:
            raise Refused(refused.refusal, refused.refusal.explain(position, move)) from None
        self._seq += 1
        return events

    def copy(self) -> Self:
        """A game that goes on apart from this one. It costs the same at any stage, since no card is copied."""
        twin = self.__class__.__new__(self.__class__)
        twin._opening, twin._position, twin._seq, twin.seed = self._opening, self._position, self._seq, self.seed
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        about_it = f"{self._opening.game.terms.preset}, {self.players} players, {self.status}"
        return f"<huit.Game {about_it}, entry {self._seq}, seed {self.seed!r}>"

    def _open(self, game: LoggedGame, created_at: int) -> None:
        self._opening = _Opening(game, created_at)
        self._position = None if game.aborted else game.position
        self._seq = game.seq

    def _seat(self, seat: Any) -> int:
        try:
            return self._opening.seats.index(seat)  # which also reads NumPy's integers
        except ValueError:
            why = message("must be a seat, 0 to {last}", last=self.players - 1)
            raise BadValue(why, "seat") from None


class _Opening:
    """What stays the same in a game from the moment that it is opened. Its copies share it."""

    def __init__(self, game: LoggedGame, created_at: int) -> None:
        self.game = game._replace(deadline=None)  # there is no clock
        self.rules = game.terms.rules
        self.seats = range(len(game.terms.seats))
        self.vacant = game.vacant
        self.shuffle = game.shuffle
        self._created_at = created_at
        self._first_view = self._whole_view(self.game, None)

    def view(self, position: Position | None, seq: int, seat: int | None) -> ShownGame:
        """In the API's shape. `position` is None if no card can be played: before the deal, or after an abort."""
        if position is None:
            return self._whole_view(self.game, seat)
        if position.winners or self.vacant or self.game.terms.match:
            return self._whole_view(self.game._replace(position=position, seq=seq), seat)
        # As a rule only the table has changed, and to write that over the first view is three times as fast.
        seen = self._first_view.copy()
        seen["seats"] = [place.copy() for place in seen["seats"]]
        seen["seq"] = seq
        show_table(seen, self.rules, position, seat)
        return seen

    def _whole_view(self, game: LoggedGame, seat: int | None) -> ShownGame:
        seen = cast(Any, game.view(seat))  # it is made into the wider type, in place
        for place in seen["seats"]:
            place.update(name=None, bot=None)
        seen.update(
            match=seen["match"] and dict(seen["match"]),
            bot_seconds=0,
            result=result_of(game, None),
            next=None,
            created_at=times.to_text(self._created_at),
            updated_at=times.to_text(game.at),
            house_rules=are_house_rules(_presets(), game.terms),
        )
        return cast(ShownGame, seen)


@cache
def _presets() -> dict[str, Preset]:
    return load_presets(operators_folder())


def _rules_from(asked: Mapping[str, Any] | Ruleset | str | None) -> tuple[str, Ruleset]:
    """The preset's name, and the rules."""
    if isinstance(asked, str | None):
        asked = {"preset": BASE if asked is None else asked}
    return _read_rules(_encoded(asked.options if isinstance(asked, Ruleset) else asked, "rules"))


def _whole_from(given: Any, bounds: Whole, name: str) -> int:
    """NumPy's integers count too."""
    number: int = read_field(name, bounds, int(given) if _is_whole(given) else None)
    return number


def _seed_from(given: Any) -> int | str:
    """Any other object's text might differ from run to run."""
    if not (_is_whole(given) or isinstance(given, str)):
        raise BadValue(message("must be a whole number or a text"), "seed")
    return given if isinstance(given, str) else int(given)


def _is_whole(given: object) -> bool:
    return type(given) is int or (isinstance(given, SupportsIndex) and not isinstance(given, bool))


def _as_dict(value: object) -> dict[object, object]:
    if not isinstance(value, Mapping):
        raise TypeError
    return dict(value)


def _encoded(value: object, name: str) -> bytes:
    """A key for the memos. The value itself would not do, because in Python true equals 1."""
    try:
        return orjson.dumps(value, _as_dict, _LENIENT)
    except TypeError:
        raise BadValue(message("it holds something that JSON cannot"), name) from None


# Rules and actions are read as the API reads them, and each only once, since a bot sends the same ones again.
@lru_cache(maxsize=256)
def _read_rules(encoded: bytes) -> tuple[str, Ruleset]:
    found: tuple[str, Ruleset] = read_field(
        "rules", lambda asked: resolve(_presets(), as_object(asked)), orjson.loads(encoded)
    )
    return found


@lru_cache(maxsize=8192)
def _read_action(encoded: bytes) -> Action:
    sent = read_field("action", as_object, orjson.loads(encoded))
    # No seat has a key here, so a bot that signs for a server may leave its proof in.
    fields = {name: value for name, value in sent.items() if value is not None and name != "proof"}
    return read_action(fields | {"type": read_field("type", _TYPE, fields.get("type"))})
