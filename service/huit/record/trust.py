"""The keys that a verifier trusts, and whether one of them sealed a given statement."""

from collections.abc import Iterable
from typing import Any

from huit.record.files import PUBLIC_KEY
from huit.record.seal import FORMAT, Json, PublicKey, Purpose, canonical, digest, key_id
from huit.text import BadValue, quoted


class UnknownKey(BadValue):
    pass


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
                raise BadValue(
                    "it lacks a body, a hash or a signature", "il lui manque un corps, une empreinte ou une signature"
                )
        try:
            encoded = canonical(body)
        except TypeError:
            raise BadValue(
                "its body holds a number out of range", "son corps contient un nombre hors limites"
            ) from None
        if digest(encoded) != claimed:
            raise BadValue(
                "its hash does not match its body, so one of them was edited",
                "son empreinte ne correspond pas à son corps : l'un des deux a été modifié",
            )
        name = body.get("key")
        key = self._keys.get(name) if isinstance(name, str) else None
        if key is None:
            en, fr = ("you pinned", "celles que vous avez fixées") if self.pinned else ("in the file", "le fichier")
            raise UnknownKey(
                f"it is signed with key {quoted(name)}, which is not among the keys {en}",
                f"sa clé de signature, {quoted(name)}, ne figure pas dans {fr}",
            )
        if not key.signed(purpose, claimed, signature):
            raise BadValue("its signature is not the server's", "sa signature n'est pas celle du serveur")
        if type(body.get("format")) is not int or body["format"] != FORMAT or not encoded.isascii():
            raise BadValue(f"it is not in format {FORMAT}", f"son format n'est pas le {FORMAT}")
        return body
