"""Disputes: a seat opens one and gets a finding at once; an arbiter closes it with a ruling."""

import re
from typing import Any

import orjson

from huit.record import times
from huit.record.findings import finding_facts
from huit.record.game import Game
from huit.referee.access import forbidden, own_seat, require
from huit.referee.credentials import Caller
from huit.referee.idempotency import Outcome, keyed, once
from huit.referee.paging import page, read_cursor
from huit.referee.problems import Problem, invalid
from huit.referee.referee import Referee
from huit.referee.writing import Answer
from huit.storage.beside import LockedGame
from huit.storage.disputes import Dispute
from huit.storage.rows import as_text
from huit.text import message

MAX_DISPUTES = 10  # for each seat of a game


def open_dispute(referee: Referee, game_id: str, caller: Caller, asked: dict[str, Any], key: str | None) -> Answer:
    """`asked` has `seq` or `refusal`, and perhaps `note`."""
    game = referee.load(game_id, caller).game
    seat = own_seat(caller)
    subject = _subject(referee, game, seat, asked)
    facts = finding_facts(referee.history(game, game.seq), seat, subject)

    def store(locked: LockedGame) -> Outcome:
        n, at = locked.count(f"disputes {seat}"), times.now()
        if n > MAX_DISPUTES:
            raise Problem(
                "too_many_disputes",
                message("A seat may open {max_disputes} disputes in a game.", max_disputes=MAX_DISPUTES),
            )
        finding = referee.keyring.signer.seal("finding", {**facts, "dispute": f"{seat}-{n}", "at": times.to_text(at)})
        referee.disputes.add(locked, Dispute(game_id, seat, n, "open", at, as_text(finding), asked.get("note")))
        return {"dispute": f"{seat}-{n}"}

    outcome, replayed = once(referee, game_id, keyed(referee, caller, key, "dispute", asked), store)
    return Answer(_show(_find(referee, game_id, caller, outcome["dispute"])), replayed)


def close_dispute(
    referee: Referee, game_id: str, caller: Caller, dispute_id: str, asked: dict[str, Any], key: str | None
) -> Answer:
    """`asked` has `decision`, and perhaps `note`."""
    referee.load(game_id, caller)
    require(caller, "arbiter")
    dispute = _find(referee, game_id, caller, dispute_id)
    facts = {
        "game": game_id,
        "dispute": dispute_id,
        "finding": orjson.loads(dispute.finding)["hash"],
        "at": times.to_text(times.now()),
        "arbiter": caller.key_id,
        "decision": asked["decision"],
    }

    def store(locked: LockedGame) -> Outcome:
        ruling = as_text(referee.keyring.signer.seal("ruling", facts))
        if not referee.disputes.close(locked, dispute.seat, dispute.n, ruling, asked.get("note")):
            raise Problem("dispute_closed", message("This dispute has its ruling already."))
        return {"dispute": dispute_id}

    _, replayed = once(referee, game_id, keyed(referee, caller, key, "ruling", dispute_id, asked), store)
    return Answer(_show(_find(referee, game_id, caller, dispute_id)), replayed)


def read_dispute(referee: Referee, game_id: str, caller: Caller, dispute_id: str) -> dict[str, Any]:
    referee.load(game_id, caller)
    return _show(_find(referee, game_id, caller, dispute_id))


def erase_note(referee: Referee, game_id: str, caller: Caller, dispute_id: str) -> None:
    referee.load(game_id, caller)
    dispute = _find(referee, game_id, caller, dispute_id)
    with referee.games.locked(game_id) as locked:
        if locked:
            referee.disputes.erase_notes(locked, dispute.seat, dispute.n, with_ruling_note=caller.role == "arbiter")


def disputes_of_game(referee: Referee, game_id: str, caller: Caller) -> dict[str, Any]:
    game = referee.load(game_id, caller).game
    require(caller, "seat", "arbiter")
    return {"disputes": readable_disputes(referee, game, caller)}


def readable_disputes(referee: Referee, game: Game, caller: Caller) -> list[dict[str, Any]]:
    seats = [seat for seat in range(len(game.terms.seats)) if _may_read(caller, seat)]
    return [_show(dispute) for dispute in referee.disputes.of_game(game.id, seats)] if seats else []


def list_disputes(referee: Referee, caller: Caller, status: str, after: str | None, limit: int) -> dict[str, Any]:
    require(caller, "arbiter")
    found = referee.disputes.page(status, read_cursor(after, int, str, int, int), limit + 1)
    disputes, about = page(found, limit, lambda dispute: dispute.place, lambda dispute: dispute.game_id, _show)
    return {"disputes": disputes, **about}


def _may_read(caller: Caller, opener: int) -> bool:
    """A finding holds its opener's view, and the note is theirs."""
    return caller.role == "arbiter" or caller.seat == opener


def _subject(referee: Referee, game: Game, seat: int, asked: dict[str, Any]) -> Any:
    if "refusal" in asked:
        if found := referee.games.refusals(game.id, [seat], game.seq, asked["refusal"]):
            return orjson.loads(found[0])
        raise invalid("refusal", message("must be the n of one of your stored refusals"))
    if found_entries := referee.games.log(game.id, asked["seq"], min(asked["seq"], game.seq)):
        return orjson.loads(found_entries[0].sealed)
    raise invalid("seq", message("must be an entry, 0 to {seq}", seq=game.seq))


def _find(referee: Referee, game_id: str, caller: Caller, dispute_id: str) -> Dispute:
    require(caller, "seat", "arbiter")
    match = re.fullmatch("([0-9])-([1-9][0-9]?)", dispute_id)
    if match and not _may_read(caller, int(match[1])):
        raise forbidden(caller, message("A dispute is for its opener and arbiters."))
    dispute = match and referee.disputes.find(game_id, int(match[1]), int(match[2]))
    if not dispute:
        raise Problem("not_found", message("This game has no such dispute."))
    return dispute


def _show(dispute: Dispute) -> dict[str, Any]:
    return {
        "id": f"{dispute.seat}-{dispute.n}",
        "game": dispute.game_id,
        "seat": dispute.seat,
        "status": dispute.status,
        "opened_at": times.to_text(dispute.opened_at),
        "note": dispute.note,
        "finding": orjson.loads(dispute.finding),
        "ruling": dispute.ruling and orjson.loads(dispute.ruling),
        "ruling_note": dispute.ruling_note,
    }
