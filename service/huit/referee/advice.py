"""Advice for a user interface: why each card cannot be played, and what a good bot would do."""

from random import Random
from typing import TypedDict

from huit.bots import BOTS
from huit.referee.access.guard import Ask
from huit.referee.referee import Referee
from huit.rules.actions import Action, ActionFields
from huit.rules.cards import SUITS, Card
from huit.text import Language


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
        play = Action("play", card, SUITS[0] if rules.effects[card].wild else None)  # one suit is as legal as another
        if refusal := game.judge(seat, play):
            detail = refusal.explain(game.position, play).say(language)
            unplayable.append({"card": card, "code": refusal.code, "rule": refusal.rule, "detail": detail})
    return {"unplayable": unplayable, "hint": BOTS["strong"](rules, view, Random()) if view["turn"] == seat else None}
