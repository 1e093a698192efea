"""Seats: taking one, leaving it, handing it over, forfeiting it, and replacing its token."""

from collections.abc import Callable
from functools import partial
from typing import NotRequired, TypedDict

import orjson

from huit.access.credentials import Caller
from huit.problems import Problem, game_over, invalid, refused
from huit.record.bodies import Proof
from huit.record.formalities import can_be_opened, can_forfeit
from huit.record.game import Game, ShownGame
from huit.record.moves import Formality, Move, changed_at, done_by
from huit.record.seal import Json
from huit.referee.current_deal import Asked, done_before, write_in_current_deal
from huit.referee.games import Changed, changed, require_playing, require_waiting
from huit.referee.moves import proof_for_current_deal
from huit.referee.new_games import require_app, require_one_seat_each
from huit.referee.referee import Ask, Referee
from huit.referee.views import ShownEntry, show_entries, show_game
from huit.referee.writing.commit_loop import Accept, ClockFirst, Decision, Written, write
from huit.referee.writing.idempotency import (
    Answer,
    check_key_that_recovers_tokens,
    is_unguessable,
    keyed,
    may_recover_tokens,
)
from huit.rules.refusals import Refusal
from huit.storage.saved_game import SavedGame
from huit.text import message

MAX_REPLACEMENTS = 100
MAX_LOBBY_ENTRIES = 1000  # past these, the host opens no more seats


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
        if not free or saved.game.terms.is_a_later_deal:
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
        check_exists(game, seat)
        if game.terms.is_a_later_deal:
            why = message("The match has begun, so a seat can only be handed over, or forfeit.")
            raise Problem("game_started", why, rule="I")
        require_waiting(game)
        if seat in game.vacant:
            raise refused(Refusal.VACANT)
        if not can_be_opened(game, seat):
            raise Problem("seat_not_taken", message("This seat is open already."))
        _check_not_too_often(referee, caller, game, seat)
        return Accept(done_by(caller.authority, seat, Formality("leave")))

    write_it = partial(write, referee, ask, keyed(referee, caller, ask.idempotency_key, "leave", seat), decide)
    return changed(referee, ask, _kill_token(referee, ask, ("leave", seat), write_it))


def substitute(referee: Referee, ask: Ask, asked: Substitute) -> Answer[TakenSeat]:
    caller, seat, bot, player = ask.caller, ask.named_seat, asked.get("bot"), asked.get("player")
    move = done_by(caller.authority, seat, Formality("substitute", bot=bot, public_key=asked.get("public_key")))
    require_app(caller, "player", player)
    _check_who_proves(caller, asked.get("proof"))

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        check_exists(game, seat)
        proof = _own_proof(referee, ask, game, move, asked.get("proof"))
        _require_under_way(game)
        if saved.is_overdue(at):
            return ClockFirst()  # or a bot could still make a move that is late
        if seat in game.vacant or (game.position and game.position.resigned[seat]):
            raise _is_out(game, seat)
        _check_not_too_often(referee, caller, game, seat)
        require_one_seat_each(changed_at(tuple(saved.players), seat, player))
        return Accept(move, asked.get("name"), player, proof)

    request = ("substitute", seat, asked)
    write_it = partial(write_in_current_deal, referee, ask, request, decide)
    written = _kill_token(referee, ask, request, write_it, gives_token=not bot)
    token = None if bot else _token_if_still_theirs(referee, caller, written, seat)
    return Answer({"seat": seat, "token": token, **changed(referee, ask, written).body}, written.replayed)


def forfeit(referee: Referee, ask: Ask, given_proof: Proof | None) -> Answer[Changed]:
    seat = ask.named_seat
    move = done_by(ask.caller.authority, seat, Formality("forfeit"))
    _check_who_proves(ask.caller, given_proof)

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        check_exists(game, seat)
        proof = _own_proof(referee, ask, game, move, given_proof)
        _require_under_way(game)
        if saved.is_overdue(at):
            return ClockFirst()
        if not can_forfeit(game, seat):
            raise _is_out(game, seat)
        return Accept(move, proof=proof)

    return changed(referee, ask, write_in_current_deal(referee, ask, ("forfeit", seat, given_proof), decide))


