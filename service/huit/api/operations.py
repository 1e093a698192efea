"""One declaration for each operation gives its route, its permission, its validation and its page in the contract."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast
from wsgiref.types import WSGIEnvironment

from flask import Request, Response
from marshmallow import fields

from huit.api import requests
from huit.api.bills import Bill
from huit.api.event_stream import EVENT_STREAM
from huit.api.gate import Gate
from huit.api.limits import Limits
from huit.api.near_misses import refuse_near_misses
from huit.api.responses import json_response
from huit.api.schemas.fields import Schema, nested
from huit.api.schemas.parameters import IN_PATH, Given, Parameters
from huit.api.statuses import STATUS_OF
from huit.api.transport import Transport
from huit.referee.access.callers import SPECTATOR, Caller
from huit.referee.access.credentials import api_key_id
from huit.referee.access.guard import Ask, Case, require
from huit.referee.access.permissions import PUBLIC, Permission
from huit.referee.payers import paid_by
from huit.referee.problems import Problem
from huit.referee.referee import GAME_ID, Referee
from huit.referee.writing.idempotency import Answer
from huit.text import Language

REPLAY_COST = 5  # against the rate limit, for an operation that reads a whole log

_NOTHING = nested(Schema)


class Service(NamedTuple):
    """What a worker's requests share."""

    referee: Referee
    limits: Limits
    gate: Gate
    transport: Transport


@dataclass(slots=True)
class Call:
    """A request that has passed its schemas."""

    referee: Referee
    limits: Limits
    request: Request
    ask: Ask  # for the use case; outside a game's routes, its `game_id` is empty
    given: Given
    body: Any  # as the operation's schema read it; empty if none came

    def path_of_game(self, game_id: str) -> str:
        """As the client must ask for it."""
        return f"{requests.root(self.request)}/v1/games/{game_id}"

    @property
    def language(self) -> Language:
        return self.given.get("lang") or requests.language(self.request.environ)


Handler = Callable[[Call], Answer[Any] | Response | Mapping[str, object] | None]


@dataclass
class Operation:
    method: str
    path: str
    needs: Permission
    answer: type[Schema] | str | None  # a schema, another media type, or no content
    status: int = 200
    body: fields.Field[Any] | None = None
    examples: Mapping[str, object] = field(default_factory=dict)
    writes_an_entry: bool = False  # only for a method other than POST
    query: Parameters = field(default_factory=dict)
    errors: tuple[int, ...] = ()  # beyond those that follow from the above
    cost: int = 1  # 0 is never limited
    handler: Handler = field(init=False)

    def __call__(self, handler: Handler) -> Handler:
        self.handler = handler
        OPERATIONS.append(self)
        return handler

    @property
    def name(self) -> str:
        return re.sub("_(.)", lambda match: match[1].upper(), self.handler.__name__)

    @property
    def takes_key(self) -> bool:
        return self.method == "POST" or self.writes_an_entry

    def serve(self, service: Service, request: Request, in_path: dict[str, str]) -> Response:
        call = self._read(service, request, in_path)  # outside the gate, since a body may be slow to come
        bill = Bill(service.limits, service.gate, request.environ, call.ask.caller)
        try:
            if self._is_gated(request):
                service.gate.enter(bill)
            with paid_by(bill):
                self._check_permission(call)
                response = self._respond(call)
        finally:
            service.gate.leave(bill)
        if isinstance(response.response, list):  # not a stream
            service.limits.charge_for_size(request.environ, call.ask.caller, sum(map(len, response.response)))
        return response

    def _is_gated(self, request: Request) -> bool:
        """Streams and long polls are mostly idle, and have limits of their own. A browser gives up on a 503."""
        waits = self.answer == EVENT_STREAM or ("wait" in self.query and request.args.get("wait", "") not in ("", "0"))
        return self.cost > 0 and not waits

    def _read(self, service: Service, request: Request, in_path: dict[str, str]) -> Call:
        environ = request.environ
        caller = self._identify(service, environ)
        given = {name: requests.load(IN_PATH[name], typed, name) for name, typed in in_path.items()}
        game_id, seat = given.get("game_id", ""), given.get("seat")
        if GAME_ID.fullmatch(game_id):
            environ["huit.game"] = game_id
        if self.query:
            refuse_near_misses(request.args, self.query)
        for name, parameter in self.query.items():
            given[name] = requests.load_text(parameter, request.args.get(name), name)
        key = requests.idempotency_key(environ) if self.takes_key else None
        body = {}
        if self.method == "POST":
            data = requests.read_body(environ, service.transport)
            if data.strip() or (self.body and self.body.required):
                body = requests.load(self.body or _NOTHING, requests.read_json(data))
        ask = Ask(caller, self.needs, game_id, seat, key)
        return Call(service.referee, service.limits, request, ask, cast(Given, given), body)

    def _check_permission(self, call: Call) -> None:
        """What depends on the state of a game is checked each time that the use case loads it."""
        ask, settings = call.ask, call.referee.settings
        if "game_id" not in call.given:
            is_local = requests.is_local(call.request.environ, settings.cors_origins)
            require(ask.caller, self.needs, Case(is_local=is_local, creation_is_open=settings.open_creation))
        elif ask.caller.role not in self.needs.roles:
            call.referee.load(ask)  # which refuses, or says first that there is no such game

    def _respond(self, call: Call) -> Response:
        match self.handler(call):
            case Answer(body, replayed):
                return json_response(body, self.status, replayed)
            case Response() as response:
                return response
            case None:
                return Response(status=204)
            case body:
                return json_response(body, self.status)

    def _identify(self, service: Service, environ: WSGIEnvironment) -> Caller:
        try:
            bearer = None if self.needs is PUBLIC else requests.bearer(environ)
            if bearer and (key_id := api_key_id(bearer)):
                _refuse_before_the_query(service, environ, bearer, key_id)
            caller = service.referee.credentials.identify(bearer)
        except Problem as problem:
            if STATUS_OF[problem.code] == 401:
                service.limits.charge(environ, SPECTATOR, 1)
            raise
        if self.cost:
            service.limits.charge(environ, caller, self.cost)
        return caller


def _refuse_before_the_query(service: Service, environ: WSGIEnvironment, key: str, key_id: str) -> None:
    """Checking an API key reads the database, which a caller who is past the limit must not be able to cause."""
    limits, credentials = service.limits, service.referee.credentials
    if refusal := limits.next_refusal(environ, Caller("app", key_id=key_id)):
        raise refusal
    # A wrong key is charged to its address. A good one from the same address still gets through.
    if (refusal := limits.next_refusal(environ, SPECTATOR)) and not credentials.was_live_lately(key):
        raise refusal


OPERATIONS: list[Operation] = []
