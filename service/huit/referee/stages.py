"""The stage of a game that a request needs, and what it is told at any other."""

from huit.record.game import Game
from huit.referee.problems import Problem, game_over, refused
from huit.rules.refusals import Refusal
from huit.text import message


def require_waiting(game: Game) -> None:
    if game.position is not None:
        raise Problem("game_started", message("The cards have been dealt."), rule="I")
    if game.ended:
        raise game_over()


def require_playing(game: Game) -> None:
    if game.ended:
        raise game_over()
    if game.position is None:
        raise refused(Refusal.NOT_STARTED)


def require_finished(game: Game) -> None:
    if game.aborted:
        raise Problem("game_aborted", message("This needs a game that has finished, and this one was aborted."))
    if not game.ended:
        raise Problem("game_not_over", message("The game has not finished yet."))
