"""Reading what a request carries: its body, parameters, credential, key, language and origin."""

import re
from collections.abc import Collection
from contextlib import AbstractContextManager
from difflib import SequenceMatcher
from typing import Any, Protocol
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Request
from marshmallow import ValidationError, fields, missing
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header
from werkzeug.wsgi import get_content_length

from huit import jsontext
from huit.api.schemas.fields import faults
from huit.limits.allowances import ip_address, one_address
from huit.problems import Invalid, Problem, invalid
from huit.text import ENGLISH, LANGUAGES, BadValue, Language, message, quoted

MAX_BODY = 64 * 1024
BODY_SECONDS = 10
UNKNOWN_ENCODING = message("The only Transfer-Encoding that is known is chunked.")

_FORWARDING = {
    f"HTTP_{name}"
    for name in ("FORWARDED", "X_FORWARDED_FOR", "X_FORWARDED_HOST", "X_FORWARDED_PROTO", "X_REAL_IP", "VIA")
}
_LOCAL_HOST = re.compile(r"(([\w-]+\.)*localhost\.?|127(\.[0-9]+){3}|0\.0\.0\.0|\[::1?\])(:[0-9]+)?", re.IGNORECASE)
_LOCAL_ORIGIN = re.compile(f"https?://{_LOCAL_HOST.pattern}")
_KEY = re.compile("[ -~]{1,255}")


class Transport(Protocol):
    """What the API needs of the connection that a request came on. WSGI offers none of it."""

    def reading_within(self, environ: WSGIEnvironment, seconds: float) -> AbstractContextManager[object]:
        """Raises TimeoutError if the body takes longer."""

    def stop_reading(self, environ: WSGIEnvironment) -> None:
        """After half a body, whatever comes next must not be taken for a request."""

    def close_if_broken_off(self, environ: WSGIEnvironment, start_response: StartResponse) -> None:
        """Once the answer is ready."""

    def close_if_hung_up(self, environs: list[WSGIEnvironment]) -> list[bool]:
        """For each request, whether its caller has left. A stream would learn it only when it next writes."""


def read_body(request: Request, transport: Transport) -> bytes:
    environ = request.environ
    if environ.get("HTTP_TRANSFER_ENCODING", "chunked").lower() != "chunked":  # servers pass `gzip, chunked` undecoded
        raise Problem("not_implemented", UNKNOWN_ENCODING)
    declared = get_content_length(environ) or 0
    if declared > MAX_BODY:
        raise _too_large()
    if not declared and not environ.get("wsgi.input_terminated"):
        return b""  # such a server's input has no end
    try:
        with transport.reading_within(environ, BODY_SECONDS):
            was_read = "stream" in vars(request)  # by an operator's own hook
            data: bytes = request.get_data() if was_read else environ["wsgi.input"].read(declared or MAX_BODY + 1)
    except TimeoutError:
        transport.stop_reading(environ)
        raise Problem(
            "request_timeout",
            message("The body did not arrive within {seconds} seconds.", seconds=BODY_SECONDS),
        ) from None
    except Exception:  # the server's parser has errors of many unrelated types
        transport.stop_reading(environ)
        raise _cut_short() from None
    if len(data) > MAX_BODY:
        raise _too_large()
    if len(data) < declared:
        raise _cut_short()
    return data


def read_json(data: bytes) -> Any:
    """Whatever the declared content type, since curl's default is not JSON."""
    if not data.strip():
        raise Problem("bad_json", message("The body is empty: it must be JSON."))
    try:
        return jsontext.parse(data)
    except BadValue as error:
        why = error.text
        raise Problem("bad_json", message("The body cannot be read: {why}.", why=why)) from None


def load(field: fields.Field[Any], value: Any, name: str = "") -> Any:
    try:
        return field.deserialize(value)
    except ValidationError as error:
        raise Invalid(list(faults(error.messages, name))) from None


def load_text(field: fields.Field[Any], typed: str | None, name: str) -> Any:
    """A parameter or a header. Left empty, it counts as left out, and gives the default or None."""
    value = load(field, (typed or "").strip() or missing, name)
    return None if value is missing else value


