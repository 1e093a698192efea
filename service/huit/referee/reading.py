"""Looking at games: the present, the past, verdicts, refusals and the record."""

from typing import Any

import orjson

from huit.record.findings import ruling_on
from huit.record.seal import FORMAT
from huit.referee.access import check_seat, forbidden, require, show_entries, show_game, side_for, sides_beside_chain
from huit.referee.credentials import SPECTATOR, Caller
from huit.referee.disputes import readable_disputes
from huit.referee.idempotency import first_answer, keyed
from huit.referee.paging import page, read_cursor
from huit.referee.problems import Problem, invalid
from huit.referee.referee import Referee
from huit.referee.writing import Answer
from huit.rules.actions import Action
from huit.storage.beside import refusals_tally
from huit.storage.rows import saved_game
from huit.text import Language, message

_LEGAL = message("The action is legal.")


def look(referee: Referee, game_id: str, caller: Caller, seat: int | None) -> dict[str, Any]:
    saved = referee.load(game_id, caller)
    return show_game(saved, side_for(saved.game, caller, seat))


def look_back(referee: Referee, game_id: str, caller: Caller, seq: int, seat: int | None) -> dict[str, Any]:
    saved = referee.load(game_id, caller)
    side = side_for(saved.game, caller, seat)
    if seq > saved.game.seq:
        last = saved.game.seq
        raise Problem("not_found", message("The log ends at entry {last}.", last=last))
    return show_game(saved._replace(game=referee.replayed(saved.game, seq)), side)


def verdict(
    referee: Referee, game_id: str, caller: Caller, asked: dict[str, Any], key: str | None, language: Language
) -> Answer:
    """Judge `asked["action"]` for a seat, after entry `asked["at"]` or now."""
    game = referee.load(game_id, caller).game
    if not game.ended:
        require(caller, "seat", "arbiter")
    seat = side_for(game, caller, asked.get("seat"))
    if seat is None:
        raise invalid("seat", message("is required, since no token names one"))
    if asked.get("at", 0) > game.seq:
        raise invalid("at", message("must be an entry, 0 to {seq}", seq=game.seq))
    action: Action = asked["action"]
    # Spectators are judged only on ended games, whose verdicts never change, so their keys need no keeping.
    request = (
        keyed(referee, caller, key, "verdict", asked.get("at"), seat, action.as_sent()) if caller != SPECTATOR else None
    )
    outcome, replayed = first_answer(referee, game_id, caller, request, {"at": asked.get("at", game.seq)})
    then = referee.replayed(game, outcome["at"])
    refusal = then.judge(seat, action)
    detail = refusal.explain(then.position, action) if refusal else _LEGAL
    body = {**ruling_on(action.type, refusal), "detail": detail.say(language), "at": then.seq, "seat": seat}
    return Answer(body | {"action": action.as_sent()}, replayed)


def refusals(referee: Referee, game_id: str, caller: Caller, seat: int | None) -> dict[str, Any]:
    game = referee.load(game_id, caller).game
    require(caller, "seat", "arbiter")
    readable = sides_beside_chain(game, caller)
    seat = caller.seat if seat is None else check_seat(game, seat)
    if seat is not None and seat not in readable:
        raise forbidden(caller, message("While the game goes on, a seat's refusals are for that seat and arbiters."))
    seats = readable if seat is None else [seat]
    stored = referee.games.refusals(game_id, seats, game.seq)
    tallies = referee.games.tallies(game_id)
    return {
        "refusals": [orjson.Fragment(sealed) for sealed in stored],
        "counts": [{"seat": seat, "count": tallies.get(refusals_tally(seat), 0)} for seat in seats],
    }


def record(referee: Referee, game_id: str, caller: Caller) -> dict[str, Any]:
    saved = referee.load(game_id, caller)
    # Read first, so that whatever they name is in the entries and refusals read after them.
    disputes = readable_disputes(referee, saved.game, caller)
    if disputes:
        saved = referee.load(game_id, caller)
    game, seats = saved.game, sides_beside_chain(saved.game, caller)
    return {
        "format": FORMAT,
        "game": game.id,
        "names": saved.names,
        "entries": show_entries(referee.games.log(game_id, 0, game.seq), None),
        "refusals": [orjson.Fragment(sealed) for sealed in referee.games.refusals(game_id, seats, game.seq)],
        "disputes": disputes,
        "keys": referee.public_keys(),
    }


def list_games(referee: Referee, caller: Caller, status: str | None, after: str | None, limit: int) -> dict[str, Any]:
    require(caller, "app")
    assert caller.key_id is not None
    found = referee.games.of_app(caller.key_id, status, read_cursor(after, int, str), limit + 1)
    games, about = page(
        found,
        limit,
        place=lambda row: (row.created_at, row.id),
        game_of=lambda row: row.id,
        show=lambda row: show_game(saved_game(row), None),
    )
    return {"games": games, **about}
