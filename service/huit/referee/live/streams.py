"""Following a game's log: a page of it, a long poll, or a stream."""

import re
import threading
import time
from collections.abc import Generator
from contextlib import closing
from typing import Literal, NamedTuple, TypedDict

import orjson

from huit.referee.access.callers import Caller
from huit.referee.access.guard import Ask
from huit.referee.live.watcher import MAX_INBOX, Listener
from huit.referee.problems import bad_token
from huit.referee.referee import Referee
from huit.referee.views import ShownEntry, show_entries, side_for
from huit.storage.errors import Unavailable
from huit.storage.rows import LogEntry

Ending = Literal["ended", "token_died"]

_ENDING_EVENT = re.compile('"type":"(ended|token_replaced|left|substituted)"')

# Readers who lack many pages take turns, a page each, so that moves go on however many they are.
_FAR_BEHIND = threading.Lock()
_FAR_BEHIND_PAUSE_SECONDS = 0.004


class LogPage(TypedDict):
    entries: list[ShownEntry]
    has_more: bool


class Follower(NamedTuple):
    """A reader of a log, and how far they have read."""

    game_id: str
    caller: Caller
    side: int | None
    after: int  # the last entry that the reader has
    admitted_at: int  # the game's seq when the caller's token was checked
    ended: bool
    listener: Listener

    @property
    def has_all(self) -> bool:
        return self.ended and self.after >= self.admitted_at

    @property
    def rewound_to(self) -> int | None:
        """The log's last seq, if the reader is past it: as a rule, because a backup was restored."""
        return self.admitted_at if self.after > self.admitted_at else None


def admit_follower(referee: Referee, ask: Ask, seat: int | None, after: int) -> Follower:
    game, caller = referee.load(ask).game, ask.caller
    # Entries that the reader skips are still watched, since one may kill their token.
    listener = Listener(game.id, min(after, game.seq))
    return Follower(game.id, caller, side_for(game, caller, seat), after, game.seq, game.ended, listener)


def read_log(referee: Referee, follower: Follower, limit: int, wait: float) -> LogPage:
    entries, after, last = [], follower.after, follower.admitted_at
    if after < last:
        entries = referee.games.log(follower.game_id, after + 1, min(after + limit, last))
    elif wait and not follower.ended:
        with closing(follow(referee, follower, wait)) as batches:
            entries = next(batches, [])
        last = entries[-1].seq if entries else last
    return {"entries": show_entries(entries[:limit], follower.side), "has_more": after + limit < last}


def follow(referee: Referee, follower: Follower, patience: float) -> Generator[list[LogEntry], None, None]:
    """The entries that the reader lacks, in order and once each, until the game ends or its listener is closed.

    Yields an empty list after `patience` quiet seconds. Raises a Problem when the reader's credential stops working.
    """
    caller, listener = follower.caller, follower.listener
    referee.watcher.add(listener)
    try:
        quiet_until = time.monotonic() + patience
        while not listener.closed:
            entries = _next_entries(referee, follower, quiet_until)
            if caller.key_id and not _key_holds(referee, caller.key_id):
                raise bad_token()
            entries, ending = _up_to_ending(follower, entries)
            wanted = [entry for entry in entries if entry.seq > follower.after]
            if wanted or (not ending and time.monotonic() >= quiet_until):
                yield wanted
                quiet_until = time.monotonic() + patience
            if ending == "token_died":
                raise bad_token()
            if ending:
                return
    finally:
        referee.watcher.forget(listener)


def _next_entries(referee: Referee, follower: Follower, until: float) -> list[LogEntry]:
    listener = follower.listener
    listener.woken.clear()
    if listener.behind and not listener.inbox:
        if follower.admitted_at - listener.seq > MAX_INBOX:
            with _FAR_BEHIND:
                time.sleep(_FAR_BEHIND_PAUSE_SECONDS)
                _catch_up(referee, listener)
        else:
            _catch_up(referee, listener)
    if not listener.inbox and not listener.closed:
        pause = until - time.monotonic()
        listener.woken.wait(max(0, min(pause, 0.5) if listener.behind else pause))
    return listener.take()


def _catch_up(referee: Referee, listener: Listener) -> None:
    listener.behind = False
    try:
        # One more than the inbox takes, which marks the listener as still behind.
        for entry in referee.games.log(listener.game_id, listener.seq + 1, listener.seq + 1 + MAX_INBOX):
            listener.offer(entry)
    except Unavailable:
        listener.behind = True


def _key_holds(referee: Referee, key_id: str) -> bool:
    try:
        return not referee.credentials.is_revoked(key_id)
    except Unavailable:
        return True  # entries that arrive once the database is back are checked then


def _up_to_ending(follower: Follower, entries: list[LogEntry]) -> tuple[list[LogEntry], Ending | None]:
    """The entries that the reader may still have, and the event that ends their reading, if one does."""
    for place, entry in enumerate(entries):
        if not _ENDING_EVENT.search(entry.sealed):
            continue  # most entries, which no reader then has to parse
        last_event = orjson.loads(entry.sealed)["body"]["events"][-1:]
        match last_event:
            case [{"type": "ended"}]:
                return entries, "ended"
            case [{"type": "token_replaced" | "left" | "substituted", "seat": follower.caller.seat}] if (
                entry.seq > follower.admitted_at
            ):
                return entries[:place], "token_died"
    return entries, None
