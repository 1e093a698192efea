"""Seats: taking one, leaving it, handing it over, replacing its token, and erasing its player's name."""

from typing import NotRequired, TypedDict

import orjson

from huit.access import permissions
from huit.access.credentials import Caller
from huit.access.permissions import Case, may
from huit.problems import Problem, game_not_found, game_over, invalid, refused
from huit.record.bodies import Proof
from huit.record.formalities import Formality, Move, can_be_opened, changed_at, done_by
from huit.record.game import Game, ShownGame
from huit.referee.games import Changed, changed, require_playing, require_waiting
from huit.referee.moves import require_signature
from huit.referee.new_games import require_app, require_one_seat_each
from huit.referee.referee import Ask, Referee
from huit.referee.views import ShownEntry, show_entries, show_game
from huit.referee.writing.commit_loop import Accept, ClockFirst, Decide, Decision, Written, write, written_for
from huit.referee.writing.idempotency import (
    Answer,
    Keyed,
    check_key_that_recovers_tokens,
    is_unguessable,
    keyed,
    may_recover_tokens,
    recall,
)
from huit.rules.actions import RESIGN
from huit.rules.refusals import Refusal
from huit.storage.saved_game import SavedGame
from huit.text import message

MAX_REPLACEMENTS = 100


class Joining(TypedDict):
    invite: str
    name: str
    entropy: NotRequired[str]
    player: NotRequired[str]
    public_key: NotRequired[str]


class Substitute(TypedDict, total=False):
    """A bot or a person."""

    bot: str
    name: str
    player: str
    public_key: str  # the newcomer's
    proof: Proof  # by whoever gives the seat up


class NewToken(TypedDict):
    seat: int
    token: str | None
    entries: list[ShownEntry]


class TakenSeat(NewToken):
    game: ShownGame


def join(referee: Referee, ask: Ask, joining: Joining) -> Answer[TakenSeat]:
    ask = ask._replace(caller=ask.caller.app_or_spectator())
    check_key_that_recovers_tokens(ask.caller, ask.idempotency_key)
    invite, name, entropy, player = joining["invite"], joining["name"], joining.get("entropy"), joining.get("player")
    public_key = joining.get("public_key")
    require_app(ask.caller, "player", player)

    def decide(saved: SavedGame, at: int) -> Decision:
        if referee.credentials.claims(invite) != Caller("invite", ask.game_id, saved.created_at):
            raise Problem("bad_invite", message("This is not this game's invite."))
        if saved.game.ended:
            raise game_over()
        require_one_seat_each([*saved.players, player])
        free = [seat for seat in saved.game.open_seats if seat not in saved.game.reserved_seats]
        if not free:
            raise Problem("game_full", message("Every seat is taken."), rule="I")
        return Accept(Move("player", free[0], Formality("join", entropy, public_key=public_key)), name, player)

    if_given = [player, public_key and {"public_key": public_key}]
    asked = ("join", invite, name, entropy, *filter(None, if_given))  # as older requests were kept
    written = write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, *asked), decide)
    seat: int = orjson.loads(written.entries[0].sealed)["body"]["seat"]
    return taken_seat(referee, ask.caller, written, seat, _token_if_still_theirs(referee, ask.caller, written, seat))


def taken_seat(referee: Referee, caller: Caller, written: Written, seat: int, token: str | None) -> Answer[TakenSeat]:
    side = seat if token else None  # without the token, the answer must not show the hand either
    game, entries = show_game(referee, caller, written.saved, side), show_entries(written.entries, side)
    return Answer({"seat": seat, "token": token, "game": game, "entries": entries}, written.replayed)


def leave(referee: Referee, ask: Ask) -> Answer[Changed]:
    caller, seat = ask.caller, ask.named_seat

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        _check_exists(game, seat)
        require_waiting(game)
        if seat in game.vacant:
            raise refused(Refusal.VACANT)
        if not can_be_opened(game, seat):
            raise Problem("seat_not_taken", message("This seat is open already."))
        _check_not_too_often(caller, game, seat)
        return Accept(done_by(caller.authority, seat, Formality("leave")))

    return changed(
        referee, ask, _kill_token(referee, ask, keyed(referee, caller, ask.idempotency_key, "leave", seat), decide)
    )


