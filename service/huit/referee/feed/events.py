"""What an app is shown of an event. Players and metadata are looked up as it is read, so erasing them reaches here."""

from collections.abc import Callable
from functools import cache
from typing import NotRequired, TypedDict

import orjson
import structlog

from huit.record.game import Game
from huit.record.results import GameResult, result_of
from huit.record.seal import Json
from huit.referee.referee import Referee
from huit.storage.errors import Unavailable
from huit.storage.feeds import Event
from huit.storage.news import EventType
from huit.storage.rows import SavedGame
from huit.text import printable

log = structlog.get_logger()

History = Callable[[str], list[Game]]


class Turn(TypedDict):
    seat: int
    player: str | None


class ShownEvent(TypedDict):
    id: str
    type: EventType
    game: str
    metadata: dict[str, str]
    entry: NotRequired[orjson.Fragment]
    turn: NotRequired[Turn | None]
    dispute: NotRequired[str]
    result: NotRequired[GameResult | None]


def show_events(referee: Referee, events: list[Event]) -> list[bytes | None]:
    """The JSON of each. None where its game is damaged, which must not hold up the feed, or has just been purged."""
    games = referee.games.load_each(event.game_id for event in events) if events else {}
    history: History = cache(lambda game_id: referee.history(games[game_id].game, games[game_id].game.seq))

    def show(event: Event) -> bytes | None:
        try:
            return orjson.dumps(_shown(event, games[event.game_id], history))
        except Unavailable:
            raise
        except Exception:
            log.exception("game_damaged", game=printable(event.game_id))
            return None

    return [show(event) for event in events]


def _shown(event: Event, saved: SavedGame, history: History) -> ShownEvent:
    name = f"{event.game_id}-{event.dispute}-{event.type}"
    shown: ShownEvent = {"id": name, "type": event.type, "game": event.game_id, "metadata": saved.metadata or {}}
    if event.type == "dispute_opened":
        return {**shown, "dispute": event.dispute}
    if event.type == "dispute_closed":
        # One that was closed before the feed existed has no result of its own.
        result = orjson.loads(event.result) if event.result else result_of(saved.game, saved.remedy)
        return {**shown, "dispute": event.dispute, "result": result}
    sealed = orjson.loads(event.sealed or "")
    shown["id"] = f"{event.game_id}-{event.seq}-{sealed['hash'][:16]}"  # a seq alone comes again after a restore
    return {**shown, "entry": orjson.Fragment(event.sealed or ""), "turn": _turn(sealed["body"], saved, history)}


def _turn(body: Json, saved: SavedGame, history: History) -> Turn | None:
    """The person whose turn this entry begins. That includes one who takes over a turn that is under way."""
    last: Json = body["events"][-1] if body["events"] else {"type": None}
    if last["type"] not in ("turn_began", "substituted"):
        return None
    seat, game = last["seat"], saved.game
    # The present game says who held the seat then, unless it has changed hands since.
    if last["type"] == "substituted" or game.held_since(seat) > body["seq"]:
        game = game if game.seq == body["seq"] else history(game.id)[body["seq"]]
        if game.position is None or game.position.turn != seat:
            return None
    if game.kind_of(seat) == "bot":
        return None
    return {"seat": seat, "player": saved._replace(game=game).player_at(seat)}
