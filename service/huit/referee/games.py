"""Games that exist: seeing one now or as it was, finding some, starting one, setting its clock, aborting it."""

from typing import TypedDict

import orjson

from huit.record.formalities import can_start
from huit.record.moves import Formality, done_by, formality_by
from huit.record.shown import ShownGame
from huit.referee.access.callers import Caller
from huit.referee.access.guard import Ask
from huit.referee.paging import PageEnd, page, read_cursor
from huit.referee.problems import Problem, game_over, invalid, too_few_players
from huit.referee.referee import Referee
from huit.referee.stages import require_playing, require_waiting
from huit.referee.views import ShownEntry, show_entries, show_game, side_for
from huit.referee.writing.commit_loop import Written, write
from huit.referee.writing.decisions import Accept, Decision
from huit.referee.writing.idempotency import Answer, keyed
from huit.storage.finding import Search, find_games
from huit.storage.rows import SavedGame, saved_game
from huit.text import message


class GamePage(PageEnd):
    games: list[orjson.Fragment]


class Changed(TypedDict):
    game: ShownGame
    entries: list[ShownEntry]


def look(referee: Referee, ask: Ask, seat: int | None) -> ShownGame:
    saved = referee.load(ask)
    return show_game(referee, ask.caller, saved, side_for(saved.game, ask.caller, seat))


def look_back(referee: Referee, ask: Ask, seq: int, seat: int | None) -> ShownGame:
    saved = referee.load(ask)
    side = side_for(saved.game, ask.caller, seat)
    if seq > saved.game.seq:
        raise Problem("not_found", message("The log ends at entry {last}.", last=saved.game.seq))
    return show_game(referee, ask.caller, saved.as_of(referee.replayed(saved.game, seq)), side)


def list_games(referee: Referee, caller: Caller, search: Search, after: str | None, limit: int) -> GamePage:
    if search.on_turn and search.player is None:
        raise invalid("on_turn", message("needs a player"))
    found = find_games(referee.database, caller.app_id, search, read_cursor(after, int, str), limit + 1)
    games, end = page(
        found,
        limit,
        place=lambda row: (row.created_at, row.id),
        game_of=lambda row: row.id,
        show=lambda row: show_game(referee, caller, referee.with_turn_given_back(saved_game(row)), None),
    )
    return {"games": games, **end}


def erase_metadata(referee: Referee, ask: Ask) -> None:
    with referee.games.locked(referee.load(ask).game.id) as locked:
        if locked:
            locked.erase_metadata()


def start(referee: Referee, ask: Ask, fill: str | None) -> Answer[Changed]:
    def decide(saved: SavedGame, at: int) -> Decision:
        require_waiting(saved.game)
        if not can_start(saved.game, with_bots=bool(fill)):
            raise too_few_players()
        return Accept(done_by(ask.caller.authority, None, Formality("start", fill=fill)))

    return changed(
        referee, ask, write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "start", fill), decide)
    )


def set_clock(referee: Referee, ask: Ask, seconds: int | None) -> Answer[Changed]:
    def decide(saved: SavedGame, at: int) -> Decision:
        require_playing(saved.game)
        return Accept(done_by(ask.caller.authority, None, Formality("set_clock", turn_seconds=seconds)))

    return changed(
        referee, ask, write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "clock", seconds), decide)
    )


def abort(referee: Referee, ask: Ask) -> Answer[Changed]:
    def decide(saved: SavedGame, at: int) -> Decision:
        if saved.game.ended:
            raise game_over()
        return Accept(formality_by(ask.caller.authority, None, "abort"))

    return changed(referee, ask, write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "abort"), decide))


def changed(referee: Referee, ask: Ask, written: Written) -> Answer[Changed]:
    """The answer to a formality. It shows no hand, whoever asked."""
    body: Changed = {
        "game": show_game(referee, ask.caller, written.saved, None),
        "entries": show_entries(written.entries, None),
    }
    return Answer(body, written.replayed)
