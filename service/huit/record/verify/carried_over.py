"""What a game that follows another shows by itself of that link. `match.py` holds it against the game before."""

from huit.record.log import BadEntry
from huit.record.seal import Json, canonical
from huit.record.terms import Terms, read_terms
from huit.record.verify.statements import is_dated_before
from huit.text import BadValue, message


def check_carried_over(first: Json) -> None:
    """Given entry 0. This needs no secret, so it is checked in a game that has not ended too. Raises BadEntry."""
    if "previous" not in first["action"]:
        return
    try:
        terms = read_terms(canonical(first["action"]).decode())
    except BadValue as error:
        raise BadEntry(0, error.with_fields) from None
    so_far = terms.so_far
    if first["game"] in (terms.previous and terms.previous["game"], so_far and so_far["first"]):
        raise BadEntry(0, message("it has the same id as a game that it follows"))
    if so_far and "ended_at" in so_far and is_dated_before(first, so_far["ended_at"]):
        raise BadEntry(0, message("it is dated before the deal that it follows"))
    if not _could_be_reached(terms):
        raise BadEntry(0, message("its match could not have reached this so_far"))


def _could_be_reached(terms: Terms) -> bool:
    if terms.so_far is None or terms.match is None or terms.previous is None:
        return True
    goal, so_far, totals = terms.match, terms.so_far, terms.so_far["totals"]
    if target := goal.get("points") or goal.get("wins"):
        # Whoever has left the match may have any total.
        company = [seat for seat in range(len(totals)) if seat not in terms.vacant + terms.forfeited]
        if [seat for seat in company if totals[seat] >= target] != list(terms.knocked_out):
            return False
    if "wins" in goal and "remedies" not in so_far and max(totals, default=0) > so_far["deals"]:
        return False
    # From format 3 a deal may count for nothing, so there may be more of them than the goal.
    if "deals" in goal and "ended_at" not in so_far and so_far["deals"] >= goal["deals"]:
        return False
    return (so_far["first"] == terms.previous["game"]) == (so_far["deals"] == 1)
