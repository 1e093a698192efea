"""Presets: named rulesets, one file each. Every one is laid over `base`."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from huit import bundled, jsontext
from huit.record.terms import Terms
from huit.rules.cards import JOKER, RANK_OF
from huit.rules.describe import Difference, differences
from huit.rules.options import OPTIONS, Options
from huit.rules.readers import as_object, read_field
from huit.rules.ruleset import Ruleset
from huit.text import ENGLISH, LANGUAGES, BadValue, Text, about, message, printable, quoted, translated

BASE = "base"
NAME = re.compile(r"[a-z0-9_]{1,32}")

# The usual French scale, for a match that needs points when neither its rules nor its preset give any.
FACE_VALUES = {JOKER: 50, "A": 20, "K": 10, "Q": 10, "J": 10} | {str(n): n for n in range(2, 11)}
WILD_POINTS = 32


@dataclass(frozen=True)
class Preset:
    name: str
    title: Text
    rules: Ruleset
    match_points: dict[str, object] | None = None

    def with_points(self, rules: Ruleset) -> Ruleset:
        """These rules, which are the preset's or a variation of them, for a match that counts points."""
        return rules if rules.points is not None else Ruleset.parse(rules.options | {"points": self.scale_for(rules)})

    def scale_for(self, rules: Ruleset) -> dict[str, object]:
        """The points of each card, in such a match."""
        if rules.points is not None:
            return as_object(rules.options["points"])
        if self.match_points is None:
            return _french_scale(rules)
        return ({JOKER: FACE_VALUES[JOKER]} if JOKER in rules.pack else {}) | self.match_points

    def differences(self, rules: Ruleset, in_a_match: bool) -> list[Difference]:
        """How a variation differs from this preset. The scale that a match adds is no difference."""
        if in_a_match and self.rules.points is None:
            without_points = Ruleset.parse(rules.options | {"points": None})
            if self.with_points(without_points).options == rules.options:
                rules = without_points
        return differences(rules, self.rules)

    @cached_property
    def match_rules(self) -> Ruleset:
        return self.with_points(self.rules)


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


def operators_folder(environment: Mapping[str, str] = os.environ) -> Path | None:
    """The one that HUIT_PRESETS_DIR names. Raises BadValue."""
    typed = environment.get("HUIT_PRESETS_DIR", "").strip()
    folder = Path(os.path.expanduser(typed)) if typed else None  # noqa: PTH111 (Path's own raises for an unknown user)
    if folder and not folder.is_dir():
        raise BadValue(message("HUIT_PRESETS_DIR is not a folder: {folder}", folder=printable(str(folder))))
    return folder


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


def are_house_rules(presets: Mapping[str, Preset], terms: Terms) -> bool:
    """Whether they differ from what the preset that they name has now. The scale that a match adds is no difference."""
    preset, options = presets.get(terms.preset), terms.rules.options
    if preset is None:
        return True
    return options != preset.rules.options and not (terms.match and options == preset.match_rules.options)


def _french_scale(rules: Ruleset) -> dict[str, object]:
    scale: dict[str, object] = dict(FACE_VALUES)
    for name, effect in as_object(rules.options["effects"]).items():  # a rank, or an exact card that overrides its rank
        if effect.get("wild") and name != JOKER:
            scale[name] = WILD_POINTS
        elif any(RANK_OF[card] == RANK_OF.get(name) for card in rules.wild_cards):
            scale[name] = FACE_VALUES[RANK_OF[name]]
    return scale


def _read(path: Path, base: Options) -> Preset:
    name = preset_name(path.stem)
    try:
        if not NAME.fullmatch(name):
            raise BadValue(message("name the file with up to 32 letters, digits or _"))
        content = jsontext.parse(path.read_bytes())
        if not isinstance(content, dict) or content.keys() - {"title", "match_points"} != {"options"}:
            raise BadValue(message('a preset has "options", and may have "title" and "match_points"'))
        titles = _titles(content.get("title"), name)
        if not isinstance(content["options"], dict):
            raise BadValue(message("must be an object"), "options")
        match_points = read_field("match_points", OPTIONS["points"], content.get("match_points"))
        return Preset(name, titles, Ruleset.parse(base | content["options"]), match_points)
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
