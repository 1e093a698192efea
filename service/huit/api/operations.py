"""One declaration for each operation gives its route, its permission, its validation and its page in the contract."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast
from wsgiref.types import WSGIEnvironment

from flask import Request, Response
from marshmallow import fields

from huit.access.credentials import SPECTATOR, Caller
from huit.access.permissions import PUBLIC, Case, Permission, require
from huit.api import requests
from huit.api.requests import Transport, refuse_near_misses
from huit.api.responses import EVENT_STREAM, STATUS_OF, json_response
from huit.api.schemas.fields import Schema, nested
from huit.api.schemas.parameters import IN_PATH, Given, Parameters
from huit.api.telemetry import OPEN_STREAMS
from huit.limits.costs import Meter
from huit.limits.open_streams import Stream
from huit.problems import Problem
from huit.referee.background.watcher import Wait
from huit.referee.referee import GAME_ID, Ask, Referee
from huit.referee.writing.idempotency import Answer
from huit.text import Language

_NOTHING = nested(Schema)


@dataclass(slots=True)
class Call:
    """A request that has passed its schemas."""

    referee: Referee
    transport: Transport
    request: Request
    ask: Ask  # for the use case; outside a game's routes, its `game_id` is empty
    given: Given
    body: Any  # as the operation's schema read it; empty if none came

    def path_of_game(self, game_id: str) -> str:
        """As the client must ask for it."""
        return f"{requests.root(self.request)}/v1/games/{game_id}"

    @contextmanager
    def holding(self, wait: Wait, caller: Caller, of_feed: bool = False) -> Iterator[None]:
        """Count a stream or a long poll for as long as it is open. It is mostly idle, so it gives up its place."""
        self.referee.limits.overload.leave(self.ask.meter)
        environ = self.request.environ
        stream = Stream(environ, self.transport.close_if_hung_up, wait.close)
        with (
            self.referee.limits.holding(stream, caller, requests.address_of(environ), of_feed),
            OPEN_STREAMS.track_inprogress(),
        ):
            yield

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
    # The items of a list, and their parts, by whose fields one might try to filter.
    lists: tuple[type[Schema], ...] = ()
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
        """What needs no permission stores nothing."""
        return self.needs is not PUBLIC and (self.method == "POST" or self.writes_an_entry)

    @cached_property
    def _listed_fields(self) -> set[str]:
        return {name for schema in self.lists for name in schema().fields} - {"id"}  # which defeats caches too

    def serve(self, referee: Referee, transport: Transport, request: Request, in_path: dict[str, str]) -> Response:
        overload, address = referee.limits.overload, requests.address_of(request.environ)
        # Requests that come together take each stage together, while its code is in the processor's cache.
        if not overload.is_wary:
            overload.let_others_run(address)
        call = self._read(referee, transport, request, in_path)  # before it takes a place, since a body may be slow
        meter = call.ask.meter
        try:
            if self.cost:  # a browser gives up on a stream that gets a 503
                overload.enter(meter, address, may_be_refused=self.answer != EVENT_STREAM)
            call.ask = referee.across_its_match(call.ask)
            self._check_permission(call)
            response = self._respond(call)
            if call.ask.writes:  # likewise for those of one commit
                time.sleep(0)
        finally:
            overload.leave(meter)
        if isinstance(response.response, list):  # not a stream
            meter.charge_for_bytes(sum(map(len, response.response)))
        return response

    def _read(self, referee: Referee, transport: Transport, request: Request, in_path: dict[str, str]) -> Call:
        environ = request.environ
        caller, meter = self._identify(referee, environ)
        given = {name: requests.load(IN_PATH[name], typed, name) for name, typed in in_path.items()}
        game_id, seat = given.get("game_id", ""), given.get("seat")
        if GAME_ID.fullmatch(game_id):
            environ["huit.game"] = game_id
        if self.query:
            refuse_near_misses(request.args, self.query, self._listed_fields)
        for name, parameter in self.query.items():
            given[name] = requests.load_text(parameter, request.args.get(name), name)
        key = requests.idempotency_key(environ) if self.takes_key else None
        body = {}
        if self.method == "POST":
            data = requests.read_body(request, transport)
            if data.strip() or (self.body and self.body.required):
                body = requests.load(self.body or _NOTHING, requests.read_json(data))
        ask = Ask(caller, self.needs, game_id, seat, key, meter, writes=self.method != "GET")
        return Call(referee, transport, request, ask, cast(Given, given), body)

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

    def _identify(self, referee: Referee, environ: WSGIEnvironment) -> tuple[Caller, Meter]:
        limits, address = referee.limits, requests.address_of(environ)
        try:
            bearer = None if self.needs is PUBLIC else requests.bearer(environ)
            if bearer:
                limits.check_may_look_up(bearer, address, referee.credentials)
            caller = referee.credentials.identify(bearer)
        except Problem as problem:
            if STATUS_OF[problem.code] == 401:
                limits.meter_of(SPECTATOR, address).charge(1)
            raise
        meter = limits.meter_of(caller, address)
        if self.cost:
            meter.charge(self.cost)
        return caller, meter


OPERATIONS: list[Operation] = []
