"""The gettext catalogues. English is in the code, and each other language is one file here, such as `fr.po`."""

import gettext
import io
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = Path(__file__).parent
ENGLISH = "en"
LANGUAGES: tuple[str, ...] = (ENGLISH, *sorted(path.stem for path in FOLDER.glob("[a-z]*.po")))


def read_catalogue(language: str) -> "Catalog":
    from babel.messages.pofile import read_po  # slow to load, and English does without it

    with (FOLDER / f"{language}.po").open(encoding="utf-8-sig") as file:
        return read_po(file, locale=language, abort_invalid=True)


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
    write_mo(compiled, read_catalogue(language))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
