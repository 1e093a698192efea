"""Bots: the game's rules and a seat's view in, one of its legal actions out."""

from collections.abc import Callable
from random import Random
from typing import Any

from huit.bots import strong
from huit.rules.actions import ActionFields
from huit.rules.ruleset import Ruleset
from huit.rules.view import TableView, View

Bot = Callable[[Ruleset, TableView[Any], Random], ActionFields]  # any view will do, however much it says of a seat


def at_random(rules: Ruleset, view: View, chance: Random) -> ActionFields:
    """Any card that it can play, else a draw, else a pass. It catches nobody."""
    actions = view["you"]["legal_actions"]
    cards = sorted({action["card"] for action in actions if action["type"] == "play"})
    if cards:
        card = chance.choice(cards)
        return chance.choice([action for action in actions if action.get("card") == card])
    return next(action for action in actions if action["type"] in ("draw", "pass"))


BOTS: dict[str, Bot] = {"random": at_random, "strong": strong.choose}
