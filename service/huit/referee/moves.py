"""A seat's actions: playing one, and reading those that were refused."""

from typing import TypedDict

import orjson

from huit.record.bodies import Proof
from huit.record.moves import Move
from huit.record.shown import ShownGame
from huit.referee.access.guard import Ask, Case, require, seats_open_to
from huit.referee.referee import Referee
from huit.referee.signatures import require_signature
from huit.referee.views import ShownEntry, existing_seat, show_entries, show_game
from huit.referee.writing.commit_loop import write
from huit.referee.writing.decisions import Accept, ClockFirst, Decision, Refuse
from huit.referee.writing.idempotency import Answer, keyed
from huit.rules.actions import Action
from huit.storage.rows import SavedGame
from huit.storage.side_writes import refusals_tally


class Acted(TypedDict):
    game: ShownGame
    entries: list[ShownEntry]


class RefusalCount(TypedDict):
    seat: int
    count: int


class Refusals(TypedDict):
    refusals: list[orjson.Fragment]
    counts: list[RefusalCount]


def act(referee: Referee, ask: Ask, action: Action, proof: Proof | None = None) -> Answer[Acted]:
    def decide(saved: SavedGame, at: int) -> Decision:
        seat = ask.caller.own_seat
        require_signature(referee, saved.game, seat, action.canonical(), proof)
        if saved.is_overdue(at):
            return ClockFirst()  # a late move is late whether or not any instance had noticed yet
        if refusal := saved.game.judge(seat, action, proof=proof):
            return Refuse(seat, action, refusal, proof)
        return Accept(Move("player", seat, action), proof=proof)

    asked = ("act", action.as_sent(), *([proof] if proof else []))  # as older requests were kept
    written = write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, *asked), decide)
    side = ask.caller.seat
    acted: Acted = {
        "game": show_game(referee, ask.caller, written.saved, side),
        "entries": show_entries(written.entries, side),
    }
    return Answer(acted, written.replayed)


def list_refusals(referee: Referee, ask: Ask, seat: int | None) -> Refusals:
    """Those of `seat`, else the caller's own, else all that the caller may read."""
    game = referee.load(ask).game
    seat = ask.caller.seat if seat is None else existing_seat(game, seat)
    require(ask.caller, ask.needs, Case(game, seat))  # again, now that the seat is known
    seats = seats_open_to(ask.caller, ask.needs, game) if seat is None else [seat]
    stored = referee.games.refusals(game.id, seats, game.seq)
    tallies = referee.games.tallies(game.id)
    return {
        "refusals": [orjson.Fragment(sealed) for sealed in stored],
        "counts": [{"seat": seat, "count": tallies.get(refusals_tally(seat), 0)} for seat in seats],
    }
