"""The Flask application."""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response, request
from flask_cors import CORS
from werkzeug.middleware.proxy_fix import ProxyFix

from huit.api import requests, routes, telemetry  # noqa: F401 (importing the routes registers them)
from huit.api.gate import Gate
from huit.api.limits import Limits
from huit.api.operations import OPERATIONS, Operation, Service
from huit.api.pages import FILES_OF_PAGES, pages
from huit.api.responses import error_response
from huit.api.transport import Transport
from huit.referee.access.callers import SPECTATOR
from huit.referee.referee import Referee

_EXPOSED = ["Idempotent-Replayed", "Location", "Retry-After", "Rewound-To", "X-Request-Id"]

# Each use of the `request` proxy costs a look-up.
_this_request: Callable[[], Request] = request._get_current_object  # type: ignore[attr-defined]


class _App(Flask):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        return func  # nothing here is async, and Flask would inspect three functions for each request


def create_app(referee: Referee, max_streams: int, transport: Transport | None = None) -> Flask:
    transport = transport or Transport()
    settings = referee.settings
    limits = Limits(settings.rate_limits, max_streams, transport, referee.owners)
    # A move that is refused for want of time must not cost its player the turn, so that counts as an outage.
    service = Service(referee, limits, Gate(on_refusal=referee.uptime.interrupt), transport)
    app = _App("huit", static_folder=None)
    app.extensions["huit.service"] = service
    app.url_map.strict_slashes = False
    app.url_map.merge_slashes = False
    for operation in OPERATIONS:
        rule = operation.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, operation.name, _handler(operation, service), methods=[operation.method])
    app.register_blueprint(pages)
    operations = {operation.name for operation in OPERATIONS}

    @app.before_request
    def charge_pages_and_unknown_paths() -> None:
        endpoint = _this_request().endpoint
        if endpoint in FILES_OF_PAGES:
            limits.charge_for_file(request.environ)
        elif endpoint not in operations:
            limits.charge(request.environ, SPECTATOR, 1)

    app.register_error_handler(Exception, error_response)
    app.after_request(_finish)
    if settings.cors_origins:
        # Credentials here are only the stream's cookie, which is of no use without its ticket.
        named = "*" not in settings.cors_origins
        CORS(
            app, origins=list(settings.cors_origins), expose_headers=_EXPOSED, max_age=7200, supports_credentials=named
        )
    inner: Any = app.wsgi_app
    if hops := settings.trusted_proxies:
        inner = ProxyFix(inner, x_for=hops, x_proto=1)

    def wsgi_app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        telemetry.begin(environ)
        if settings.url_prefix:
            requests.mount(environ, settings.url_prefix)
        answer: Iterable[bytes] = inner(environ, start_response)
        return answer

    app.wsgi_app = wsgi_app  # type: ignore[method-assign]
    return app


def _handler(operation: Operation, service: Service) -> Callable[..., Response]:
    return lambda **in_path: operation.serve(service, _this_request(), in_path)


def _finish(response: Response) -> Response:
    current = _this_request()
    environ, headers = current.environ, response.headers
    headers.add("X-Request-Id", environ["huit.request_id"])
    headers.add("X-Content-Type-Options", "nosniff")
    if "Cache-Control" not in headers:
        headers.add("Cache-Control", "no-store")
    telemetry.finish(environ, current.endpoint or "unknown", response)
    return response
