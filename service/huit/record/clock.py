"""What the clock does once time is up: the least that the rules allow for a seat, or a match's next deal."""

from huit.record.game import MAX_TIMEOUTS, Game
from huit.record.moves import Formality, Move
from huit.rules.actions import DRAW, PASS, RESIGN, Action
from huit.rules.cards import SUIT_OF, SUITS
from huit.rules.legality import judge, legal_actions
from huit.rules.position import Position
from huit.rules.ruleset import Ruleset

LAPSE = Move("clock", None, Formality("abort"))


def overdue_move(game: Game, at: int) -> Move | None:
    """The clock's next move, if the time is up at this instant. A bot is never timed out."""
    if game.deadline is None or at < game.deadline or game.bot_is_on_turn:
        return None
    if game.position is None:
        return _end_the_wait(game)
    seat = game.position.turn
    if game.timeouts[seat] + 1 < MAX_TIMEOUTS or game.position.pending_skip:
        return Move("clock", seat, _least_action(game.terms.rules, game.position))
    return LAPSE if _nobody_came(game) else Move("clock", seat, RESIGN)


def _end_the_wait(game: Game) -> Move:
    """Whoever has missed both the end of one deal and the start of the next has gone, unless everyone has."""
    timed_out = game.terms.so_far.get("timed_out", []) if game.terms.so_far else []
    gone = [seat for seat in game.awaited if seat in timed_out]
    if gone and gone != game.dealt_in:
        return Move("clock", gone[0], Formality("forfeit"))
    return Move("clock", None, Formality("start", everyone=True))


def _nobody_came(game: Game) -> bool:
    """In a later deal a bot counts as somebody, or its rival could sit out a bad hand and be dealt another."""
    has_a_bot = any(game.kind_of(seat) == "bot" for seat in game.dealt_in)
    return game.awaits_a_ply and not (has_a_bot and game.terms.is_a_later_deal)


def _least_action(rules: Ruleset, position: Position) -> Action:
    for action in (PASS, DRAW):
        if judge(rules, position, position.turn, action, by_clock=True) is None:
            return action
    legal = legal_actions(rules, position, position.turn)
    plays = {action.card: action for action in legal if action.card and not action.also}
    card = position.drawn[-1] if position.drawn and position.drawn[-1] in plays else next(iter(plays))
    # A suit chosen from the hand would tell the table about it.
    return Action("play", card, SUIT_OF.get(card, position.suit or SUITS[0]) if plays[card].suit else None)
