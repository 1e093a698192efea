"""Rulesets. Their options are read by the rules themselves, so these schemas only describe them."""

import json
from typing import Any

from huit.api.schemas.fields import Schema, Several, Value, nested, number, string, table_of
from huit.rules import options, readers
from huit.text import BadValue, message


def _shape(read: readers.Reader, name: str) -> dict[str, object]:
    match read:
        case readers.Whole(low, high):
            return {"type": "integer", "minimum": low, "maximum": high}
        case readers.Choice(words):
            return {"component": name.title().replace("_", "") + "Option", "type": "string", "enum": list(words)}
        case readers.OrNull(inner):
            return {"anyOf": [_shape(inner, name), {"type": "null"}]}
        case options.Added(inner, default):
            left_out = f"By default {json.dumps(default)}, and left out of answers while it is."
            return _shape(inner, name) | {"description": left_out}
        case options.ByCard(inner):
            keys = "By rank, exact card (which wins over its rank) or JK."
            table = {"type": "object", "description": keys, "additionalProperties": _shape(inner, name)}
            return {"component": f"{name.title()}ByCard", **table}
        case options.effect:
            return {"component": "Effect", **_object(options.EFFECT_PARTS)}
        case options.hand_sizes:
            return {"component": "HandSizes", "description": "By the number of players.", **_object(options.BY_PLAYERS)}
        case options.answers:
            return {"type": "array", "items": {"type": "string"}}
    return {"type": "boolean"}


def _object(members: dict[str, readers.Reader], **others: object) -> dict[str, object]:
    properties = others | {name: _shape(read, name) for name, read in members.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _read_choice(value: Any) -> dict[str, object]:
    if not isinstance(value, dict):
        raise BadValue(message('must be an object, such as {"preset": "base"}'))
    # Null means "left out", except where an option takes it as a value.
    optional = {"preset", *(name for name, read in options.OPTIONS.items() if not isinstance(read, readers.OrNull))}
    return {name: given for name, given in value.items() if given is not None or name not in optional}


def chosen_rules(required: bool = False) -> Value:
    shape = _object(options.OPTIONS, preset={"type": "string", "examples": ["base", "cumul"]})
    doc = "A preset (`base` by default). Any option given beside it replaces that option whole."
    return Value(_read_choice, shape, doc, "Rules", required=required)


def resolved_options() -> Value:
    shape = _object(options.OPTIONS) | {"required": list(options.REQUIRED_OPTIONS), "description": "A whole ruleset."}
    del shape["additionalProperties"]  # answers may gain fields
    return Value(dict, shape, "", "Options")


class Paragraph(Schema):
    section = string("The section that refusals cite: I, II.A, II.B, II.C, II.D or III.")
    title = string()
    text = string()


class Difference(Paragraph):
    """Either text may be empty."""

    text = string("The sentences of these rules that the preset's lack.")
    instead_of = string("The preset's sentences that do not hold here.")


class Ruleset(Schema):
    """A preset, house rules, or one game's rules."""

    name = string("The preset's name.")
    title = string("The preset's title, unless these are house rules.")
    preset_title = string()
    options = resolved_options()
    most_players = number("How many the pack can seat, within `max_players`.")
    match_points = table_of("MatchPoints", {"type": "integer"}, "The `points` that a match would count.")
    description = Several(nested(Paragraph), "The rules in plain words, generated from the options.")
    differences = Several(nested(Difference), "How they differ from the preset as it is now, in those same words.")


class Rulesets(Schema):
    rulesets = Several(nested(Ruleset))
