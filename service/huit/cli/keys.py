"""`huit keys`."""

import os
from typing import TYPE_CHECKING

import click

from huit import times
from huit.cli.common import open_referee, open_store, tell
from huit.text import printable, quoted

if TYPE_CHECKING:
    from huit.referee.referee import Referee
    from huit.storage.keys import ApiKey, KeyRole

ROLES = ("app", "arbiter", "monitor")


@click.group()
def keys() -> None:
    """Manage API keys and the signing key."""


@keys.command()
@click.option("--role", required=True, type=click.Choice(ROLES, case_sensitive=False))
@click.option("--label", "--name", help="A reminder of who holds it.")
@click.option("--app", help="For an arbiter of one app's games alone: that app's id, or one of its keys.")
def create(role: "KeyRole", label: str | None, app: str | None) -> None:
    """Issue an API key. It is shown once, alone on standard output."""
    if app is not None and role != "arbiter":
        raise click.UsageError("--app goes only with --role arbiter")
    with open_referee(create=app is None) as referee:
        only_app = None if app is None else find_app(referee, app)  # an empty one must not give every game
        key_id, key = referee.credentials.create_api_key(role, label and printable(label), only_app=only_app)
        if referee.store.database.is_sqlite:  # a mistyped folder would get a new database, and a key that works nowhere
            click.echo(f"Using {referee.store.database.label}", err=True)
    click.echo(f"The {role} key {key_id} follows. It is stored hashed, and cannot be shown again.", err=True)
    click.echo(key)


@keys.command()
@click.argument("key_id")
def replace(key_id: str) -> None:
    """Issue another key for the same holder and role, given the id of one of theirs, revoked or not.

    Both work until one is revoked. An app keeps its games, its idempotency keys, its feed and its webhook.
    """
    with open_referee() as referee:
        old = _find_key(referee, key_id)
        new_id, key = referee.credentials.create_api_key(old.role, old.label, old.holder_id, old.only_app)
    reminder = "" if old.revoked_at else f" The old one works until you run `huit keys revoke {old.id}`."
    click.echo(f"The {old.role} key {new_id} follows, and cannot be shown again.{reminder}", err=True)
    click.echo(key)


@keys.command("list")
def list_keys() -> None:
    """List the API keys: id, role, creation, state and label. A replacement also names its holder's first key."""
    with open_referee() as referee:
        for key in referee.store.keys.api_keys():
            state = "active" if key.revoked_at is None else "revoked"
            holder = f"(holder {key.holder_id})" if key.holder_id != key.id else None
            label = " ".join(filter(None, [key.label, holder, key.only_app and f"(only for app {key.only_app})"]))
            line = f"{key.id}  {key.role:7}  {times.to_text(key.created_at)}  {state:7}  {label}"
            click.echo(printable(line).rstrip())  # an import may have brought the label


@keys.command()
@click.argument("key_id")
def revoke(key_id: str) -> None:
    """Revoke an API key, given its id or the key itself. It stops working at once, on every instance."""
    with open_referee() as referee:
        key = _find_key(referee, key_id)
        referee.store.keys.revoke_api_key(key.id, times.now())
        was_last = all(other.revoked_at for other in referee.store.keys.api_keys() if other.holder_id == key.holder_id)
        has_webhook = any(webhook.app_id == key.holder_id for webhook in referee.store.webhooks.all())
    click.echo(f"Revoked {key.id}.")
    if was_last and key.role == "app":
        click.echo(f"It was its app's last key. To give the app its games back: huit keys replace {key.id}", err=True)
        if has_webhook:
            click.echo(f"Its webhook goes on. To end it: huit webhooks remove {key.id}", err=True)


def _find_key(referee: "Referee", typed: str) -> "ApiKey":
    """By its id, or by the key itself."""
    key_id = printable(typed.strip().lower()).removeprefix("huit_").partition("_")[0]
    if key := referee.store.keys.api_key(key_id):
        return key
    raise click.ClickException(f"no key has the id {quoted(key_id)}: see `huit keys list`")


def find_app(referee: "Referee", typed: str) -> str:
    """Its id, given any of its keys or their ids."""
    key = _find_key(referee, typed)
    if key.role != "app":
        raise click.ClickException(f"{key.id} is a key for the role {key.role}, and not an app's")
    return key.holder_id


@keys.command()
def rotate() -> None:
    """Replace the secret key, and so the signing key. Old records still verify, and tokens still work.

    With a key file, a new key is written to it, and the old one is kept beside it. With HUIT_SECRET_KEY, give the
    new one in HUIT_NEW_SECRET_KEY. Then restart each instance.
    """
    from huit.access import keyring

    with open_referee() as referee:
        key_id = keyring.rotate(referee.settings, referee.store.keys, os.environ.get("HUIT_NEW_SECRET_KEY", "").strip())
        how = " with the new key as HUIT_SECRET_KEY" if referee.settings.secret_key else ""
    click.echo(f"Using {referee.store.database.label}", err=True)
    click.echo(f"The signing key is now {key_id}. Restart each instance{how}: until then it signs with the old one.")


@keys.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
def reset(yes: bool) -> None:
    """Start a new secret key, when the old one is lost for good. No instance may be running.

    Games, API keys and the old public keys stay, so old records still verify. Every token and invite stops working,
    and the seats that need a new token are listed, a game on each line.

    The new key is HUIT_SECRET_KEY if that is set. Otherwise it is the key file, which is made if it is missing.
    """
    from huit.access import keyring
    from huit.referee.background.presence import require_nobody
    from huit.referee.referee import Referee
    from huit.storage.keys import Keys
    from huit.storage.workers import Workers

    with open_store() as (settings, database):
        secret = keyring.successor_of_lost_key(settings, Keys(database))
        source = "HUIT_SECRET_KEY" if settings.secret_key else settings.data_dir / keyring.KEY_FILE
        if not yes:
            click.echo(f"The new secret key of {database.label} will be the one in {source}.", err=True)
            click.confirm("Every token will stop working, even if the old key is found. Go on?", abort=True, err=True)
        workers = Workers(database)
        require_nobody(workers, tell)
        keyring.reset(settings, Keys(database), secret)
        workers.shut_out_all_others()  # one that was only paused would give out tokens under the old key
        referee = Referee(settings, database)
        for game_id in referee.store.games.ids(only_unfinished=True):
            click.echo(f"{game_id}: {_what_it_needs(referee, game_id)}")
        for webhook in referee.store.webhooks.all():
            click.echo(f"The webhook of app {webhook.app_id} needs a new secret: see `huit webhooks set`.", err=True)
    click.echo(
        f"The signing key is now {referee.keyring.signer.key_id}, and its secret is in {source}: keep a copy.\n"
        "Start Huit. Then, with an arbiter's key or the game's app's, replace the token of each seat listed above:\n"
        "  POST /v1/games/GAME/seats/SEAT/token\n"
        "`huit keys create --role arbiter` gives such a key.",
        err=True,
    )


def _what_it_needs(referee: "Referee", game_id: str) -> str:
    from huit.storage import Damaged

    try:
        saved = referee.store.games.load(game_id)
    except Damaged:
        return "damaged; see `huit db check`"
    if saved is None:
        return "purged meanwhile"
    if saved.game.open_seats and not saved.game.is_between_deals:
        return f"a new invite and tokens, from `huit tokens {game_id}`"
    seats = ", ".join(str(seat) for seat in range(len(saved.names)) if saved.game.has_a_token(seat))
    return f"new tokens for seats {seats}" + (f" (app {saved.app_id})" if saved.app_id else "")
