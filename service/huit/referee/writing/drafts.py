"""Making and signing the entries that one commit will store."""

import random
import secrets
from collections.abc import Iterator

from huit import times
from huit.bots import BOTS
from huit.limits.costs import Meter
from huit.record.bodies import Proof
from huit.record.clock import overdue_move
from huit.record.game import Game
from huit.record.log import Step, advance
from huit.record.moves import Move, Received
from huit.record.waiting import newly_awaited
from huit.referee.referee import Referee
from huit.referee.writing.idempotency import Keyed
from huit.rules.actions import RESIGN, Action
from huit.storage.entries import CHECKPOINT_EVERY, LogEntry
from huit.storage.kept_requests import KeptRequest, Logged
from huit.storage.saved_game import Awaited, Change, SavedGame, Seating, as_text, write_snapshot

# Under some rules bots would never finish, and one request would write thousands of entries. So they then resign.
MAX_BOT_MOVES = 500

_CHANCE = random.SystemRandom()


def next_instant(game: Game) -> int:
    return max(times.now(), game.at)  # instances' clocks differ, and a log never runs backwards


def instant_of_next_entry(saved: SavedGame) -> int:
    """In a log that a wrong clock has dated ahead, time stands still. It leaps to the deadline once the turn is up."""
    deadline = saved.game.deadline
    is_up = deadline is not None and saved.is_overdue(deadline)
    return max(next_instant(saved.game), deadline or 0) if is_up else next_instant(saved.game)


class Draft:
    """Signed entries that are not stored yet, and the game after them."""

    def __init__(self, referee: Referee, saved: SavedGame, at: int, meter: Meter) -> None:
        self.saved = saved
        self.game = saved.game
        self.names = list(saved.names)
        self.seatings = saved.seatings
        self.token_salts = saved.token_salts
        self.entries: list[LogEntry] = []
        self._awaited: list[Awaited] = []
        self._signer = referee.keyring.signer
        self._slow_jobs = referee.limits.slow_jobs
        self._meter = meter
        self._at = at
        self._clock_has_moved = False

    def add(self, move: Move, proof: Proof | None = None) -> None:
        step = advance(self.game, move, self._at, self._signer.key_id, proof)
        self.entries.append(log_entry(step, self._signer.sign("entry", step.hash)))
        before, self.game = self.game, step.game
        for event in step.body["events"]:
            match event:
                case {"type": "left" | "vacated" | "bot_seated" | "substituted", "seat": int(seat)}:
                    self.names[seat] = None  # whoever had it can no longer ask for it to be erased
            match event:
                case {"type": "token_replaced" | "substituted", "seat": int(seat)}:
                    self._salt_token(seat)
                case {"type": "joined", "seat": int(seat)} if not self.game.terms.is_a_later_deal:
                    self._salt_token(seat)  # in a later deal, they come back with the token that they have
        if self.game.position is None:
            self._awaited += [Awaited(self.game.seq, seat) for seat in newly_awaited(before, self.game, move.seat)[1:]]

    def seat(self, seat: int, name: str, player: str | None) -> None:
        """Say who the person is whom the last entry seated."""
        self.names[seat] = name
        if player is not None:
            self.seatings = [*(self.seatings or ()), Seating(seat, self.game.held_since(seat), player)]

    def run_out_clock(self) -> None:
        """End the turn if its time is up. The next one is timed from now."""
        if self.saved.is_overdue(self._at):
            while move := overdue_move(self.game, self._at):
                self.add(move)
                self._clock_has_moved = True

    def let_bots_move(self) -> None:
        """As far as their moves are due. Unless they take their time, no stored game has a bot on turn."""
        if self.game.bot_is_on_turn:
            self._slow_jobs.run(map(self.add, self._bots_moves()), self._meter)

    @property
    def so_far(self) -> SavedGame:
        return self.saved._replace(
            game=self.game, names=self.names, seatings=self.seatings, token_salts=self.token_salts
        )

    def finish(self, request: Keyed | None, first: int = 0) -> Change:
        """Let the bots have their turns, and give all that is to be stored. The request made `entries[first:]`."""
        self.let_bots_move()
        kept = request and KeptRequest(request.key, request.digest, Logged(self.entries[first].seq, self.game.seq))
        saved = self.so_far.with_clock_put_right()
        reseats = bool(self._awaited) or _company(saved) != _company(self.saved)
        return Change(saved, self.entries, kept, reseats, self._awaited, self.game.status != self.saved.game.status)

    def _salt_token(self, seat: int) -> None:
        salts = self.token_salts = list(self.token_salts or [None] * len(self.names))
        salts[seat] = secrets.token_hex(8)

    def _bots_moves(self) -> Iterator[Move]:
        """Each is chosen once the one before has been added."""
        give_up = self.game.seq + MAX_BOT_MOVES
        pause = 0 if self._at > times.now() + times.SKEW_MS else self.saved.bot_ms  # the log's time stands still
        while (game := self.game).position and game.bot_is_on_turn and self._at >= game.at + pause:
            seat = game.position.turn
            bot = self.saved._replace(game=game).bot_at(seat)
            view = game.view(seat)
            if self._clock_has_moved:  # its player has had no instant in which to say Carte
                you = view["you"]
                you["legal_actions"] = [action for action in you["legal_actions"] if action["type"] != "contre_carte"]
            choice = BOTS[str(bot)](game.terms.rules, view, _CHANCE)
            yield Move("bot", seat, Action.of(choice) if game.seq < give_up else RESIGN)


def _company(saved: SavedGame) -> object:
    """All that decides who is where."""
    game = saved.game
    return (
        saved.names,
        saved.token_salts,
        saved.seatings and (saved.seatings, game.handovers, game.vacant, game.awaited),
    )


def log_entry(step: Step, signature: str) -> LogEntry:
    sealed = f'{{"body":{step.encoded.decode()},"hash":"{step.hash}","signature":"{signature}"}}'
    seq = step.game.seq
    checkpoint = write_snapshot(step.game) if seq and seq % CHECKPOINT_EVERY == 0 else None
    return LogEntry(seq, sealed, private_text(step.received), checkpoint)


def private_text(received: Received) -> str | None:
    return as_text({str(seat): cards for seat, cards in received.items()}) if received else None
