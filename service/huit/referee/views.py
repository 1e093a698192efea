"""What each reader is shown of a game and of its entries."""

import orjson

from huit.record import times
from huit.record.game import Game, GameSeat, GameView
from huit.record.results import GameResult, result_of
from huit.referee.access import permissions
from huit.referee.access.callers import Caller
from huit.referee.access.guard import Case, require
from huit.referee.problems import invalid
from huit.storage.rows import LogEntry, SavedGame
from huit.text import message


class ShownSeat(GameSeat):
    name: str | None
    bot: str | None


class ShownGame(GameView[ShownSeat]):
    """With what the log does not hold."""

    bot_seconds: float
    result: GameResult | None
    next: str | None


ShownEntry = orjson.Fragment  # its stored JSON, which is passed on unread


def side_for(game: Game, caller: Caller, asked: int | None) -> int | None:
    """The seat whose cards this reader gets to see: the one asked for, else their own, else none."""
    if asked is None:
        return caller.seat
    require(caller, permissions.SEE_HAND, Case(game, asked))
    return existing_seat(game, asked)


def existing_seat(game: Game, seat: int) -> int:
    last = len(game.terms.seats) - 1
    if seat > last:
        raise invalid("seat", message("must be a seat, 0 to {last}", last=last))
    return seat


def show_game(saved: SavedGame, seat: int | None) -> ShownGame:
    game, deadline = saved.game, saved.deadline
    view = game.view(seat)
    seats: list[ShownSeat] = [
        {**place, "name": None if _is_anyones(game, place) else name, "bot": saved.bot_at(place["seat"])}
        for place, name in zip(view["seats"], saved.names, strict=True)
    ]
    return {
        **view,
        "seats": seats,
        "deadline": None if deadline is None else times.to_text(deadline),
        "bot_seconds": saved.bot_ms / 1000 if saved.bot_ms % 1000 else saved.bot_ms // 1000,
        "result": result_of(game, saved.remedy),
        "next": saved.next_id,
    }


def _is_anyones(game: Game, place: GameSeat) -> bool:
    return place["open"] and place["seat"] not in game.reserved_seats


def show_entry(entry: LogEntry, seat: int | None) -> str:
    """An entry's JSON, with the cards that this seat received in it, and nobody else's."""
    cards = entry.private and seat is not None and orjson.loads(entry.private).get(str(seat))
    return f'{entry.sealed[:-1]},"private":{{"cards":{orjson.dumps(cards).decode()}}}}}' if cards else entry.sealed


def show_entries(entries: list[LogEntry], seat: int | None) -> list[ShownEntry]:
    return [orjson.Fragment(show_entry(entry, seat)) for entry in entries]
