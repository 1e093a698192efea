"""Games that exist: seeing one now or as it was, finding some, starting one, setting its clock, aborting it."""

from typing import TypedDict

import orjson

from huit.access.credentials import Caller
from huit.problems import Problem, game_over, invalid, refused, too_few_players
from huit.record.formalities import Formality, can_start, done_by
from huit.record.game import Game, ShownGame
from huit.referee.paging import PageEnd, page, read_cursor
from huit.referee.referee import Ask, Referee
from huit.referee.views import ShownEntry, show_entries, show_game, side_for
from huit.referee.writing.commit_loop import Accept, Decision, Written, write
from huit.referee.writing.idempotency import Answer, keyed
from huit.rules.refusals import Refusal
from huit.storage.games import Search
from huit.storage.saved_game import SavedGame, saved_game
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
    return show_game(referee, ask.caller, saved.as_of(referee.replayed(saved.game, seq, ask.meter)), side)


def list_games(referee: Referee, caller: Caller, search: Search, after: str | None, limit: int) -> GamePage:
    if search.on_turn and search.player is None:
        raise invalid("on_turn", message("needs a player"))
    found = referee.store.games.find(caller.app_id, search, read_cursor(after, int, str), limit + 1)
    games, end = page(
        found,
        limit,
        place=lambda row: (row.created_at, row.id),
        game_of=lambda row: row.id,
        show=lambda row: show_game(referee, caller, referee.with_turn_given_back(saved_game(row)), None),
    )
    return {"games": games, **end}


def erase_metadata(referee: Referee, ask: Ask) -> None:
    with referee.store.games.locked(referee.load(ask).game.id) as locked:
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
        return Accept(done_by(ask.caller.authority, None, Formality("abort")))

    return changed(referee, ask, write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "abort"), decide))


def changed(referee: Referee, ask: Ask, written: Written) -> Answer[Changed]:
    """The answer to a formality. It shows no hand, whoever asked."""
    body: Changed = {
        "game": show_game(referee, ask.caller, written.saved, None),
        "entries": show_entries(written.entries, None),
    }
    return Answer(body, written.replayed)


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
