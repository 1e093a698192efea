"""The `huit` command. Each subcommand imports what it needs when it runs, so that `verify` starts quickly."""

import io
import sys

import click

from huit.cli.arena import arena
from huit.cli.audit import replay, verify
from huit.cli.keys import keys
from huit.cli.maintenance import db, erase, purge
from huit.cli.openapi import openapi
from huit.cli.seed import seed
from huit.cli.serve import prepare, serve
from huit.cli.travel import export, import_, tokens
from huit.cli.webhooks import webhooks


@click.group(
    commands=[
        serve,
        prepare,
        seed,
        verify,
        replay,
        arena,
        keys,
        webhooks,
        db,
        export,
        import_,
        tokens,
        purge,
        erase,
        openapi,
    ]
)
@click.version_option(package_name="huit")
def main() -> None:
    """A referee for 8 Américain. Settings come from HUIT_* environment variables."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name must not crash a console that cannot show it
