"""An arbiter's remedies, and the result that counts: the winners as played, unless a remedy says otherwise."""

from collections.abc import Iterable
from typing import Any, cast

from huit.record.bodies import Remedy
from huit.record.game import Game, GameResult
from huit.record.seal import FORMAT, Json
from huit.rules.position import MAX_SEATS, SEAT
from huit.rules.readers import ListOf, Part, Whole, flag, read_parts
from huit.text import BadValue, message

REMEDY = {
    "void": Part(flag, "True: the game counts for nothing."),
    "winners": Part(ListOf(SEAT, most=MAX_SEATS), "The seats that win in place of those that did."),
    "points": Part(ListOf(Whole(0, 1_000_000), most=MAX_SEATS), "In a match: the deal's `scores`, one for each seat."),
    "forfeit": Part(ListOf(SEAT, most=MAX_SEATS), "In a match: the seats that are put out of it, for good."),
}


def result_of(game: Game, remedy: Remedy | None) -> GameResult | None:
    """None until the game has ended. `remedy` is what stands."""
    if not game.ended:
        return None
    if remedy and "void" in remedy:
        return {"winners": [], "void": True, "ruled": True}
    return {"winners": (remedy and remedy.get("winners")) or game.winners, "void": False, "ruled": bool(remedy)}


def read_remedy(asked: Any) -> Remedy:
    given = {kind: value for kind, value in read_parts(REMEDY, asked).items() if value}
    if len(given) != 1:
        raise BadValue(
            message('give exactly one of "void": true, "winners", "points" and "forfeit", and no empty list')
        )
    remedy = {kind: sorted(set(value)) if kind in ("winners", "forfeit") else value for kind, value in given.items()}
    return cast(Remedy, remedy)


def check_fits(game: Game, remedy: Remedy) -> None:
    seats = ", ".join(map(str, game.dealt_in))
    for kind in remedy:
        if kind in ("points", "forfeit") and game.terms.match is None:
            raise BadValue(message("is only for a deal of a match"), f"remedy.{kind}")
    for kind, named in (("winners", remedy.get("winners", [])), ("forfeit", remedy.get("forfeit", []))):
        if not set(named) <= set(game.dealt_in):
            why = message("must be among the seats that were dealt in: {seats}", seats=seats)
            raise BadValue(why, f"remedy.{kind}")
    if points := remedy.get("points"):
        if len(points) != len(game.terms.seats):
            why = message("must have an item for each of the {seats} seats", seats=len(game.terms.seats))
            raise BadValue(why, "remedy.points")
        if any(points[seat] for seat in game.vacant):
            raise BadValue(message("must be 0 for a seat that was not dealt in"), "remedy.points")


def ruling_format(remedy: Remedy | None, steers_a_match: bool) -> int:
    """A remedy of format 2 could change a match's totals, but not whether it went on."""
    if not remedy:
        return FORMAT
    return 3 if steers_a_match or "points" in remedy or "forfeit" in remedy else 2


def remedied_rulings(disputes: Iterable[Any]) -> list[Json]:
    """The bodies of the rulings that have a remedy, the latest last. Their signatures must have been checked."""
    rulings = [dispute["ruling"]["body"] for dispute in disputes if dispute.get("ruling")]
    return sorted((body for body in rulings if "remedy" in body), key=lambda body: body["remedy_number"])


def standing_remedy(rulings: Iterable[Json]) -> Remedy:
    """What stands after those of `remedied_rulings`. It is empty if there are none."""
    standing: Remedy = {}
    for ruling in rulings:
        standing = after_remedy(standing, ruling["remedy"])
    return standing


def after_remedy(standing: Remedy, remedy: Remedy) -> Remedy:
    """The later one stands, except that `points` leave ruled winners alone, and that nothing takes a forfeit back."""
    after = (standing if "forfeit" in remedy else remedy).copy()
    if "points" in remedy and "winners" in standing:
        after["winners"] = standing["winners"]
    if forfeit := sorted({*standing.get("forfeit", []), *remedy.get("forfeit", [])}):
        after["forfeit"] = forfeit
    return after
