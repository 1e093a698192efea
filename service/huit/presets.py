"""Presets: named rulesets, one file each. Every one is laid over `base`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huit import bundled, jsontext
from huit.rules.options import Options
from huit.rules.ruleset import Ruleset
from huit.text import ENGLISH, LANGUAGES, BadValue, Text, about, message, quoted, translated

BASE = "base"
NAME = re.compile(r"[a-z0-9_]{1,32}")

# The usual French scale, for a match that needs points under rules that count none.
FRENCH_POINTS = {"JK": 50, "8": 32, "A": 20, "K": 10, "Q": 10, "J": 10} | {str(n): n for n in (2, 3, 4, 5, 6, 7, 9, 10)}


@dataclass(frozen=True)
class Preset:
    name: str
    title: Text
    rules: Ruleset


def load_presets(extra_folder: Path | None = None) -> dict[str, Preset]:
    """The bundled presets, then the operator's, which replace those of the same name."""
    folders = [bundled.SEEDS / "presets", *([extra_folder] if extra_folder else [])]
    base = _read(folders[0] / f"{BASE}.json", {})
    presets = {BASE: base}
    for folder in folders:
        for path in sorted(folder.glob("[!.]*.json")):
            preset = _read(path, base.rules.options)
            presets[preset.name] = preset
    return presets


def preset_name(typed: str) -> str:
    return re.sub(r"[-\s]", "_", typed.strip().lower())


def resolve(presets: Mapping[str, Preset], asked: Mapping[str, Any]) -> tuple[str, Ruleset]:
    """The preset's name and the rules that `{"preset": ..., option: ...}` asks for."""
    options = dict(asked)
    typed = options.pop("preset", BASE)
    preset = presets.get(preset_name(typed)) if isinstance(typed, str) else None
    if preset is None:
        known = ", ".join(presets)
        raise BadValue(
            message("{typed} is not a preset; choose from {known}", typed=quoted(typed), known=known), "preset"
        )
    return preset.name, Ruleset.parse(preset.rules.options | options) if options else preset.rules


def are_house_rules(presets: Mapping[str, Preset], name: str, rules: Ruleset) -> bool:
    """Whether they differ from what the preset that they name has now."""
    return name not in presets or presets[name].rules.options != rules.options


def with_points(rules: Ruleset) -> Ruleset:
    return rules if rules.points is not None else Ruleset.parse(rules.options | {"points": FRENCH_POINTS})


def _read(path: Path, base: Options) -> Preset:
    name = preset_name(path.stem)
    try:
        if not NAME.fullmatch(name):
            raise BadValue(message("name the file with up to 32 letters, digits or _"))
        content = jsontext.parse(path.read_bytes())
        if not isinstance(content, dict) or content.keys() - {"title"} != {"options"}:
            raise BadValue(message('a preset has "options", and may have "title"'))
        titles = _titles(content.get("title"), name)
        if not isinstance(content["options"], dict):
            raise BadValue(message("must be an object"), "options")
        return Preset(name, titles, Ruleset.parse(base | content["options"]))
    except BadValue as error:
        raise BadValue(about(path, error.with_fields)) from None


def _titles(given: object, name: str) -> Text:
    """One text is looked up in the catalogues. Of several, a language that has none takes another's, or the name."""
    by_language = given if isinstance(given, dict) else {ENGLISH: given}
    if not all(isinstance(by_language.get(language), str | None) for language in LANGUAGES):
        raise BadValue(message('must be a text, or {"en": ..., "fr": ...}'), "title")
    titles = {code: title.strip() for code, title in by_language.items() if isinstance(title, str) and title.strip()}
    if isinstance(given, str) and titles:
        return message(titles[ENGLISH])
    fallback = next(filter(None, map(titles.get, [*LANGUAGES, *titles])), name)
    return translated({language: titles.get(language, fallback) for language in LANGUAGES})
