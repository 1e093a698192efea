"""Reading rules and actions as the API reads them. Each is read once, since a bot sends the same ones again."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import orjson

from huit.presets import Preset, load_presets, resolve
from huit.rules.actions import ACTIONS, Action, read_action
from huit.rules.readers import Choice, as_object, read_field
from huit.rules.ruleset import Ruleset
from huit.text import BadValue, message

_TYPE = Choice(tuple(ACTIONS))


@cache
def presets() -> dict[str, Preset]:
    return load_presets()


def rules_from(asked: Mapping[str, Any] | str | None) -> tuple[str, Ruleset]:
    """The preset's name, and the rules."""
    return _read_rules(_encoded({"preset": asked} if isinstance(asked, str) else asked or {}, "rules"))


def action_from(sent: Mapping[str, Any]) -> Action:
    return _read_action(_encoded(sent, "action"))


def _encoded(value: object, name: str) -> bytes:
    """A key for the memos. The value itself would not do, because in Python true equals 1."""
    try:
        return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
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
