"""What each event of an app's feed says: its entry, whose turn it is and until when, and how a match stands."""

from contextlib import suppress
from typing import NotRequired, TypedDict

import orjson
import structlog

from huit import times
from huit.limits.costs import Meter, SlowDown
from huit.record.bodies import EntryBody
from huit.record.game import Game, GameResult
from huit.record.matches import MatchStatus, as_it_ended, deals_before, score_sheet
from huit.record.remedies import result_of
from huit.record.waiting import newly_awaited
from huit.referee.referee import Referee
from huit.storage import Damaged, Unavailable
from huit.storage.feeds import FeedEvent, FeedEventType
from huit.storage.saved_game import SavedGame
from huit.text import printable

log = structlog.get_logger()


class Turn(TypedDict):
    seat: int
    player: str | None
    deadline: str | None


class MatchNews(TypedDict):
    status: MatchStatus
    totals: list[int]
    winners: list[int]


class ShownEvent(TypedDict):
    id: str
    type: FeedEventType
    game: str
    metadata: dict[str, str]
    entry: NotRequired[orjson.Fragment]
    turn: NotRequired[Turn | None]
    match: NotRequired[MatchNews]
    dispute: NotRequired[str]
    result: NotRequired[GameResult | None]


def show_events(referee: Referee, events: list[FeedEvent], meter: Meter) -> list[bytes | None]:
    """The JSON of each, as far as the allowance goes. None where its game is damaged, or has just been purged."""
    saved = referee.store.games.load_each(event.game_id for event in events) if events else {}
    games = {game_id: _Game(referee, one, meter) for game_id, one in saved.items()}
    shown: list[bytes | None] = []
    for event in events:
        try:
            shown.append(orjson.dumps(games[event.game_id].show(event)))
        except SlowDown:  # the game is sound, so the page ends before its event
            if shown:
                break
            raise
        except Unavailable:
            raise
        except Exception:
            log.exception("game_damaged", game=printable(event.game_id))
            shown.append(None)
    return shown


class _Game:
    """A game as it is now. Its log is replayed only for an event about which that does not say enough."""

    def __init__(self, referee: Referee, saved: SavedGame, meter: Meter) -> None:
        self._referee = referee
        self._saved = saved
        self._meter = meter
        self._history: list[Game] = []

    def show(self, event: FeedEvent) -> ShownEvent:
        saved, name = self._saved, "-".join(filter(None, [event.game_id, event.dispute, event.type, event.hash]))
        shown: ShownEvent = {"id": name, "type": event.type, "game": event.game_id, "metadata": saved.metadata or {}}
        if event.type == "dispute_opened":
            return {**shown, "dispute": event.dispute}
        if event.type == "dispute_closed":
            # One that was closed before the feed existed has no result of its own.
            result = orjson.loads(event.result) if event.result else result_of(saved.game, saved.remedy)
            return {**shown, "dispute": event.dispute, "result": result}
        sealed = orjson.loads(event.sealed or "")
        shown["id"] = f"{event.game_id}-{event.seq}-{sealed['hash'][:16]}"  # a seq alone comes again after a restore
        shown["entry"] = orjson.Fragment(event.sealed or "")
        if event.type == "awaited":
            turn = self._turn_in(self._after(event.seq), int(event.dispute))
            return {**shown, "id": f"{shown['id']}-awaited-{event.dispute}", "turn": turn}
        shown["turn"] = self._turn(sealed["body"])
        if "secret" in sealed["body"] and saved.game.terms.match:
            with suppress(Damaged):  # another of its deals, which must not cost the reader this event
                shown["match"] = self._match_as_it_ended()
        return shown

    def _turn(self, body: EntryBody) -> Turn | None:
        """The person whose turn this entry begins or takes over, or else the first for whom it makes a match wait."""
        game, seq, last = self._saved.game, body["seq"], body["events"][-1] if body["events"] else None
        if last is None:
            return None
        if last["type"] == "turn_began":
            # The present game says who held the seat then, and how long a turn was, unless either has changed.
            if game.clock is None and not game.seen_at and game.held_since(last["seat"]) <= seq:
                at, seconds = times.from_text(body["at"]) or 0, game.turn_seconds
                return self._turn_in(game._replace(deadline=at + 1000 * seconds if seconds else None), last["seat"])
            return self._turn_in(self._after(seq), last["seat"])
        if last["type"] != "substituted" and not (last["type"] in ("joined", "summoned") and game.terms.format == 3):
            return None
        then = self._after(seq)
        if then.position is None:
            awaited = newly_awaited(self._after(seq - 1), then, body["seat"])
            return self._turn_in(then, awaited[0]) if awaited else None
        return self._turn_in(then, then.position.turn) if body["seat"] == then.position.turn else None

    def _turn_in(self, then: Game, seat: int) -> Turn | None:
        if then.kind_of(seat) == "bot":
            return None
        due, given_back = then.deadline, self._saved.given_back
        if given_back and given_back.missed == due:
            due = min(given_back)  # a wrong clock may have dated the log ahead
        deadline = None if due is None else times.to_text(due)
        return {"seat": seat, "player": self._saved._replace(game=then).player_at(seat), "deadline": deadline}

    def _after(self, seq: int) -> Game:
        game = self._saved.game
        if seq != game.seq and seq >= len(self._history):
            # Twice as far as is needed, so that a page of events replays a log only a few times.
            self._history = self._referee.history(game, min(2 * seq, game.seq), self._meter)
        return game if seq == game.seq else self._history[seq]

    def _match_as_it_ended(self) -> MatchNews:
        game = self._saved.game
        sheet = score_sheet(as_it_ended(self._referee.match_of(game).deals[: deals_before(game) + 1]))
        return {"status": sheet["status"], "totals": sheet["totals"], "winners": sheet["winners"]}
