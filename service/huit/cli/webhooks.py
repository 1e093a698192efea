"""`huit webhooks`. Only the operator sets a URL, so no caller of the API can make the server call anywhere."""

import click

from huit import times
from huit.cli.common import open_referee
from huit.cli.keys import find_app


@click.group()
def webhooks() -> None:
    """Send each app's feed of events to a URL."""


@webhooks.command("set")
@click.argument("app_key_id")
@click.argument("url")
def set_webhook(app_key_id: str, url: str) -> None:
    """Post an app's events to URL from now on, and print the secret that signs them.

    APP_KEY_ID is any of the app's keys, or its id. Setting it again loses no event, and gives a new secret. The old
    one signs too, for a day.
    """
    from huit.referee.webhooks import set_webhook
    from huit.server.webhook_client import read_url

    try:
        target = read_url(url)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="URL") from None
    with open_referee() as referee:
        app_id = find_app(referee, app_key_id)
        secret, replaces = set_webhook(referee, app_id, target.url)
    start = (
        "goes on where it was, and its old secret signs too for a day" if replaces else "gets what happens from now on"
    )
    click.echo(f"The webhook of app {app_id} {start}. The secret follows, and is not shown again.", err=True)
    click.echo(secret)


@webhooks.command("list")
def list_webhooks() -> None:
    """List the webhooks: app, URL, lag in events, and last error."""
    from huit.referee.webhooks import lag_of
    from huit.server.webhook_client import read_url

    with open_referee() as referee:
        for webhook in referee.store.webhooks.all():
            url = read_url(webhook.url)
            shown = url._replace(auth="***") if url.auth else url
            next_try = times.to_text(webhook.not_before)
            state = f"failing ({webhook.failures} in a row), next try {next_try}" if webhook.failures else "ok"
            if webhook.stopped:
                state = "stopped (the receiver is gone: `huit webhooks set` starts it again)"
            error = f"{times.to_text(webhook.error_at)} {webhook.error}" if webhook.error_at else "none"
            click.echo(f"{webhook.app_id}  {shown}  lag {lag_of(referee, webhook)}  {state}  last error: {error}")


@webhooks.command()
@click.argument("app_key_id")
def remove(app_key_id: str) -> None:
    """Stop posting an app's events. Its feed stays."""
    with open_referee() as referee:
        app_id = find_app(referee, app_key_id)
        if not referee.store.webhooks.remove(app_id):
            raise click.ClickException(f"app {app_id} has no webhook: see `huit webhooks list`")
    click.echo(f"Removed the webhook of app {app_id}.")
