"""Sentences for people, in both of Huit's languages."""

from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "fr"]
LANGUAGES: tuple[Language, ...] = ("en", "fr")


@dataclass(frozen=True, slots=True)
class Text:
    en: str
    fr: str

    def say(self, language: Language) -> str:
        return self.fr if language == "fr" else self.en


class BadValue(ValueError):
    """Input that cannot be used. `fields` names the parts at fault, as dotted paths."""

    def __init__(self, en: str, fr: str, *fields: str) -> None:
        super().__init__(f"{', '.join(fields)}: {en}" if fields else en)
        self.text = Text(en, fr)
        self.fields = fields

    def under(self, parent: str) -> "BadValue":
        fields = [f"{parent}.{field}" for field in self.fields] or [parent]
        return BadValue(self.text.en, self.text.fr, *fields)


def printable(text: str) -> str:
    """Escape whatever could steer a terminal or break a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(value: object) -> str:
    """A short, harmless echo of what someone typed."""
    text = printable(str(value)[:41])
    text = f"{text[:40]}…" if len(text) > 40 else text
    return f'"{text}"' if isinstance(value, str) else text
