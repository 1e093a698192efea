"""A seat's action: applied and logged, or refused with a signed receipt."""

from huit.record.chain import Move
from huit.record.findings import MAX_STORED_REFUSALS, refusal_facts
from huit.referee.access import own_seat, show_entries, show_game
from huit.referee.clocks import run_out_clock
from huit.referee.credentials import Caller
from huit.referee.idempotency import Keyed, Outcome, keyed, once
from huit.referee.referee import Referee
from huit.referee.writing import Answer, Draft, Overtaken, commit, refusal_problem, write
from huit.rules.actions import Action
from huit.rules.refusals import Refusal, Refused
from huit.storage.beside import LockedGame, refusals_tally


def act(referee: Referee, game_id: str, caller: Caller, action: Action, key: str | None) -> Answer:
    request = keyed(referee, caller, key, "act", action.as_sent()) if caller.role == "seat" else None

    def decide(draft: Draft) -> None:
        seat = own_seat(caller)
        # A late move is late whether or not any instance had noticed yet.
        run_out_clock(draft)
        if draft.entries:
            commit(referee, draft, None)
            raise Overtaken
        try:
            draft.add(Move("player", seat, action))
        except Refused as refused:
            _refuse(referee, draft, seat, action, refused.refusal, request)

    written = write(referee, game_id, caller, request, decide)
    body = {"game": show_game(written.saved, caller.seat), "entries": show_entries(written.entries, caller.seat)}
    return Answer(body, written.replayed)


def _refuse(referee: Referee, draft: Draft, seat: int, action: Action, refusal: Refusal, request: Keyed | None) -> None:
    def store(game: LockedGame) -> Outcome:
        if game.revision() != draft.saved.revision:
            raise Overtaken
        n = game.count(refusals_tally(seat))
        receipt = referee.keyring.signer.seal("refusal", refusal_facts(draft.game, seat, n, draft.at, action, refusal))
        if n <= MAX_STORED_REFUSALS:
            game.add_refusal(receipt)
        why = refusal.explain(draft.game.position, action)
        return {"refusal": receipt, "rule": refusal.rule, "en": why.en, "fr": why.fr, "unkept": n > MAX_STORED_REFUSALS}

    outcome, replayed = once(referee, draft.game.id, request, store)
    if "refusal" not in outcome:
        raise Overtaken  # this very request was accepted before, and the next attempt recalls it
    raise refusal_problem(outcome, replayed)
