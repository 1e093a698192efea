"""The server's keys that a verifier trusts, and whether one of them sealed a given statement."""

from collections.abc import Iterable
from typing import Any

from huit.record.seal import LATEST_FORMAT, PUBLIC_KEY, Json, PublicKey, Purpose, canonical, digest, key_id
from huit.text import BadValue, message, quoted


class UnknownKey(BadValue):
    """A statement is signed with a key that is not trusted."""


class Trust:
    def __init__(self, public_keys: Iterable[Any], pinned: bool) -> None:
        # A key's id is derived here, never taken from the file.
        valid = [key for key in public_keys if isinstance(key, str) and PUBLIC_KEY.fullmatch(key)]
        self._keys = {key_id(key): PublicKey(key) for key in valid}
        self.pinned = pinned

    def open(self, purpose: Purpose, sealed: Any) -> Json:
        """The body, once its hash and signature hold. Raises BadValue otherwise."""
        match sealed:
            case {"body": dict(body), "hash": str(claimed), "signature": str(signature)}:
                pass
            case _:
                raise BadValue(message("it lacks a body, a hash or a signature"))
        try:
            encoded = canonical(body)
        except TypeError:
            raise BadValue(message("its body holds a number out of range")) from None
        if digest(encoded) != claimed:
            raise BadValue(message("its hash does not match its body, so one of them was edited"))
        name = body.get("key")
        key = self._keys.get(name) if isinstance(name, str) else None
        if key is None:
            if self.pinned:
                why = message("it is signed with key {key}, which is not among the keys you pinned", key=quoted(name))
            else:
                why = message("it is signed with key {key}, which is not among the keys in the file", key=quoted(name))
            raise UnknownKey(why)
        if not key.signed(purpose, claimed, signature):
            raise BadValue(message("its signature is not the server's"))
        if type(body.get("format")) is not int or not 1 <= body["format"] <= LATEST_FORMAT:
            raise BadValue(message("it is in none of the formats 1 to {latest}", latest=LATEST_FORMAT))
        if not encoded.isascii():
            raise BadValue(message("its body holds text that is not ASCII"))
        return body
