"""The secret key, kept outside the database, and the two keys that come from it.

The signing key is derived from it. The token key is random and stored wrapped under it, so that the secret key can be
replaced while every token goes on working.
"""

import hashlib
import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives.keywrap import aes_key_unwrap, aes_key_wrap

from huit import disk, jsontext, times
from huit.record.seal import Signer
from huit.settings import CannotStart, Settings
from huit.storage.keys import Keys, SigningKey
from huit.text import BadValue

KEY_FILE = "secret.key"
MIN_SECRET_LENGTH = 16

_IF_LOST = "If it is lost for good, see `huit keys reset --help`"


class Keyring:
    def __init__(self, signer: Signer, token_key: bytes) -> None:
        self.signer = signer
        self.token_key = token_key

    def mac(self, purpose: str, message: str) -> str:
        """128 bits, in hex, that only a holder of the token key can compute."""
        return hashlib.blake2s(f"{purpose}\n{message}".encode(), key=self.token_key, digest_size=16).hexdigest()

    def webhook_secret(self, app_id: str, salt: str) -> bytes:
        """Derived and not stored, so that the database alone does not give it away."""
        return hmac.digest(self.token_key, f"webhook\n{app_id}\n{salt}".encode(), "sha256")


def open_keyring(settings: Settings, keys: Keys) -> Keyring:
    """Makes and registers the keys on a first start. Raises CannotStart unless the secret key is the database's."""
    known = keys.signing_keys()
    secret = settings.secret_key or _secret_from_file(settings.data_dir / KEY_FILE, may_create=not known)
    signer = _signer(secret)
    if not known:
        keys.add_signing_key(_row(secret, secrets.token_bytes(32)), only_if_first=True)
        known = keys.signing_keys()
    row = next((key for key in known if key.id == signer.key_id), None)
    if row is None or row.wrapped_token_key is None:
        source = "HUIT_SECRET_KEY" if settings.secret_key else str(settings.data_dir / KEY_FILE)
        cause = "has been retired" if row else "does not match this database"
        raise CannotStart(
            f"the secret key in {source} {cause}: it signs as {signer.key_id}, "
            f"and the database expects {known[-1].id}. Check it for a slip: every instance needs the same one. "
            f"{_IF_LOST}"
        )
    return Keyring(signer, aes_key_unwrap(_derive(secret, "wrap"), bytes.fromhex(row.wrapped_token_key)))


def rotate(settings: Settings, keys: Keys, new_secret: str | None) -> str:
    """Replace the secret key, and return the new signing key's id. Stopped at any step, it leaves a key that works."""
    keyring = open_keyring(settings, keys)
    if settings.secret_key and not new_secret:
        raise CannotStart("the secret key comes from HUIT_SECRET_KEY, so give its successor in HUIT_NEW_SECRET_KEY")
    secret = new_secret or secrets.token_hex(32)
    row = _row(secret, keyring.token_key)
    retired = [key.id for key in keys.signing_keys() if key.wrapped_token_key is None]
    if row.id in (keyring.signer.key_id, *retired):
        raise CannotStart("HUIT_NEW_SECRET_KEY has been used with this database before: make a new one")
    keys.add_signing_key(row)
    if not settings.secret_key:
        path = settings.data_dir / KEY_FILE
        # Older backups need the old key, and so would another database that shared this file.
        kept = path.with_name(f"{KEY_FILE}.{keyring.signer.key_id}")
        _write_secret(kept, _secret_from_file(path, may_create=False), replace=True)
        _write_secret(path, secret, replace=True)
    keys.retire_signing_keys(but=row.id)
    return row.id


def successor_of_lost_key(settings: Settings, keys: Keys) -> str:
    """The secret key that `reset` would start: the one that is set, else a new one. Changes nothing."""
    path = settings.data_dir / KEY_FILE
    in_file = _secret_from_file(path, may_create=False) if path.exists() else None
    known = {key.id: key for key in keys.signing_keys()}
    for source, held in (("HUIT_SECRET_KEY", settings.secret_key), (path, in_file)):
        if held and (row := known.get(_signer(held).key_id)) and row.wrapped_token_key:
            raise CannotStart(f"the secret key is not lost: it is in {source}. To replace it, use `huit keys rotate`")
    secret = settings.secret_key or in_file or secrets.token_hex(32)
    if _signer(secret).key_id in known:
        step = "set HUIT_SECRET_KEY to a new one" if settings.secret_key else f"move {path} away"
        raise CannotStart(f"this secret key has been retired, and cannot serve again: {step}")
    return secret


def reset(settings: Settings, keys: Keys, secret: str) -> None:
    """Go on without the old secret key. Its public key stays, and the token key, which only it could open, does not."""
    if not settings.secret_key:
        _write_secret(settings.data_dir / KEY_FILE, secret, replace=True)
    row = _row(secret, secrets.token_bytes(32))
    keys.add_signing_key(row)
    keys.retire_signing_keys(but=row.id)


def _derive(secret: str, purpose: str) -> bytes:
    if len(secret) < MIN_SECRET_LENGTH:
        raise CannotStart(f"a secret key needs at least {MIN_SECRET_LENGTH} characters: try `openssl rand -hex 32`")
    return hmac.digest(os.fsencode(secret), f"huit/{purpose}".encode(), "sha256")


def _signer(secret: str) -> Signer:
    return Signer(_derive(secret, "sign"))


def _row(secret: str, token_key: bytes) -> SigningKey:
    signer = _signer(secret)
    return SigningKey(
        signer.key_id, signer.public_key, aes_key_wrap(_derive(secret, "wrap"), token_key).hex(), times.now()
    )


def _secret_from_file(path: Path, may_create: bool) -> str:
    try:
        if may_create and not path.exists():
            _write_secret(path, secrets.token_hex(32), replace=False)
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
        return jsontext.decode(path.read_bytes()).strip()
    except FileNotFoundError:
        raise CannotStart(
            f"this database already has a secret key, but HUIT_SECRET_KEY is not set and {path} is missing. {_IF_LOST}"
        ) from None
    except (OSError, BadValue) as error:
        raise CannotStart(f"the secret key file {path} cannot be used: {error}") from None


def _write_secret(path: Path, secret: str, replace: bool) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent)
    except OSError as error:
        raise CannotStart(f"the secret key file {path} cannot be written: {error.strerror}") from None
    draft = Path(name)
    try:
        with os.fdopen(handle, "w") as file:
            file.write(f"{secret}\n")
            file.flush()
            if os.geteuid() == 0:  # or the service's own user could not read it
                with suppress(PermissionError):  # root in a container may lack the right
                    os.fchown(handle, (path if path.exists() else path.parent).stat().st_uid, -1)
            os.fsync(handle)
        if replace:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
    except FileExistsError:
        pass  # another process started at the same moment, and its key stands
    finally:
        draft.unlink(missing_ok=True)
    disk.sync(path.parent)
