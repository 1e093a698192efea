"""Schemas for what the rules define themselves: the actions, and a sandbox's position."""

from collections.abc import Callable, Mapping
from typing import Any

from marshmallow.fields import Field

from huit.api.schemas import fields
from huit.api.schemas.events import direction
from huit.rules.cards import parse_card, parse_suit
from huit.rules.readers import ListOf, Part, Reader, Whole, flag
from huit.rules.sandbox import DIRECTION

_FIELD_FOR: dict[Reader, Callable[..., fields.Value]] = {
    parse_card: fields.card,
    parse_suit: fields.suit,
    flag: fields.flag,
    DIRECTION: direction,
}


def schema_of(name: str, about: str, members: Mapping[str, Part | Field[Any]]) -> type[fields.Schema]:
    declared = {key: field_for(member) if isinstance(member, Part) else member for key, member in members.items()}
    return type(name, (fields.Schema,), {"__doc__": about, **declared})


def field_for(part: Part) -> Field[Any]:
    match part.read:
        case Whole() as bounds:
            return fields.whole(bounds, part.about, required=part.required)
        case ListOf(read, most):
            return fields.Several(field_for(Part(read, required=True)), part.about, most, required=part.required)
    return _FIELD_FOR[part.read](doc=part.about, required=part.required)
