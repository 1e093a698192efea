"""Games that exist: seeing one now or as it was, finding some, starting one, setting its clock, aborting it."""

from typing import TypedDict

import orjson

from huit import times
from huit.access.credentials import Caller
from huit.problems import Problem, game_over, invalid, refused, too_few_players
from huit.record.formalities import OFFICIALS, can_start, players_may_start_at
from huit.record.game import Game, ShownGame
from huit.record.moves import Formality, done_by
from huit.referee.current_deal import write_in_current_deal
from huit.referee.paging import PageEnd, page, read_cursor
from huit.referee.referee import Ask, Referee
from huit.referee.views import ShownEntry, show_entries, show_game, side_for
from huit.referee.writing.commit_loop import Accept, ClockFirst, Decision, Written, write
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
    found = referee.store.games.find(caller.confined_to, search, read_cursor(after, int, str), limit + 1)
    games, end = page(
        found,
        limit,
        place=lambda row: (row.created_at, row.id),
        game_of=lambda row: row.id,
        show=lambda row: show_game(referee, caller, referee.with_turn_given_back(saved_game(row)), None),
    )
    return {"games": games, **end}


def start(referee: Referee, ask: Ask, fill: str | None) -> Answer[Changed]:
    caller = ask.caller

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        if ask.game_id not in (game.id, game.terms.previous and game.terms.previous["game"]):
            raise _game_started()  # it was meant for a deal that is long over
        require_waiting(game)
        if caller.role == "seat":
            _require_right_to_start(game, caller.own_seat, fill, at)
        if saved.is_overdue(at):
            return ClockFirst()
        everyone = game.terms.is_a_later_deal and not fill
        if not everyone and not can_start(game, with_bots=bool(fill)):
            raise too_few_players()
        return Accept(done_by(caller.authority, caller.seat, Formality("start", fill=fill, everyone=everyone or None)))

    if caller.role in OFFICIALS:  # who need not wait for anybody to ask for the next deal
        return changed(referee, ask, write_in_current_deal(referee, ask, ("start", fill), decide))
    return changed(
        referee, ask, write(referee, ask, keyed(referee, caller, ask.idempotency_key, "start", fill), decide)
    )


def _require_right_to_start(game: Game, seat: int, fill: str | None, at: int) -> None:
    since = players_may_start_at(game)
    if since is None:
        why = message(
            "In a timed match, the next deal waits for everyone, for an official, or for any deadline that it has."
        )
    elif not game.has_person_at(seat):
        why = message("Only a player who is back for this game may start it: send next first.")
    elif fill and game.terms.is_a_later_deal:
        why = message("Only an arbiter or the game's app may give another player's seat to a bot.")
    elif at < since:
        why = message("The others have until {when} to come back.", when=times.to_text(since))
    else:
        return
    raise Problem("forbidden", why)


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
        raise _game_started()
    if game.ended:
        raise game_over()


def _game_started() -> Problem:
    return Problem("game_started", message("The cards have been dealt."), rule="I")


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
