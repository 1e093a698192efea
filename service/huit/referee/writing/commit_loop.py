"""Changing a game: load it, decide, and commit if it has not moved meanwhile. If it has, begin again."""

import random
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, assert_never

from huit.limits.costs import Meter
from huit.problems import Problem, RefusedAction
from huit.record.bodies import Proof
from huit.record.findings import MAX_STORED_REFUSALS, refusal_facts, refusal_format
from huit.record.game import Game
from huit.record.moves import Move
from huit.referee.referee import Ask, Referee
from huit.referee.writing.drafts import Draft, instant_of_next_entry
from huit.referee.writing.idempotency import Handled, Keyed, keep_question, once, recall
from huit.rules.actions import Action
from huit.rules.refusals import Refusal
from huit.storage import PATIENCE_SECONDS, Damaged, Unavailable
from huit.storage.entries import LogEntry
from huit.storage.kept_requests import Logged, Rejected
from huit.storage.locked_game import LockedGame, refusals_tally
from huit.storage.saved_game import Change, SavedGame

WITHOUT_PAUSE = "the game is being written to without pause"


class Accept(NamedTuple):
    """Add this move to the log, with any bots' moves that follow."""

    move: Move
    name: str | None = None  # a new one, for the move's seat
    player: str | None = None  # the app's id for that person
    proof: Proof | None = None

    def add_to(self, draft: Draft) -> None:
        draft.add(self.move, self.proof)
        if self.name is not None and self.move.seat is not None:
            draft.seat(self.move.seat, self.name, self.player)


class Refuse(NamedTuple):
    """Sign a receipt for an action that the rules do not allow."""

    seat: int
    action: Action
    refusal: Refusal
    proof: Proof | None = None


class ClockFirst:
    """The turn's time is up: let the clock move, then decide again."""


class AlreadyDone:
    """What is asked for holds already, so the answer is the game as it stands."""


Decision = Accept | Refuse | ClockFirst | AlreadyDone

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
    for _ in attempts():
        saved = referee.load(ask if ask.writes else ask._replace(writes=True))
        at = instant_of_next_entry(saved)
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
    raise Unavailable(WITHOUT_PAUSE)


def commit(referee: Referee, draft: Draft, request: Keyed | None) -> Change | None:
    """None if the game has moved since it was loaded, or if the request is a repeat."""
    change = draft.finish(request)
    if not referee.store.games.append(change):
        return None
    referee.watcher.hand_out(draft.game.id, change.entries)
    return change


def written_for(referee: Referee, ask: Ask, saved: SavedGame, result: Handled) -> Written:
    """What a committed result wrote, read back from the store. For a refusal it raises RefusedAction."""
    if isinstance(result.outcome, Rejected):
        raise _refused_action(referee, saved.game, result, ask.meter)
    logged = result.of(Logged)
    if saved.game.seq < logged.last:
        saved = referee.load(ask)  # the first request was still under way at the last look
    then = referee.as_it_was(saved.game, logged.last, ask.meter)
    entries = referee.store.games.log(ask.game_id, logged.first, logged.last)
    return Written(saved.as_of(then), entries, saved.game, result.replayed)


def _carry_out(
    referee: Referee, ask: Ask, request: Keyed | None, saved: SavedGame, at: int, decision: Decision
) -> Written | None:
    """None if the request must be decided again."""
    draft = Draft(referee, saved, at, ask.meter)
    match decision:
        case Accept():
            decision.add_to(draft)
            change = commit(referee, draft, request)
            return change and Written(change.saved, change.entries, change.saved.game)
        case Refuse():
            try:
                result = _store_refusal(referee, saved, at, decision, request)
            except Overtaken:
                return None
            return written_for(referee, ask, saved, result)  # raises, unless this repeats an accepted action
        case ClockFirst():
            draft.run_out_clock()
            commit(referee, draft, None)
            return None
        case AlreadyDone():
            nothing = Handled(Logged(saved.game.seq + 1, saved.game.seq))
            referee.store.games.await_standby(ask.game_id)
            kept = keep_question(referee, ask.game_id, ask.caller, request, nothing)
            return written_for(referee, ask, saved, kept) if kept.replayed else Written(saved, [], saved.game)
    assert_never(decision)


def attempts() -> Iterator[None]:
    give_up = time.monotonic() + PATIENCE_SECONDS
    attempt = 0
    while time.monotonic() < give_up:
        yield
        time.sleep(random.uniform(0, min(attempt, 20) / 1000))
        attempt += 1


class Overtaken(Exception):
    """The game has moved since the action was judged."""


def _store_refusal(referee: Referee, saved: SavedGame, at: int, refuse: Refuse, request: Keyed | None) -> Handled:
    """For a repeat, the first result instead, in which the action may well have been accepted."""
    game, (seat, action, refusal, proof) = saved.game, refuse

    def store(locked: LockedGame) -> Handled:
        if locked.revision() != saved.revision:
            raise Overtaken
        n = locked.count(refusals_tally(seat))
        facts = refusal_facts(game, seat, n, at, action, refusal, proof)
        receipt = referee.keyring.signer.seal("refusal", facts, refusal_format(facts["action"], refusal.code, proof))
        if n <= MAX_STORED_REFUSALS:
            locked.add_refusal(receipt)
        return Handled(Rejected(receipt), keep=n <= MAX_STORED_REFUSALS)

    return once(referee, game.id, request, store)


def _refused_action(referee: Referee, game: Game, result: Handled, meter: Meter) -> RefusedAction:
    """No sentence is stored, so the action is judged again to say why, in whichever language is asked for."""
    receipt = result.of(Rejected).refusal
    body = receipt["body"]
    then, action = referee.as_it_was(game, body["seq"], meter), Action.of(body["action"])
    refusal = then.judge(body["seat"], action, proof=body.get("proof"))
    if refusal is None:
        raise Damaged(f"a kept refusal of game {game.id} does not fit its log")
    return RefusedAction(receipt, refusal.explain(then.position, action), refusal.rule, result.replayed)
