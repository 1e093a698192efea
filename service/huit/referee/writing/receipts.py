"""Signing and storing the receipt for a refused action."""

from huit.record.findings import MAX_STORED_REFUSALS, refusal_facts, refusal_format
from huit.record.game import Game
from huit.record.snapshot import write_snapshot
from huit.referee.problems import RefusedAction
from huit.referee.referee import Referee
from huit.referee.writing.decisions import Refuse
from huit.referee.writing.idempotency import Keyed, Result, once
from huit.rules.actions import Action
from huit.storage.errors import Damaged
from huit.storage.requests import Rejected
from huit.storage.rows import SavedGame
from huit.storage.side_writes import LockedGame, refusals_tally


class Overtaken(Exception):
    """The game has moved since the action was judged."""


def store_refusal(referee: Referee, saved: SavedGame, at: int, refuse: Refuse, request: Keyed | None) -> Result:
    """For a repeat, the first result instead, in which the action may well have been accepted."""
    game, (seat, action, refusal, proof) = saved.game, refuse

    def store(locked: LockedGame) -> Result:
        if locked.revision() != saved.revision:
            raise Overtaken
        n = locked.count(refusals_tally(seat))
        facts = refusal_facts(game, seat, n, at, action, refusal, proof)
        receipt = referee.keyring.signer.seal("refusal", facts, refusal_format(refusal.code, proof))
        if n <= MAX_STORED_REFUSALS:
            locked.add_refusal(receipt)
        return Result(Rejected(receipt), write_snapshot(game), keep=n <= MAX_STORED_REFUSALS)

    return once(referee, game.id, request, store)


def refused_action(referee: Referee, game: Game, result: Result) -> RefusedAction:
    """No sentence is stored, so the action is judged again to say why, in whichever language is asked for."""
    receipt = result.of(Rejected).refusal
    body = receipt["body"]
    then, action = referee.as_it_was(game, body["seq"], result.snapshot), Action(**body["action"])
    refusal = then.judge(body["seat"], action, proof=body.get("proof"))
    if refusal is None:
        raise Damaged(f"a kept refusal of game {game.id} does not fit its snapshot")
    return RefusedAction(receipt, refusal.explain(then.position, action), refusal.rule, result.replayed)