def substitute(referee: Referee, ask: Ask, asked: Substitute) -> Answer[TakenSeat]:
    caller, seat, bot, player = ask.caller, ask.named_seat, asked.get("bot"), asked.get("player")
    move = done_by(caller.authority, seat, Formality("substitute", bot=bot, public_key=asked.get("public_key")))
    proof = asked.get("proof")
    require_app(caller, "player", player)
    if proof and caller.role != "seat":
        raise invalid("proof", message("goes only with a seat's token"))

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        _check_exists(game, seat)
        if caller.role == "seat":
            require_signature(referee, game, seat, move.action.canonical(), proof)
        require_playing(game)
        if saved.is_overdue(at):
            return ClockFirst()  # or a bot could still make a move that is late
        if refusal := game.judge(seat, RESIGN, proof=proof):  # a seat that could not resign is out of the game
            raise refused(refusal)
        _check_not_too_often(caller, game, seat)
        require_one_seat_each(changed_at(tuple(saved.players), seat, player))
        return Accept(move, asked.get("name"), player, proof)

    request = keyed(referee, caller, ask.idempotency_key, "substitute", seat, asked)
    written = _kill_token(referee, ask, request, decide, gives_token=not bot)
    token = None if bot else _token_if_still_theirs(referee, caller, written, seat)
    return Answer({"seat": seat, "token": token, **changed(referee, ask, written).body}, written.replayed)


def replace_token(referee: Referee, ask: Ask) -> Answer[NewToken]:
    caller, seat = ask.caller, ask.named_seat

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        _check_exists(game, seat)
        if game.ended:
            raise game_over()
        if not game.has_person_at(seat):
            raise Problem("seat_has_no_token", message("No person has this seat."))
        _check_not_too_often(caller, game, seat)
        return Accept(done_by(caller.authority, seat, Formality("replace_token")))

    request = keyed(referee, caller, ask.idempotency_key, "replace_token", seat)
    written = _kill_token(referee, ask, request, decide, gives_token=True)
    token = _token_if_still_theirs(referee, caller, written, seat)
    return Answer({"seat": seat, "token": token, "entries": show_entries(written.entries, None)}, written.replayed)


def erase_name(referee: Referee, ask: Ask) -> None:
    """Erase the seat's name, its players and the notes on its disputes. No hash covers them."""
    game, seat = referee.load(ask).game, ask.named_seat
    _check_exists(game, seat)
    with_ruling_note = may(ask.caller, permissions.ARBITRATE, Case(game))
    with referee.store.games.locked(game.id) as locked:
        if locked is None:
            raise game_not_found()
        locked.erase_name(seat)
        referee.store.disputes.erase_notes(locked, seat, None, with_ruling_note)


def _check_exists(game: Game, seat: int) -> None:
    if seat >= len(game.terms.seats):
        raise Problem("not_found", message("This game has no seat {seat}.", seat=seat))


def _check_not_too_often(caller: Caller, game: Game, seat: int) -> None:
    """Or one player could make a log grow without end."""
    if caller.role == "seat" and game.generations[seat] >= MAX_REPLACEMENTS:
        why = message(
            "This token was replaced {most} times: only an arbiter or the app may do it again.", most=MAX_REPLACEMENTS
        )
        raise Problem("too_many_replacements", why)


def _kill_token(
    referee: Referee, ask: Ask, request: Keyed | None, decide: Decide, gives_token: bool = False
) -> Written:
    """Write an entry that ends a seat's token. A seat that missed the answer may ask again with the dead one.

    Where the answer holds a new token, only a key that nobody could guess will do for that.
    """
    try:
        return write(referee, ask, request, decide)
    except Problem as problem:
        may_repeat = problem.code == "bad_token" and (not gives_token or is_unguessable(ask.idempotency_key))
        if may_repeat and (missed := _missed_answer(referee, ask, request)):
            return missed
        raise


def _missed_answer(referee: Referee, ask: Ask, request: Keyed | None) -> Written | None:
    generation, first = ask.caller.generation, recall(referee, ask.game_id, request)
    if generation is None or first is None:
        return None
    onlooker = ask.as_spectator_of(ask.game_id)
    written = written_for(referee, onlooker, referee.load(onlooker), first)
    return written if written.saved.game.generations[ask.named_seat] == generation + 1 else None


def _token_if_still_theirs(referee: Referee, caller: Caller, written: Written, seat: int) -> str | None:
    then, now = written.saved.game, written.present
    if then.generations[seat] == now.generations[seat] and may_recover_tokens(caller, then.at):
        return referee.credentials.seat_token(written.saved, seat)
    return None
