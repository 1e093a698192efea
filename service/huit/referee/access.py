"""Who may come near a game, and whose side of it they may see."""

from typing import Any

import orjson

from huit.record.game import Game
from huit.referee.credentials import Caller
from huit.referee.problems import Problem, bad_token, invalid
from huit.storage.rows import LogEntry, SavedGame
from huit.text import Text, listed, message

_WHO = {
    "seat": message("a seat's token"),
    "host": message("the host's token"),
    "arbiter": message("an arbiter's key"),
    "app": message("an app's key"),
    "monitor": message("a monitor's key"),
}


def admit(saved: SavedGame, caller: Caller) -> None:
    if caller.game_id is not None and (caller.game_id, caller.born) != (saved.game.id, saved.created_at):
        raise forbidden(caller, message("This token is for another game."))
    if caller.seat is not None and caller.generation != saved.game.generations[caller.seat]:
        raise bad_token()
    if caller.role == "app" and saved.app_id != caller.key_id:
        raise forbidden(caller, message("This app did not make this game."))


def forbidden(caller: Caller, why: Text) -> Problem:
    if caller.role == "spectator":
        return Problem("token_required", message("{why} Send it as Authorization: Bearer.", why=why))
    return Problem("forbidden", why)


def require(caller: Caller, *roles: str) -> None:
    if caller.role not in roles:
        raise forbidden(caller, message("This needs {what}.", what=listed([_WHO[role] for role in roles], either=True)))


def own_seat(caller: Caller) -> int:
    require(caller, "seat")
    assert caller.seat is not None
    return caller.seat


def require_keeper(game: Game, caller: Caller, seat: int) -> None:
    """A seat's token and name are for that seat, an arbiter or the game's app to change: a host may be a rival."""
    require(caller, "seat", "arbiter", "app")
    if caller.role == "seat" and caller.seat != seat:
        raise forbidden(caller, message("This is another player's seat."))
    if seat >= len(game.terms.seats):
        raise Problem("not_found", message("This game has no seat {seat}.", seat=seat))


def side_for(game: Game, caller: Caller, asked: int | None) -> int | None:
    """The seat whose cards this reader gets to see: the one asked for, else their own, else none."""
    if asked is None or asked == caller.seat:
        return caller.seat
    if caller.role != "arbiter" and not game.ended:
        raise forbidden(
            caller, message("While the game goes on, a seat's side of it needs that seat's token or an arbiter's key.")
        )
    return check_seat(game, asked)


def sides_beside_chain(game: Game, caller: Caller) -> list[int]:
    """The seats whose refusals this reader may read."""
    if caller.role == "arbiter" or (caller.role == "seat" and game.ended):
        return list(range(len(game.terms.seats)))
    return [] if caller.seat is None else [caller.seat]


def check_seat(game: Game, seat: int) -> int:
    last = len(game.terms.seats) - 1
    if seat > last:
        raise invalid("seat", message("must be a seat, 0 to {last}", last=last))
    return seat


def show_game(saved: SavedGame, seat: int | None) -> dict[str, Any]:
    view = saved.game.view(seat)
    for place, name, bot in zip(view["seats"], saved.names, saved.bots, strict=True):
        place["name"] = None if place["open"] else name
        place["bot"] = bot
    return view


def show_entry(entry: LogEntry, seat: int | None) -> str:
    """An entry's JSON, with the cards that this seat received in it, and nobody else's."""
    cards = entry.private and seat is not None and orjson.loads(entry.private).get(str(seat))
    return f'{entry.sealed[:-1]},"private":{{"cards":{orjson.dumps(cards).decode()}}}}}' if cards else entry.sealed


def show_entries(entries: list[LogEntry], seat: int | None) -> list[orjson.Fragment]:
    return [orjson.Fragment(show_entry(entry, seat)) for entry in entries]
