"""Canonical JSON, hashes and signatures."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, cast

import orjson
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from huit.record.bodies import Sealed, Stamp

FORMAT = 1  # each statement is in the lowest format that can say it, and most are in this one
LATEST_FORMAT = 3

Json = dict[str, Any]  # as it was read from a file or a row: nothing is known of its shape
Purpose = Literal["entry", "refusal", "finding", "ruling", "file", "move"]  # a player signs the last
Facts = TypeVar("Facts", bound=Mapping[str, object])

PUBLIC_KEY = re.compile("[0-9a-f]{64}")


def canonical(value: object) -> bytes:
    """RFC 8785, for what a body may hold: ASCII text, integers, booleans and nulls."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def key_id(public_key: str) -> str:
    return digest(bytes.fromhex(public_key))[:16]


class Signer:
    def __init__(self, private_key: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(private_key)
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.key_id = key_id(self.public_key)

    def sign(self, purpose: Purpose, body_hash: str) -> str:
        return self._key.sign(_message(purpose, body_hash)).hex()

    def seal(self, purpose: Purpose, facts: Facts, in_format: int = FORMAT) -> Sealed[Facts]:
        stamp: Stamp = {"format": in_format, "key": self.key_id}
        body = cast(Facts, {**stamp, **facts})
        body_hash = digest(canonical(body))
        return {"body": body, "hash": body_hash, "signature": self.sign(purpose, body_hash)}


class PublicKey:
    def __init__(self, public_key: str) -> None:
        self._key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))

    def signed(self, purpose: Purpose, body_hash: str, signature: str) -> bool:
        try:
            raw = bytes.fromhex(signature)
            self._key.verify(raw, _message(purpose, body_hash))
        except (ValueError, InvalidSignature):
            return False
        return raw.hex() == signature  # fromhex also reads capitals and spaces


def _message(purpose: Purpose, body_hash: str) -> bytes:
    return f"huit/{purpose}/{body_hash}".encode()
