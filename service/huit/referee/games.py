"""Games that exist: seeing one now or as it was, listing an app's, starting one, setting its clock, aborting it."""

from typing import TypedDict

import orjson

from huit.record.bodies import Status
from huit.record.formalities import can_start
from huit.record.moves import Formality, done_by, formality_by
from huit.referee.access.callers import Caller
from huit.referee.access.guard import Ask
from huit.referee.paging import PageEnd, page, read_cursor
from huit.referee.problems import Problem, game_over, too_few_players
from huit.referee.referee import Referee
from huit.referee.stages import require_playing, require_waiting
from huit.referee.views import ShownEntry, ShownGame, show_entries, show_game, side_for
from huit.referee.writing.commit_loop import Written, write
from huit.referee.writing.decisions import Accept, Decision
from huit.referee.writing.idempotency import Answer, keyed
from huit.storage.rows import SavedGame, saved_game
from huit.text import message


class GamePage(PageEnd):
    games: list[orjson.Fragment]


class Changed(TypedDict):
    game: ShownGame
    entries: list[ShownEntry]


def look(referee: Referee, ask: Ask, seat: int | None) -> ShownGame:
    saved = referee.load(ask)
    return show_game(saved, side_for(saved.game, ask.caller, seat))


def look_back(referee: Referee, ask: Ask, seq: int, seat: int | None) -> ShownGame:
    saved = referee.load(ask)
    side = side_for(saved.game, ask.caller, seat)
    if seq > saved.game.seq:
        raise Problem("not_found", message("The log ends at entry {last}.", last=saved.game.seq))
    return show_game(saved.as_of(referee.replayed(saved.game, seq)), side)


def list_games(referee: Referee, app: Caller, status: Status | None, after: str | None, limit: int) -> GamePage:
    assert app.key_id is not None
    found = referee.games.of_app(app.key_id, status, read_cursor(after, int, str), limit + 1)
    games, end = page(
        found,
        limit,
        place=lambda row: (row.created_at, row.id),
        game_of=lambda row: row.id,
        show=lambda row: show_game(referee.with_turn_given_back(saved_game(row)), None),
    )
    return {"games": games, **end}


def start(referee: Referee, ask: Ask, fill: str | None) -> Answer[Changed]:
    def decide(saved: SavedGame, at: int) -> Decision:
        require_waiting(saved.game)
        if not can_start(saved.game, with_bots=bool(fill)):
            raise too_few_players()
        return Accept(done_by(ask.caller.authority, None, Formality("start", fill=fill)))

    return changed(write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "start", fill), decide))


def set_clock(referee: Referee, ask: Ask, seconds: int | None) -> Answer[Changed]:
    def decide(saved: SavedGame, at: int) -> Decision:
        require_playing(saved.game)
        return Accept(done_by(ask.caller.authority, None, Formality("set_clock", turn_seconds=seconds)))

    return changed(write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "clock", seconds), decide))


def abort(referee: Referee, ask: Ask) -> Answer[Changed]:
    def decide(saved: SavedGame, at: int) -> Decision:
        if saved.game.ended:
            raise game_over()
        return Accept(formality_by(ask.caller.authority, None, "abort"))

    return changed(write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "abort"), decide))


def changed(written: Written) -> Answer[Changed]:
    """The answer to a formality. It shows no hand, whoever asked."""
    body: Changed = {"game": show_game(written.saved, None), "entries": show_entries(written.entries, None)}
    return Answer(body, written.replayed)
