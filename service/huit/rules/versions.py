"""Which engine plays a game. An engine is a numbered set of rulings, and a game keeps its own for ever."""

from huit.rules.options import Options, later_engines
from huit.text import BadValue, message

LATEST_ENGINE = 3


def engine_for(options: Options) -> int:
    """For a new game: the lowest that plays it right, so that the oldest verifiers can read it."""
    # Engine 1 scores a resignation and a blocked game wrongly, and lets the clock draw card after card.
    needs_a_correction = options["points"] is not None or options["max_draws"] != 1
    return max(2 if needs_a_correction else 1, _first_to_know(options))


def check_engine(options: Options, engine: int) -> None:
    """For a stored game: raises BadValue unless some release would have created it in this engine."""
    if not _first_to_know(options) <= engine <= engine_for(options):
        raise BadValue(message("no game with these rules is played in engine {engine}", engine=engine))


def _first_to_know(options: Options) -> int:
    return max(later_engines(options), default=1)
