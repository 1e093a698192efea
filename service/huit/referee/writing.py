"""Adding to a game's log: decide on the stored game, commit if it has not moved, else decide again."""

import random
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from huit.bots import BOTS
from huit.record import times
from huit.record.chain import Move, Received, advance
from huit.record.seal import Signer
from huit.referee.credentials import Caller
from huit.referee.idempotency import Keyed, Outcome, recall
from huit.referee.pacing import Pacer
from huit.referee.problems import Problem
from huit.referee.referee import Referee
from huit.rules.actions import RESIGN, Action
from huit.storage.errors import PATIENCE_SECONDS, Unavailable
from huit.storage.rows import Change, LogEntry, SavedGame, as_text
from huit.text import Text

# Under some rules bots would never finish, and one request would write thousands of entries.
MAX_BOT_MOVES = 500

_CHANCE = random.SystemRandom()
_BOT_RUNS = Pacer()


class Draft:
    """Signed entries that are not stored yet, and the game after them."""

    def __init__(self, saved: SavedGame, signer: Signer) -> None:
        self.saved = saved
        self.game = saved.game
        self.names = list(saved.names)
        self.entries: list[LogEntry] = []
        self.facts: Outcome = {}  # kept with the request, for its repeats
        self.at = max(times.now(), saved.game.at)  # instances' clocks differ, and a log never runs backwards
        self._signer = signer

    def add(self, move: Move) -> None:
        step = advance(self.game, move, self.at, self._signer.key_id)
        signature = self._signer.sign("entry", step.hash)
        sealed = f'{{"body":{step.encoded.decode()},"hash":"{step.hash}","signature":"{signature}"}}'
        self.entries.append(LogEntry(step.game.seq, sealed, private_text(step.received)))
        self.game = step.game

    def change(self, request: Keyed | None) -> Change:
        """All of it, once the bots have had their turns: no stored game has a bot on turn."""
        _BOT_RUNS.run(map(self.add, self._bots_moves()))
        kept = request and request.keep({"first": self.entries[0].seq, "last": self.game.seq, **self.facts})
        return Change(self.saved._replace(game=self.game, names=self.names), self.entries, kept)

    def _bots_moves(self) -> Iterator[Move]:
        """Each is chosen once the one before has been added."""
        give_up = self.game.seq + MAX_BOT_MOVES
        while (position := self.game.position) and not self.game.ended and (bot := self.saved.bots[position.turn]):
            choice = BOTS[bot](self.game.terms.rules, self.game.view(position.turn), _CHANCE)
            yield Move("bot", position.turn, Action(**choice) if self.game.seq < give_up else RESIGN)


def private_text(received: Received) -> str | None:
    return as_text({str(seat): cards for seat, cards in received.items()}) if received else None


class Written(NamedTuple):
    saved: SavedGame  # just after the entries
    entries: list[LogEntry]
    facts: Outcome
    present: SavedGame
    replayed: bool = False


class Answer(NamedTuple):
    body: dict[str, Any]
    replayed: bool = False


class Overtaken(Exception):
    """The game moved while the request was being decided."""


def write(
    referee: Referee, game_id: str, caller: Caller, request: Keyed | None, decide: Callable[[Draft], None]
) -> Written:
    """`decide` adds to the draft, or raises a Problem."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    attempts = 0
    while time.monotonic() < give_up:
        # Most requests are not repeats, so the key is looked up only once something has stood in the way.
        if attempts and (outcome := recall(referee, game_id, request)):
            return written_before(referee, game_id, caller, outcome)
        draft = Draft(referee.load(game_id, caller), referee.keyring.signer)
        try:
            decide(draft)
            if change := commit(referee, draft, request):
                return Written(change.saved, change.entries, draft.facts, change.saved)
        except Overtaken:
            pass
        except Problem as problem:
            if "receipt" in problem.members or not (outcome := recall(referee, game_id, request)):
                raise
            return written_before(referee, game_id, caller, outcome)
        time.sleep(random.uniform(0, min(attempts, 20) / 1000))
        attempts += 1
    raise Unavailable("the game is being written to without pause")


def commit(referee: Referee, draft: Draft, request: Keyed | None) -> Change | None:
    change = draft.change(request)
    if not referee.games.append(change):
        return None
    referee.watcher.publish(draft.game.id, change.entries)
    return change


def written_before(referee: Referee, game_id: str, caller: Caller, outcome: Outcome) -> Written:
    present = referee.load(game_id, caller)  # only now, or it might predate the outcome
    if "refusal" in outcome:
        raise refusal_problem(outcome, replayed=True)
    game = present.game
    then = game if game.seq == outcome["last"] else referee.replayed(game, outcome["last"])
    entries = referee.games.log(game.id, outcome["first"], outcome["last"])
    return Written(present._replace(game=then), entries, outcome, present, replayed=True)


def refusal_problem(outcome: Outcome, replayed: bool) -> Problem:
    receipt = outcome["refusal"]
    problem = Problem(
        receipt["body"]["code"], Text(outcome["en"], outcome["fr"]), rule=outcome["rule"], receipt=receipt
    )
    problem.replayed = replayed
    return problem
