"""Actions, as a seat sends them and as `legal_actions` lists them."""

from typing import Any

from huit.api.schemas.fields import OneOf, Schema, kind
from huit.api.schemas.parts import schema_of
from huit.rules.actions import ACTIONS, GUARD

ACTION_SCHEMAS: list[type[Schema]] = [
    schema_of(name.title().replace("_", ""), definition.about, {"ply": GUARD, "type": kind(name), **definition.parts})
    for name, definition in ACTIONS.items()
]


def action(**options: Any) -> OneOf:
    return OneOf("Action", ACTION_SCHEMAS, "What a seat can do. Its token says which seat.", **options)
