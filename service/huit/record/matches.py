"""From one game to the next: a match's totals and its end, and the terms of a rematch or of the next deal."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from huit.record.bodies import Goal, Remedy, SoFar
from huit.record.game import Game, GameResult
from huit.record.remedies import result_of
from huit.record.terms import MAX_DEALS, Terms, counts_points
from huit.rules.deal import seats_after
from huit.rules.scoring import final_points

MatchStatus = Literal["playing", "finished", "abandoned"]


class Deal(NamedTuple):
    game: Game
    remedy: Remedy | None = None


class DealScore(TypedDict):
    game: str
    points: list[int] | None  # as it was played
    result: GameResult | None


class ScoreSheet(TypedDict):
    id: str
    status: MatchStatus
    deals: list[DealScore]
    totals: list[int]
    winners: list[int]


def match_id(deal: Game) -> str:
    return deal.terms.so_far["first"] if deal.terms.so_far else deal.id


def deals_before(deal: Game) -> int:
    return deal.terms.so_far["deals"] if deal.terms.so_far else 0


def match_status(latest: Game) -> MatchStatus:
    """It follows the deals as they were played, since a remedy may come when later ones have been dealt."""
    if latest.aborted:
        return "abandoned"
    return "finished" if latest.ended and _ends_the_match(latest) else "playing"


def is_followed_by_a_deal(game: Game) -> bool:
    """Whether the game after this one belongs to the same match. Otherwise it is a rematch."""
    return game.terms.match is not None and match_status(game) == "playing"


def next_terms(finished: Game) -> Terms:
    """All that passes to the next game. The server writes its entry 0 from this, and a verifier compares."""
    assert finished.head is not None
    old, goes_on = finished.terms, is_followed_by_a_deal(finished)
    players = len(old.seats)
    vacant = tuple(seat for seat in finished.vacant if seat not in old.knocked_out)
    knocked_out = tuple(sorted((*old.knocked_out, *_knocked_out_by(finished)))) if goes_on else ()
    return old._replace(
        dealer=seats_after(old.dealer, players, vacant + knocked_out)[0],
        seats=tuple(map(finished.kind_of, range(players))),
        turn_seconds=finished.turn_seconds,
        sandbox=False,
        previous={"game": finished.id, "hash": finished.head},
        so_far=_so_far_after(finished) if goes_on else None,
        vacant=vacant,
        knocked_out=knocked_out,
        public_keys=(),
    )


def score_sheet(deals: Sequence[Deal]) -> ScoreSheet:
    """For a match's deals, in order. Totals and winners follow each deal's result."""
    latest = deals[-1].game
    status = match_status(latest)
    totals = [sum(scores) for scores in zip(*map(_scores, deals), strict=True)]
    best = (min if counts_points(_goal(latest)) else max)(totals[seat] for seat in latest.dealt_in)
    return {
        "id": match_id(latest),
        "status": status,
        "deals": [
            {"game": game.id, "points": _points(game), "result": result_of(game, remedy)} for game, remedy in deals
        ],
        "totals": totals,
        "winners": [seat for seat in latest.dealt_in if totals[seat] == best and status == "finished"],
    }


def _ends_the_match(finished: Game) -> bool:
    goal, so_far = _goal(finished), _so_far_after(finished)
    if so_far["deals"] >= goal.get("deals", MAX_DEALS):
        return True
    if goal.get("knockout"):
        return len(finished.dealt_in) - len(_knocked_out_by(finished)) < 2
    target = goal.get("points") or goal.get("wins")
    return target is not None and max(so_far["totals"]) >= target


def _knocked_out_by(finished: Game) -> list[int]:
    goal, totals = _goal(finished), _so_far_after(finished)["totals"]
    return [seat for seat in finished.dealt_in if goal.get("knockout") and totals[seat] >= goal["points"]]


def _so_far_after(finished: Game) -> SoFar:
    scores = _scores(Deal(finished))
    before = finished.terms.so_far or {"first": finished.id, "deals": 0, "totals": [0] * len(scores)}
    totals = [total + score for total, score in zip(before["totals"], scores, strict=True)]
    return {"first": before["first"], "deals": before["deals"] + 1, "totals": totals}


def _scores(deal: Deal) -> list[int]:
    """What a deal adds to each seat's total."""
    seats, points, result = range(len(deal.game.terms.seats)), _points(deal.game), result_of(*deal)
    if result is None or result["void"]:
        return [0 for _ in seats]
    if not counts_points(_goal(deal.game)):
        return [int(seat in result["winners"]) for seat in seats]
    spared = result["winners"] if result["ruled"] else []
    return [points[seat] if points and seat not in spared else 0 for seat in seats]


def _points(game: Game) -> list[int] | None:
    return final_points(game.terms.rules, game.position) if game.position and game.status == "finished" else None


def _goal(deal: Game) -> Goal:
    assert deal.terms.match is not None
    return deal.terms.match
