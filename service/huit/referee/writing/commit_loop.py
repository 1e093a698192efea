"""Changing a game: load it, decide, and commit if it has not moved meanwhile. If it has, begin again."""

import random
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, assert_never

from huit.record.game import Game
from huit.record.snapshot import write_snapshot
from huit.referee.access.guard import Ask
from huit.referee.problems import Problem
from huit.referee.referee import Referee
from huit.referee.writing.decisions import Accept, AlreadyDone, ClockFirst, Decision, Refuse
from huit.referee.writing.drafts import Draft, next_instant
from huit.referee.writing.idempotency import Keyed, Result, keep_question, recall
from huit.referee.writing.receipts import Overtaken, refused_action, store_refusal
from huit.storage.errors import PATIENCE_SECONDS, Unavailable
from huit.storage.requests import Logged, Rejected
from huit.storage.rows import Change, LogEntry, SavedGame

Decide = Callable[[SavedGame, int], Decision]  # given the game and the instant; it may raise a Problem instead


class Written(NamedTuple):
    saved: SavedGame  # just after the entries
    entries: list[LogEntry]
    present: Game  # which may have moved on, if this is a repeat
    replayed: bool = False


def write(referee: Referee, ask: Ask, request: Keyed | None, decide: Decide) -> Written:
    """Raises RefusedAction once a refusal is committed.

    Most requests are not repeats, so the key is looked up only once something has stood in the way.
    """
    for _ in _attempts():
        saved = referee.load(ask)
        at = next_instant(saved.game)
        try:
            decision = decide(saved, at)
        except Problem:
            if first := recall(referee, ask.game_id, request):
                return written_for(referee, ask, saved, first)
            raise
        if written := _carry_out(referee, ask, request, saved, at, decision):
            return written
        if first := recall(referee, ask.game_id, request):
            return written_for(referee, ask, saved, first)
    raise Unavailable("the game is being written to without pause")


def commit(referee: Referee, draft: Draft, request: Keyed | None) -> Change | None:
    """None if the game has moved since it was loaded, or if the request is a repeat."""
    change = draft.finish(request)
    if not referee.games.append(change):
        return None
    referee.watcher.publish(draft.game.id, change.entries)
    return change


def written_for(referee: Referee, ask: Ask, saved: SavedGame, result: Result) -> Written:
    """What a committed result wrote, read back from the store. For a refusal it raises RefusedAction."""
    if isinstance(result.outcome, Rejected):
        raise refused_action(referee, saved.game, result)
    logged = result.of(Logged)
    if saved.game.seq < logged.last:
        saved = referee.load(ask)  # the first request was still under way at the last look
    then = referee.as_it_was(saved.game, logged.last, result.snapshot)
    entries = referee.games.log(ask.game_id, logged.first, logged.last)
    return Written(saved.as_of(then), entries, saved.game, result.replayed)


def _carry_out(
    referee: Referee, ask: Ask, request: Keyed | None, saved: SavedGame, at: int, decision: Decision
) -> Written | None:
    """None if the request must be decided again."""
    draft = Draft(saved, referee.keyring.signer, at)
    match decision:
        case Accept(move, name, player, proof):
            draft.add(move, proof)
            if name is not None and move.seat is not None:
                draft.seat(move.seat, name, player)
            change = commit(referee, draft, request)
            return change and Written(change.saved, change.entries, change.saved.game)
        case Refuse():
            try:
                result = store_refusal(referee, saved, at, decision, request)
            except Overtaken:
                return None
            return written_for(referee, ask, saved, result)  # raises, unless this repeats an accepted action
        case ClockFirst():
            draft.run_out_clock()
            commit(referee, draft, None)
            return None
        case AlreadyDone():
            nothing = Result(Logged(saved.game.seq + 1, saved.game.seq), write_snapshot(saved.game))
            referee.games.await_standby(ask.game_id)
            return written_for(referee, ask, saved, keep_question(referee, ask.game_id, ask.caller, request, nothing))
    assert_never(decision)


def _attempts() -> Iterator[None]:
    give_up = time.monotonic() + PATIENCE_SECONDS
    attempt = 0
    while time.monotonic() < give_up:
        yield
        time.sleep(random.uniform(0, min(attempt, 20) / 1000))
        attempt += 1
