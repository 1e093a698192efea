"""Stream tickets: a way into a seat's stream that may stand in a URL, since it only reads and soon expires."""

from typing import TypedDict

from huit.record import times
from huit.referee.access.callers import Caller
from huit.referee.access.guard import Ask
from huit.referee.problems import bad_token
from huit.referee.referee import Referee
from huit.referee.writing.idempotency import Answer, Result, keep_question, keyed
from huit.storage.requests import Ticketed

TICKET_SECONDS = 60
RETURN_TICKET_SECONDS = 30 * 24 * 3600
_SKEW_SECONDS = 300  # between the instance that issues a ticket and the one that reads it


class Ticket(TypedDict):
    ticket: str
    expires_at: str


def issue_ticket(referee: Referee, ask: Ask) -> Answer[Ticket]:
    saved, caller = referee.load(ask), ask.caller
    fresh = Result(Ticketed(times.now() + TICKET_SECONDS * 1000))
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
