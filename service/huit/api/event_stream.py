"""A game's log, written as Server-Sent Events."""

from collections.abc import Iterator
from contextlib import closing, suppress

from huit.referee.live.streams import Follower, follow
from huit.referee.problems import Problem
from huit.referee.referee import Referee
from huit.referee.views import show_entry

EVENT_STREAM = "text/event-stream"


def events(referee: Referee, follower: Follower, wants_rewinds: bool) -> Iterator[bytes]:
    yield b"retry: 1000\n\n"
    if (head := follower.rewound_to) is not None:
        # Unless it has asked, a client may take any event for an entry. All of them pass over a comment.
        event = f'event: rewound\ndata: {{"rewound_to":{head}}}' if wants_rewinds else f": rewound to {head}"
        yield f"{event}\n\n".encode()
    if follower.has_all:
        return
    batches = follow(referee, follower, referee.settings.heartbeat_seconds)
    # A credential that stops working just ends the stream. The reconnection is told why.
    with closing(batches), suppress(Problem):
        for entries in batches:
            events = "".join(f"id: {entry.seq}\ndata: {show_entry(entry, follower.side)}\n\n" for entry in entries)
            yield events.encode() or b": heartbeat\n\n"
