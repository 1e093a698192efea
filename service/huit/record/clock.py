"""What the clock does for a seat whose time is up: the least that the rules allow."""

from huit.record.formalities import Move
from huit.record.game import Game
from huit.rules.actions import DRAW, PASS, RESIGN, Action
from huit.rules.cards import SUIT_OF
from huit.rules.legality import judge, legal_actions
from huit.rules.position import Position
from huit.rules.ruleset import Ruleset

TIMEOUTS_TO_RESIGN = 3


def overdue_move(game: Game, at: int) -> Move | None:
    """The clock's next move, if the turn's time is up at this instant. A bot is never timed out."""
    if game.position is None or game.deadline is None or at < game.deadline or game.bot_is_on_turn:
        return None
    seat = game.position.turn
    return Move("clock", seat, _clock_action(game.terms.rules, game.position, game.timeouts[seat]))


def _clock_action(rules: Ruleset, position: Position, earlier_timeouts: int) -> Action:
    if earlier_timeouts + 1 >= TIMEOUTS_TO_RESIGN:
        return RESIGN
    for action in (PASS, DRAW):
        if judge(rules, position, position.turn, action, by_clock=True) is None:
            return action
    plays = {action.card: action for action in legal_actions(rules, position, position.turn) if action.card}
    card = position.drawn[-1] if position.drawn and position.drawn[-1] in plays else next(iter(plays))
    # A suit chosen from the hand would tell the table about it.
    return Action("play", card, SUIT_OF.get(card, position.suit) if plays[card].suit else None)
