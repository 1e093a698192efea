"""The `random` bot: any card that it can play, else a draw, else a pass. It catches nobody."""

from random import Random

from huit.rules.actions import ActionFields
from huit.rules.ruleset import Ruleset
from huit.rules.view import View


def choose(rules: Ruleset, view: View, chance: Random) -> ActionFields:
    actions = view["you"]["legal_actions"]
    cards = sorted({action["card"] for action in actions if action["type"] == "play"})
    if cards:
        card = chance.choice(cards)
        return chance.choice([action for action in actions if action.get("card") == card])
    return next(action for action in actions if action["type"] in ("draw", "pass"))
