"""`python -m huit.locales.update [LANGUAGE]...` brings every catalogue in line with the code, and starts a new one.

Babel's own extractors pass over a message that stands among the arguments of another, so these are ours.
"""

import ast
import io
import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

import click
from babel import Locale, UnknownLocaleError
from babel.messages import Catalog
from babel.messages.pofile import write_po

from huit import bundled
from huit.locales import ENGLISH, FOLDER, LANGUAGES, BadCatalogue, forms_of, read_catalogue
from huit.text import PLACEHOLDER

PACKAGE = Path(__file__).parents[1]

# Each function that marks a message, in Python or in a page's script, and the names of its first arguments.
_MARKERS = {
    "message": ("english",),
    "say": ("english",),
    "phrase": ("english",),
    "later": ("english",),
    "counted": ("english", "plural"),
    "in_context": ("context", "english"),
    "inContext": ("context", "english"),
}
_JS_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_JS_CALL = re.compile(rf"(?<![\w.])({'|'.join(_MARKERS)})\(\s*({_JS_STRING})(?:,\s*({_JS_STRING}))?")

# Babel's own would add dates, which change at each run, and blanks for names.
_HEADER = r"""# Translate each msgid into its msgstr, and leave every {{placeholder}} as it is.
# After a change to the English, run `make messages`.
msgid ""
msgstr ""
"Language: {language}\n"
"Plural-Forms: {plurals}\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


class Found(NamedTuple):
    english: str
    plural: str | None = None
    context: str | None = None


def _find_messages() -> Iterator[tuple[str, Found]]:
    """Each message, after the name of a file that has it."""
    for pattern, find in (("*.py", in_python), ("*.js", in_script), ("*.html", in_page)):
        for path in sorted(PACKAGE.rglob(pattern)):
            yield from ((path.relative_to(PACKAGE).as_posix(), found) for found in find(path.read_text("utf-8")))
    for path in sorted((bundled.SEEDS / "presets").glob("*.json")):
        if isinstance(title := json.loads(path.read_bytes()).get("title"), str):
            yield f"seeds/presets/{path.name}", Found(title)


def in_python(source: str) -> Iterator[Found]:
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call:
            case ast.Call(ast.Name(marker), [ast.JoinedStr(), *_]) if marker in _MARKERS:
                raise ValueError(f"{ast.unparse(call)} cannot be translated: give its facts as keywords")
            case ast.Call(ast.Name(marker), [ast.Constant(), *_]) if marker in _MARKERS:
                yield _found(marker, [ast.literal_eval(argument) for argument in call.args[: len(_MARKERS[marker])]])


def in_script(source: str) -> Iterator[Found]:
    for marker, *strings in _JS_CALL.findall(source):
        yield _found(marker, [ast.literal_eval(string) for string in strings if string])


def in_page(source: str) -> Iterator[Found]:
    page = _Page()
    page.feed(source)
    return map(Found, page.messages)


def _found(marker: str, strings: list[str]) -> Found:
    return Found(**dict(zip(_MARKERS[marker], strings, strict=False)))


class _Page(HTMLParser):
    """`data-say` marks an element's text, and `data-say-label` its `aria-label`."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []
        self._text_is_next = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self._text_is_next = "data-say" in attributes
        if "data-say-label" in attributes:
            self.messages.append(attributes["aria-label"] or "")

    def handle_data(self, data: str) -> None:
        if self._text_is_next:
            self.messages.append(data)
        self._text_is_next = False


def updated(catalogue: Catalog) -> Catalog:
    """It gains the new messages, and loses those that are gone. A reworded one keeps its translation, as `fuzzy`."""
    template = Catalog()
    for file, (english, plural, context) in _find_messages():
        template.add((english, plural) if plural else english, locations=[(file, 0)], context=context)
    catalogue.update(template)
    return catalogue


def written(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    write_po(file, catalogue, width=120, omit_header=True, ignore_obsolete=True, include_lineno=False)
    header = _HEADER.format(language=catalogue.locale_identifier, plurals=catalogue.plural_forms)
    return header.encode() + file.getvalue().rstrip() + b"\n"


def faults(catalogue: Catalog) -> Iterator[str]:
    """Each message whose translation is for an older wording or has other placeholders, or else is missing."""
    for message in sorted(catalogue, key=lambda message: not all(forms_of(message.string))):
        english, said = forms_of(message.id), forms_of(message.string)
        if not message.id:
            continue  # the header
        if not all(said):
            yield f"  not translated: {english[0]}"
        elif message.fuzzy:
            yield f"  to check, then take off its `fuzzy` mark: {english[0]}"
        elif _placeholders(said) != _placeholders(english):
            yield f"  its placeholders differ: {english[0]}"


def _placeholders(forms: list[str]) -> set[str]:
    return {name for form in forms for name in PLACEHOLDER.findall(form)}


@click.command()
@click.argument("new_languages", metavar="[LANGUAGE]...", nargs=-1)
def update(new_languages: tuple[str, ...]) -> None:
    """Update the catalogues. A LANGUAGE, such as de, gets one if it has none."""
    for language in dict.fromkeys([*LANGUAGES, *map(_read_language, new_languages)]):
        if language == ENGLISH:
            continue
        try:
            catalogue = updated(read_catalogue(language) if language in LANGUAGES else Catalog(language, fuzzy=False))
        except BadCatalogue as error:
            raise click.ClickException(str(error)) from None
        path = FOLDER / f"{language}.po"
        path.write_bytes(written(catalogue))
        found = list(faults(catalogue))
        click.echo("\n".join([f"{path}: {len(catalogue)} messages, {len(found)} to put right", *found[:20]]))


def _read_language(typed: str) -> str:
    try:
        return Locale.parse(typed.replace("-", "_")).language
    except (ValueError, UnknownLocaleError):
        raise click.BadParameter(f"{typed} is not the code of a language, such as de or es") from None


if __name__ == "__main__":
    update()
