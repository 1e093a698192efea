"""`huit.Game`: a game in this process, with the service's rules, views and actions, and no log."""

import secrets
from collections.abc import Mapping
from copy import deepcopy
from functools import cache, lru_cache, partial
from typing import Any, Self, SupportsIndex, cast

import orjson

from huit import times
from huit.library.unseen import position_behind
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
from huit.rules.deal import POSITION_PARTS, AskedPosition, deal, set_position, with_defaults
from huit.rules.events import Event
from huit.rules.play import apply
from huit.rules.position import MAX_SEATS, Position
from huit.rules.readers import Choice, Whole, as_object, read_field, read_parts
from huit.rules.refusals import Refusal, Refused
from huit.rules.ruleset import Ruleset
from huit.rules.shuffle import Shuffle, shuffled
from huit.rules.view import show_table
from huit.text import BadValue, about, message

Rules = Mapping[str, Any] | Ruleset | str | None  # a text is a preset's name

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
        self,
        players: int | None = None,
        rules: Rules = None,
        seed: int | str | None = None,
        position: Mapping[str, Any] | None = None,
    ) -> None:
        """`rules` and `position` are as in the API. The same seed gives the same game, on any machine.

        By default there are two players, or one for each of the position's hands.
        Raises ValueError, naming the cause, if they cannot make a game.
        """
        self.seed: int | str | None = _seed_from(seed)
        asked = None if position is None else read_field("position", _read_position, _as_json(position, "position"))
        if players is None:
            players = max(2, len(asked["hands"])) if asked else 2
        players = _whole_from(players, _PLAYERS, "players")
        preset, ruleset = _rules_from(rules)
        terms = Terms(ruleset, preset, dealer=players - 1, seats=_NAMED * players, sandbox=bool(asked))
        secret: Secret = {"seed": _hash_of(self.seed)}
        if asked:
            secret["position"] = with_defaults(asked, players, terms.dealer)
        terms.check(secret)
        game = LoggedGame.before_creation(digest(secret["seed"].encode())[:24], terms, secret)
        if asked:
            laid_out = set_position(ruleset, secret["position"], game.shuffle)
        else:
            laid_out = deal(ruleset, players, terms.dealer, game.shuffle)
        self._open(game._replace(position=laid_out.position, seq=0), created_at=0)

    @classmethod
    def from_view(cls, rules: Rules, view: Mapping[str, Any], seed: int | str | None = None) -> Self:
        """A game that the reader of this view cannot tell from theirs. The cards that it hides are dealt at random.

        Raises ValueError unless it is a view of a game that is being played under these rules.
        """
        game = cls.__new__(cls)
        game.seed = _seed_from(seed)
        ruleset = rules if isinstance(rules, Ruleset) else _rules_from(rules)[1]
        shuffle, seen = partial(shuffled, _hash_of(game.seed).encode()), _as_json(view, "view")
        game._position = read_field("view", lambda seen: position_behind(ruleset, seen, shuffle), seen)
        seen.pop("you", None)
        game._opening, game._seq = _Opening(ruleset, shuffle, {None: seen}), seen["seq"]
        return game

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
            return self._opening.first_view["status"]
        return "finished" if self._position.winners else "playing"

    @property
    def turn(self) -> int | None:
        """The seat on turn. None unless the game is being played."""
        position = self._position
        return None if position is None or position.winners else position.turn

    @property
    def winners(self) -> list[int]:
        """Empty until the game has finished."""
        return list(self._position.winners if self._position else self._opening.first_view["winners"])

    def view(self, seat: int | None = None) -> ShownGame:
        """What the API would show this seat, or with None a spectator. It is the caller's own, to keep or change."""
        return self._opening.view(self._position, self._seq, None if seat is None else self._seat(seat))

    def apply(self, seat: int | None, action: Mapping[str, Any]) -> list[Event]:
        """Make a move, and get its public events.

        Raises Refused if the rules refuse it, and ValueError if it is no action. The game is then as it was.
        """
        opening, position, move = self._opening, self._position, action_from(action)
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
        about_it = f"{self._opening.first_view.get('preset')}, {self.players} players, {self.status}"
        return f"<huit.Game {about_it}, entry {self._seq}, seed {self.seed!r}>"

    def _open(self, game: LoggedGame, created_at: int) -> None:
        self._position, self._seq = None if game.aborted else game.position, game.seq
        readers = (None,) if self._position else (None, *range(len(game.terms.seats)))
        views = {reader: _as_the_api_shows(game, reader, created_at) for reader in readers}
        self._opening = _Opening(game.terms.rules, game.shuffle, views)

    def _seat(self, seat: Any) -> int:
        try:
            return self._opening.seats.index(seat)  # which also reads NumPy's integers
        except ValueError:
            why = message("must be a seat, 0 to {last}", last=self.players - 1)
            raise BadValue(why, "seat") from None


