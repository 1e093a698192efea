"""A game's log, written as Server-Sent Events."""

from collections.abc import Iterator
from contextlib import closing, suppress

import orjson

from huit.referee.access.guard import Ask
from huit.referee.live.streams import Follower, follow
from huit.referee.problems import Problem
from huit.referee.referee import Referee
from huit.referee.views import show_entry, show_game
from huit.storage.errors import Unavailable

EVENT_STREAM = "text/event-stream"


def events(referee: Referee, follower: Follower, wants_rewinds: bool, views_for: Ask | None) -> Iterator[bytes]:
    yield b"retry: 1000\n\n"
    if (head := follower.rewound_to) is not None:
        # Unless it has asked, a client may take any event for an entry. All of them pass over a comment.
        event = f'event: rewound\ndata: {{"rewound_to":{head}}}' if wants_rewinds else f": rewound to {head}"
        yield f"{event}\n\n".encode()
    if follower.has_all:
        return
    batches = follow(referee, follower, referee.settings.heartbeat_seconds)
    # A credential that stops working just ends the stream, and so does a view that cannot be read. The reconnection is
    # told why.
    with closing(batches), suppress(Problem, Unavailable):
        for entries in batches:
            events = "".join(f"id: {entry.seq}\ndata: {show_entry(entry, follower.side)}\n\n" for entry in entries)
            view = _view_event(referee, views_for, follower.side, entries[-1].seq) if entries and views_for else b""
            yield events.encode() + view or b": heartbeat\n\n"


def _view_event(referee: Referee, ask: Ask, side: int | None, seq: int) -> bytes:
    """Nothing if the game has moved on: another batch follows at once, or else the reader's token has died."""
    try:
        saved = referee.load(ask)
    except Problem:
        return b""
    if saved.game.seq != seq:
        return b""
    return b"event: view\ndata: " + orjson.dumps(show_game(referee, ask.caller, saved, side)) + b"\n\n"
