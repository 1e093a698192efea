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


def _games_of_the_person(referee: Referee, ask: Ask, saved: SavedGame) -> Iterator[tuple[SavedGame, bool]]:
    """In order, each with whether they held the seat to its end.

    A next game is looked for only once the one before has been dealt with. So if it is being made at this moment,
    either it is found here, or its maker finds that the name has gone.
    """
    games, seat = referee.store.games, ask.named_seat
    deals = games.deals_of(saved.game) if saved.game.terms.match else []
    # A seat erases its own name, whichever deal it asks in. An official erases that of the deal's last holder.
    place = len(deals) - 1 if ask.caller.role == "seat" else deals_before(saved.game)
    taken_in = [deal for deal in deals[: place + 1] if deal.game.handover(seat)]
    current = taken_in[-1] if taken_in else deals[0] if deals else saved
    yield current, True
    while current.game.ended or (current := games.load(current.game.id) or current).game.ended:
        next_id = games.created_with(next_game_key(current.game.id))
        if (following := games.load(next_id) if next_id else None) is None:
            return
        current = following
        yield current, not current.game.handover(seat)
        if current.game.handover(seat):
            return
