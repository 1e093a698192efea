"""Tokens, invites, stream tickets and API keys: issuing them, and telling who presents one.

A token is a few claims and their MAC, so nothing about it is stored. An API key is random, and stored as a hash.
"""

import hmac
import math
import re
import secrets
import time
from contextlib import suppress
from typing import cast

from huit.record import times
from huit.record.seal import digest
from huit.referee.access.callers import SPECTATOR, Caller, TokenRole
from huit.referee.access.keyring import Keyring
from huit.referee.problems import bad_token
from huit.storage.errors import Unavailable
from huit.storage.keys import ApiKey, KeyRole, Keys
from huit.storage.rows import SavedGame

LIVE_KEYS_SECONDS = 10

_API_KEY = re.compile(r"huit_([0-9a-f]{12})_[0-9a-f]{48}")
_TOKEN = re.compile(
    r"(?P<claims>(?P<role>seat|host|invite|ticket|return)\.(?P<game>[0-9a-f]+)\.(?P<born>[0-9a-f]+)"
    r"(?P<numbers>(?:\.[0-9]+)*))\.(?P<mac>[0-9a-f]{32})"
)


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
        held_since = saved.game.held_since(seat)
        return self._issue("seat", saved, seat, saved.game.generations[seat], *[held_since] if held_since else [])

    def host_token(self, saved: SavedGame) -> str:
        return self._issue("host", saved)

    def invite(self, saved: SavedGame) -> str:
        return self._issue("invite", saved)

    def ticket(self, saved: SavedGame, seat: int, expires: int) -> str:
        return self._issue("ticket", saved, seat, saved.game.generations[seat], expires)

    def extend(self, holder: Caller, expires: int) -> str:
        """The holder's ticket or return ticket, with another expiry."""
        game = f"{holder.game_id}.{holder.born:x}"
        return self._sign(f"{holder.role}.{game}.{holder.seat}.{holder.generation}.{expires}")

    def claims(self, token: str) -> Caller | None:
        """What a token, invite or ticket says, if this server issued it."""
        match = _TOKEN.fullmatch(token)
        if not match or not hmac.compare_digest(match["mac"], self._keyring.mac("token", match["claims"])):
            return None
        seat, generation, third = [*map(int, match["numbers"].split(".")[1:]), None, None, None][:3]
        caller = Caller(cast(TokenRole, match["role"]), match["game"], int(match["born"], 16), seat, generation)
        return caller._replace(held_since=third or 0) if caller.role == "seat" else caller._replace(expires=third)

    def identify(self, bearer: str | None) -> Caller:
        """Who holds this. Whether a seat's token is still current is settled against the game."""
        if bearer is None:
            return SPECTATOR
        if (caller := self.claims(bearer)) and caller.role in ("seat", "host"):
            return caller
        key = self._keys.api_key(key_id) if (key_id := api_key_id(bearer)) else None
        if key and key.revoked_at is None and hmac.compare_digest(key.hash, digest(bearer.encode())):
            self._live_hashes.add(key.hash)
            return Caller(key.role, key_id=key.id, holder_id=key.holder_id)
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

    def create_api_key(self, role: KeyRole, label: str | None, holder_id: str | None = None) -> tuple[str, str]:
        """The key's id, and the key itself, which cannot be had again. By default it is for a new holder."""
        key_id = secrets.token_hex(6)
        key = f"huit_{key_id}_{secrets.token_hex(24)}"
        self._keys.add_api_key(
            ApiKey(key_id, role, label, digest(key.encode()), times.now(), None, holder_id or key_id)
        )
        return key_id, key

    def _issue(self, role: TokenRole, saved: SavedGame, *numbers: int) -> str:
        return self._sign(".".join([role, saved.game.id, f"{saved.created_at:x}", *map(str, numbers)]))

    def _sign(self, claims: str) -> str:
        return f"{claims}.{self._keyring.mac('token', claims)}"
