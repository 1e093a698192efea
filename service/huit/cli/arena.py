"""`huit arena`: bots against one another, with no server and no database."""

import json
import os
import re
import secrets
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from huit import jsontext
from huit.cli.common import with_progress
from huit.rules.readers import as_object
from huit.text import BadValue, printable

if TYPE_CHECKING:
    from huit.library.arena import Standings


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _read_seed(context: click.Context, parameter: click.Parameter, typed: str | None) -> int | str:
    if typed is None:
        return secrets.randbelow(10**9)
    return int(typed) if re.fullmatch("-?[0-9]{1,100}", typed) else printable(typed)


def _read_options(context: click.Context, parameter: click.Parameter, typed: str | None) -> dict[str, Any]:
    try:
        return as_object(jsontext.parse(os.fsencode(typed))) if typed else {}
    except BadValue as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("bots", metavar="BOT BOT...", nargs=-1, required=True)
@click.option("--games", type=click.IntRange(1), default=1000, show_default=True, help="How many to play in all.")
@click.option("--seed", callback=_read_seed, help="The same seed gives the same games. By default, a new one.")
@click.option("--preset", help="By default, base.")
@click.option("--rules", "options", metavar="JSON", callback=_read_options, help="Options to lay over the preset.")
@click.option("--workers", type=click.IntRange(1), default=_cores, help="Processes. By default, one for each core.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def arena(
    bots: tuple[str, ...],
    games: int,
    seed: int | str,
    preset: str | None,
    options: dict[str, Any],
    workers: int,
    as_json: bool,
) -> None:
    """Play bots against one another, and print each one's share of wins.

    A BOT is random, strong, or module:function from the current folder. The function takes the rules, its seat's view
    and a random.Random, and returns an action. The seats rotate from game to game.

    Exits with 1 if a bot cannot be loaded, raises an error or moves illegally.
    """
    from huit.library.arena import BotFault, Contest, play_all, standings
    from huit.library.game import Game

    if len(bots) < 2:
        raise click.UsageError("give at least two bots, one for each seat")
    if preset and "preset" in options:
        raise click.UsageError("name the preset once: in --preset, or in --rules")
    contest = Contest(bots, options | ({"preset": preset} if preset else {}), seed)
    try:
        Game(len(bots), contest.rules)
    except BadValue as error:
        raise click.UsageError(str(error)) from None
    try:
        with closing(play_all(contest, games, workers)) as results:
            found = standings(contest, with_progress(results, games, "Playing"))
    except BotFault as fault:
        raise click.ClickException(str(fault)) from None
    click.echo(json.dumps(found) if as_json else _table(found))


def _table(found: "Standings") -> str:
    names = [printable(bot) for bot in found["bots"]]
    widest, digits = max(map(len, names)), len(f"{found['games']:,}")
    rows = [
        f"{name:{widest}}  {share:6.1%} ± {margin:.1%}  {wins:{digits},} won"
        for name, share, margin, wins in zip(names, found["shares"], found["margins"], found["wins"], strict=True)
    ]
    shared = f" Shared wins, which count for each winner: {found['shared']:,}." if found["shared"] else ""
    return "\n".join([*rows, f"Games: {found['games']:,}, from seed {found['seed']}. Margins are at 95%.{shared}"])