def bearer(environ: WSGIEnvironment) -> str | None:
    header = environ.get("HTTP_AUTHORIZATION", "").strip()
    if not header:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise Problem("bad_token", message("The Authorization header must be the word Bearer, a space, and the token."))
    return str(token.strip())


def idempotency_key(environ: WSGIEnvironment) -> str | None:
    header: str | None = environ.get("HTTP_IDEMPOTENCY_KEY")
    if header is None:
        return None
    key = header.strip().strip('"')  # the IETF draft quotes it, and most clients do not
    if not _KEY.fullmatch(key):
        raise invalid("Idempotency-Key", message("must be 1 to 255 ASCII characters"))
    return key


def language(environ: WSGIEnvironment) -> Language:
    accepted = parse_accept_header(environ.get("HTTP_ACCEPT_LANGUAGE"), LanguageAccept)
    # In order of preference: "fr-FR, en;q=0.5" is French, although only English matches exactly.
    spoken = (re.split("[-_]", tag.lower())[0] for tag, quality in accepted if quality)
    return next((tag for tag in spoken if tag in LANGUAGES), ENGLISH)


def mount(environ: WSGIEnvironment, prefix: str) -> None:
    """Serve under the prefix, whether or not a proxy has taken it off the path."""
    path = environ.get("PATH_INFO", "")
    if f"{path}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
    environ["SCRIPT_NAME"] = prefix


def root(request: Request) -> str:
    """What comes before every path that a client is given: empty, or the prefix."""
    return quote(request.script_root)


def is_local(environ: WSGIEnvironment, allowed_origins: tuple[str, ...]) -> bool:
    """From this machine: not through a proxy on it, nor from some other site's page in its browser."""
    if seems_to_come_through_a_proxy(environ):
        return False
    origin = environ.get("HTTP_ORIGIN")
    if origin and not _LOCAL_ORIGIN.fullmatch(origin) and not {origin, "*"} & set(allowed_origins):
        return False
    return _is_from_loopback(environ)


def seems_to_come_through_a_proxy(environ: WSGIEnvironment) -> bool:
    """A proxy that adds no header still passes the public name on, or speaks HTTP/1.0 as nginx does by default."""
    if environ.keys() & _FORWARDING:
        return True
    is_plain = environ.get("SERVER_PROTOCOL") != "HTTP/1.0" and _LOCAL_HOST.fullmatch(environ.get("HTTP_HOST", ""))
    return not is_plain and _is_from_loopback(environ)


def _is_from_loopback(environ: WSGIEnvironment) -> bool:
    address = ip_address(environ.get("REMOTE_ADDR", ""))
    return address is not None and address.is_loopback


def address_of(environ: WSGIEnvironment) -> str:
    return one_address(environ.get("REMOTE_ADDR", ""))


def _too_large() -> Problem:
    return Problem("too_large", message("The body is larger than 64 KiB."))


def _cut_short() -> Problem:
    return Problem("bad_request", message("The body is cut short or badly chunked."))


def refuse_near_misses(given: Collection[str], taken: Collection[str], listed: Collection[str]) -> None:
    """A misspelt parameter must not pass in silence, nor one that would filter a list by a field that is `listed`.

    Any other is ignored: clients add their own to defeat caches.
    """
    misses = [
        (quoted(typed)[1:-1], message("is not a parameter here, but {name} is", name=name))
        for typed in given
        if typed not in taken
        for name in taken
        if _is_near(_letters(typed), _letters(name))
    ]
    no_filter = message("is not a parameter here; choose from {known}", known=", ".join(taken))
    misses = misses or [
        (quoted(typed)[1:-1], no_filter)
        for typed in given
        if typed not in taken and re.split(r"[.\[]", typed.lower())[0] in listed
    ]
    if misses:
        raise Invalid(misses)


def _is_near(typed: str, name: str) -> bool:
    if len(typed) < len(name) - 1:
        return False  # another word, as `tick` is beside `ticket`
    return (
        typed[:4] == name[:4]  # seat_id, language, state
        or any(typed == name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in range(len(name) - 1))  # wiat
        or SequenceMatcher(None, typed, name).ratio() >= 0.8  # limt, but not salt
    )


def _letters(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name[:40].lower())
