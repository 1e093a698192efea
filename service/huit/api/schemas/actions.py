"""Actions, as a seat sends them and as `legal_actions` lists them, and the keys and proofs that sign them."""

import re
from typing import Any

from marshmallow.fields import Nested

from huit.api.schemas.fields import OneOf, Schema, Several, Value, kind, nested, schema_of, whole
from huit.record.seat_keys import SEEN, read_new_public_key
from huit.rules.actions import ACTIONS, GUARD, Action
from huit.text import BadValue, message

_WHEN_TO_PROVE = "Only to act for a seat that has a `public_key`. The log keeps it beside the action."


def public_key(doc: str = "", **options: Any) -> Value:
    shape = {"type": "string", "pattern": "^[0-9a-fA-F]{64}$"}
    return Value(lambda typed: read_new_public_key(_as_logged(typed)), shape, doc, **options)


def own_public_key() -> Value:
    return public_key("Ed25519. With one, each of this person's actions needs a `proof`.", required=False)


def keys_by_seat(doc: str) -> Several:
    return Several(public_key(allow_none=True), doc, required=False)


def _as_logged(typed: Any) -> Any:
    return typed.strip().lower() if isinstance(typed, str) else typed


def _read_signature(typed: Any) -> str:
    signature = _as_logged(typed)
    if not isinstance(signature, str) or not re.fullmatch("[0-9a-f]{128}", signature):
        raise BadValue(message("must be an Ed25519 signature, as 128 hex digits"))
    return signature


class Proof(Schema):
    """A player's own signature of an action, and of the log up to an entry."""

    seen = whole(SEEN, "The last entry that the player has seen.")
    signature = Value(
        _read_signature,
        {"type": "string", "pattern": "^[0-9a-fA-F]{128}$"},
        "Ed25519 over `huit/move/HASH`. HASH is the SHA-256, in hex, of the RFC 8785 form of an object with `game` "
        "(its id), `seat`, `seen` (that entry's hash) and `action` (as the log spells it, so without `ply`).",
    )


def proof(doc: str) -> Nested:
    return nested(Proof, doc, required=False)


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
    return Action.of({name: value for name, value in sent.items() if name != "proof"})


def action(**options: Any) -> OneOf:
    return OneOf("Action", ACTION_SCHEMAS, "What a seat can do. Its token says which seat.", **options)
