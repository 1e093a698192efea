"""An arbiter's remedies, and the result that counts: the winners as played, unless a remedy says otherwise."""

from collections.abc import Iterable
from typing import Any

from huit.record.bodies import Remedy
from huit.record.game import Game, GameResult
from huit.record.seal import FORMAT, Json
from huit.rules.position import MAX_SEATS, SEAT
from huit.rules.readers import ListOf, Part, flag, read_parts
from huit.text import BadValue, message

REMEDY = {
    "void": Part(flag, "True: the game counts for nothing."),
    "winners": Part(ListOf(SEAT, most=MAX_SEATS), "The seats that win in place of those that did."),
}


def result_of(game: Game, remedy: Remedy | None) -> GameResult | None:
    """None until the game has ended."""
    if not game.ended:
        return None
    if remedy:
        return {"winners": remedy.get("winners", []), "void": "void" in remedy, "ruled": True}
    return {"winners": list(game.position.winners) if game.position else [], "void": False, "ruled": False}


def read_remedy(asked: Any) -> Remedy:
    remedy: Remedy = read_parts(REMEDY, asked)
    if bool(remedy.get("void")) == bool(remedy.get("winners")):
        raise BadValue(message('give either "void": true or at least one seat in "winners"'))
    return {"void": True} if remedy.get("void") else {"winners": sorted(set(remedy["winners"]))}


def check_winners(game: Game, remedy: Remedy) -> None:
    if not set(remedy.get("winners", [])) <= set(game.dealt_in):
        seats = ", ".join(map(str, game.dealt_in))
        raise BadValue(message("must be among the seats that were dealt in: {seats}", seats=seats), "remedy.winners")


def ruling_format(ruling: object) -> int:
    return 2 if isinstance(ruling, dict) and "remedy" in ruling else FORMAT


def remedied_rulings(disputes: Iterable[Any]) -> list[Json]:
    """The bodies of the rulings that have a remedy, the latest last. Their seals must have been checked."""
    rulings = [dispute["ruling"]["body"] for dispute in disputes if dispute.get("ruling")]
    return sorted((body for body in rulings if "remedy" in body), key=lambda body: body["remedy_number"])


def standing_remedy(disputes: Iterable[Any]) -> Remedy | None:
    rulings = remedied_rulings(disputes)
    return rulings[-1]["remedy"] if rulings else None
