"""The static pages: the table, the replay viewer, the arbiter's desk, and the contract with its viewer."""

import hashlib
import html
import io
import ipaddress
import re
from functools import cache, lru_cache
from pathlib import Path
from wsgiref.types import WSGIEnvironment

import flask_swagger_ui
import ifaddr
from flask import Blueprint, Response, request, send_file, send_from_directory

from huit import bundled
from huit.api import requests
from huit.api.openapi import contract_under, contract_yaml
from huit.api.responses import json_response
from huit.locales import catalogues_script
from huit.text import LANGUAGES, message

_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

_FOR_EVER = "public, max-age=31536000, immutable"

pages = Blueprint("pages", __name__)

# The contract and its viewer are far larger, and count as ordinary requests.
FILES_OF_PAGES = {f"pages.{name}" for name in ("table", "replay", "desk", "favicon", "catalogues", "asset", "client")}

_EVERY_ADDRESS = ("0.0.0.0", "::")
# Of containers, virtual machines and tunnels, which a friend's phone cannot reach.
_VIRTUAL = re.compile("docker|br-|virbr|veth|cni|lxc|vmnet|vboxnet|bridge|u?tun|tap|wg|tailscale")


@pages.before_request
def _ignore_a_range_that_cannot_be_served() -> None:
    """As HTTP asks. Werkzeug would call it unsatisfiable."""
    asked = request.range
    if not asked or asked.units != "bytes" or len(asked.ranges) != 1:
        request.environ.pop("HTTP_RANGE", None)


@pages.after_request
def _confine(response: Response) -> Response:
    response.headers.update({"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"})
    return response


@pages.get("/")
def table() -> Response:
    return _page("index.html")


@pages.get("/replay")
def replay() -> Response:
    return _page("replay.html")


@pages.get("/desk")
def desk() -> Response:
    return _page("desk.html")


@pages.get("/docs", strict_slashes=False)
def docs() -> Response:
    return _page("docs.html")


@pages.get("/favicon.ico")
def favicon() -> Response:
    return asset("icon.svg")


@pages.get("/static/catalogues.js")
@pages.get("/static.<edition>/catalogues.js")
def catalogues(edition: str = "") -> Response:
    return _kept(edition, _made_here(catalogues_script(), "text/javascript"))


@pages.get("/static/<path:name>")
@pages.get("/static.<edition>/<path:name>")
def asset(name: str, edition: str = "") -> Response:
    return _kept(edition, send_from_directory(bundled.WEB, name))


@pages.get("/client/huit.js")
def client() -> Response:
    return asset("client/huit.js")


@pages.get("/docs/<name>")
def swagger_ui(name: str) -> Response:
    return send_from_directory(_SWAGGER_UI, name)


@pages.get("/openapi.json")
def openapi_json() -> Response:
    return json_response(contract_under(requests.root(request)))


@pages.get("/openapi.yaml")
def openapi_yaml() -> Response:
    return Response(_yaml(requests.root(request)), content_type="application/yaml; charset=utf-8")


def _page(name: str) -> Response:
    """With each of its links moved under the prefix. Its scripts find the root from their own address."""
    page = (bundled.WEB / name).read_text("utf-8").replace('="/static/', f'="/static.{_edition()}/')
    page = page.replace('="/', f'="{requests.root(request)}/')
    page = page.replace('"network-origin" content=""', f'"network-origin" content="{html.escape(_network_origin())}"')
    why = message("This page needs JavaScript.")
    notice = " ".join(f'<span lang="{language}">{html.escape(why.say(language))}</span>' for language in LANGUAGES)
    return _made_here(page.replace("<!-- the server says why, in every language -->", notice), "text/html")


def _network_origin() -> str:
    """Only the machine's own browser needs it, and nobody else is told."""
    return (requests.is_local(request.environ, ()) and network_origin(request.environ)) or ""


def _kept(edition: str, response: Response) -> Response:
    """During an upgrade, another instance's page may ask for another edition. That answer must not be kept."""
    if edition and edition == _edition():
        response.headers["Cache-Control"] = _FOR_EVER
    return response


@cache
def _edition() -> str:
    """It is part of each file's address and changes with any of them, so that a browser need ask only once."""
    files = [path.read_bytes() for path in sorted(bundled.WEB.rglob("*")) if path.is_file()]
    return hashlib.sha256(b"\0".join([*files, catalogues_script().encode()])).hexdigest()[:12]


def _made_here(text: str, media_type: str) -> Response:
    data = text.encode()
    return send_file(io.BytesIO(data), media_type, etag=hashlib.sha256(data).hexdigest()[:32])


_yaml = lru_cache(maxsize=4)(contract_yaml)


def network_origin(environ: WSGIEnvironment) -> str | None:
    """None unless the server listens on every address. gunicorn gives the one that it was bound to as its name."""
    address = environ["SERVER_NAME"] in _EVERY_ADDRESS and network_address()
    return f"{environ['wsgi.url_scheme']}://{address}:{environ['SERVER_PORT']}" if address else None


def network_address() -> str | None:
    """A private one, if the machine has several."""
    addresses = [
        ipaddress.IPv4Address(found.ip)
        for adapter in ifaddr.get_adapters()
        if not _VIRTUAL.match(adapter.name)
        for found in adapter.ips
        if found.is_IPv4
    ]
    reachable = [address for address in addresses if not (address.is_loopback or address.is_link_local)]
    return str(max(reachable, key=lambda address: address.is_private)) if reachable else None
