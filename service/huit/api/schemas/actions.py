"""Actions, as a seat sends them and as `legal_actions` lists them."""

from typing import Any

from huit.api.schemas.fields import OneOf, Schema, kind
from huit.api.schemas.parts import schema_of
from huit.api.schemas.signing import proof
from huit.rules.actions import ACTIONS, GUARD, Action

_WHEN_TO_PROVE = "Only to act for a seat that has a `public_key`. The log keeps it beside the action."

ACTION_SCHEMAS: list[type[Schema]] = [
    schema_of(
        name.title().replace("_", ""),
        definition.about,
        {"ply": GUARD, "type": kind(name), **definition.parts, "proof": proof(_WHEN_TO_PROVE)},
    )
    for name, definition in ACTIONS.items()
]


def action_in(sent: dict[str, Any]) -> Action:
    """From what the schema has read, less the proof."""
    return Action(**{name: value for name, value in sent.items() if name != "proof"})


def action(**options: Any) -> OneOf:
    return OneOf("Action", ACTION_SCHEMAS, "What a seat can do. Its token says which seat.", **options)
