"""One token for a whole match.

A token names the deal that it was issued in, and its seat's generation there. Each deal counts generations from 0, so a
token is current for as long as that generation is its deal's last, and the seat's is 0 in every deal after it.

Say that seat 1's token was replaced twice in deal 1. Its claims are then (deal 1, generation 2). Presented in deal 3,
it stands for (deal 3, generation 0), and all that follows need not know where it came from.
"""

from collections.abc import Sequence

from huit.access.credentials import Caller
from huit.record.game import Game

DEAD = -1  # a generation that no seat has


def is_current(token: Caller, deals: Sequence[Game]) -> bool:
    """`deals` are its match's, in order, as far as it is to be judged."""
    place, seat = _place_of(token, deals), token.own_seat
    if place is None or deals[place].generations[seat] != token.generation:
        return False
    return not any(deal.generations[seat] for deal in deals[place + 1 :])


def as_issued_in(place: int, token: Caller, deals: Sequence[Game]) -> Caller:
    """The same holder's claims in another of these deals. A token of some other match is left as it is."""
    issued, seat, deal = _place_of(token, deals), token.own_seat, deals[place]
    if issued is None or issued == place:
        return token
    there = token._replace(game_id=deal.id, born=deal.created_at)
    if issued < place:
        # Whether it died in that deal itself is asked each time that the deal is loaded.
        return there._replace(generation=0 if is_current(token, deals[:place]) else DEAD, held_since=0)
    # Whoever took the seat after that deal is, in it, a newcomer who came after its last entry.
    came_later = any(later.handover(seat) for later in deals[place + 1 : issued + 1])
    generation = deal.generations[seat] if is_current(token, deals) else DEAD
    return there._replace(generation=generation, held_since=deal.seq + 1 if came_later else deal.held_since(seat))


def _place_of(token: Caller, deals: Sequence[Game]) -> int | None:
    names = [(deal.id, deal.created_at) for deal in deals]
    return next((place for place, name in enumerate(names) if name == (token.game_id, token.born)), None)
