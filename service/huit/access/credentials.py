"""Tokens, invites, stream tickets and API keys: issuing them, and telling who presents one.

A token is a few claims and their MAC, so it is not stored. An API key is random, and stored as a hash.
"""

import hmac
import math
import re
import secrets
import time
from contextlib import suppress
from typing import Literal, NamedTuple, cast, get_args

from huit import times
from huit.access.keyring import Keyring
from huit.problems import bad_token
from huit.record.moves import Authority
from huit.record.seal import digest
from huit.storage import Unavailable
from huit.storage.keys import ApiKey, KeyRole, Keys
from huit.storage.saved_game import SavedGame

# A "ticket" opens a seat's stream and nothing else, and "return" is the cookie that renews it.
TokenRole = Literal["seat", "host", "invite", "ticket", "return"]
Role = Literal["spectator", TokenRole, "app", "arbiter", "monitor"]

LIVE_KEYS_SECONDS = 10

_API_KEY = re.compile(r"huit_([0-9a-f]{12})_[0-9a-f]{48}")
_TOKEN = re.compile(
    r"(?P<claims>(?P<role>seat|host|invite|ticket|return)\.(?P<game>[0-9a-f]+)\.(?P<born>[0-9a-f]+)"
    r"(?:-(?P<salt>[0-9a-f]+))?(?P<numbers>(?:\.[0-9]+)*))\.(?P<mac>[0-9a-f]{32})"
)


class Caller(NamedTuple):
    role: Role
    game_id: str | None = None
    born: int | None = None  # when that game was created, which tells apart two that had the same id
    seat: int | None = None
    generation: int | None = None
    expires: int | None = None
    key_id: str | None = None
    holder_id: str | None = None  # the same for a key and those that replace it
    held_since: int = 0  # the entry at which this person was given the seat, if somebody had it before
    only_app: str | None = None  # for an arbiter of one app's games
    salt: str | None = None  # tells apart two holders who had the same generation, on either side of a restore

    @property
    def scope(self) -> str:
        """Whom an idempotency key belongs to. A caller stays the same when their token or their key is replaced."""
        scope = f"{self.role} {self.holder_id or self.seat}"
        return f"{scope} since {self.held_since}" if self.held_since else scope

    @property
    def app_id(self) -> str | None:
        return self.holder_id if self.role == "app" else None

    @property
    def confined_to(self) -> str | None:
        """The app whose games alone this key is for."""
        return self.app_id or self.only_app

    @property
    def own_seat(self) -> int:
        """For a use case whose permission lets in seats alone."""
        assert self.seat is not None
        return self.seat

    @property
    def authority(self) -> Authority:
        """For a use case whose permission lets in only those whom the log can name."""
        assert self.role in get_args(Authority)
        return cast(Authority, self.role)

    def app_or_spectator(self) -> "Caller":
        """Where a request may come with no credential, a token for some other purpose is of no account."""
        return self if self.role == "app" else SPECTATOR


SPECTATOR = Caller("spectator")
OPERATOR = Caller("arbiter")  # at the command line, with the database and the secret key in hand


def seat_holder(saved: SavedGame, seat: int) -> Caller:
    """What the seat's token says, at this point of the game."""
    game = saved.game
    holder = Caller("seat", game.id, saved.created_at, seat, game.generations[seat], held_since=game.held_since(seat))
    return holder._replace(salt=saved.token_salt(seat))


def was_lost_in_a_restore(token: Caller, saved: SavedGame) -> bool:
    """Whether it would pass for the present token of one of this game's seats, but is another's."""
    if token.seat is None or (token.game_id, token.born) != (saved.game.id, saved.created_at):
        return False
    return token.generation == saved.game.generations[token.seat] and token.salt != saved.token_salt(token.seat)


def api_key_id(bearer: str) -> str | None:
    """The id that this claims, if it has the form of an API key."""
    match = _API_KEY.fullmatch(bearer)
    return match[1] if match else None


