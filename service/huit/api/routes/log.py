"""Reading, following and questioning a game's log."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from typing import Any

from flask import Response

from huit.api import incoming
from huit.api.answers import json_response
from huit.api.operations import REPLAY_COST, Call, Operation
from huit.api.routes.games import GAME
from huit.api.schemas import parameters
from huit.api.schemas.disputes import Record
from huit.api.schemas.fields import nested
from huit.api.schemas.games import Game
from huit.api.schemas.log import Log, PublicKeys, Question, Refusals, StreamTicket, Verdict
from huit.referee import following, reading
from huit.referee.access import show_entry
from huit.referee.credentials import Caller
from huit.referee.following import Reader
from huit.referee.problems import Problem, invalid
from huit.referee.referee import Referee
from huit.referee.writing import Answer
from huit.rules.actions import Action
from huit.text import message

EVENT_STREAM = "text/event-stream"
_ENTRY_BYTES = 560  # about


@Operation("GET", f"{GAME}/log", Log, query=parameters.LOG)
def get_log(call: Call) -> Response:
    """Read the log, or wait for its next entry.

    A reader who is past the log's end, as after a restored backup, gets `Rewound-To`; see also `rewinds`.
    """
    reader = _admit(call, call.caller, call.given["after"])
    # A client that knows nothing of rewinds would ask again without pause, so it waits as it asked.
    wait = 0 if _wants_rewind(call, reader) else call.given["wait"]
    with ExitStack() as held:
        if wait and reader.after >= reader.admitted_at:
            held.callback(call.limits.open_stream(call.request.environ, call.caller, reader.listener.close))
        page = following.read_log(call.referee, reader, call.given["limit"], wait)
    return _telling_of_a_rewind(reader, json_response(page))


@Operation("GET", f"{GAME}/stream", EVENT_STREAM, query=parameters.STREAM)
def stream_log(call: Call) -> Response:
    """Follow the log as Server-Sent Events.

    An unnamed event's `data` is an `Entry`, and its `id` the entry's seq. Named events come only on request.
    `Last-Event-ID` resumes, and wins over `after`.
    The stream closes after the entry that ends the game, and a reconnection then gets 204, which stops a browser.
    A reader who is past the log's end, as after a restored backup, gets `Rewound-To`; see also `rewinds`.
    """
    request, caller = call.request, call.caller
    if ticket := call.given["ticket"]:
        cookies = [value for _, value in request.cookies.items(multi=True)]
        caller = following.ticket_holder(call.referee, ticket, cookies)
    resumed = incoming.load_text(parameters.AFTER_ENTRY, request.headers.get("Last-Event-ID"), "Last-Event-ID")
    reader = _admit(call, caller, call.given["after"] if resumed is None else resumed)
    if reader.has_all and not _wants_rewind(call, reader):
        return _telling_of_a_rewind(reader, Response(status=204))
    call.limits.charge_for_size(request.environ, caller, (reader.admitted_at - reader.after) * _ENTRY_BYTES)
    response = Response(_events(call.referee, reader, call.given["rewinds"]), content_type=EVENT_STREAM)
    response.headers["X-Accel-Buffering"] = "no"
    if ticket:
        response.set_cookie(
            f"huit_seat_{caller.seat}",
            following.return_ticket(call.referee, caller),
            max_age=following.RETURN_TICKET_SECONDS,
            path=f"{call.path_of_game(reader.game_id)}/stream",
            secure=request.is_secure,
            httponly=True,
            # Browsers keep a cookie for another site's page only in this form, which needs HTTPS.
            samesite="None" if request.is_secure else "Lax",
            partitioned=request.is_secure,
        )
    response.call_on_close(call.limits.open_stream(request.environ, caller, reader.listener.close))
    return _telling_of_a_rewind(reader, response)


@Operation("POST", f"{GAME}/stream-tickets", StreamTicket, 201, auth="required")
def create_stream_ticket(call: Call) -> Answer:
    """Get a way into the stream for a browser's `EventSource`.

    The ticket opens the seat's stream for 60 seconds, and can do nothing else. The stream then sets a cookie, with
    which the browser reconnects by itself.
    """
    stream = f"{call.path_of_game(call.game_id)}/stream"
    return following.issue_ticket(call.referee, call.game_id, call.caller, call.key, stream)


@Operation("GET", f"{GAME}/states/{{seq}}", Game, query=parameters.SIDE, cost=REPLAY_COST)
def get_state(call: Call) -> dict[str, Any]:
    """See the game as it was after an entry."""
    return reading.look_back(call.referee, call.game_id, call.caller, call.given["seq"], call.given["seat"])


@Operation(
    "POST",
    f"{GAME}/verdicts",
    Verdict,
    body=nested(Question),
    examples={"atTheStart": {"at": 0, "action": {"type": "pass"}}},
    query=parameters.SIDE,
    cost=REPLAY_COST,
)
def judge_action(call: Call) -> Answer:
    """Judge an action at any position, without applying it."""
    asked = call.body | {"action": Action(**call.body["action"])}
    if call.given["seat"] is not None and asked.setdefault("seat", call.given["seat"]) != call.given["seat"]:
        raise invalid("seat", message("differs between the URL and the body"))
    return reading.verdict(call.referee, call.game_id, call.caller, asked, call.key, call.language)


@Operation("GET", f"{GAME}/refusals", Refusals, query=parameters.SIDE, auth="required", cost=REPLAY_COST)
def list_refusals(call: Call) -> dict[str, Any]:
    """Read a seat's refusals.

    An arbiter who names no seat gets them all.
    """
    return reading.refusals(call.referee, call.game_id, call.caller, call.given["seat"])


@Operation("GET", f"{GAME}/record", Record, cost=REPLAY_COST)
def get_record(call: Call) -> dict[str, Any]:
    """Download the file that `huit verify` checks."""
    return reading.record(call.referee, call.game_id, call.caller)


@Operation("GET", "/v1/keys", PublicKeys, auth="none")
def get_keys(call: Call) -> dict[str, Any]:
    """Get every public key that this server has signed with."""
    return {"keys": call.referee.public_keys()}


def _admit(call: Call, caller: Caller, after: int | None) -> Reader:
    start = -1 if after is None else after
    return following.admit_reader(call.referee, call.game_id, caller, call.given["seat"], start)


def _wants_rewind(call: Call, reader: Reader) -> bool:
    return bool(call.given["rewinds"]) and reader.rewound_to is not None


def _telling_of_a_rewind(reader: Reader, response: Response) -> Response:
    if reader.rewound_to is not None:
        response.headers["Rewound-To"] = str(reader.rewound_to)
    return response


def _events(referee: Referee, reader: Reader, wants_rewinds: bool) -> Iterator[bytes]:
    yield b"retry: 1000\n\n"
    if (head := reader.rewound_to) is not None:
        # Unless it has asked, a client may take any event for an entry. All of them pass over a comment.
        event = f'event: rewound\ndata: {{"rewound_to":{head}}}' if wants_rewinds else f": rewound to {head}"
        yield f"{event}\n\n".encode()
    if reader.has_all:
        return
    batches = following.follow(referee, reader, referee.settings.heartbeat_seconds)
    # A credential that stops working just ends the stream. The reconnection is told why.
    with closing(batches), suppress(Problem):
        for entries in batches:
            events = "".join(f"id: {entry.seq}\ndata: {show_entry(entry, reader.side)}\n\n" for entry in entries)
            yield events.encode() or b": heartbeat\n\n"
