"""Reading disputes, and how much of one each caller is shown."""

import re
from typing import TypedDict

import orjson

from huit.record import times
from huit.record.bodies import DatedFinding, RulingFacts, Sealed
from huit.record.game import Game
from huit.referee.access import permissions
from huit.referee.access.callers import Caller
from huit.referee.access.guard import Ask, Case, may, require
from huit.referee.paging import PageEnd, page, read_cursor
from huit.referee.problems import Problem
from huit.referee.referee import Referee
from huit.storage.disputes import Dispute, DisputeStatus
from huit.text import message

DISPUTE_ID = re.compile("([0-9])-([1-9][0-9]?)")  # its opener's seat, and which of that seat's it is


class ShownDispute(TypedDict):
    id: str
    game: str
    seat: int
    status: DisputeStatus
    opened_at: str
    note: str | None
    finding: Sealed[DatedFinding] | None  # None only for the app, while the game goes on
    ruling: Sealed[RulingFacts] | None
    ruling_note: str | None


class DisputeList(TypedDict):
    disputes: list[ShownDispute]


class DisputePage(PageEnd):
    disputes: list[orjson.Fragment]


def read_dispute(referee: Referee, ask: Ask, dispute_id: str) -> ShownDispute:
    game = referee.load(ask).game
    if ask.caller.role == "app":
        return _as_read_by_app(whole_dispute(referee, ask, game, dispute_id), game.ended)
    if (found := _stored(referee, game, dispute_id)) and (shown := _as_read_by(ask.caller, game, found)):
        return shown
    as_its_opener = ask._replace(needs=permissions.READ_DISPUTE)
    return show_dispute(whole_dispute(referee, as_its_opener, game, dispute_id))  # which says why not


def disputes_of_game(referee: Referee, ask: Ask) -> DisputeList:
    game = referee.load(ask).game
    if ask.caller.role == "app":
        return {"disputes": [_as_read_by_app(dispute, game.ended) for dispute in referee.disputes.of_game(game.id)]}
    disputes = readable_disputes(referee, game, ask.caller)
    if not disputes:
        require(ask.caller, permissions.READ_DISPUTE, Case(game))
    return {"disputes": disputes}


def readable_disputes(referee: Referee, game: Game, caller: Caller) -> list[ShownDispute]:
    if not may(caller, permissions.FIND_DISPUTE, Case(game)):
        return []
    return [shown for dispute in referee.disputes.of_game(game.id) if (shown := _as_read_by(caller, game, dispute))]


def list_disputes(
    referee: Referee, caller: Caller, status: DisputeStatus, after: str | None, limit: int
) -> DisputePage:
    found = referee.disputes.page(caller.app_id, status, read_cursor(after, int, str, int, int), limit + 1)
    games = referee.games.load_each(dispute.game_id for dispute in found) if caller.app_id else {}

    def show(dispute: Dispute) -> ShownDispute:
        return _as_read_by_app(dispute, games[dispute.game_id].game.ended) if caller.app_id else show_dispute(dispute)

    disputes, end = page(found, limit, lambda dispute: dispute.place, lambda dispute: dispute.game_id, show)
    return {"disputes": disputes, **end}


def whole_dispute(referee: Referee, ask: Ask, game: Game, dispute_id: str) -> Dispute:
    """With its notes. Raises unless the caller has the permission that is at stake, for this very dispute."""
    named = DISPUTE_ID.fullmatch(dispute_id)
    require(ask.caller, ask.needs, Case(game, int(named[1]) if named else None))  # again, now that the seat is known
    dispute = _stored(referee, game, dispute_id)
    if dispute is None:
        raise Problem("not_found", message("This game has no such dispute."))
    if _is_an_earlier_holders(ask.caller, dispute):
        raise Problem("forbidden", message("A dispute is for its opener and arbiters."))
    return dispute


def _stored(referee: Referee, game: Game, dispute_id: str) -> Dispute | None:
    named = DISPUTE_ID.fullmatch(dispute_id)
    return referee.disputes.find(game.id, int(named[1]), int(named[2])) if named else None


def _as_read_by(caller: Caller, game: Game, dispute: Dispute) -> ShownDispute | None:
    if may(caller, permissions.READ_DISPUTE, Case(game, dispute.seat)) and not _is_an_earlier_holders(caller, dispute):
        return show_dispute(dispute)
    if dispute.ruling and "remedy" in orjson.loads(dispute.ruling)["body"]:
        return show_dispute(dispute._replace(note=None, ruling_note=None))
    return None


def _as_read_by_app(dispute: Dispute, has_ended: bool) -> ShownDispute:
    """A finding holds its opener's hand, and a note was written for the arbiters."""
    shown = show_dispute(dispute._replace(note=None, ruling_note=None))
    return shown if has_ended else {**shown, "finding": None}


def _is_an_earlier_holders(caller: Caller, dispute: Dispute) -> bool:
    return caller.held_since > 0 and orjson.loads(dispute.finding)["body"]["seq"] < caller.held_since


def show_dispute(dispute: Dispute) -> ShownDispute:
    return {
        "id": dispute.id,
        "game": dispute.game_id,
        "seat": dispute.seat,
        "status": dispute.status,
        "opened_at": times.to_text(dispute.opened_at),
        "note": dispute.note,
        "finding": orjson.loads(dispute.finding),
        "ruling": orjson.loads(dispute.ruling) if dispute.ruling else None,
        "ruling_note": dispute.ruling_note,
    }
