"""`huit openapi`."""

import click


@click.command()
def openapi() -> None:
    """Print the API's contract."""
    from huit.api.openapi import contract_yaml

    click.echo(contract_yaml().encode(), nl=False)
