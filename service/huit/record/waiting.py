"""The wait between the deals of a timed match: its deadline, and what protects a player once it is adjourned."""

from huit import times
from huit.record.formalities import Move, changed_at
from huit.record.game import Game
from huit.rules.events import Event

TURNS_TO_ADJOURN = 10

COMING_BACK = ("join", "substitute")


def is_adjourned(game: Game, at: int) -> bool:
    """Whether it is too late to put a deadline on the others. Or a loser could come back at night and win on time."""
    so_far = game.terms.so_far
    ended_at = (so_far and times.from_text(so_far.get("ended_at"))) or game.created_at  # format 2 does not say
    return "adjourned" in (so_far or {}) or _is_long_ago(ended_at, game, at)


def may_be_given_a_deadline(game: Game, at: int) -> bool:
    return game.is_between_deals and bool(game.turn_seconds) and game.deadline is None and not is_adjourned(game, at)


def deadline_of_the_wait(game: Game, move: Move, at: int) -> int | None:
    """For the game after an entry, if it is still not dealt."""
    if move.action.type in (*COMING_BACK, "summon") and may_be_given_a_deadline(game, at):
        return at + 1000 * (game.turn_seconds or 0)
    return game.deadline


def with_early_comers_untimed(
    before: Game, after: Game, move: Move, events: list[Event], at: int
) -> tuple[Game, list[Event]]:
    """In an adjourned match, whoever came back long before the deal is not timed until they have made a ply.

    Or the loser would only have to let them come back first, and then come at night.
    """
    if not (before.is_between_deals and before.turn_seconds and before.deadline is None and before.terms.format == 3):
        return after, events
    if move.action.type in COMING_BACK and move.seat is not None and is_adjourned(before, at):
        after = after._replace(back_at=changed_at(after.back_at or (0,) * len(after.timeouts), move.seat, at))
    if after.position is None or move.action.type in ("start", "seat_all"):  # an official knows who is there
        return after, events
    people = [seat for seat in after.dealt_in if after.has_person_at(seat)]
    untimed = tuple(seat for seat in people if after.back_at and _is_long_ago(after.back_at[seat] or at, after, at))
    told: list[Event] = [{"type": "untimed", "seat": seat} for seat in untimed]
    return after._replace(untimed=untimed), [events[0], *told, *events[1:]]


def newly_awaited(before: Game, after: Game, seat: int | None) -> tuple[int, ...]:
    """Those to be told by an entry that the match is waiting for them: it sets their deadline, or the first is back."""
    if after.deadline is not None:
        return after.awaited if before.deadline is None else ()
    is_back = seat in before.awaited and seat not in after.awaited + after.vacant
    return after.awaited if is_back and not _somebody_is_back(before) else ()


def _somebody_is_back(game: Game) -> bool:
    return any(game.terms.seats[seat] != "bot" and seat not in game.open_seats for seat in game.dealt_in)


def _is_long_ago(then: int, game: Game, at: int) -> bool:
    return at > then + TURNS_TO_ADJOURN * 1000 * (game.turn_seconds or 0)
