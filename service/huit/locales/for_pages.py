"""The catalogues, as a script for the pages."""

import json
from functools import cache

from babel.messages import Catalog, Message

from huit import bundled
from huit.locales import LANGUAGES, catalogue_to_serve, forms_of


@cache
def catalogues_script() -> str:
    """Every language at once, so that a page that has lost its connection can still change language."""
    members = "".join(f"  {json.dumps(code)}: {_as_script(code, catalogue_to_serve(code))},\n" for code in LANGUAGES)
    return f"export const VERSION = {json.dumps(bundled.version())};\nexport default {{\n{members}}};\n"


def _as_script(language: str, catalogue: Catalog) -> str:
    name = ((catalogue.locale and catalogue.locale.display_name) or language).capitalize()
    messages = {_key(message): forms_of(message.string) for message in catalogue if _is_for_pages(message)}
    # gettext writes the choice of a plural form in C, which reads the same in JavaScript.
    plural = f"(n) => Number({catalogue.plural_expr})"
    return f"{{ name: {json.dumps(name)}, plural: {plural}, messages: {json.dumps(messages, ensure_ascii=False)} }}"


def _is_for_pages(message: Message) -> bool:
    files = [file for file, _ in message.locations] or ["web/"]  # a catalogue written by hand may name none
    is_translated = bool(message.id) and all(forms_of(message.string)) and not message.fuzzy
    return is_translated and any(file.startswith("web/") for file in files)


def _key(message: Message) -> str:
    english = forms_of(message.id)[0]
    return f"{message.context}\x04{english}" if message.context else english
