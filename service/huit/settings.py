"""Settings, from the environment."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from huit.presets import operators_folder
from huit.text import BadValue, quoted

KEEPALIVE_SECONDS = 75  # longer than the 60 for which most balancers keep an idle connection

_ON, _OFF = ("on", "true", "yes", "1"), ("off", "false", "no", "0")


class CannotStart(Exception):
    """Something that the operator must put right. The message says what."""


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str = field(repr=False)
    secret_key: str | None = field(repr=False)
    presets_dir: Path | None
    rate_limits: float  # a multiple of the default limits; 0 is off
    open_creation: bool
    trusted_proxies: int
    cors_origins: tuple[str, ...]
    heartbeat_seconds: float
    keepalive_seconds: int = KEEPALIVE_SECONDS
    url_prefix: str = ""  # empty, or a path with no slash at its end

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        given = {name: value.strip() for name, value in environment.items() if value.strip()}
        data_dir = _path(given.get("HUIT_DATA_DIR", "huit-data")).resolve()
        try:
            presets_dir = operators_folder(given)
        except BadValue as error:
            raise CannotStart(str(error)) from None
        return cls(
            data_dir=data_dir,
            database_url=given.get("HUIT_DATABASE_URL", f"sqlite:///{data_dir / 'huit.db'}"),
            secret_key=given.get("HUIT_SECRET_KEY"),
            presets_dir=presets_dir,
            rate_limits=_number(given, "HUIT_RATE_LIMITS", 1, 0, 1000),
            open_creation=_switch(given, "HUIT_OPEN_CREATION"),
            trusted_proxies=int(_number(given, "HUIT_TRUSTED_PROXIES", 0, 0, 9)),
            cors_origins=_origins(given.get("HUIT_CORS_ORIGINS", "")),
            heartbeat_seconds=_number(given, "HUIT_HEARTBEAT_SECONDS", 15, 0.1, 300),
            keepalive_seconds=int(_number(given, "HUIT_KEEPALIVE_SECONDS", KEEPALIVE_SECONDS, 1, 7200)),
            url_prefix=_prefix(given.get("HUIT_URL_PREFIX", "")),
        )


def sqlite_path(database_url: str) -> Path | None:
    """None unless the URL is SQLite's."""
    match = re.fullmatch(r"sqlite(?:\+pysqlite)?:///(.+)", database_url)
    if match and match[1] == ":memory:":
        raise CannotStart("HUIT_DATABASE_URL must name a file: games kept in memory would be lost")
    return Path(match[1]).resolve() if match else None


def _prefix(typed: str) -> str:
    steps = typed.strip("/").split("/") if typed.strip("/") else []
    if not all(re.fullmatch(r"[A-Za-z0-9_~-][A-Za-z0-9._~-]*", step) for step in steps):
        raise CannotStart(f"HUIT_URL_PREFIX takes a path like /huit or /games/huit, not {quoted(typed)}")
    return "".join(f"/{step}" for step in steps)


def _path(typed: str) -> Path:
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise CannotStart(f"{quoted(typed)} names a home folder that does not exist") from None


def _origins(typed: str) -> tuple[str, ...]:
    origins = tuple(origin.rstrip("/").lower() for origin in typed.replace(",", " ").split())
    for origin in origins:
        # flask-cors would read anything else as a regular expression.
        if not re.fullmatch(r"\*|[a-z]+://[a-z0-9._-]+(:[0-9]+)?", origin):
            raise CannotStart(f"HUIT_CORS_ORIGINS takes * or origins like https://example.org, not {quoted(origin)}")
    return origins


def _switch(given: Mapping[str, str], name: str) -> bool:
    word = given.get(name, "off").lower()
    if word not in _ON + _OFF:
        raise CannotStart(f"{name} must be on or off, not {quoted(given[name])}")
    return word in _ON


def _number(given: Mapping[str, str], name: str, default: float, low: float, high: float) -> float:
    word = given.get(name, str(default)).lower()
    try:
        number = 1.0 if word in _ON else 0.0 if word in _OFF else float(word)
    except ValueError:
        number = -1
    if not low <= number <= high:
        off = "" if low else "off or "
        raise CannotStart(f"{name} must be {off}a number from {low} to {high}, not {quoted(given[name])}")
    return number
