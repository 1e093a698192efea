"""Seats: taking one, replacing its token, and erasing its player's name."""

from typing import NotRequired, TypedDict

import orjson

from huit.record.chain import Formality, Move, formality_by
from huit.record.game import Game
from huit.referee.access import permissions
from huit.referee.access.callers import SPECTATOR, Caller
from huit.referee.access.guard import Ask, Case, may
from huit.referee.problems import Problem, game_not_found, game_over
from huit.referee.referee import Referee
from huit.referee.views import ShownEntry, ShownGame, show_entries, show_game
from huit.referee.writing.commit_loop import Written, write, written_for
from huit.referee.writing.decisions import Accept, Decision
from huit.referee.writing.idempotency import (
    Answer,
    Keyed,
    check_key_that_recovers_tokens,
    is_unguessable,
    keyed,
    may_recover_tokens,
    recall,
)
from huit.storage.rows import SavedGame
from huit.text import message

MAX_REPLACEMENTS = 100


class Joining(TypedDict):
    invite: str
    name: str
    entropy: NotRequired[str]


class NewToken(TypedDict):
    seat: int
    token: str | None
    entries: list[ShownEntry]


class TakenSeat(NewToken):
    game: ShownGame


def join(referee: Referee, ask: Ask, joining: Joining) -> Answer[TakenSeat]:
    ask = ask._replace(caller=ask.caller.app_or_spectator())
    check_key_that_recovers_tokens(ask.caller, ask.idempotency_key)
    invite, name, entropy = joining["invite"], joining["name"], joining.get("entropy")

    def decide(saved: SavedGame, at: int) -> Decision:
        if referee.credentials.claims(invite) != Caller("invite", ask.game_id, saved.created_at):
            raise Problem("bad_invite", message("This is not this game's invite."))
        if saved.game.ended:
            raise game_over()
        if not saved.game.open_seats:
            raise Problem("game_full", message("Every seat is taken."), rule="I")
        return Accept(Move("player", saved.game.open_seats[0], Formality("join", entropy)), name)

    written = write(
        referee, ask, keyed(referee, ask.caller, ask.idempotency_key, "join", invite, name, entropy), decide
    )
    seat: int = orjson.loads(written.entries[0].sealed)["body"]["seat"]
    token = _token_if_still_theirs(referee, ask.caller, written, seat)
    side = seat if token else None  # without the token, the key must not show the hand either
    game, entries = show_game(written.saved, side), show_entries(written.entries, side)
    return Answer({"seat": seat, "token": token, "game": game, "entries": entries}, written.replayed)


def replace_token(referee: Referee, ask: Ask) -> Answer[NewToken]:
    caller, seat = ask.caller, ask.named_seat

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        _check_exists(game, seat)
        if game.ended:
            raise game_over()
        if game.terms.seats[seat] == "bot" or seat in game.open_seats:
            raise Problem("seat_has_no_token", message("No person has this seat."))
        if caller.role == "seat" and game.generations[seat] >= MAX_REPLACEMENTS:
            why = message(
                "This token was replaced {most} times: only an arbiter or the app may do it again.",
                most=MAX_REPLACEMENTS,
            )
            raise Problem("too_many_replacements", why)
        return Accept(formality_by(caller.authority, seat, "replace_token"))

    request = keyed(referee, caller, ask.idempotency_key, "replace_token", seat)
    try:
        written = write(referee, ask, request, decide)
    except Problem as problem:
        if problem.code != "bad_token" or not (missed := _missed_replacement(referee, ask, request)):
            raise
        written = missed
    token = _token_if_still_theirs(referee, caller, written, seat)
    return Answer({"seat": seat, "token": token, "entries": show_entries(written.entries, None)}, written.replayed)


def erase_name(referee: Referee, ask: Ask) -> None:
    """Erase the seat's name and the notes on its disputes. No hash covers them."""
    game, seat = referee.load(ask).game, ask.named_seat
    _check_exists(game, seat)
    with_ruling_note = may(ask.caller, permissions.ARBITRATE, Case(game))
    with referee.games.locked(game.id) as locked:
        if locked is None:
            raise game_not_found()
        locked.erase_name(seat)
        referee.disputes.erase_notes(locked, seat, None, with_ruling_note)


def _check_exists(game: Game, seat: int) -> None:
    if seat >= len(game.terms.seats):
        raise Problem("not_found", message("This game has no seat {seat}.", seat=seat))


def _missed_replacement(referee: Referee, ask: Ask, request: Keyed | None) -> Written | None:
    """A seat that missed the answer holds only the dead token. With its key, that is enough to get the new one."""
    generation = ask.caller.generation
    if (
        generation is None
        or not is_unguessable(ask.idempotency_key)
        or not (first := recall(referee, ask.game_id, request))
    ):
        return None
    onlooker = Ask(SPECTATOR, permissions.SEE_GAME, ask.game_id)
    written = written_for(referee, onlooker, referee.load(onlooker), first)
    return written if written.saved.game.generations[ask.named_seat] == generation + 1 else None


def _token_if_still_theirs(referee: Referee, caller: Caller, written: Written, seat: int) -> str | None:
    then, now = written.saved.game, written.present
    if then.generations[seat] == now.generations[seat] and may_recover_tokens(caller, then.at):
        return referee.credentials.seat_token(written.saved, seat)
    return None
