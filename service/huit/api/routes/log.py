"""Reading, following and questioning a game's log."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress

import orjson
from flask import Response

from huit.access import permissions
from huit.api import requests
from huit.api.operations import Call, Operation
from huit.api.responses import EVENT_STREAM, json_response
from huit.api.routes.games import GAME
from huit.api.schemas import parameters
from huit.api.schemas.actions import action_in
from huit.api.schemas.disputes import Record
from huit.api.schemas.fields import nested
from huit.api.schemas.games import Game
from huit.api.schemas.log import Log, PublicKeys, Question, Refusals, StreamTicket, Verdict
from huit.limits.costs import COSTLY
from huit.problems import Problem, invalid
from huit.record.game import ShownGame
from huit.referee import advice, games, moves, records, streams
from huit.referee.referee import Ask, Referee
from huit.referee.streams import Follower, follow
from huit.referee.views import show_entry, show_game
from huit.referee.writing.idempotency import Answer
from huit.storage import Unavailable
from huit.text import message

_ENTRY_BYTES = 560  # about


@Operation("GET", f"{GAME}/log", permissions.SEE_GAME, Log, query=parameters.LOG)
def get_log(call: Call) -> Response:
    """Read the log, or wait for its next entry.

    A reader who is past the log's end, as after a restored backup, gets `Rewound-To`; see also `rewinds`.
    """
    follower = _admit(call, call.ask, call.given["after"], waits=bool(call.given["wait"]))
    # A client that knows nothing of rewinds would ask again without pause, so it waits as it asked.
    wait = 0 if _wants_rewind(call, follower) else call.given["wait"]
    with ExitStack() as held:
        if wait and follower.after >= follower.admitted_at:
            held.enter_context(call.holding(follower.listener, call.ask.caller))
        page = streams.read_log(call.referee, follower, call.given["limit"], wait)
    return _telling_of_a_rewind(follower, json_response(page))


@Operation("GET", f"{GAME}/stream", permissions.SEE_GAME, EVENT_STREAM, query=parameters.STREAM)
def stream_log(call: Call) -> Response:
    """Follow the log as Server-Sent Events.

    An unnamed event's `data` is an `Entry`, and its `id` the entry's seq. Named events come only on request.
    `Last-Event-ID` resumes, and wins over `after`.
    The stream closes after the entry that ends the game, and a reconnection then gets 204, which stops a browser.
    A reader who is past the log's end, as after a restored backup, gets `Rewound-To`; see also `rewinds`.
    """
    request, caller = call.request, call.ask.caller
    if ticket := call.given["ticket"]:
        cookies = [value for _, value in request.cookies.items(multi=True)]
        caller = streams.ticket_holder(call.referee, ticket, cookies)
    resumed = requests.load_text(parameters.AFTER_ENTRY, request.headers.get("Last-Event-ID"), "Last-Event-ID")
    ask = call.ask._replace(caller=caller)
    follower = _admit(call, ask, call.given["after"] if resumed is None else resumed, waits=True)
    if follower.has_all and not _wants_rewind(call, follower):
        return _telling_of_a_rewind(follower, Response(status=204))
    meter = call.referee.limits.meter_of(caller, requests.address_of(request.environ))  # a ticket's seat pays
    meter.charge_for_bytes((follower.admitted_at - follower.after) * _ENTRY_BYTES)
    body = _as_events(call.referee, follower, call.given["rewinds"], views_for=ask if call.given["view"] else None)
    response = Response(body, content_type=EVENT_STREAM)
    response.headers["X-Accel-Buffering"] = "no"
    if ticket:
        response.set_cookie(
            f"huit_seat_{caller.seat}",
            streams.return_ticket(call.referee, caller),
            max_age=streams.RETURN_TICKET_SECONDS,
            path=f"{call.path_of_game(follower.game_id)}/stream",
            secure=request.is_secure,
            httponly=True,
            # Browsers keep a cookie for another site's page only in this form, which needs HTTPS.
            samesite="None" if request.is_secure else "Lax",
            partitioned=request.is_secure,
        )
    held = ExitStack()
    held.enter_context(call.holding(follower.listener, caller))
    response.call_on_close(held.close)
    return _telling_of_a_rewind(follower, response)


@Operation("POST", f"{GAME}/stream-tickets", permissions.GET_TICKET, StreamTicket, 201)
def create_stream_ticket(call: Call) -> Answer[dict[str, object]]:
    """Get a way into the stream for a browser's `EventSource`.

    The ticket opens the seat's stream for 60 seconds, and can do nothing else. The stream then sets a cookie, with
    which the browser reconnects by itself.
    """
    ticket, replayed = streams.issue_ticket(call.referee, call.ask)
    url = f"{call.path_of_game(call.ask.game_id)}/stream?ticket={ticket['ticket']}"
    return Answer({**ticket, "url": url}, replayed)


@Operation("GET", f"{GAME}/states/{{seq}}", permissions.SEE_GAME, Game, query=parameters.SIDE, cost=COSTLY)
def get_state(call: Call) -> ShownGame:
    """See the game as it was after an entry."""
    return games.look_back(call.referee, call.ask, call.given["seq"], call.given["seat"])


@Operation(
    "POST",
    f"{GAME}/verdicts",
    permissions.ASK_VERDICT,
    Verdict,
    body=nested(Question),
    examples={"atTheStart": {"at": 0, "action": {"type": "pass"}}},
    query=parameters.SIDE,
    cost=COSTLY,
)
def judge_action(call: Call) -> Answer[advice.ShownVerdict]:
    """Judge an action at any position, without applying it."""
    in_url = call.given["seat"]
    seat = call.body.get("seat", in_url)
    if in_url not in (None, seat):
        raise invalid("seat", message("differs between the URL and the body"))
    question = advice.Question(action_in(call.body["action"]), call.body.get("at"), seat)
    return advice.judge(call.referee, call.ask, question, call.language)


@Operation("GET", f"{GAME}/refusals", permissions.READ_REFUSALS, Refusals, query=parameters.SIDE, cost=COSTLY)
def list_refusals(call: Call) -> moves.Refusals:
    """Read a seat's refusals.

    An arbiter who names no seat gets them all.
    """
    return moves.list_refusals(call.referee, call.ask, call.given["seat"])


@Operation("GET", f"{GAME}/record", permissions.SEE_GAME, Record, cost=COSTLY)
def get_record(call: Call) -> records.Record:
    """Download the file that `huit verify` checks."""
    return records.record_of(call.referee, call.ask)


@Operation("GET", "/v1/keys", permissions.PUBLIC, PublicKeys)
def get_keys(call: Call) -> dict[str, dict[str, str]]:
    """Get every public key that this server has signed with."""
    return {"keys": call.referee.public_keys()}


def _admit(call: Call, ask: Ask, after: int | None, waits: bool) -> Follower:
    start = -1 if after is None else after
    return streams.admit_follower(call.referee, ask, call.given["seat"], start, waits)


def _wants_rewind(call: Call, follower: Follower) -> bool:
    return bool(call.given["rewinds"]) and follower.rewound_to is not None


def _telling_of_a_rewind(follower: Follower, response: Response) -> Response:
    if follower.rewound_to is not None:
        response.headers["Rewound-To"] = str(follower.rewound_to)
    return response


def _as_events(referee: Referee, follower: Follower, wants_rewinds: bool, views_for: Ask | None) -> Iterator[bytes]:
    """The log, written as Server-Sent Events."""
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
