"""The presets, and any game's own rules, in options and in words."""

from flask import Response

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.responses import json_response
from huit.api.routes.games import GAME
from huit.api.schemas import parameters
from huit.api.schemas.rules import Ruleset, Rulesets
from huit.limits.costs import COSTLY
from huit.presets import Preset, are_house_rules, preset_name
from huit.problems import Problem
from huit.rules.describe import describe
from huit.text import Language, message


@Operation("GET", "/v1/rulesets", permissions.PUBLIC, Rulesets, query=parameters.LANGUAGE, cost=COSTLY)
def list_rulesets(call: Call) -> Response:
    """List the presets."""
    return _spoken(call, {"rulesets": [_show(preset, call.language) for preset in call.referee.presets.values()]})


@Operation("GET", "/v1/rulesets/{name}", permissions.PUBLIC, Ruleset, query=parameters.LANGUAGE)
def get_ruleset(call: Call) -> Response:
    """Read one preset."""
    preset = call.referee.presets.get(preset_name(call.given["name"]))
    if preset is None:
        known = ", ".join(call.referee.presets)
        raise Problem("not_found", message("There is no such preset: try {known}.", known=known))
    return _spoken(call, _show(preset, call.language))


@Operation("GET", f"{GAME}/rules", permissions.SEE_GAME, Ruleset, query=parameters.LANGUAGE)
def get_game_rules(call: Call) -> Response:
    """Read the rules that a game was created with."""
    terms = call.referee.load(call.ask).game.terms
    presets = call.referee.presets
    title = message("House rules") if are_house_rules(presets, terms) else presets[terms.preset].title
    return _spoken(call, _show(Preset(terms.preset, title, terms.rules), call.language))


def _show(preset: Preset, language: Language) -> dict[str, object]:
    return {
        "name": preset.name,
        "title": preset.title.say(language),
        "options": preset.rules.options,
        "description": [
            {"section": section, "title": title.say(language), "text": text.say(language)}
            for section, title, text in describe(preset.rules)
        ],
    }


def _spoken(call: Call, body: dict[str, object]) -> Response:
    response = json_response(body)
    response.headers.update({"Content-Language": call.language, "Vary": "Accept-Language"})
    return response
