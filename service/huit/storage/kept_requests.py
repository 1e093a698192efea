"""Requests that came with an idempotency key, and enough of each outcome to give its answer again."""

from dataclasses import dataclass
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, bindparam, insert, select

from huit.record.bodies import RefusalFacts, Sealed
from huit.storage import Damaged
from huit.storage.database import Rows
from huit.storage.tables import requests

FIND_REQUEST = select(*requests.c["key", "digest", "outcome"]).where(
    requests.c.game_id == bindparam("game"), requests.c.key == bindparam("wanted")
)
_INSERT = insert(requests)


@dataclass(frozen=True)
class Logged:
    """These entries were added."""

    first: int
    last: int


@dataclass(frozen=True)
class Rejected:
    refusal: Sealed[RefusalFacts]


@dataclass(frozen=True)
class Disputed:
    """This dispute was opened, or closed."""

    dispute: str


@dataclass(frozen=True)
class Judged:
    """A verdict was given on the game after this entry."""

    at: int


@dataclass(frozen=True)
class Ticketed:
    expires: int


KeptOutcome = Logged | Rejected | Disputed | Judged | Ticketed


class KeptRequest(NamedTuple):
    key: str
    digest: str
    outcome: KeptOutcome


def keep_request(connection: Connection, game_id: str, request: KeptRequest) -> None:
    connection.execute(_INSERT, {**request._asdict(), "game_id": game_id, "outcome": outcome_text(request.outcome)})


def kept_request(rows: Rows) -> KeptRequest | None:
    if not rows:
        return None
    key, digest, outcome = rows[0]
    return KeptRequest(key, digest, _read_outcome(outcome))


def outcome_text(outcome: KeptOutcome) -> str:
    return orjson.dumps(outcome).decode()


def _read_outcome(stored: str) -> KeptOutcome:
    """Rows of schema 0001 may have other members too, which are of no use."""
    match orjson.loads(stored):
        case {"first": first, "last": last}:
            return Logged(first, last)
        case {"refusal": refusal}:
            return Rejected(refusal)
        case {"dispute": dispute}:
            return Disputed(dispute)
        case {"at": at}:
            return Judged(at)
        case {"expires": expires}:
            return Ticketed(expires)
    raise Damaged("a kept request cannot be read")
