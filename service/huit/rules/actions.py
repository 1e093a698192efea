"""What a seat can ask to do."""

from typing import Any, NamedTuple

from huit.rules.cards import Card, Suit, parse_card, parse_suit
from huit.rules.options import Reader, Whole, flag, read_fields
from huit.text import BadValue, message, quoted

PLIES = ("play", "draw", "pass")
PLY = Whole(0, 1_000_000)
TARGET = Whole(0, 999)


class Action(NamedTuple):
    type: str
    card: Card | None = None
    suit: Suit | None = None
    carte: bool = False
    target: int | None = None
    ply: int | None = None

    def canonical(self) -> dict[str, Any]:
        """As the log holds it: no ply, and no false or null field."""
        fields: dict[str, Any] = {"type": self.type}
        if self.card is not None:
            fields["card"] = self.card
        if self.suit is not None:
            fields["suit"] = self.suit
        if self.carte:
            fields["carte"] = True
        if self.target is not None:
            fields["target"] = self.target
        return fields

    def as_sent(self) -> dict[str, Any]:
        """As a refusal holds it: canonical, with its ply."""
        return self.canonical() if self.ply is None else self.canonical() | {"ply": self.ply}


DRAW = Action("draw")
PASS = Action("pass")
CARTE = Action("carte")
RESIGN = Action("resign")

_COMMON: dict[str, Reader] = {"type": str, "ply": PLY}
_FIELDS: dict[str, tuple[dict[str, Reader], tuple[str, ...]]] = {
    "play": (_COMMON | {"card": parse_card, "suit": parse_suit, "carte": flag}, ("card",)),
    "draw": (_COMMON, ()),
    "pass": (_COMMON, ()),
    "carte": (_COMMON, ()),
    "contre_carte": (_COMMON | {"target": TARGET}, ("target",)),
    "resign": (_COMMON, ()),
}


def read_action(fields: Any) -> Action:
    """Read a logged action. Raises BadValue if it is malformed; whether it is legal is another matter."""
    kind = fields.get("type") if isinstance(fields, dict) else None
    if not isinstance(kind, str) or kind not in _FIELDS:
        raise BadValue(message("{kind} is not an action", kind=quoted(kind)))
    readers, required = _FIELDS[kind]
    return Action(**read_fields(readers, fields, required))
