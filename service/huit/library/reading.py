"""Reading rules and actions as the API reads them. Each is read once, since a bot sends the same ones again."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, SupportsIndex

import orjson

from huit.presets import BASE, Preset, load_presets, resolve
from huit.rules.actions import ACTIONS, Action, read_action
from huit.rules.readers import Choice, Whole, as_object, read_field
from huit.rules.ruleset import Ruleset
from huit.text import BadValue, message

_TYPE = Choice(tuple(ACTIONS))


@cache
def presets() -> dict[str, Preset]:
    return load_presets()


def rules_from(asked: Mapping[str, Any] | Ruleset | str | None) -> tuple[str, Ruleset]:
    """The preset's name, and the rules."""
    if isinstance(asked, str | None):
        asked = {"preset": BASE if asked is None else asked}
    return _read_rules(_encoded(asked.options if isinstance(asked, Ruleset) else asked, "rules"))


def whole_from(given: Any, bounds: Whole, name: str) -> int:
    """NumPy's integers count too."""
    number: int = read_field(name, bounds, int(given) if _is_whole(given) else None)
    return number


def seed_from(given: Any) -> int | str:
    """Any other object's text might differ from run to run."""
    if not (_is_whole(given) or isinstance(given, str)):
        raise BadValue(message("must be a whole number or a text"), "seed")
    return given if isinstance(given, str) else int(given)


def action_from(sent: Mapping[str, Any]) -> Action:
    return _read_action(_encoded(sent, "action"))


def _is_whole(given: object) -> bool:
    return type(given) is int or (isinstance(given, SupportsIndex) and not isinstance(given, bool))


def _as_dict(value: object) -> dict[object, object]:
    if not isinstance(value, Mapping):
        raise TypeError
    return dict(value)


def _encoded(value: object, name: str) -> bytes:
    """A key for the memos. The value itself would not do, because in Python true equals 1."""
    try:
        return orjson.dumps(value, _as_dict, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:
        raise BadValue(message("it holds something that JSON cannot"), name) from None


@lru_cache(maxsize=256)
def _read_rules(encoded: bytes) -> tuple[str, Ruleset]:
    found: tuple[str, Ruleset] = read_field(
        "rules", lambda asked: resolve(presets(), as_object(asked)), orjson.loads(encoded)
    )
    return found


@lru_cache(maxsize=8192)
def _read_action(encoded: bytes) -> Action:
    sent = read_field("action", as_object, orjson.loads(encoded))
    # No seat has a key here, so a bot that signs for a server may leave its proof in.
    fields = {name: value for name, value in sent.items() if value is not None and name != "proof"}
    return read_action(fields | {"type": read_field("type", _TYPE, fields.get("type"))})
