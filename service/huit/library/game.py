"""`huit.Game`: a game in this process, with the service's rules, views and actions, and no log."""

import secrets
from collections.abc import Mapping
from typing import Any, Self

from huit.library import reading
from huit.library.checking import Document, read_and_check
from huit.library.opening import Opening
from huit.library.summaries import Known
from huit.record import game as logged
from huit.record.bodies import SeatKind, Secret, Status
from huit.record.seal import digest
from huit.record.shown import ShownGame
from huit.record.terms import Terms
from huit.rules.deal import deal
from huit.rules.engine import apply
from huit.rules.events import Event
from huit.rules.position import Position
from huit.rules.readers import Whole
from huit.rules.refusals import Refusal, Refused
from huit.rules.ruleset import Ruleset
from huit.rules.sandbox import MAX_SEATS
from huit.text import BadValue, about, message

_PLAYERS = Whole(2, MAX_SEATS)
_NAMED: tuple[SeatKind, ...] = ("named",)


class Game:
    """A game of 8 Américain. The last seat deals, and no seat has a clock."""

    __slots__ = ("_opening", "_position", "_seq", "seed")  # play replaces the position, and changes nothing in it
    _opening: Opening
    _position: Position | None  # None where no card can be played
    _seq: int

    def __init__(
        self, players: int = 2, rules: Mapping[str, Any] | Ruleset | str | None = None, seed: int | str | None = None
    ) -> None:
        """`rules` is as in the API, or a preset's name. The same seed gives the same game, on any machine.

        Raises ValueError, naming the cause, if they cannot make a game.
        """
        self.seed: int | str | None = secrets.token_hex(16) if seed is None else reading.seed_from(seed)
        players = reading.whole_from(players, _PLAYERS, "players")
        preset, ruleset = reading.rules_from(rules)
        terms = Terms(ruleset, preset, dealer=players - 1, seats=_NAMED * players)
        secret: Secret = {"seed": digest(str(self.seed).encode(errors="surrogatepass"))}
        terms.check(secret)
        game = logged.Game.before_creation(digest(secret["seed"].encode())[:24], terms, secret)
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
        step = report.steps[last if at is None else reading.whole_from(at, Whole(0, last), "at")]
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
        return list(self._position.winners) if self._position else []

    def view(self, seat: int | None = None) -> ShownGame:
        """What the API would show this seat, or with None a spectator. It is the caller's own, to keep or change."""
        return self._opening.view(self._position, self._seq, None if seat is None else self._seat(seat))

    def apply(self, seat: int | None, action: Mapping[str, Any]) -> list[Event]:
        """Make a move, and get its public events.

        Raises Refused if the rules refuse it, and ValueError if it is no action. The game is then as it was.
        """
        opening, position, move = self._opening, self._position, reading.action_from(action)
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

    def _open(self, game: logged.Game, created_at: int) -> None:
        self._opening = Opening(game, created_at)
        self._position = None if game.aborted else game.position
        self._seq = game.seq

    def _seat(self, seat: Any) -> int:
        try:
            return self._opening.seats.index(seat)  # which also reads NumPy's integers
        except ValueError:
            why = message("must be a seat, 0 to {last}", last=self.players - 1)
            raise BadValue(why, "seat") from None
