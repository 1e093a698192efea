"""Presets: named rulesets, one file each. Every one is laid over `base`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huit import bundled, jsontext
from huit.rules.ruleset import Ruleset
from huit.text import BadValue, Text, quoted

BASE = "base"
NAME = re.compile(r"[a-z0-9_]{1,32}")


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
            f"{quoted(typed)} is not a preset; choose from {known}",
            f"{quoted(typed)} n'est pas une variante ; choisissez parmi {known}",
            "preset",
        )
    return preset.name, Ruleset.parse(preset.rules.options | options) if options else preset.rules


def _read(path: Path, base: dict[str, Any]) -> Preset:
    name = preset_name(path.stem)
    try:
        if not NAME.fullmatch(name):
            raise BadValue("name the file with up to 32 letters, digits or _", "nom de fichier invalide")
        content = jsontext.parse(path.read_bytes())
        if not isinstance(content, dict) or content.keys() - {"title"} != {"options"}:
            raise BadValue('a preset has "options", and may have "title"', 'une variante a "options" et "title"')
        titles = _titles(content.get("title"), name)
        if not isinstance(content["options"], dict):
            raise BadValue("must be an object", "doit être un objet", "options")
        return Preset(name, titles, Ruleset.parse(base | content["options"]))
    except BadValue as error:
        raise BadValue(f"{path}: {error}", f"{path} : {error.text.fr}") from None


def _titles(given: Any, name: str) -> Text:
    """A language that has no title takes another's, or the preset's name."""
    by_language = given if isinstance(given, dict) else {"en": given}
    by_language = {code: title.strip() if isinstance(title, str) else title for code, title in by_language.items()}
    english, french = by_language.get("en"), by_language.get("fr")
    if not (isinstance(english, str | None) and isinstance(french, str | None)):
        raise BadValue('must be a text, or {"en": ..., "fr": ...}', "doit être un texte", "title")
    other = next((title for title in by_language.values() if title and isinstance(title, str)), name)
    return Text(english or french or other, french or english or other)
