"""`huit` itself, which lists its subcommands, and `huit openapi`."""

import io
import sys

import click

from huit.cli.arena import arena
from huit.cli.db import db, erase, purge
from huit.cli.export_import import export, import_, tokens
from huit.cli.keys import keys
from huit.cli.play import play
from huit.cli.seed import seed
from huit.cli.serve import prepare, serve
from huit.cli.verify import replay, verify
from huit.cli.webhooks import webhooks


@click.group(
    commands=[
        *(serve, prepare, seed, verify, replay, arena, play),
        *(keys, webhooks, db, export, import_, tokens, purge, erase),
    ]
)
@click.version_option(package_name="huit")
def main() -> None:
    """A referee for 8 Américain. Settings come from HUIT_* environment variables."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name must not crash a console that cannot show it


@main.command()
def openapi() -> None:
    """Print the API's contract."""
    from huit.api.openapi import contract_yaml

    click.echo(contract_yaml().encode(), nl=False)
