"""What one deal adds to each seat's total in its match.

Resigning must never pay. So in a match that has a fine, the entry that ends a deal says what each seat `held`: the
points in its hand at the end, or else when it resigned, with any penalty that was waiting for it.
"""

from huit.record.bodies import Goal, Remedy
from huit.record.game import Game
from huit.record.moves import changed_at
from huit.record.remedies import result_of
from huit.record.terms import counts_points
from huit.rules.events import Event
from huit.rules.play import Table
from huit.rules.scoring import final_points, points_left


def with_hands_counted(before: Game, after: Game, events: list[Event]) -> tuple[Game, list[Event]]:
    """The game and the events of an entry, in a match that has a fine."""
    held = before.held or (0,) * len(before.terms.seats)
    for event in events:
        if event["type"] == "resigned":
            held = changed_at(held, event["seat"], _hand_with_penalty(before, event["seat"]))
            after = after._replace(held=held)
        elif event["type"] == "ended" and after.position and not after.aborted:
            in_hand = points_left(after.terms.rules, after.position.hands) or ()
            held = tuple(given_up + left for given_up, left in zip(held, in_hand, strict=True))
            return after._replace(held=held), [*events[:-1], {**event, "held": list(held)}]
    return after, events


def points_of(game: Game) -> list[int] | None:
    """As it was played."""
    return final_points(game.terms.rules, game.position) if game.position and game.status == "finished" else None


def counts(game: Game, remedy: Remedy) -> bool:
    """Whether it is one of a match's number of deals."""
    return game.status == "finished" and not game.walkover and "void" not in remedy


def scores_of(game: Game, remedy: Remedy) -> list[int] | None:
    """None until it has ended."""
    seats, goal, result = range(len(game.terms.seats)), goal_of(game), result_of(game, remedy)
    if result is None:
        return None
    if "points" in remedy:
        return remedy["points"]
    if not counts(game, remedy):
        return [0 for _ in seats]
    if not counts_points(goal):
        return [int(seat in result["winners"]) for seat in seats]
    charges = _charges(game, remedy.get("winners"))
    if not winner_collects(goal):
        return charges
    collected = sum(charges[seat] for seat in seats if seat not in result["winners"])
    return [collected if seat in result["winners"] else 0 for seat in seats]


def winner_collects(goal: Goal) -> bool:
    return goal.get("scoring") == "winner_collects"


def goal_of(deal: Game) -> Goal:
    assert deal.terms.match is not None
    return deal.terms.match


def _charges(game: Game, ruled_winners: list[int] | None) -> list[int]:
    points, fine = points_of(game), game.terms.fine
    assert points is not None and game.position is not None
    played_on = [seat for seat in game.dealt_in if not game.position.resigned[seat]]
    worst = max(points[seat] for seat in played_on)
    charges = list(points)
    for seat in game.dealt_in:
        lost_its_win = ruled_winners is not None and seat in game.winners
        if seat in (ruled_winners or ()):
            charges[seat] = 0
        elif fine is not None and (seat not in played_on or lost_its_win):
            charges[seat] = max(game.held[seat], worst) + fine
    return charges


def _hand_with_penalty(game: Game, seat: int) -> int:
    assert game.position is not None
    table = Table(game.terms.rules, game.position, game.shuffle)  # a copy: no card really moves
    if seat == table.turn and table.pending_draw:
        table.take_penalty(seat)
    in_hand = points_left(game.terms.rules, table.hands)
    return in_hand[seat] if in_hand else 0
