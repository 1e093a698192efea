"""The wait between the deals of a timed match: its deadline, and what protects a player once it is adjourned."""

from huit import times
from huit.record.game import Game
from huit.record.moves import Move, changed_at
from huit.rules.actions import PLIES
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


def with_absent_untimed(before: Game, after: Game, move: Move, at: int) -> tuple[Game, list[Event]]:
    """The game after an entry, and the events to put before the entry's own.

    In an adjourned match, a wait with no deadline ends when one player chooses. So whoever else has not been seen for
    long is then not timed until they have made a ply, or that player would only have to choose the night.
    """
    kind, seat = move.action.type, move.seat
    is_waiting = before.is_between_deals and bool(before.turn_seconds) and before.deadline is None
    if not (before.seen_at or (is_waiting and before.terms.format == 3 and is_adjourned(before, at))):
        return after, []
    untimed = set(after.untimed)
    if seat is not None and (kind in COMING_BACK or (kind in PLIES and move.actor == "player")):
        after = after._replace(seen_at=changed_at(after.seen_at or (0,) * len(after.timeouts), seat, at))
        untimed.discard(seat)
    if before.position is None:
        ends_a_wait = after.position is not None and kind not in ("start", "seat_all")  # an official knows who is there
    else:
        ends_a_wait = seat in before.untimed and kind in (*PLIES, "resign", "forfeit", "substitute")
    unseen = [
        other
        for other, seen_at in enumerate(after.seen_at if ends_a_wait else ())
        if other != seat and other not in untimed and after.has_person_at(other) and _is_long_ago(seen_at, after, at)
    ]
    told: list[Event] = [{"type": "untimed", "seat": other} for other in unseen]
    return after._replace(untimed=tuple(sorted({*untimed, *unseen}))), told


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
