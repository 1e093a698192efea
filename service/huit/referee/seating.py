"""Around the play: joining a game, aborting it, replacing a seat's token and erasing its name."""

from huit.record.chain import Formality, Move
from huit.referee.access import forbidden, require, require_keeper, show_entries, show_game
from huit.referee.credentials import SPECTATOR, Caller
from huit.referee.idempotency import keyed, may_recover_tokens, recall
from huit.referee.problems import Problem, game_not_found, game_over
from huit.referee.referee import Referee
from huit.referee.writing import Answer, Draft, Written, write, written_before
from huit.text import message

MAX_REPLACEMENTS = 100


def join(
    referee: Referee, game_id: str, caller: Caller, invite: str, name: str, entropy: str | None, key: str | None
) -> Answer:
    caller = caller if caller.role == "app" else SPECTATOR
    request = keyed(referee, caller, key, "join", invite, name, entropy)

    def decide(draft: Draft) -> None:
        if referee.credentials.claims(invite) != Caller("invite", game_id, draft.saved.created_at):
            raise Problem("bad_invite", message("This is not this game's invite."))
        if draft.game.ended:
            raise game_over()
        if not draft.game.open_seats:
            raise Problem("game_full", message("Every seat is taken."), rule="I")
        seat = draft.facts["seat"] = draft.game.open_seats[0]
        draft.names[seat] = name
        draft.add(Move("player", seat, Formality("join", entropy)))

    written = write(referee, game_id, caller, request, decide)
    seat = written.facts["seat"]
    token = _token_if_still_theirs(referee, caller, written, seat)
    side = seat if token else None  # without the token, the key must not show the hand either
    body = {"seat": seat, "token": token, "game": show_game(written.saved, side)}
    return Answer(body | {"entries": show_entries(written.entries, side)}, written.replayed)


def abort(referee: Referee, game_id: str, caller: Caller, key: str | None) -> Answer:
    def decide(draft: Draft) -> None:
        require(caller, "host", "arbiter", "app")
        if draft.game.ended:
            raise game_over()
        if caller.role == "host" and draft.game.ply:
            raise forbidden(
                caller, message("Play has begun, so only an arbiter or the app that made the game may abort it.")
            )
        draft.add(_formality(caller, None, "abort"))

    request = keyed(referee, caller, key, "abort") if caller != SPECTATOR else None
    written = write(referee, game_id, caller, request, decide)
    body = {"game": show_game(written.saved, None), "entries": show_entries(written.entries, None)}
    return Answer(body, written.replayed)


def replace_token(referee: Referee, game_id: str, caller: Caller, seat: int, key: str | None) -> Answer:
    def decide(draft: Draft) -> None:
        game = draft.game
        require_keeper(game, caller, seat)
        if game.ended:
            raise game_over()
        if game.terms.seats[seat] == "bot" or seat in game.open_seats:
            raise Problem("seat_has_no_token", message("No person has this seat."))
        if caller.role == "seat" and game.generations[seat] >= MAX_REPLACEMENTS:
            raise Problem(
                "too_many_replacements",
                message(
                    "This token was replaced {max_replacements} times: only an arbiter or the app may do it again.",
                    max_replacements=MAX_REPLACEMENTS,
                ),
            )
        draft.add(_formality(caller, seat, "replace_token"))

    request = keyed(referee, caller, key, "replace_token", seat) if caller != SPECTATOR else None
    try:
        written = write(referee, game_id, caller, request, decide)
    except Problem as problem:
        # A seat that missed the answer holds only the dead token. With its key, that is enough to get the new one.
        if problem.code != "bad_token" or not request or not request.unguessable or caller.generation is None:
            raise
        if not (outcome := recall(referee, game_id, request)):
            raise
        written = written_before(referee, game_id, SPECTATOR, outcome)
        if written.saved.game.generations[seat] != caller.generation + 1:
            raise
    token = _token_if_still_theirs(referee, caller, written, seat)
    return Answer({"seat": seat, "token": token, "entries": show_entries(written.entries, None)}, written.replayed)


def erase_name(referee: Referee, game_id: str, caller: Caller, seat: int) -> None:
    """Erase the seat's name and the notes on its disputes. No hash covers them."""
    require_keeper(referee.load(game_id, caller).game, caller, seat)
    with referee.games.locked(game_id) as game:
        if game is None:
            raise game_not_found()
        game.erase_name(seat)
        referee.disputes.erase_notes(game, seat, None, with_ruling_note=caller.role == "arbiter")


def _formality(caller: Caller, seat: int | None, kind: str) -> Move:
    if caller.role == "app":
        return Move("host", seat, Formality(kind, by="app"))
    return Move("player" if caller.role == "seat" else caller.role, seat, Formality(kind))


def _token_if_still_theirs(referee: Referee, caller: Caller, written: Written, seat: int) -> str | None:
    then, now = written.saved.game, written.present.game
    if then.generations[seat] == now.generations[seat] and may_recover_tokens(caller, then.at):
        return referee.credentials.seat_token(written.saved, seat)
    return None
