"""HTTP to one server: a request that is sent until it is answered, and a stream."""

import json
import logging
import re
import ssl
import time
import uuid
from collections.abc import Generator
from contextlib import suppress
from itertools import count
from random import SystemRandom
from typing import Any
from urllib.parse import quote

import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, SSLError
from urllib3.util import Url, parse_url

from huit.record.seal import Json
from huit.text import printable

TRY_AGAIN = (408, 429, 502, 503, 504)
PATIENCE = 120
FIRST_PATIENCE = 10  # an address that has never answered is more likely to be wrong than down
TRIES_IN_SILENCE = 4

log = logging.getLogger("huit")
_chance = SystemRandom()  # which leaves the caller's seeded `random` alone


class ApiError(Exception):
    """`status` is None where no answer of the server's is the cause. `problem` is the body of one that is."""

    def __init__(self, status: int | None, code: str, detail: str, problem: Json | None = None) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.problem = problem or {}

    @property
    def is_final(self) -> bool:
        """Huit itself has said no. After anything else, the request may yet have counted."""
        return bool(self.problem) and self.status not in TRY_AGAIN

    def __str__(self) -> str:
        return printable(f"{self.code}: {self.detail}")


def new_key() -> str:
    return str(uuid.uuid4())


def game_path(game_id: str) -> str:
    return f"/v1/games/{quote(game_id, safe='')}"


class Connection:
    def __init__(self, url: str, patience: float | None, timeout: float, language: str) -> None:
        address = _read_url(url)
        self.url = address.url
        self.timeout = timeout
        self.is_known = False  # something has answered at this address, now or for a kept seat
        self._patience = patience
        self._language = language
        self._prefix = address.path or ""
        # A pool has one host, so no path and no redirect can take a credential elsewhere.
        tls = {"ssl_context": ssl.create_default_context()} if address.scheme == "https" else {}
        self._pool = urllib3.connection_from_url(self.url, timeout=timeout, retries=False, maxsize=16, **tls)

    def request(self, method: str, path: str, body: object = None, token: str | None = None, key: str = "") -> Any:
        """Every try has the same Idempotency-Key, so that the request counts once."""
        if not path.startswith("/"):
            raise ApiError(None, "bad_url", 'A path must begin with "/", as in /v1/games.')
        headers = self._headers(token) | {"Content-Type": "application/json"}
        headers |= {"Idempotency-Key": key or new_key()} if method in ("POST", "DELETE") else {}
        data = None if body is None else json.dumps(body).encode()
        began = time.monotonic()
        for attempt in count():
            pause = min(0.1 * 2 ** min(attempt, 10), 2) * _chance.uniform(0.5, 1.5)
            try:
                answer = self._pool.urlopen(method, self._prefix + path, data, headers, redirect=False)
                self.is_known = True
                if answer.status not in TRY_AGAIN:
                    return self._read(answer, path)
                error = self._error_in(answer, path)
                pause += _retry_after(answer)
            except (HTTPError, ValueError) as cause:  # JSON that cannot be read was cut short
                error = ApiError(None, "no_answer", f"{self.url} does not answer: {cause}")
                if isinstance(cause, SSLError) and isinstance(cause.args[0], ssl.SSLCertVerificationError):
                    break
            usual = PATIENCE if self.is_known else FIRST_PATIENCE
            if time.monotonic() + pause > began + (usual if self._patience is None else self._patience):
                break
            if attempt == TRIES_IN_SILENCE:
                log.info("%s. Still trying.", str(error).rstrip("."))
            time.sleep(pause)
        raise error

    def stream(self, game_id: str, after: int, token: str | None) -> Generator[Json, None, None]:
        """A log's entries, for as long as one connection brings them.

        It ends quietly if the stream is refused, cut or silent. The caller's next look at the game meets the cause.
        """
        path, pause = f"{self._prefix}{game_path(game_id)}/stream?after={after}", _chance.uniform(0.25, 0.75)
        with suppress(HTTPError, ValueError):
            answer = self._pool.urlopen("GET", path, None, self._headers(token), redirect=False, preload_content=False)
            try:
                pause += min(_retry_after(answer), self.timeout)
                rest = b""
                while answer.status == 200 and "Rewound-To" not in answer.headers and (chunk := answer.read1(65536)):
                    *events, rest = (rest + chunk).split(b"\n\n")  # only the blank line shows that one came whole
                    yield from (json.loads(data) for event in events for data in re.findall(b"(?m)^data:(.*)", event))
            finally:
                answer.close()
                answer.release_conn()
        time.sleep(pause)

    def _headers(self, token: str | None) -> dict[str, str]:
        if token and not re.fullmatch("[!-~]+", token):
            raise ApiError(None, "bad_token", "This token or key has a character that none has. Copy it again.")
        return {"Accept-Language": self._language} | ({"Authorization": f"Bearer {token}"} if token else {})

    def _read(self, answer: urllib3.BaseHTTPResponse, path: str) -> Any:
        if answer.status == 204:
            return None
        if answer.status < 300 and "json" in answer.headers.get("Content-Type", ""):
            return json.loads(answer.data)
        raise self._error_in(answer, path)

    def _error_in(self, answer: urllib3.BaseHTTPResponse, path: str) -> ApiError:
        if place := answer.get_redirect_location():
            return ApiError(answer.status, "redirected", f"{self.url} redirects to {place}, which is not followed.")
        if answer.status == 404 and self.url.endswith("/v1") and b"/docs" in answer.data:
            return ApiError(404, "not_huit", f"There is no Huit at {self.url}: leave /v1 out of its URL.")
        with suppress(ValueError):
            match json.loads(answer.data):
                case {"code": str(code), "detail": str(detail)} as problem:
                    return ApiError(answer.status, code, detail, problem)
        code = "no_answer" if answer.status in TRY_AGAIN else "not_huit"
        return ApiError(answer.status, code, f"{self.url}{path} gives {answer.status}, and no answer of Huit's.")


def _read_url(typed: str) -> Url:
    """In one spelling, since a kept seat is only for the server that it names."""
    with suppress(LocationParseError):
        scheme, auth, host, port, path, query, fragment = parse_url(str(typed).strip())
        if scheme in ("http", "https") and host and not (auth or query or fragment):
            port = None if port == {"http": 80, "https": 443}[scheme] else port
            return Url(scheme, None, host, port, (path or "").rstrip("/") or None)
    # It is not quoted, since it may be a link with a secret in it.
    raise ApiError(None, "bad_url", 'A server\'s URL is like http://127.0.0.1:8000, with no "?", "#" or password.')


def _retry_after(answer: urllib3.BaseHTTPResponse) -> int:
    seconds = answer.headers.get("Retry-After", "")
    return int(seconds) if re.fullmatch("[0-9]{1,9}", seconds) else 0
