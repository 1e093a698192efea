"""What each seat scores."""

from huit.rules.cards import Card
from huit.rules.position import Position
from huit.rules.ruleset import Ruleset


def points_left(rules: Ruleset, hands: list[tuple[Card, ...]] | tuple[tuple[Card, ...], ...]) -> list[int] | None:
    points = rules.points
    return None if points is None else [sum(points[card] for card in hand) for hand in hands]


def given_up_with(rules: Ruleset, position: Position, seat: int) -> tuple[int, ...]:
    """R18: the position's `given_up`, once this seat has resigned the hand that it holds."""
    in_hand = points_left(rules, position.hands)
    if in_hand is None or not rules.scores_resignations:
        return ()
    earlier = position.given_up or (0,) * len(in_hand)
    return (*earlier[:seat], in_hand[seat], *earlier[seat + 1 :])


def final_points(rules: Ruleset, position: Position) -> list[int] | None:
    """Each seat's, in a game that has ended. None if the rules count none."""
    in_hand = points_left(rules, position.hands)
    if in_hand is None or not position.given_up:
        return in_hand
    only_one_is_left = position.resigned.count(False) == 1
    return [
        given_up if resigned else 0 if only_one_is_left else held
        for held, given_up, resigned in zip(in_hand, position.given_up, position.resigned, strict=True)
    ]
