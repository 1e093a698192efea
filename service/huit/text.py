"""Words for people. They are written in English where they arise, and translated only when they are said."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from huit import locales

Language = str  # a code, such as "fr"
ENGLISH: Language = locales.ENGLISH
LANGUAGES: tuple[Language, ...] = locales.LANGUAGES

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Text:
    """Words that can be said in any language. The code makes them with `message`; this takes each version as given."""

    def __init__(self, en: str, fr: str | None = None, **others: str) -> None:
        self._versions = {ENGLISH: en, "fr": fr or en, **others}

    def say(self, language: Language) -> str:
        return self._versions.get(language, self._versions[ENGLISH])

    @property
    def en(self) -> str:
        return self.say(ENGLISH)

    @property
    def fr(self) -> str:
        return self.say("fr")

    def __eq__(self, other: object) -> bool:
        """By the two released languages, so that adding a third changes no comparison."""
        return isinstance(other, Text) and self.en == other.en and self.fr == other.fr

    def __hash__(self) -> int:
        return hash(self.en)

    def __repr__(self) -> str:
        return f"Text({self.en!r})"


class Composed(Text):
    """Worked out for a language when it is asked for."""

    def __init__(self, compose: Callable[[Language], str]) -> None:
        self._compose = compose

    def say(self, language: Language) -> str:
        return self._compose(language)

    def __reduce__(self) -> tuple[Callable[[], Text], tuple[()]]:
        # A function cannot be sent to another process, but what it says can.
        return partial(Text, **{language: self.say(language) for language in LANGUAGES}), ()


def message(english: str, /, **facts: object) -> Text:
    """`english` is the key to the catalogues. Each `{name}` in it takes that fact, which may itself be a Text."""
    return Composed(lambda language: _fill(locales.translations(language).gettext(english), facts, language))


def counted(one: str, several: str, count: int, /, **facts: object) -> Text:
    """A message whose form depends on `{count}`."""
    form = Composed(lambda language: locales.translations(language).ngettext(one, several, count))
    return filled(form, {"count": count, **facts})


def in_context(context: str, english: str, /) -> Text:
    """A message that its English alone does not explain to a translator."""
    return Composed(lambda language: locales.translations(language).pgettext(context, english))


def filled(template: Text, facts: Mapping[str, object]) -> Text:
    """For a message that was written before its facts were known."""
    return Composed(lambda language: _fill(template.say(language), facts, language))


def raw_or_words(raw: str, words: Text) -> Text:
    """An API's code or a library's message, which only a reader of English is given as it is."""
    return Composed(lambda language: raw if language == ENGLISH else words.say(language))


def joined(parts: Iterable[Text | None], between: str | Text = " ") -> Text:
    kept = [part for part in parts if part]
    return Composed(lambda language: _said(between, language).join(part.say(language) for part in kept))


def listed(parts: Sequence[Text], *, either: bool = False) -> Text:
    """`a, b and c`, or `a, b or c`."""
    if len(parts) == 1:
        return parts[0]
    form = message("{others} or {last}") if either else message("{others} and {last}")
    return filled(form, {"others": joined(parts[:-1], ", "), "last": parts[-1]})


def about(subject: object, cause: Text) -> Text:
    return message("{subject}: {cause}", subject=subject, cause=cause)


class BadValue(ValueError):
    """Input that cannot be used. `fields` names the parts at fault, as dotted paths."""

    def __init__(self, text: Text, *fields: str) -> None:
        self.text = text
        self.fields = fields
        super().__init__(self.with_fields.en)

    def __reduce__(self) -> tuple[type["BadValue"], tuple[object, ...]]:
        return BadValue, (self.text, *self.fields)  # so that it can leave a pool's worker

    @property
    def with_fields(self) -> Text:
        return about(", ".join(self.fields), self.text) if self.fields else self.text

    def under(self, parent: str) -> "BadValue":
        fields = [f"{parent}.{field}" for field in self.fields] or [parent]
        return BadValue(self.text, *fields)


def printable(text: str) -> str:
    """Escape whatever could steer a terminal or break a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(value: object) -> str:
    """A short, harmless echo of what someone typed."""
    text = printable(str(value)[:41])
    text = f"{text[:40]}…" if len(text) > 40 else text
    return f'"{text}"' if isinstance(value, str) else text


def _fill(template: str, facts: Mapping[str, object], language: Language) -> str:
    """In one pass, so that braces in a user's text stay text. Those that name no fact stay too."""
    return PLACEHOLDER.sub(lambda found: _said(facts.get(found[1], found[0]), language), template)


def _said(fact: object, language: Language) -> str:
    return fact.say(language) if isinstance(fact, Text) else str(fact)
