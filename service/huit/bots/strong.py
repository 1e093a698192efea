"""The `strong` bot."""

from random import Random
from typing import Any

from huit.bots import casual
from huit.rules.ruleset import Ruleset
from huit.rules.view import View


def choose(rules: Ruleset, view: View, chance: Random) -> dict[str, Any]:
    actions: list[dict[str, Any]] = view["you"]["legal_actions"]
    calls = [action for action in actions if action["type"] in ("carte", "contre_carte")]
    return calls[0] if calls else casual.choose(rules, view, chance)
