"""Erasing what names a person, and an app's metadata. No hash covers either."""

from collections.abc import Iterator

import orjson

from huit.access import permissions
from huit.access.permissions import Case, may
from huit.record.matches import deals_before
from huit.referee.referee import Ask, Referee
from huit.referee.seats import check_exists
from huit.storage.matches import next_game_key
from huit.storage.saved_game import SavedGame


def erase_name(referee: Referee, ask: Ask) -> None:
    """A person's name, players and notes, in every deal of their match and in the rematches that they passed to."""
    saved, seat, games = referee.load(ask), ask.named_seat, referee.store.games
    check_exists(saved.game, seat)
    with_ruling_notes = may(ask.caller, permissions.ARBITRATE, Case(saved.game))
    for game, is_still_theirs in _games_of_the_person(referee, ask, saved):
        # Of a seat that went on to somebody else, only what came before that.
        until = game.game.held_since(seat)
        disputes = [] if is_still_theirs else referee.store.disputes.of_game(game.game.id)
        earlier = [one.n for one in disputes if one.seat == seat and orjson.loads(one.finding)["body"]["seq"] < until]
        with games.locked(game.game.id) as locked:
            if locked and is_still_theirs:
                locked.erase_name(seat)
                referee.store.disputes.erase_notes(locked, seat, None, with_ruling_notes)
            elif locked:
                locked.erase_first_player(seat)
                for n in earlier:
                    referee.store.disputes.erase_notes(locked, seat, n, with_ruling_notes)


def erase_metadata(referee: Referee, ask: Ask) -> None:
    with referee.store.games.locked(referee.load(ask).game.id) as locked:
        if locked:
            locked.erase_metadata()


def _games_of_the_person(referee: Referee, ask: Ask, asked_in: SavedGame) -> Iterator[tuple[SavedGame, bool]]:
    """In order, each with whether they held the seat to its end. They may have handed it to themselves."""
    seat = ask.named_seat
    deals = (asked_in.game.terms.match and referee.store.games.deals_of(asked_in.game)) or [asked_in]
    # A seat erases its own name, whichever deal it asks in. An official erases that of the deal's last holder.
    place = len(deals) - 1 if ask.caller.role == "seat" else min(deals_before(asked_in.game), len(deals) - 1)
    name = deals[place].names[seat]
    while place and (not deals[place].game.handover(seat) or (name and deals[place - 1].names[seat] == name)):
        place -= 1
    current: SavedGame | None = deals[place]
    is_theirs = True
    while current and is_theirs:
        is_theirs = (
            current is deals[place] or not current.game.handover(seat) or (bool(name) and current.names[seat] == name)
        )
        yield current, is_theirs
        current = _next_game(referee, current)


def _next_game(referee: Referee, saved: SavedGame) -> SavedGame | None:
    """Asked only once the name has gone from this game, so the next is found here or its maker finds the name gone."""
    next_id = referee.store.games.created_with(next_game_key(saved.game.id))
    return referee.store.games.load(next_id) if next_id else None
