"""`python -m huit.locales [LANGUAGE]...` brings every catalogue in line with the code, and starts any that is new."""

import click
from babel import Locale, UnknownLocaleError
from babel.messages import Catalog

from huit.locales import ENGLISH, FOLDER, LANGUAGES, BadCatalogue, read_catalogue
from huit.locales.updating import faults, updated, written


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


update()
