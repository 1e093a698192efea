"""Following a game's log: a page of it, a long poll, or a stream."""

import time
from collections.abc import Generator
from contextlib import closing
from typing import Any, NamedTuple

import orjson

from huit.record import times
from huit.referee.access import own_seat, show_entries, side_for
from huit.referee.credentials import Caller
from huit.referee.idempotency import first_answer, keyed
from huit.referee.problems import bad_token
from huit.referee.referee import Referee
from huit.referee.watcher import MAX_INBOX, Listener
from huit.referee.writing import Answer
from huit.storage.errors import Unavailable
from huit.storage.rows import LogEntry

TICKET_SECONDS = 60
RETURN_TICKET_SECONDS = 30 * 24 * 3600
_SKEW_SECONDS = 300  # between the instance that issues a ticket and the one that reads it


class Reader(NamedTuple):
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


def admit_reader(referee: Referee, game_id: str, caller: Caller, seat: int | None, after: int) -> Reader:
    game = referee.load(game_id, caller).game
    # Entries that the reader skips are still watched, since one may replace their token.
    listener = Listener(game_id, min(after, game.seq))
    return Reader(game_id, caller, side_for(game, caller, seat), after, game.seq, game.ended, listener)


def read_log(referee: Referee, reader: Reader, limit: int, wait: float) -> dict[str, Any]:
    entries, after, last = [], reader.after, reader.admitted_at
    if after < last:
        entries = referee.games.log(reader.game_id, after + 1, min(after + limit, last))
    elif wait and not reader.ended:
        with closing(follow(referee, reader, wait)) as batches:
            entries = next(batches, [])
        last = entries[-1].seq if entries else last
    return {"entries": show_entries(entries[:limit], reader.side), "has_more": after + limit < last}


def follow(referee: Referee, reader: Reader, patience: float) -> Generator[list[LogEntry], None, None]:
    """The entries that the reader lacks, in order and once each, until the game ends or its listener is closed.

    Yields an empty list after `patience` quiet seconds. Raises a Problem when the reader's credential stops working.
    """
    caller, listener = reader.caller, reader.listener
    referee.watcher.add(listener)
    try:
        quiet_until = time.monotonic() + patience
        while not listener.closed:
            entries = _next_entries(referee, listener, quiet_until)
            if caller.key_id and not _key_holds(referee, caller.key_id):
                raise bad_token()
            entries, ending = _up_to_ending(reader, entries)
            wanted = [entry for entry in entries if entry.seq > reader.after]
            if wanted or (not ending and time.monotonic() >= quiet_until):
                yield wanted
                quiet_until = time.monotonic() + patience
            if ending == "token_replaced":
                raise bad_token()
            if ending:
                return
    finally:
        referee.watcher.forget(listener)


def issue_ticket(referee: Referee, game_id: str, caller: Caller, key: str | None, stream_path: str) -> Answer:
    """A way into the stream that may stand in a URL: it only reads, and soon expires."""
    saved, seat = referee.load(game_id, caller), own_seat(caller)
    expiry = {"expires": times.now() + TICKET_SECONDS * 1000}
    outcome, replayed = first_answer(referee, game_id, caller, keyed(referee, caller, key, "ticket"), expiry)
    ticket = referee.credentials.ticket(saved, seat, outcome["expires"])
    url = f"{stream_path}?ticket={ticket}"
    return Answer({"ticket": ticket, "url": url, "expires_at": times.to_text(outcome["expires"])}, replayed)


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


def _next_entries(referee: Referee, listener: Listener, until: float) -> list[LogEntry]:
    listener.woken.clear()
    if listener.behind and not listener.inbox:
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


def _up_to_ending(reader: Reader, entries: list[LogEntry]) -> tuple[list[LogEntry], str | None]:
    """The entries that the reader may still have, and the event that ends their reading, if one does."""
    for place, entry in enumerate(entries):
        last_event = orjson.loads(entry.sealed)["body"]["events"][-1:]
        match last_event:
            case [{"type": "ended"}]:
                return entries, "ended"
            case [{"type": "token_replaced", "seat": reader.caller.seat}] if entry.seq > reader.admitted_at:
                return entries[:place], "token_replaced"
    return entries, None
