"""`huit serve`."""

import subprocess
import sys

import click

from huit.cli.common import read_settings
from huit.settings import CannotStart


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1, 256), help="One for each core.")
def serve(host: str, port: int, workers: int) -> None:
    """Migrate the database, then serve the API and the pages."""
    from huit.server.master import Master

    settings = read_settings()
    prepare_apart()
    Master(settings, host, port, workers).run()


def prepare_apart() -> None:
    """In a process of its own, because the workers must import the database driver only after gevent's patch."""
    if failed := subprocess.run([sys.executable, "-P", "-m", "huit", "prepare"], check=False).returncode:
        sys.exit(failed)


@click.command(hidden=True)
def prepare() -> None:
    """What `serve` runs before it starts its workers."""
    from huit.logs import configure_logs, make_stderr_lossy
    from huit.referee import startup

    settings = read_settings()
    make_stderr_lossy()
    configure_logs()
    try:
        with startup.explained(settings):
            startup.prepare(settings)
    except CannotStart as error:
        raise click.ClickException(str(error)) from None
