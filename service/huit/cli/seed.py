"""`huit seed`."""

from random import Random
from typing import TYPE_CHECKING, Any

import click

from huit import bundled, jsontext
from huit.cli.common import open_referee

if TYPE_CHECKING:
    from huit.record.game import ShownGame
    from huit.record.matches import ScoreSheet
    from huit.referee.referee import Referee


@click.command()
@click.option("--url", default="http://127.0.0.1:8000", show_default=True, help="Where the server is, for the hints.")
def seed(url: str) -> None:
    """Play the sample games and the sample match into the database, and say how to look at them."""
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
        for path in sorted((bundled.SEEDS / "matches").glob("*.json")):
            sample = jsontext.parse(path.read_bytes())
            sheet = _play_match(referee, sample)
            address = f"{url}/v1/games/{sheet['id']}/match"
            click.echo(f"{sample['title']} ({sheet['status']}, {len(sheet['deals'])} deals):")
            click.echo(f"  curl -s {address}")
            click.echo(f"  curl -s {address}/record > match.json")
            click.echo("  huit verify match.json && huit replay match.json")


def _play(referee: "Referee", sample: dict[str, Any]) -> tuple["ShownGame", list[str | None]]:
    from huit.access.credentials import SPECTATOR
    from huit.access.permissions import ACT, CREATE_GAME
    from huit.referee import moves, new_games
    from huit.referee.referee import Ask
    from huit.rules.actions import read_action

    created = new_games.create(referee, Ask(SPECTATOR, CREATE_GAME, ""), sample["game"]).body
    game, tokens = created["game"], created["tokens"]
    for seat, action in sample["moves"]:
        ask = Ask(referee.credentials.identify(tokens[seat]), ACT, game["id"])
        game = moves.act(referee, ask, read_action(action)).body["game"]
    return game, tokens


def _play_match(referee: "Referee", sample: dict[str, Any]) -> "ScoreSheet":
    """No deal but the first could be fixed, so a bot chooses the people's moves."""
    from huit.access.credentials import SPECTATOR
    from huit.access.permissions import ACT, CREATE_GAME
    from huit.bots import BOTS
    from huit.referee import games, matches, moves, new_games
    from huit.referee.referee import Ask
    from huit.rules.actions import Action

    def ask_with(token: object) -> Ask:
        caller = referee.credentials.identify(str(token))
        return Ask(caller, ACT, str(caller.game_id))

    asks = [
        ask_with(token)
        for token in new_games.create(referee, Ask(SPECTATOR, CREATE_GAME, ""), sample["game"]).body["tokens"]
    ]
    rules = referee.load(asks[0]).game.terms.rules
    while True:
        while (turn := games.look(referee, asks[0], None)["turn"]) is not None:
            choice = BOTS[sample["played_by"]](rules, games.look(referee, asks[turn], None), Random())
            moves.act(referee, asks[turn], Action.of(choice))
        if (sheet := matches.sheet_of(referee, asks[0]))["status"] != "playing":
            return sheet
        asks = [ask_with(matches.go_on(referee, ask, {}).body.get("token")) for ask in asks]
