"""The gettext catalogues. English is in the code, and each other language is one file here, such as `fr.po`."""

import gettext
import io
import json
import logging
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from huit import bundled

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

FOLDER = Path(__file__).parent
ENGLISH = "en"

_CODES = {path.stem for path in FOLDER.glob("*.po") if re.fullmatch("[a-z]{2,3}", path.stem)}
LANGUAGES: tuple[str, ...] = (ENGLISH, *sorted(_CODES - {ENGLISH}))


class BadCatalogue(Exception):
    """The message names the file, and says what is wrong with it."""


def read_catalogue(language: str) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po  # slow to load, and English does without it

    path = FOLDER / f"{language}.po"
    try:
        text = path.read_text("utf-8-sig")
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if line.startswith(("msg", '"')) and not line.endswith('"'):  # Babel would drop its last letter
                raise ValueError(f"line {number} has no closing quote")
        return read_po(io.StringIO(text), locale=language, abort_invalid=True)
    except UnicodeDecodeError:
        raise BadCatalogue(f"{path}: save it as UTF-8") from None
    except (OSError, ValueError, PoFileError) as error:
        raise BadCatalogue(f"{path}: {error}") from None


def catalogue_to_serve(language: str) -> "Catalog":
    """One that cannot be read counts as empty, so that its readers get English and nobody gets an error."""
    from babel.messages import Catalog

    try:
        return Catalog(language) if language == ENGLISH else read_catalogue(language)
    except BadCatalogue as error:
        logging.getLogger(__name__).warning("A catalogue is left out. %s", error)
        return Catalog(language)


def forms_of(text: str | Sequence[str] | None) -> list[str]:
    """A message's English or its translation, of which one that counts something has several."""
    return [text] if isinstance(text, str) else list(text or [""])


@cache
def translations(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that there is no build step to forget. What is not translated stays English."""
    if language == ENGLISH or language not in LANGUAGES:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo

    compiled = io.BytesIO()
    write_mo(compiled, catalogue_to_serve(language))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def catalogues_script() -> str:
    """For the pages. It has every language at once, so that a page can change language while it is offline."""
    members = "".join(f"  {json.dumps(code)}: {_as_script(code, catalogue_to_serve(code))},\n" for code in LANGUAGES)
    return f"export const VERSION = {json.dumps(bundled.version())};\nexport default {{\n{members}}};\n"


def _as_script(language: str, catalogue: "Catalog") -> str:
    name = ((catalogue.locale and catalogue.locale.display_name) or language).capitalize()
    messages = {_key(message): forms_of(message.string) for message in catalogue if _is_for_pages(message)}
    # gettext writes the choice of a plural form in C, which reads the same in JavaScript.
    plural = f"(n) => Number({catalogue.plural_expr})"
    return f"{{ name: {json.dumps(name)}, plural: {plural}, messages: {json.dumps(messages, ensure_ascii=False)} }}"


def _is_for_pages(message: "Message") -> bool:
    files = [file for file, _ in message.locations] or ["web/"]  # a catalogue written by hand may name none
    is_translated = bool(message.id) and all(forms_of(message.string)) and not message.fuzzy
    return is_translated and any(file.startswith("web/") for file in files)


def _key(message: "Message") -> str:
    english = forms_of(message.id)[0]
    return f"{message.context}\x04{english}" if message.context else english
