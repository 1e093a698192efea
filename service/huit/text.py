"""Words for people. They are written in English where they arise, and translated only when they are said."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from huit import bundled, locales

Language = str  # a code, such as "fr"
ENGLISH: Language = locales.ENGLISH
LANGUAGES: tuple[Language, ...] = locales.LANGUAGES

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Text:
    """Words that can be said in any language. They are worked out for one only when it is asked for."""

    def __init__(self, say: Callable[[Language], str]) -> None:
        self.say = say

    @property
    def en(self) -> str:
        return self.say(ENGLISH)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and all(self.say(language) == other.say(language) for language in LANGUAGES)

    def __hash__(self) -> int:
        return hash(self.en)

    def __repr__(self) -> str:
        return f"Text({self.en!r})"

    def __reduce__(self) -> tuple[object, ...]:
        # A function cannot be sent to another process, but what it says can.
        return translated, ({language: self.say(language) for language in LANGUAGES},)


def verbatim(words: str) -> Text:
    """The same in every language, as a name or a number is."""
    return Text(lambda language: words)


def translated(by_language: Mapping[Language, str]) -> Text:
    """For words that come with their own translations, and so are in no catalogue."""
    return Text(lambda language: by_language.get(language, by_language[ENGLISH]))


def message(english: str, /, **facts: object) -> Text:
    """`english` is the key to the catalogues. Each `{name}` in it takes that fact, which may itself be a Text."""
    return Text(lambda language: _fill(locales.translations(language).gettext(english), facts, language))


def counted(one: str, several: str, count: int, /, **facts: object) -> Text:
    """A message whose form depends on `{count}`."""
    form = Text(lambda language: locales.translations(language).ngettext(one, several, count))
    return filled(form, {"count": count, **facts})


def in_context(context: str, english: str, /) -> Text:
    """A message that its English alone does not explain to a translator."""
    return Text(lambda language: locales.translations(language).pgettext(context, english))


def filled(template: Text, facts: Mapping[str, object]) -> Text:
    """For a message that was written before its facts were known."""
    return Text(lambda language: _fill(template.say(language), facts, language))


def raw_or_words(raw: str, words: Text) -> Text:
    """An API's code or a library's message, which only a reader of English is given as it is."""
    return Text(lambda language: raw if language == ENGLISH else words.say(language))


def joined(parts: Iterable[Text | None], between: str | Text = " ") -> Text:
    kept = [part for part in parts if part]
    return Text(lambda language: _said(between, language).join(part.say(language) for part in kept))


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


def needs_a_later_huit(why: Text) -> Text:
    return message("{why}: upgrade Huit to a version later than {version}", why=why, version=bundled.version())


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
