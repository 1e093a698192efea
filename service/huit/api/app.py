"""The Flask application."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import structlog
from flask import Flask, Response, request
from flask_cors import CORS
from werkzeug.middleware.proxy_fix import ProxyFix

from huit.access.credentials import SPECTATOR
from huit.api import requests, routes, telemetry  # noqa: F401 (importing the routes registers them)
from huit.api.operations import OPERATIONS, Operation
from huit.api.pages import FILES_OF_PAGES, pages
from huit.api.requests import Transport
from huit.api.responses import error_response
from huit.referee.referee import Referee
from huit.settings import Settings

_EXPOSED = ["Idempotent-Replayed", "Location", "Retry-After", "Rewound-To", "X-Request-Id"]


_PROXY_ADVICE = (
    "a request seems to have come through a proxy, so it does not count as local, and all such callers share one "
    "address's limits. Have the proxy send X-Forwarded-For, and set HUIT_TRUSTED_PROXIES=1"
)

log = structlog.get_logger()
_this_request = request._get_current_object  # type: ignore[attr-defined]  # each use of the proxy costs a look-up


def create_app(settings: Settings, referee: Callable[[], Referee], transport: Transport) -> Flask:
    """`referee` gives that of the process in which a request is served, which may be forked after this."""
    app = Flask("huit", static_folder=None)
    app.ensure_sync = cache(app.ensure_sync)  # type: ignore[method-assign]  # it inspects each hook for each request
    app.url_map.strict_slashes = False
    app.url_map.merge_slashes = False
    for operation in OPERATIONS:
        rule = operation.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, operation.name, _handler(operation, referee, transport), methods=[operation.method])
    app.register_blueprint(pages)
    operations = {operation.name for operation in OPERATIONS}

    @app.before_request
    def charge_pages_and_unknown_paths() -> None:
        asked = _this_request()
        endpoint = asked.environ["huit.operation"] = asked.endpoint
        if endpoint in FILES_OF_PAGES:
            referee().limits.meter_of_files(requests.address_of(asked.environ)).charge(1)
        elif endpoint not in operations:
            referee().limits.meter_of(SPECTATOR, requests.address_of(asked.environ)).charge(1)

    app.register_error_handler(Exception, error_response)
    if settings.cors_origins:
        # Credentials here are only the stream's cookie, which is of no use without its ticket.
        named = "*" not in settings.cors_origins
        CORS(
            app, origins=list(settings.cors_origins), expose_headers=_EXPOSED, max_age=7200, supports_credentials=named
        )
    inner: Any = app.wsgi_app
    if hops := settings.trusted_proxies:
        inner = ProxyFix(inner, x_for=hops, x_proto=1)
    has_to_advise = not hops

    def wsgi_app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        nonlocal has_to_advise
        telemetry.begin(environ)
        if has_to_advise and requests.seems_to_come_through_a_proxy(environ):
            has_to_advise = False
            log.warning("check_the_settings", cause=_PROXY_ADVICE)
        if settings.url_prefix:
            requests.mount(environ, settings.url_prefix)
        answer: Iterable[bytes] = inner(environ, partial(_finish, environ, start_response))
        transport.close_if_broken_off(environ, start_response)
        return answer

    app.wsgi_app = wsgi_app  # type: ignore[method-assign]
    return app


def _handler(operation: Operation, referee: Callable[[], Referee], transport: Transport) -> Callable[..., Response]:
    return lambda **in_path: operation.serve(referee(), transport, _this_request(), in_path)


def _finish(
    environ: WSGIEnvironment, start_response: StartResponse, status: str, headers: list[tuple[str, str]]
) -> object:
    headers += [("X-Request-Id", environ["huit.request_id"]), ("X-Content-Type-Options", "nosniff")]
    if "Cache-Control" not in dict(headers):
        headers.append(("Cache-Control", "no-store"))
    telemetry.finish(environ, int(status[:3]))
    return start_response(status, headers)