class _Opening:
    """What stays the same in a game from the moment that it is opened. Its copies share it."""

    def __init__(self, rules: Ruleset, shuffle: Shuffle, views: dict[int | None, ShownGame]) -> None:
        """`views` has the spectator's. If no card can be played, as after an abort, it has each seat's too."""
        self.rules = rules
        self.shuffle = shuffle
        self.first_view = first = views[None]
        self.seats = list(range(len(first["seats"])))
        self.vacant = [seat for seat in self.seats if first["seats"][seat].get("vacant")]
        self._views = views
        self._nested = {name: part for name, part in first.items() if isinstance(part, dict)}  # such as `match`

    def view(self, position: Position | None, seq: int, seat: int | None) -> ShownGame:
        """Only the table changes, and to write that over the first view is three times as fast as a new view."""
        if position is None:
            return deepcopy(self._views[seat])
        seen = self.first_view.copy()
        seen["seats"] = [place.copy() for place in seen["seats"]]
        seen["seq"] = seq
        show_table(seen, self.rules, position, seat)
        if self._nested or self.vacant:
            seen.update(cast(Any, deepcopy(self._nested)))
            for vacant in self.vacant:
                seen["seats"][vacant]["resigned"] = False  # as it is only to the rules
        if position.winners:
            seen["status"] = "finished"
            seen["result"] = {"winners": list(position.winners), "void": False, "ruled": False}
        return seen


def _as_the_api_shows(game: LoggedGame, seat: int | None, created_at: int) -> ShownGame:
    seen = cast(Any, game.view(seat))  # it is made into the wider type, in place
    for place in seen["seats"]:
        place.update(name=None, bot=None)
    seen.update(
        deadline=None,  # there is no clock
        bot_seconds=0,
        result=result_of(game, None),
        next=None,
        created_at=times.to_text(created_at),
        updated_at=times.to_text(game.at),
        house_rules=are_house_rules(_presets(), game.terms),
    )
    return cast(ShownGame, seen)


@cache
def _presets() -> dict[str, Preset]:
    return load_presets(operators_folder())


def _rules_from(asked: Rules) -> tuple[str, Ruleset]:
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
    if given is None:
        return secrets.token_hex(16)
    if not (_is_whole(given) or isinstance(given, str)):
        raise BadValue(message("must be a whole number or a text"), "seed")
    return given if isinstance(given, str) else int(given)


def _hash_of(seed: int | str) -> str:
    return digest(str(seed).encode(errors="surrogatepass"))


def _read_position(given: Any) -> AskedPosition:
    asked: AskedPosition = read_parts(POSITION_PARTS, _without_nulls(as_object(given)))
    return asked


def _without_nulls(sent: dict[str, Any]) -> dict[str, Any]:
    """In the API too, null stands for a field that is left out."""
    return {name: value for name, value in sent.items() if value is not None}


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


def _as_json(value: object, name: str) -> Any:
    return orjson.loads(_encoded(value, name))


def action_from(given: Mapping[str, Any]) -> Action:
    """Raises BadValue if it is no action."""
    return _read_action(_encoded(given, "action"))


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
    fields = _without_nulls(sent | {"proof": None})
    return read_action(fields | {"type": read_field("type", _TYPE, fields.get("type"))})
