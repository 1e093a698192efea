"""Verdicts: what the rules would say to an action, at any moment of a game."""

from typing import NamedTuple

from huit.record.bodies import Judgement
from huit.record.findings import ruling_on
from huit.record.snapshot import write_snapshot
from huit.referee.access.callers import SPECTATOR
from huit.referee.access.guard import Ask
from huit.referee.problems import invalid
from huit.referee.referee import Referee
from huit.referee.views import side_for
from huit.referee.writing.idempotency import Answer, Result, keep_question, keyed, recall
from huit.rules.actions import Action, ActionFields
from huit.storage.requests import Judged
from huit.text import Language, message


class Question(NamedTuple):
    action: Action
    at: int | None  # the entry after which to judge; by default the last
    seat: int | None  # by default the caller's own


class Verdict(Judgement):
    detail: str
    at: int
    seat: int
    action: ActionFields


def judge(referee: Referee, ask: Ask, question: Question, language: Language) -> Answer[Verdict]:
    game, caller, action = referee.load(ask).game, ask.caller, question.action
    seat = side_for(game, caller, question.seat)
    if seat is None:
        raise invalid("seat", message("is required, since no token names one"))
    at = game.seq if question.at is None else question.at
    if at > game.seq:
        raise invalid("at", message("must be an entry, 0 to {last}", last=game.seq))
    # Spectators are judged only on ended games, whose verdicts never change, so their keys need no keeping.
    key = None if caller == SPECTATOR else ask.idempotency_key
    request = keyed(referee, caller, key, "verdict", question.at, seat, action.as_sent())
    result = recall(referee, game.id, request)
    if result is None:
        judged = Result(Judged(at), write_snapshot(referee.replayed(game, at)))
        result = keep_question(referee, game.id, caller, request, judged)
    then = referee.as_it_was(game, result.of(Judged).at, result.snapshot)
    refusal = then.judge(seat, action)
    detail = refusal.explain(then.position, action) if refusal else message("The action is legal.")
    verdict: Verdict = {
        **ruling_on(action.type, refusal),
        "detail": detail.say(language),
        "at": then.seq,
        "seat": seat,
        "action": action.as_sent(),
    }
    return Answer(verdict, result.replayed)
