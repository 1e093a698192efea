"""The presets, and any game's own rules, in options and in words."""

from flask import Response

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.responses import json_response
from huit.api.routes.games import GAME
from huit.api.schemas import parameters
from huit.api.schemas.rules import Ruleset, Rulesets, chosen_rules
from huit.limits.costs import COSTLY
from huit.presets import Preset, are_house_rules, preset_name, resolve
from huit.problems import Problem, invalid_fields
from huit.rules.cards import JOKER
from huit.rules.describe import Difference, describe
from huit.rules.ruleset import Ruleset as Rules
from huit.text import BadValue, Language, message

HOUSE_RULES = message("House rules")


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
    terms, presets = call.referee.load(call.ask).game.terms, call.referee.presets
    preset = presets.get(terms.preset) or Preset(terms.preset, HOUSE_RULES, terms.rules)  # it may have been removed
    changes = preset.differences(terms.rules, bool(terms.match)) if are_house_rules(presets, terms) else None
    return _spoken(call, _show(preset, call.language, terms.rules, changes))


@Operation(
    "POST",
    "/v1/rules/preview",
    permissions.PUBLIC,
    Ruleset,
    body=chosen_rules(required=True),
    examples={"houseRules": {"preset": "base", "hand_size": 5, "several": True}},
    query=parameters.LANGUAGE,
    cost=COSTLY,
)
def preview_rules(call: Call) -> Response:
    """Check house rules, and read them in words.

    The body is the `rules` of `createGame`. Nothing is stored. Options that conflict get 422, and `errors` names them.
    """
    try:
        name, rules = resolve(call.referee.presets, call.body)
        rules.check_deal(2)
    except BadValue as error:
        raise invalid_fields(error) from None
    preset = call.referee.presets[name]
    changes = None if rules.options == preset.rules.options else preset.differences(rules, in_a_match=False)
    return _spoken(call, _show(preset, call.language, rules, changes))


def _show(
    preset: Preset, language: Language, rules: Rules | None = None, changes: list[Difference] | None = None
) -> dict[str, object]:
    """`rules` are by default the preset's own. They are house rules if `changes` is a list, even an empty one."""
    rules = rules or preset.rules
    return {
        "name": preset.name,
        "title": (preset.title if changes is None else HOUSE_RULES).say(language),
        "preset_title": preset.title.say(language),
        "options": rules.options,
        "most_players": rules.most_players,
        "match_points": {
            name: points for name, points in preset.scale_for(rules).items() if name != JOKER or JOKER in rules.pack
        },
        "description": [
            {"section": part.section, "title": part.title.say(language), "text": part.text.say(language)}
            for part in describe(rules)
        ],
        "differences": [
            {
                "section": section,
                "title": title.say(language),
                "text": text.say(language),
                "instead_of": instead_of.say(language),
            }
            for section, title, text, instead_of in changes or ()
        ],
    }


def _spoken(call: Call, body: dict[str, object]) -> Response:
    response = json_response(body)
    response.headers.update({"Content-Language": call.language, "Vary": "Accept-Language"})
    return response
