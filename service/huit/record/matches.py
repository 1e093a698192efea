"""From one game to the next: a match's totals and its end, and the terms of a rematch or of the next deal."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from huit import times
from huit.record.bodies import Remedy, SoFar
from huit.record.game import MAX_TIMEOUTS, Game, GameResult
from huit.record.remedies import result_of, standing_remedy
from huit.record.scores import counts, goal_of, points_of, scores_of, winner_collects
from huit.record.seal import Json
from huit.record.terms import MAX_DEALS, Terms, counts_points, with_fine
from huit.rules.deal import seats_after

MatchStatus = Literal["playing", "finished", "abandoned"]


class Deal(NamedTuple):
    game: Game
    rulings: Sequence[Json] = ()  # as `remedied_rulings` gives them

    @property
    def remedy(self) -> Remedy:
        return standing_remedy(self.rulings)


Deals = Sequence[Deal]  # a match's, in order and from its first


class DealScore(TypedDict):
    game: str
    points: list[int] | None  # as it was played
    scores: list[int] | None  # what it added to the totals
    result: GameResult | None


class ScoreSheet(TypedDict):
    id: str
    status: MatchStatus
    deals: list[DealScore]
    totals: list[int]
    winners: list[int]
    forfeited: list[int]


class Standing(NamedTuple):
    """What decides who is dealt in next, and whether there is a next deal."""

    totals: list[int]
    forfeited: list[int]
    knocked_out: list[int]
    still_in: list[int]
    is_decided: bool


def match_id(deal: Game) -> str:
    return deal.terms.so_far["first"] if deal.terms.so_far else deal.id


def deals_before(deal: Game) -> int:
    return deal.terms.so_far["deals"] if deal.terms.so_far else 0


def standing_after(deals: Deals) -> Standing:
    deals = deals if _follows_its_remedies(deals) else as_played(deals)
    latest = deals[-1].game
    goal, totals = goal_of(latest), _totals(deals)
    forfeited = sorted({*latest.forfeited, *(seat for deal in deals for seat in deal.remedy.get("forfeit", []))})
    company = [seat for seat in range(len(totals)) if seat not in forfeited and not latest.is_out_for_good(seat)]
    # Only the company's totals count, so that nobody can end the others' match by forfeiting.
    target = goal.get("points") or goal.get("wins")
    at_the_goal = [seat for seat in company if target and totals[seat] >= target]
    knocked_out = at_the_goal if goal.get("knockout") else []
    still_in = [seat for seat in company if seat not in knocked_out]
    is_decided = (
        len(still_in) < 2
        or (bool(at_the_goal) and not knocked_out)
        or sum(counts(deal.game, deal.remedy) for deal in deals) >= goal.get("deals", MAX_DEALS)
        or len(deals) >= MAX_DEALS
    )
    return Standing(totals, forfeited, knocked_out, still_in, is_decided)


def match_status(deals: Deals, has_a_rematch: bool = False) -> MatchStatus:
    """A remedy can make a match go on that had finished, but not once its players have gone on to another."""
    latest = deals[-1].game
    if not latest.may_be_followed:
        return "abandoned" if latest.aborted else "playing"
    return "finished" if has_a_rematch or standing_after(deals).is_decided else "playing"


def score_sheet(deals: Deals, has_a_rematch: bool = False) -> ScoreSheet:
    latest, status, standing = deals[-1].game, match_status(deals, has_a_rematch), standing_after(deals)
    goal, totals = goal_of(latest), _totals(deals)
    rivals = [seat for seat in latest.dealt_in if seat not in standing.forfeited]
    if standing.is_decided and standing.still_in and _follows_its_remedies(deals):
        rivals = standing.still_in  # which a remedy may have changed since the last deal
    lowest_wins = counts_points(goal) and not winner_collects(goal)
    their_totals = [totals[seat] for seat in rivals]
    best = min(their_totals, default=0) if lowest_wins else max(their_totals, default=0)
    return {
        "id": match_id(latest),
        "status": status,
        "deals": [_deal_score(deal.game, deal.remedy) for deal in deals],
        "totals": totals,
        "winners": [seat for seat in rivals if totals[seat] == best and status == "finished"],
        "forfeited": standing.forfeited,
    }


def as_played(deals: Deals) -> list[Deal]:
    return [Deal(deal.game) for deal in deals]


def as_it_ended(deals: Deals) -> list[Deal]:
    """The match at the instant at which the last of these deals ended, without the remedies that came after."""
    *earlier, last = deals
    ended_at = times.to_text(last.game.at)
    known = [Deal(game, [ruling for ruling in rulings if ruling["at"] < ended_at]) for game, rulings in earlier]
    return [*known, Deal(last.game)]


def next_deal_terms(deals: Deals) -> Terms:
    """All that passes to the next deal. The server writes its entry 0 from this, and a verifier compares."""
    latest, standing = deals[-1].game, standing_after(deals)
    ended_at = times.to_text(latest.at)
    so_far: SoFar = {"first": match_id(latest), "deals": len(deals), "totals": standing.totals, "ended_at": ended_at}
    if any(remedies := [len(deal.rulings) for deal in deals]):
        so_far["remedies"] = remedies
    if timed_out := [seat for seat in standing.still_in if latest.timeouts[seat] >= MAX_TIMEOUTS]:
        so_far["timed_out"] = timed_out
    if set(latest.untimed) & set(standing.still_in):  # or a loser could end it at night, and then set a deadline
        so_far["adjourned"] = True
    # Keys pass on, or whoever is dealt in while absent would have to play unsigned.
    keys = tuple(latest.public_key_of(seat) for seat in range(len(standing.totals)))
    return _terms_after(latest, standing.knocked_out + standing.forfeited)._replace(
        so_far=so_far,
        knocked_out=tuple(standing.knocked_out),
        forfeited=tuple(standing.forfeited),
        public_keys=keys if any(keys) else (),
    )


def rematch_terms(finished: Game) -> Terms:
    terms = _terms_after(finished, [])
    return terms._replace(match=terms.match and with_fine(terms.match, terms.rules))


def _terms_after(finished: Game, sitting_out: list[int]) -> Terms:
    assert finished.head is not None
    old = finished.terms
    seats = range(len(old.seats))
    vacant = tuple(seat for seat in seats if finished.is_out_for_good(seat))
    return old._replace(
        dealer=seats_after(old.dealer, len(seats), [*vacant, *sitting_out])[0],
        seats=tuple(map(finished.kind_of, seats)),
        turn_seconds=finished.turn_seconds,
        sandbox=False,
        previous={"game": finished.id, "hash": finished.head},
        so_far=None,
        vacant=vacant,
        knocked_out=(),
        forfeited=(),
        public_keys=(),
    )


def _follows_its_remedies(deals: Deals) -> bool:
    """A match that is wholly in format 2 went on and ended as it was played, and its record must stay valid."""
    return any(game.format == 3 or any(ruling["format"] == 3 for ruling in rulings) for game, rulings in deals)


def _totals(deals: Deals) -> list[int]:
    scored = [scores for deal in deals if (scores := scores_of(deal.game, deal.remedy))]
    return [sum(scores[seat] for scores in scored) for seat in range(len(deals[0].game.terms.seats))]


def _deal_score(game: Game, remedy: Remedy) -> DealScore:
    return {
        "game": game.id,
        "points": points_of(game),
        "scores": scores_of(game, remedy),
        "result": result_of(game, remedy),
    }
