"""The static pages: the table, the replay viewer, and the contract with its viewer."""

from functools import cache
from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, send_from_directory

from huit import bundled
from huit.api.answers import json_response
from huit.api.openapi import contract, contract_yaml

_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

pages = Blueprint("pages", __name__)


@pages.after_request
def _confine(response: Response) -> Response:
    response.headers.update({"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"})
    return response


@pages.get("/")
def table() -> Response:
    return asset("index.html")


@pages.get("/replay")
def replay() -> Response:
    return asset("replay.html")


@pages.get("/docs", strict_slashes=False)
def docs() -> Response:
    return asset("docs.html")


@pages.get("/favicon.ico")
def favicon() -> Response:
    return asset("icon.svg")


@pages.get("/static/<path:name>")
def asset(name: str) -> Response:
    return send_from_directory(bundled.WEB, name)


@pages.get("/docs/<name>")
def swagger_ui(name: str) -> Response:
    return send_from_directory(_SWAGGER_UI, name)


@pages.get("/openapi.json")
def openapi_json() -> Response:
    return json_response(contract())


@pages.get("/openapi.yaml")
def openapi_yaml() -> Response:
    return Response(_yaml(), content_type="application/yaml; charset=utf-8")


_yaml = cache(contract_yaml)