def replace_token(referee: Referee, ask: Ask) -> Answer[NewToken]:
    caller, seat = ask.caller, ask.named_seat

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        check_exists(game, seat)
        if game.ended:
            raise game_over()
        if not game.has_a_token(seat):
            raise Problem("seat_has_no_token", message("No person has this seat."))
        _check_not_too_often(referee, caller, game, seat)
        return Accept(done_by(caller.authority, seat, Formality("replace_token")))

    request = ("replace_token", seat)
    write_it = partial(write_in_current_deal, referee, ask, request, decide)
    written = _kill_token(referee, ask, request, write_it, gives_token=True)
    token = _token_if_still_theirs(referee, caller, written, seat)
    return Answer({"seat": seat, "token": token, "entries": show_entries(written.entries, None)}, written.replayed)


def _require_under_way(game: Game) -> None:
    if not game.is_between_deals:
        require_playing(game)


def _is_out(game: Game, seat: int) -> Problem:
    refusal = Refusal.VACANT if seat in game.vacant else Refusal.RESIGNED
    return (
        Problem(refusal.code, message("This seat has forfeited."), refusal.rule)
        if seat in game.forfeited
        else refused(refusal)
    )


def _check_who_proves(caller: Caller, proof: Proof | None) -> None:
    if proof and caller.role != "seat":
        raise invalid("proof", message("goes only with a seat's token"))


def _own_proof(referee: Referee, ask: Ask, game: Game, move: Move, proof: Proof | None) -> Proof | None:
    if ask.caller.role != "seat" or game.ended:
        return None
    return proof_for_current_deal(referee, ask, game, move.action.canonical(), proof)


def check_exists(game: Game, seat: int) -> None:
    if seat >= len(game.terms.seats):
        raise Problem("not_found", message("This game has no seat {seat}.", seat=seat))


def _check_not_too_often(referee: Referee, caller: Caller, game: Game, seat: int) -> None:
    """Or a player or a host could make a log grow without end. A newcomer inherits nobody's count."""
    if caller.role == "host" and (game.generations[seat] >= MAX_REPLACEMENTS or game.seq >= MAX_LOBBY_ENTRIES):
        removals = sum(body["actor"] == "host" for body in _tokens_ended(referee, game, seat))
        if removals >= MAX_REPLACEMENTS or game.seq >= MAX_LOBBY_ENTRIES:
            why = message("The host has opened seats too often: start this game, or create another.")
            raise Problem("too_many_replacements", why)
    if caller.role == "seat" and game.generations[seat] >= MAX_REPLACEMENTS:
        own = 0  # since the host or an official last gave the seat away
        for body in _tokens_ended(referee, game, seat):
            own = own + 1 if body["actor"] == "player" else own if body["action"]["type"] == "replace_token" else 0
        if own >= MAX_REPLACEMENTS:
            why = message(
                "This token was replaced {most} times: only an arbiter or the app may do it again.",
                most=MAX_REPLACEMENTS,
            )
            raise Problem("too_many_replacements", why)


def _tokens_ended(referee: Referee, game: Game, seat: int) -> list[Json]:
    """The body of each entry that ended one of the seat's tokens."""
    log = referee.store.games.log(game.id, 1, game.seq)
    bodies = (orjson.loads(entry.sealed)["body"] for entry in log if f'"seat":{seat}' in entry.sealed)
    kinds = ("leave", "substitute", "replace_token")
    return [body for body in bodies if body["seat"] == seat and body["action"]["type"] in kinds]


def _kill_token(
    referee: Referee, ask: Ask, asked: Asked, write_it: Callable[[], Written], gives_token: bool = False
) -> Written:
    """Write an entry that ends a seat's token. A seat that missed the answer may ask again with the dead one.

    Where the answer holds a new token, only a key that nobody could guess will do for that.
    """
    try:
        return write_it()
    except Problem as problem:
        may_repeat = problem.code == "bad_token" and (not gives_token or is_unguessable(ask.idempotency_key))
        if may_repeat and (missed := done_before(referee, ask, asked)):
            was_the_last = missed.written.saved.game.generations[ask.named_seat] - 1 == missed.ask.caller.generation
            if was_the_last:
                return missed.written
        raise


def _token_if_still_theirs(referee: Referee, caller: Caller, written: Written, seat: int) -> str | None:
    may_recover = may_recover_tokens(caller, written.saved.game.at)
    return referee.token_of(written.saved, seat, written.present) if may_recover else None
