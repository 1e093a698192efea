"""`huit seed`."""

from typing import TYPE_CHECKING, Any

import click

from huit import bundled, jsontext
from huit.cli.common import open_referee

if TYPE_CHECKING:
    from huit.referee.referee import Referee
    from huit.referee.views import ShownGame


@click.command()
@click.option("--url", default="http://127.0.0.1:8000", show_default=True, help="Where the server is, for the hints.")
def seed(url: str) -> None:
    """Play the sample games into the database, and say how to look at them."""
    with open_referee(create=True) as referee:
        url = url.rstrip("/").removesuffix(referee.settings.url_prefix) + referee.settings.url_prefix
        for path in sorted((bundled.SEEDS / "games").glob("*.json")):
            sample = jsontext.parse(path.read_bytes())
            game, tokens = _play(referee, sample)
            address = f"{url}/v1/games/{game['id']}"
            click.echo(f"{sample['title']} ({game['status']}, ply {game['ply']}):")
            if game["turn"] is None:
                click.echo(f"  curl -s {address}/record > record.json")
                click.echo("  huit verify record.json && huit replay record.json")
            else:
                for place, token in zip(game["seats"], tokens, strict=True):
                    click.echo(f"  curl -s {address} -H 'Authorization: Bearer {token}'  # {place['name']}")
            click.echo(f"  In a browser: {url}/replay#game={game['id']}")


def _play(referee: "Referee", sample: dict[str, Any]) -> tuple["ShownGame", list[str | None]]:
    from huit.referee import moves, new_games
    from huit.referee.access.callers import SPECTATOR
    from huit.referee.access.guard import Ask
    from huit.referee.access.permissions import ACT
    from huit.rules.actions import read_action

    created = new_games.create(referee, SPECTATOR, sample["game"], None).body
    game, tokens = created["game"], created["tokens"]
    for seat, action in sample["moves"]:
        ask = Ask(referee.credentials.identify(tokens[seat]), ACT, game["id"])
        game = moves.act(referee, ask, read_action(action)).body["game"]
    return game, tokens
