"""What each reader is shown of a game and of its entries."""

import orjson

from huit import times
from huit.access import permissions
from huit.access.credentials import Caller
from huit.access.permissions import Case, may, require
from huit.presets import are_house_rules
from huit.problems import invalid
from huit.record.game import Game, GameForApp, GameSeat, Moved, SeatForApp, ShownGame, ShownSeat
from huit.record.remedies import result_of
from huit.referee.referee import Referee
from huit.storage.entries import LogEntry
from huit.storage.saved_game import SavedGame
from huit.text import message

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


def show_game(referee: Referee, caller: Caller, saved: SavedGame, seat: int | None) -> ShownGame:
    """From that seat's side, or the spectator's. The caller must have been admitted to the game."""
    game, view = saved.game, saved.game.view(seat)
    deadline = saved.deadline
    with_app_data = saved.app_id is not None and may(caller, permissions.SEE_APP_DATA, Case(game))
    for_app: GameForApp = {"metadata": saved.metadata or {}} if with_app_data else {}
    moved: Moved = {"moved": True} if saved.has_moved else {}
    return {
        **view,
        **moved,
        **for_app,
        "seats": [_show_seat(saved, place, with_app_data) for place in view["seats"]],
        "deadline": None if deadline is None or _slow_bot_is_on_turn(saved) else times.to_text(deadline),
        "bot_seconds": saved.bot_ms / 1000 if saved.bot_ms % 1000 else saved.bot_ms // 1000,
        "result": result_of(game, saved.remedy),
        "next": saved.next_id,
        "created_at": times.to_text(saved.created_at),
        "updated_at": times.to_text(game.at),
        "house_rules": are_house_rules(referee.presets, game.terms),
    }


def _slow_bot_is_on_turn(saved: SavedGame) -> bool:
    """Its deadline would pass to no effect."""
    return saved.bot_ms > 0 and saved.game.bot_is_on_turn


def _show_seat(saved: SavedGame, place: GameSeat, with_player: bool) -> ShownSeat:
    seat = place["seat"]
    is_anyones = place["open"] and seat not in saved.game.reserved_seats
    for_app: SeatForApp = {"player": None if is_anyones else saved.player_at(seat)} if with_player else {}
    return {**place, **for_app, "name": None if is_anyones else saved.names[seat], "bot": saved.bot_at(seat)}


def show_entry(entry: LogEntry, seat: int | None) -> str:
    """An entry's JSON, with the cards that this seat received in it, and nobody else's."""
    cards = entry.private and seat is not None and orjson.loads(entry.private).get(str(seat))
    return f'{entry.sealed[:-1]},"private":{{"cards":{orjson.dumps(cards).decode()}}}}}' if cards else entry.sealed


def show_entries(entries: list[LogEntry], seat: int | None) -> list[ShownEntry]:
    return [orjson.Fragment(show_entry(entry, seat)) for entry in entries]
