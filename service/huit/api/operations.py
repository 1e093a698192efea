"""One declaration for each operation gives its route, its validation and its page in the contract."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flask import Request, Response
from marshmallow import fields

from huit.api import incoming
from huit.api.answers import json_response
from huit.api.limits import Limits
from huit.api.near_misses import refuse_near_misses
from huit.api.schemas.fields import Schema, nested
from huit.api.schemas.parameters import IN_PATH, Parameters
from huit.referee.credentials import SPECTATOR, Caller, api_key_id
from huit.referee.problems import Problem
from huit.referee.referee import GAME_ID, Referee
from huit.referee.writing import Answer
from huit.text import Language

REPLAY_COST = 5  # against the rate limit, for an operation that reads a whole log

_NOTHING = nested(Schema)


@dataclass(slots=True)
class Call:
    """A request that has passed its schemas."""

    referee: Referee
    limits: Limits
    request: Request
    caller: Caller
    given: dict[str, Any]  # the path's and the query's parameters
    body: Any = None
    key: str | None = None

    @property
    def game_id(self) -> str:
        return str(self.given["game_id"])

    def path_of_game(self, game_id: str) -> str:
        """As the client must ask for it."""
        return f"{incoming.root(self.request)}/v1/games/{game_id}"

    @property
    def is_local(self) -> bool:
        return incoming.is_local(self.request.environ, self.referee.settings.cors_origins)

    @property
    def language(self) -> Language:
        chosen: Language | None = self.given.get("lang")
        return chosen or incoming.language(self.request.environ)


View = Callable[[Call], Answer | Response | dict[str, Any] | None]


@dataclass
class Operation:
    method: str
    path: str
    answer: type[Schema] | str | None  # a schema, another media type, or no content
    status: int = 200
    body: fields.Field[Any] | None = None
    examples: dict[str, Any] = field(default_factory=dict)
    query: Parameters = field(default_factory=dict)
    auth: str = "optional"  # or "required", or "none" where a credential is not looked at
    errors: tuple[int, ...] = ()  # beyond those that follow from the above
    cost: int = 1  # 0 is never limited
    view: View = field(init=False)

    def __call__(self, view: View) -> View:
        self.view = view
        OPERATIONS.append(self)
        return view

    @property
    def name(self) -> str:
        return re.sub("_(.)", lambda match: match[1].upper(), self.view.__name__)

    def serve(self, referee: Referee, limits: Limits, request: Request, in_path: dict[str, str]) -> Response:
        environ = request.environ
        call = Call(referee, limits, request, self._identify(referee, limits, environ), {})
        for name, typed in in_path.items():
            call.given[name] = incoming.load(IN_PATH[name], typed, name)
        if GAME_ID.fullmatch(game_id := call.given.get("game_id", "")):
            environ["huit.game"] = game_id
        if self.query:
            refuse_near_misses(request.args, self.query)
        for name, parameter in self.query.items():
            call.given[name] = incoming.load_text(parameter, request.args.get(name), name)
        if self.method == "POST":
            call.key = incoming.idempotency_key(environ)
            data = incoming.read_body(environ)
            if self.body or data.strip():
                call.body = incoming.load(self.body or _NOTHING, incoming.read_json(data))
        response = self._respond(call)
        if isinstance(response.response, list):  # not a stream
            limits.charge_for_size(environ, call.caller, sum(map(len, response.response)))
        return response

    def _respond(self, call: Call) -> Response:
        match self.view(call):
            case Answer(body, replayed):
                return json_response(body, self.status, replayed)
            case Response() as response:
                return response
            case None:
                return Response(status=204)
            case body:
                return json_response(body, self.status)

    def _identify(self, referee: Referee, limits: Limits, environ: incoming.Environ) -> Caller:
        try:
            bearer = None if self.auth == "none" else incoming.bearer(environ)
            if bearer and (key_id := api_key_id(bearer)):
                _refuse_before_the_query(referee, limits, environ, bearer, key_id)
            caller = referee.credentials.identify(bearer)
        except Problem as problem:
            if problem.status == 401:
                limits.charge(environ, SPECTATOR, 1)
            raise
        if self.cost:
            limits.charge(environ, caller, self.cost)
        return caller


def _refuse_before_the_query(
    referee: Referee, limits: Limits, environ: incoming.Environ, key: str, key_id: str
) -> None:
    """Checking an API key reads the database, which a caller who is past the limit must not be able to cause."""
    if refusal := limits.next_refusal(environ, Caller("app", key_id=key_id)):
        raise refusal
    # A wrong key is charged to its address. A good one from the same address still gets through.
    if (refusal := limits.next_refusal(environ, SPECTATOR)) and not referee.credentials.was_live_lately(key):
        raise refusal


OPERATIONS: list[Operation] = []
