"""Following a game's log: a page of it, a long poll, or a stream.

A ticket is a way into a seat's stream that may stand in a URL, since it only reads and soon expires.
"""

import re
import time
from collections.abc import Generator
from contextlib import closing, nullcontext
from typing import Literal, NamedTuple, TypedDict

import orjson

from huit import times
from huit.access.credentials import Caller
from huit.problems import bad_token, game_moved
from huit.referee.background.watcher import MAX_INBOX, Listener
from huit.referee.referee import Ask, Referee
from huit.referee.views import ShownEntry, show_entries, side_for
from huit.referee.writing.idempotency import Answer, Handled, keep_question, keyed
from huit.storage import Unavailable
from huit.storage.entries import LogEntry
from huit.storage.kept_requests import Ticketed

Ending = Literal["ended", "token_died"]

_ENDING_EVENT = re.compile('"type":"(ended|token_replaced|left|substituted|bot_seated)"')

TICKET_SECONDS = 60
RETURN_TICKET_SECONDS = 30 * 24 * 3600
_SKEW_SECONDS = 300  # between the instance that issues a ticket and the one that reads it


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


def admit_follower(referee: Referee, ask: Ask, seat: int | None, after: int, waits: bool) -> Follower:
    saved = referee.load(ask)
    game, caller = saved.game, ask.caller
    if waits and saved.has_moved and not game.ended:
        raise game_moved()  # no entry will come here
    # Entries that the reader skips are still watched, since one may kill their token.
    listener = Listener(game.id, min(after, game.seq))
    return Follower(game.id, caller, side_for(game, caller, seat), after, game.seq, game.ended, listener)


def read_log(referee: Referee, follower: Follower, limit: int, wait: float) -> LogPage:
    entries, after, last = [], follower.after, follower.admitted_at
    if after < last:
        entries = referee.store.games.log(follower.game_id, after + 1, min(after + limit, last))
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
        is_far_behind = follower.admitted_at - listener.seq > MAX_INBOX
        with referee.limits.slow_jobs.catching_up() if is_far_behind else nullcontext():
            _catch_up(referee, listener)
    if not listener.inbox and not listener.closed:
        pause = until - time.monotonic()
        listener.woken.wait(max(0, min(pause, 0.5) if listener.behind else pause))
    return listener.take()


def _catch_up(referee: Referee, listener: Listener) -> None:
    listener.behind = False
    try:
        # One more than the inbox takes, which marks the listener as still behind.
        for entry in referee.store.games.log(listener.game_id, listener.seq + 1, listener.seq + 1 + MAX_INBOX):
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
        # Any event may be the one: the entry that hands a seat over between deals may also deal its cards.
        for event in orjson.loads(entry.sealed)["body"]["events"]:
            match event:
                case {"type": "ended"}:
                    return entries, "ended"
                case {
                    "type": "token_replaced" | "left" | "substituted" | "bot_seated",
                    "seat": follower.caller.seat,
                } if entry.seq > follower.admitted_at:
                    return entries[:place], "token_died"
    return entries, None


class Ticket(TypedDict):
    ticket: str
    expires_at: str


def issue_ticket(referee: Referee, ask: Ask) -> Answer[Ticket]:
    saved, caller = referee.load(ask), ask.caller
    fresh = Handled(Ticketed(times.now() + TICKET_SECONDS * 1000))
    result = keep_question(referee, ask.game_id, caller, keyed(referee, caller, ask.idempotency_key, "ticket"), fresh)
    expires = result.of(Ticketed).expires
    ticket = referee.credentials.ticket(saved, caller.own_seat, expires)
    return Answer({"ticket": ticket, "expires_at": times.to_text(expires)}, result.replayed)


def ticket_holder(referee: Referee, ticket: str, return_tickets: list[str]) -> Caller:
    """Who presents this ticket. Once it has expired, it needs the return ticket that its first use was given."""
    holder = referee.credentials.claims(ticket)
    now = times.now()
    # Cookies that are still in browsers call themselves tickets too. Only their far expiry tells them apart.
    if holder and holder.role == "ticket" and (holder.expires or 0) < now + (TICKET_SECONDS + _SKEW_SECONDS) * 1000:
        for proof in filter(None, [holder, *map(referee.credentials.claims, return_tickets)]):
            if proof._replace(role="ticket", expires=holder.expires) == holder and now < (proof.expires or 0):
                return holder
    raise bad_token()


def return_ticket(referee: Referee, holder: Caller) -> str:
    """For a cookie, with which a browser reconnects by itself long after the ticket in its URL has expired."""
    return referee.credentials.extend(holder._replace(role="return"), times.now() + RETURN_TICKET_SECONDS * 1000)
