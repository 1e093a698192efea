"""`huit keys`."""

import os

import click

from huit.cli.common import open_referee
from huit.record import times
from huit.text import printable, quoted

ROLES = ("app", "arbiter", "monitor")


@click.group()
def keys() -> None:
    """Manage API keys and the signing key."""


@keys.command()
@click.option("--role", required=True, type=click.Choice(ROLES, case_sensitive=False))
@click.option("--label", "--name", help="A reminder of who holds it.")
def create(role: str, label: str | None) -> None:
    """Issue an API key. It is shown once, alone on standard output."""
    with open_referee(create=True) as referee:
        key_id, key = referee.credentials.create_api_key(role, label and printable(label))
        if referee.database.is_sqlite:  # a mistyped folder would get a new database, and a key that works nowhere
            click.echo(f"Using {referee.settings.database_url}", err=True)
    click.echo(f"The {role} key {key_id} follows. It is stored hashed, and cannot be shown again.", err=True)
    click.echo(key)


@keys.command("list")
def list_keys() -> None:
    """List the API keys: id, role, creation, state and label."""
    with open_referee() as referee:
        for key in referee.keys.api_keys():
            state = "active" if key.revoked_at is None else "revoked"
            click.echo(
                f"{key.id}  {key.role:7}  {times.to_text(key.created_at)}  {state:7}  {key.label or ''}".rstrip()
            )


@keys.command()
@click.argument("key_id")
def revoke(key_id: str) -> None:
    """Revoke an API key, given its id or the key itself. It stops working at once, on every instance."""
    key_id = printable(key_id.strip()).removeprefix("huit_").partition("_")[0]
    with open_referee() as referee:
        if not referee.keys.revoke_api_key(key_id, times.now()):
            raise click.ClickException(f"no key has the id {quoted(key_id)}: see `huit keys list`")
    click.echo(f"Revoked {key_id}.")


@keys.command()
def rotate() -> None:
    """Replace the secret key, and so the signing key. Old records still verify, and tokens still work.

    With a key file, a new key is made and written to it. With HUIT_SECRET_KEY, give the new one in
    HUIT_NEW_SECRET_KEY. Then restart each instance.
    """
    from huit.referee import keyring

    with open_referee() as referee:
        key_id = keyring.rotate(referee.settings, referee.keys, os.environ.get("HUIT_NEW_SECRET_KEY", "").strip())
        how = " with the new key as HUIT_SECRET_KEY" if referee.settings.secret_key else ""
    click.echo(f"The signing key is now {key_id}. Restart each instance{how}: until then it signs with the old one.")
