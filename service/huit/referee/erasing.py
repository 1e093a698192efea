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
    """Each game in which they had the seat, in order, with whether they still had it at the end."""
    seat = ask.named_seat
    deals = (asked_in.game.terms.match and referee.store.games.deals_of(asked_in.game)) or [asked_in]
    # A seat erases its own name, whichever deal it asks in. An official erases that of the deal's last holder.
    place = len(deals) - 1 if ask.caller.role == "seat" else min(deals_before(asked_in.game), len(deals) - 1)
    person = _known_as(deals[place], seat)  # by which they are found if they have been handed the seat more than once
    took_it_in = next((deal for deal in reversed(deals[: place + 1]) if deal.game.handover(seat)), deals[0])
    current: SavedGame | None = deals[0]
    had_it = False
    while current and (had_it or current.game.id in [deal.game.id for deal in deals]):
        is_known = person is not None and _known_as(current, seat) == person
        has_it = is_known or current.game.id == took_it_in.game.id or (had_it and not current.game.handover(seat))
        if has_it or had_it:
            yield current, has_it
        current, had_it = _next_game(referee, current), has_it


def _known_as(saved: SavedGame, seat: int) -> tuple[str, str] | None:
    player, name = saved.player_at(seat), saved.names[seat]
    return ("player", player) if player else ("name", name) if name else None


def _next_game(referee: Referee, saved: SavedGame) -> SavedGame | None:
    """Asked only once the name has gone from this game, so the next is found here or its maker finds the name gone."""
    next_id = referee.store.games.created_with(next_game_key(saved.game.id))
    return referee.store.games.load(next_id) if next_id else None
