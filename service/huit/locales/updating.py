"""Holding a catalogue against the messages that the code has today."""

import io
from collections.abc import Iterator

from babel.messages import Catalog
from babel.messages.pofile import write_po

from huit.locales import forms_of
from huit.locales.finding import find_messages
from huit.text import PLACEHOLDER

# Babel's own would add dates, which change at each run, and blanks for names.
_HEADER = r"""# Translate each msgid into its msgstr, and leave every {{placeholder}} as it is.
# After a change to the English, run `make messages`.
msgid ""
msgstr ""
"Language: {language}\n"
"Plural-Forms: {plurals}\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


def updated(catalogue: Catalog) -> Catalog:
    """It gains the new messages, and loses those that are gone. A reworded one keeps its translation, as `fuzzy`."""
    template = Catalog()
    for file, (english, plural, context) in find_messages():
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
