"""Creating, joining, seeing and playing games."""

from flask import Response

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.responses import json_response
from huit.api.schemas import parameters
from huit.api.schemas.actions import action, action_in
from huit.api.schemas.fields import nested
from huit.api.schemas.games import Game, GamePage, Joining, NewGame, Seat
from huit.api.schemas.log import Aborted, Acted, Advice, CreatedGame, NewToken, TakenSeat
from huit.limits.costs import COSTLY
from huit.problems import invalid
from huit.record.game import ShownGame
from huit.referee import advice, erasing, games, moves, new_games, seats
from huit.referee.writing.idempotency import Answer
from huit.storage.games import Search
from huit.text import message

GAME = "/v1/games/{game_id}"

_TWO = [{"name": "North"}, {"name": "South"}]
_NEW_GAMES = {
    "againstABot": {"seats": [{"name": "North"}, {"bot": "strong"}]},
    "invitation": {"seats": [{"name": "North"}, {"open": True}], "rules": {"preset": "cumul"}, "turn_seconds": 60},
    "match": {"seats": [{"name": "North"}, {"bot": "strong"}], "match": {"points": 200}, "bot_seconds": 1.5},
    "sandbox": {"seats": _TWO, "position": {"hands": [["8C", "2H"], ["3S"]], "discard": ["5H"], "stock": ["KS"]}},
}
_ACTIONS = {
    "draw": {"type": "draw"},
    "play": {"type": "play", "card": "8C", "suit": "hearts", "carte": True, "ply": 0},
    "contreCarte": {"type": "contre_carte", "target": 1},
}


@Operation(
    "POST",
    "/v1/games",
    permissions.CREATE_GAME,
    CreatedGame,
    201,
    body=nested(NewGame),
    examples=_NEW_GAMES,
    errors=(409,),
    cost=COSTLY,
)
def create_game(call: Call) -> Response:
    """Create a game.

    The cards are dealt as soon as no seat is open. It needs an app's key, except from the server's own machine or
    where the operator has opened creation. Without a key, an `Idempotency-Key` must be a random UUID: for 24 hours it
    recovers the tokens.
    """
    answer = new_games.create(call.referee, call.ask, call.body)
    response = json_response(answer.body, 201, answer.replayed)
    response.headers["Location"] = call.path_of_game(answer.body["game"]["id"])
    return response


@Operation(
    "GET", "/v1/games", permissions.LIST_GAMES, GamePage, query=parameters.GAME_PAGE, lists=(Game, Seat), cost=COSTLY
)
def list_games(call: Call) -> games.GamePage:
    """List an app's own games, or all that an arbiter's key is for."""
    given = call.given
    for name, value in (("player", given["player"]), ("search", given["search"])):
        if value is None and name in call.request.args:  # or one player would be shown everyone's games
            raise invalid(name, message("may not be empty"))
    search = Search(given["status"], given["player"], given["on_turn"], given["since"], given["until"], given["search"])
    return games.list_games(call.referee, call.ask.caller, search, given["after"], given["limit"])


@Operation("GET", GAME, permissions.SEE_GAME, Game, query=parameters.SIDE)
def get_game(call: Call) -> ShownGame:
    """See a game, or resume it.

    With a seat's token, that seat's view, with its hand and legal actions. With none, the spectator's.
    """
    return games.look(call.referee, call.ask, call.given["seat"])


@Operation("POST", f"{GAME}/actions", permissions.ACT, Acted, body=action(), examples=_ACTIONS)
def act(call: Call) -> Answer[moves.Acted]:
    """Play, draw, pass, call or resign.

    The answer comes only after the commit. A refusal by the rules is a 409 with a signed `receipt`. A seat that has
    a `public_key` adds a `proof`, and gets 403 `signature_required` or `bad_signature` unless that holds.
    """
    return moves.act(call.referee, call.ask, action_in(call.body), call.body.get("proof"))


@Operation("GET", f"{GAME}/advice", permissions.GET_ADVICE, Advice, query=parameters.LANGUAGE, cost=COSTLY)
def get_advice(call: Call) -> advice.Advice:
    """Learn why each of a seat's cards cannot be played, and get a hint.

    The hint is what the `strong` bot would do, from the seat's own view.
    """
    return advice.advise(call.referee, call.ask, call.language)


@Operation(
    "POST",
    f"{GAME}/seats",
    permissions.JOIN,
    TakenSeat,
    201,
    body=nested(Joining),
    examples={"join": {"invite": "the invite that creation gave", "name": "South"}},
)
def join_game(call: Call) -> Answer[seats.TakenSeat]:
    """Take the first open seat that is not kept for somebody.

    An `Idempotency-Key` must be a random UUID: for 24 hours it recovers the token.
    """
    return seats.join(call.referee, call.ask, call.body)


@Operation("POST", f"{GAME}/abort", permissions.ABORT, Aborted)
def abort_game(call: Call) -> Answer[games.Changed]:
    """End a game with no winner.

    For the host before the first ply, except in a match's later deal. At any time for an arbiter or the game's app.
    """
    return games.abort(call.referee, call.ask)


@Operation("POST", f"{GAME}/seats/{{seat}}/token", permissions.MANAGE_SEAT, NewToken)
def replace_token(call: Call) -> Answer[seats.NewToken]:
    """Replace a seat's token.

    For that seat, an arbiter or the app that made the game. The old token and its streams stop working, in every deal
    of a match. It can be sent to any deal while the match goes on. If the `Idempotency-Key` is a random UUID, a repeat
    with the old token still gets the new one.
    """
    return seats.replace_token(call.referee, call.ask)


@Operation("DELETE", f"{GAME}/seats/{{seat}}/name", permissions.MANAGE_SEAT, None, 204)
def erase_name(call: Call) -> None:
    """Erase a seat's name, its `player`, and the notes on its disputes.

    For that seat, an arbiter or the app that made the game. It reaches that person's other deals of the match, and
    the rematches that the name passed to. The record still verifies.
    """
    erasing.erase_name(call.referee, call.ask)
