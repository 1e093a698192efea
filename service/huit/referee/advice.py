"""What the rules would say, with no move made: advice on a hand, and the verdict on any action at any moment."""

from random import Random
from typing import NamedTuple, TypedDict

from huit.access.credentials import SPECTATOR
from huit.bots import BOTS
from huit.problems import invalid
from huit.record.bodies import Judgement
from huit.record.findings import judgement_of
from huit.referee.referee import Ask, Referee
from huit.referee.views import side_for
from huit.referee.writing.idempotency import Answer, Handled, keep_question, keyed, recall
from huit.rules.actions import Action, ActionFields
from huit.rules.cards import SUITS, Card
from huit.storage.kept_requests import Judged
from huit.text import Language, message


class Unplayable(TypedDict):
    card: Card
    code: str
    rule: str
    detail: str


class Advice(TypedDict):
    unplayable: list[Unplayable]
    hint: ActionFields | None


def advise(referee: Referee, ask: Ask, language: Language) -> Advice:
    game, seat = referee.load(ask).game, ask.caller.own_seat
    rules, view = game.terms.rules, game.view(seat)
    unplayable: list[Unplayable] = []
    for card in dict.fromkeys(view["you"]["hand"]):
        play = Action("play", card, SUITS[0] if card in rules.naming_cards else None)  # any suit would do
        if refusal := game.judge(seat, play):
            detail = refusal.explain(game.position, play).say(language)
            unplayable.append({"card": card, "code": refusal.code, "rule": refusal.rule, "detail": detail})
    return {"unplayable": unplayable, "hint": BOTS["strong"](rules, view, Random()) if view["turn"] == seat else None}


class Question(NamedTuple):
    action: Action
    at: int | None  # the entry after which to judge; by default the last
    seat: int | None  # by default the caller's own


class ShownVerdict(Judgement):
    detail: str
    at: int
    seat: int
    action: ActionFields


def judge(referee: Referee, ask: Ask, question: Question, language: Language) -> Answer[ShownVerdict]:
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
    result = recall(referee, game.id, request) or keep_question(referee, game.id, caller, request, Handled(Judged(at)))
    then = referee.replayed(game, result.of(Judged).at, ask.meter)
    refusal = then.judge(seat, action)
    detail = refusal.explain(then.position, action) if refusal else message("The action is legal.")
    verdict: ShownVerdict = {
        **judgement_of(action.type, refusal),
        "detail": detail.say(language),
        "at": then.seq,
        "seat": seat,
        "action": action.as_sent(),
    }
    return Answer(verdict, result.replayed)