class Credentials:
    def __init__(self, keyring: Keyring, keys: Keys) -> None:
        self._keyring = keyring
        self._keys = keys
        self._live_hashes: set[str] = set()
        self._listed_until = -math.inf

    def seat_token(self, saved: SavedGame, seat: int) -> str:
        return self.token(seat_holder(saved, seat))

    def host_token(self, saved: SavedGame) -> str:
        return self.token(Caller("host", saved.game.id, saved.created_at))

    def invite(self, saved: SavedGame) -> str:
        return self.token(Caller("invite", saved.game.id, saved.created_at))

    def ticket(self, saved: SavedGame, seat: int, expires: int) -> str:
        return self.extend(seat_holder(saved, seat)._replace(role="ticket"), expires)

    def extend(self, holder: Caller, expires: int) -> str:
        """The holder's ticket or return ticket, with another expiry."""
        return self.token(holder._replace(expires=expires))

    def token(self, holder: Caller) -> str:
        """The token, invite or ticket that `claims` reads as this holder."""
        third = (holder.held_since or None) if holder.role == "seat" else holder.expires
        numbers = [str(number) for number in (holder.seat, holder.generation, third) if number is not None]
        salt = f"-{holder.salt}" if holder.salt else ""
        claims = ".".join([holder.role, f"{holder.game_id}.{holder.born:x}{salt}", *numbers])
        return f"{claims}.{self._keyring.mac('token', claims)}"

    def claims(self, token: str) -> Caller | None:
        """What a token, invite or ticket says, if this server issued it."""
        match = _TOKEN.fullmatch(token)
        if not match or not hmac.compare_digest(match["mac"], self._keyring.mac("token", match["claims"])):
            return None
        seat, generation, third = [*map(int, match["numbers"].split(".")[1:]), None, None, None][:3]
        role = cast(TokenRole, match["role"])
        held_since, expires = (third or 0, None) if role == "seat" else (0, third)
        born = int(match["born"], 16)
        return Caller(role, match["game"], born, seat, generation, expires, held_since=held_since, salt=match["salt"])

    def identify(self, bearer: str | None) -> Caller:
        """Who holds this. Whether a seat's token is still current is settled against the game."""
        if bearer is None:
            return SPECTATOR
        if (caller := self.claims(bearer)) and caller.role in ("seat", "host"):
            return caller
        key = self._keys.api_key(key_id) if (key_id := api_key_id(bearer)) else None
        if key and key.revoked_at is None and hmac.compare_digest(key.hash, digest(bearer.encode())):
            self._live_hashes.add(key.hash)
            return Caller(key.role, key_id=key.id, holder_id=key.holder_id, only_app=key.only_app)
        raise bad_token()

    def was_live_lately(self, key: str) -> bool:
        """Tells good keys from a flood of wrong ones, at one query in LIVE_KEYS_SECONDS. It admits nobody by itself."""
        if time.monotonic() >= self._listed_until:
            self._listed_until = time.monotonic() + LIVE_KEYS_SECONDS
            with suppress(Unavailable):
                self._live_hashes = self._keys.live_hashes()
        return digest(key.encode()) in self._live_hashes

    def is_revoked(self, key_id: str) -> bool:
        key = self._keys.api_key(key_id)
        return key is None or key.revoked_at is not None

    def create_api_key(
        self, role: KeyRole, label: str | None, holder_id: str | None = None, only_app: str | None = None
    ) -> tuple[str, str]:
        """The key's id, and the key itself, which cannot be had again. By default it is for a new holder."""
        key_id = secrets.token_hex(6)
        key = f"huit_{key_id}_{secrets.token_hex(24)}"
        self._keys.add_api_key(
            ApiKey(key_id, role, label, digest(key.encode()), times.now(), None, holder_id or key_id, only_app)
        )
        return key_id, key
