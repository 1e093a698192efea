"""Who may come near a game, and whose side of it they may see."""

from typing import Any

import orjson

from huit.record.game import Game
from huit.referee.credentials import Caller
from huit.referee.problems import Problem, bad_token, invalid
from huit.storage.rows import LogEntry, SavedGame

_WHO = {
    "seat": ("a seat's token", "le jeton d'une place"),
    "host": ("the host's token", "le jeton de l'hôte"),
    "arbiter": ("an arbiter's key", "une clé d'arbitre"),
    "app": ("an app's key", "une clé d'application"),
    "monitor": ("a monitor's key", "une clé de supervision"),
}


def admit(saved: SavedGame, caller: Caller) -> None:
    if caller.game_id is not None and (caller.game_id, caller.born) != (saved.game.id, saved.created_at):
        raise forbidden(caller, "This token is for another game.", "Ce jeton est celui d'une autre partie.")
    if caller.seat is not None and caller.generation != saved.game.generations[caller.seat]:
        raise bad_token()
    if caller.role == "app" and saved.app_id != caller.key_id:
        raise forbidden(caller, "This app did not make this game.", "Cette application n'a pas créé cette partie.")


def forbidden(caller: Caller, en: str, fr: str) -> Problem:
    if caller.role == "spectator":
        return Problem(
            "token_required", f"{en} Send it as Authorization: Bearer.", f"{fr} Utilisez Authorization: Bearer."
        )
    return Problem("forbidden", en, fr)


def require(caller: Caller, *roles: str) -> None:
    if caller.role not in roles:
        en, fr = zip(*(_WHO[role] for role in roles), strict=True)
        raise forbidden(caller, f"This needs {' or '.join(en)}.", f"Il faut {' ou '.join(fr)}.")


def own_seat(caller: Caller) -> int:
    require(caller, "seat")
    assert caller.seat is not None
    return caller.seat


def require_keeper(game: Game, caller: Caller, seat: int) -> None:
    """A seat's token and name are for that seat, an arbiter or the game's app to change: a host may be a rival."""
    require(caller, "seat", "arbiter", "app")
    if caller.role == "seat" and caller.seat != seat:
        raise forbidden(caller, "This is another player's seat.", "C'est la place d'un autre joueur.")
    if seat >= len(game.terms.seats):
        raise Problem("not_found", f"This game has no seat {seat}.", f"Cette partie n'a pas de place {seat}.")


def side_for(game: Game, caller: Caller, asked: int | None) -> int | None:
    """The seat whose cards this reader gets to see: the one asked for, else their own, else none."""
    if asked is None or asked == caller.seat:
        return caller.seat
    if caller.role != "arbiter" and not game.ended:
        raise forbidden(
            caller,
            "While the game goes on, a seat's side of it needs that seat's token or an arbiter's key.",
            "Tant que la partie dure, il faut le jeton de cette place ou une clé d'arbitre pour voir son jeu.",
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
        raise invalid("seat", f"must be a seat, 0 to {last}", f"doit être une place, de 0 à {last}")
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
