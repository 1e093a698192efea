"""What a use case's `decide` may return. A decision has no effect until the commit loop carries it out."""

from typing import NamedTuple

from huit.record.bodies import Proof
from huit.record.moves import Move
from huit.rules.actions import Action
from huit.rules.refusals import Refusal


class Accept(NamedTuple):
    """Add this move to the log, with any bots' moves that follow."""

    move: Move
    name: str | None = None  # a new one, for the move's seat
    player: str | None = None  # the app's id for that person
    proof: Proof | None = None


class Refuse(NamedTuple):
    """Sign a receipt for an action that the rules do not allow."""

    seat: int
    action: Action
    refusal: Refusal
    proof: Proof | None = None


class ClockFirst:
    """The turn's time is up: let the clock move, then decide again."""


class AlreadyDone:
    """What is asked for holds already, so the answer is the game as it stands."""


Decision = Accept | Refuse | ClockFirst | AlreadyDone
