"""Actions, as a seat sends them and as `legal_actions` lists them."""

from huit.api.schemas.fields import OneOf, Schema, card, flag, kind, suit, whole
from huit.rules.actions import PLY, TARGET


class _Guarded(Schema):
    ply = whole(PLY, "If given, the action is refused as `stale` unless the game is at this ply.", required=False)


class Play(_Guarded):
    """Play a card."""

    type = kind("play")
    card = card()
    suit = suit("The suit to follow, named with a wild card.", required=False)
    carte = flag("Says Carte with a play that leaves one card.", required=False)


class Draw(_Guarded):
    """Draw a card, or the whole of a pending penalty."""

    type = kind("draw")


class Pass(_Guarded):
    """End the turn without playing, once drawing is over."""

    type = kind("pass")


class Carte(_Guarded):
    """Say Carte on one card, in or out of turn."""

    type = kind("carte")


class ContreCarte(_Guarded):
    """Catch a seat that has not said Carte, in or out of turn."""

    type = kind("contre_carte")
    target = whole(TARGET, "The seat that holds one card and has not said Carte.")


class Resign(_Guarded):
    """Leave the game. Never listed in `legal_actions`."""

    type = kind("resign")


ACTIONS: list[type[Schema]] = [Play, Draw, Pass, Carte, ContreCarte, Resign]


def action() -> OneOf:
    return OneOf("Action", ACTIONS, "What a seat can do. Its token says which seat.")
