"""Reading what a request carries: its body, credential, key, language and origin."""

import ipaddress
import re
from typing import Any
from urllib.parse import quote
from wsgiref.types import WSGIEnvironment

from flask import Request
from marshmallow import ValidationError, fields, missing
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header
from werkzeug.wsgi import get_content_length

from huit import jsontext
from huit.api.schemas.fields import faults
from huit.api.transport import Transport
from huit.referee.problems import Invalid, Problem, invalid
from huit.text import ENGLISH, LANGUAGES, BadValue, Language, message

MAX_BODY = 64 * 1024
BODY_SECONDS = 10
UNKNOWN_ENCODING = message("The only Transfer-Encoding that is known is chunked.")


_FORWARDING = ("FORWARDED", "X_FORWARDED_FOR", "X_FORWARDED_HOST", "X_FORWARDED_PROTO", "X_REAL_IP", "VIA")
_LOCAL_ORIGIN = re.compile(r"https?://(([\w-]+\.)*localhost|127(\.[0-9]+){3}|0\.0\.0\.0|\[::1?\])(:[0-9]+)?")
_KEY = re.compile("[ -~]{1,255}")


def read_body(environ: WSGIEnvironment, transport: Transport) -> bytes:
    if environ.get("HTTP_TRANSFER_ENCODING", "chunked").lower() != "chunked":  # servers pass `gzip, chunked` undecoded
        raise Problem("not_implemented", UNKNOWN_ENCODING)
    declared = get_content_length(environ) or 0
    if declared > MAX_BODY:
        raise _too_large()
    if not declared and not environ.get("wsgi.input_terminated"):
        return b""  # such a server's input has no end
    try:
        with transport.reading_within(environ, BODY_SECONDS):
            data: bytes = environ["wsgi.input"].read(declared or MAX_BODY + 1)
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
    if any(f"HTTP_{name}" in environ for name in _FORWARDING):
        return False
    origin = environ.get("HTTP_ORIGIN")
    if origin and not _LOCAL_ORIGIN.fullmatch(origin) and not {origin, "*"} & set(allowed_origins):
        return False
    address = ip_address(environ.get("REMOTE_ADDR", ""))
    return address is not None and address.is_loopback


def ip_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, ipaddress.IPv6Address) else address


def network_of(address: str) -> str:
    """An IPv6 customer has a whole /64, which counts as one address."""
    parsed = ip_address(address) if ":" in address else None  # parsing is slow, and IPv4 has one spelling
    if isinstance(parsed, ipaddress.IPv6Address):
        return parsed.packed[:8].hex()
    return str(parsed or address[:64])


def network_of_caller(environ: WSGIEnvironment) -> str:
    return network_of(environ.get("REMOTE_ADDR", ""))


def _too_large() -> Problem:
    return Problem("too_large", message("The body is larger than 64 KiB."))


def _cut_short() -> Problem:
    return Problem("bad_request", message("The body is cut short or badly chunked."))
