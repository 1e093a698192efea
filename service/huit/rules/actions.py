"""What a seat can ask to do. The log's reader and the API's schemas are both made from `ACTIONS`."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from huit.rules.cards import Card, Suit, parse_card, parse_suit
from huit.rules.readers import ListOf, Part, Whole, flag, read_parts
from huit.text import BadValue, message, quoted

ActionType = Literal["play", "draw", "pass", "carte", "contre_carte", "resign"]

PLIES = ("play", "draw", "pass")
PLY = Whole(0, 1_000_000)
TARGET = Whole(0, 999)
MOST_IN_A_PLAY = 4


class ActionFields(TypedDict):
    """An action as JSON."""

    type: ActionType
    card: NotRequired[Card]
    also: NotRequired[list[Card]]
    suit: NotRequired[Suit]
    carte: NotRequired[bool]
    target: NotRequired[int]
    ply: NotRequired[int]


class Action(NamedTuple):
    type: ActionType
    card: Card | None = None
    suit: Suit | None = None
    carte: bool = False
    target: int | None = None
    ply: int | None = None
    also: tuple[Card, ...] = ()  # they follow `card`, so the last is on top

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Action":
        """From fields that have been read."""
        return cls(**{**fields, "also": tuple(fields.get("also", ()))})

    def canonical(self) -> ActionFields:
        """As the log holds it: no ply, and no false, null or empty field."""
        kind, card, suit, carte, target, _, also = self
        fields: ActionFields = {"type": kind}
        if card is not None:
            fields["card"] = card
        if also:
            fields["also"] = list(also)
        if suit is not None:
            fields["suit"] = suit
        if carte:
            fields["carte"] = True
        if target is not None:
            fields["target"] = target
        return fields

    def as_sent(self) -> ActionFields:
        """As a refusal holds it: canonical, with its ply."""
        return self.canonical() if self.ply is None else {**self.canonical(), "ply": self.ply}


DRAW = Action("draw")
PASS = Action("pass")
CARTE = Action("carte")
RESIGN = Action("resign")


class ActionDefinition(NamedTuple):
    about: str  # for the contract
    section: str  # of the rules, which a verdict cites when the action is legal
    parts: dict[str, Part]  # beside `type` and `ply`


GUARD = Part(PLY, "If given, the action is refused as `stale` unless the game is at this ply.")
ACTIONS: dict[ActionType, ActionDefinition] = {
    "play": ActionDefinition(
        "Play a card, or several of one rank.",
        "II.A",
        {
            "card": Part(parse_card, required=True),
            "also": Part(
                ListOf(parse_card, most=MOST_IN_A_PLAY - 1, least=1),
                "Where the rules have `several`: cards that follow `card`, in this order, so that the last is on top.",
            ),
            "suit": Part(parse_suit, "The suit to follow, named with a wild card."),
            "carte": Part(flag, "Says Carte with a play that leaves one card."),
        },
    ),
    "draw": ActionDefinition("Draw a card, or the whole of a pending penalty.", "II.B", {}),
    "pass": ActionDefinition("End the turn without playing, once drawing is over or a skip waits.", "II.B", {}),
    "carte": ActionDefinition("Say Carte on one card, in or out of turn.", "II.C", {}),
    "contre_carte": ActionDefinition(
        "Catch a seat that has not said Carte, in or out of turn.",
        "II.C",
        {"target": Part(TARGET, "The seat that holds one card and has not said Carte.", required=True)},
    ),
    "resign": ActionDefinition("Leave the game. Never listed in `legal_actions`.", "I", {}),
}


def read_action(fields: Any) -> Action:
    """Read a logged action. Raises BadValue if it is malformed; whether it is legal is another matter."""
    kind: Any = fields.get("type") if isinstance(fields, dict) else None
    if not isinstance(kind, str) or kind not in ACTIONS:
        raise BadValue(message("{kind} is not an action", kind=quoted(kind)))
    return Action.of(read_parts({"type": Part(str), "ply": GUARD, **ACTIONS[kind].parts}, fields))
