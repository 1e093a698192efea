"""API keys and signing keys. Neither table holds anything that works without a secret kept elsewhere."""

from typing import Literal, NamedTuple

from sqlalchemy import bindparam, func, insert, select, update

from huit.storage.database import Database, exclude_other_processes
from huit.storage.tables import api_keys, feeds, signing_keys

KeyRole = Literal["app", "arbiter", "monitor"]

_API_KEY = select(api_keys).where(api_keys.c.id == bindparam("wanted"))


class ApiKey(NamedTuple):
    id: str
    role: KeyRole
    label: str | None
    hash: str
    created_at: int
    revoked_at: int | None
    holder_id: str  # the id of its holder's first key
    only_app: str | None = None  # for an arbiter of one app's games


class SigningKey(NamedTuple):
    id: str
    public_key: str
    wrapped_token_key: str | None
    created_at: int


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def api_key(self, key_id: str) -> ApiKey | None:
        rows = self._database.read(_API_KEY, {"wanted": key_id})
        return ApiKey(*rows[0]) if rows else None

    def live_hashes(self) -> set[str]:
        return {row.hash for row in self._database.read(select(api_keys.c.hash).where(api_keys.c.revoked_at.is_(None)))}

    def api_keys(self) -> list[ApiKey]:
        return [ApiKey(*row) for row in self._database.read(select(api_keys).order_by(api_keys.c.created_at))]

    def add_api_key(self, key: ApiKey) -> None:
        with self._database.transaction() as connection:
            connection.execute(insert(api_keys), key._asdict())
            if key.role == "app" and key.id == key.holder_id:
                connection.execute(insert(feeds), {"app_id": key.id, "last_number": 0, "gaps": "[]"})

    def revoke_api_key(self, key_id: str, at: int) -> None:
        revoke = (
            update(api_keys).where(api_keys.c.id == key_id).values(revoked_at=func.coalesce(api_keys.c.revoked_at, at))
        )
        with self._database.transaction() as connection:
            connection.execute(revoke)

    def signing_keys(self) -> list[SigningKey]:
        return [
            SigningKey(*row) for row in self._database.read(select(signing_keys).order_by(signing_keys.c.created_at))
        ]

    def add_signing_key(self, key: SigningKey, only_if_first: bool = False) -> None:
        with self._database.transaction() as connection:
            exclude_other_processes(connection)
            known = connection.execute(select(signing_keys.c.id)).scalars().all()
            if key.id not in known and not (only_if_first and known):
                connection.execute(insert(signing_keys), key._asdict())

    def retire_signing_keys(self, but: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(signing_keys).where(signing_keys.c.id != but), {"wrapped_token_key": None})
