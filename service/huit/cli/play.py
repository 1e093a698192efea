"""`huit play`: a bot takes a seat at a table, and plays to the end."""

import logging
import math
import re
import secrets
import sys
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qsl

import click

from huit.text import printable

if TYPE_CHECKING:
    from huit.bots import Bot
    from huit.client import Seat

_OVERTAKEN = ("stale", "game_over", "seat_resigned")  # the clock or another player was first


class Invitation(NamedTuple):
    server: str
    game: str
    invite: str


def _read_invitation(context: click.Context, parameter: click.Parameter, typed: str | None) -> Invitation | None:
    if typed is None:
        return None
    server, _, fragment = typed.strip().strip("<>\"'").partition("#")
    # A link that comes from a chat may have gained a query, or the end of its sentence.
    fields = {name: re.sub(r"[^\w.-]", "", value).rstrip(".") for name, value in parse_qsl(fragment)}
    if not (fields.get("game") and fields.get("invite")):
        raise click.BadParameter("give the table's whole link, which ends with #game=…&invite=…, and put it in quotes")
    return Invitation(server.partition("?")[0], fields["game"], fields["invite"])


@click.command()
@click.argument("invitation", required=False, callback=_read_invitation)
@click.option("--bot", "bot_name", default="strong", show_default=True, help="random, strong or module:function.")
@click.option("--name", help="What the others see. By default, the bot's name.")
@click.option("--keep", type=Path, metavar="FILE", help="Keep the seat here, or resume it. By default, a new file.")
@click.option("--trust", metavar="KEY", help="To resume: a public key that the server has taken since the join.")
def play(invitation: Invitation | None, bot_name: str, name: str | None, keep: Path | None, trust: str | None) -> None:
    """Seat a bot at a table, by the link that invites a friend, and play the game or the match to its end.

    The bot is one that `huit arena` takes. It signs its moves, and checks the record at the end.

    Exits with 0 if the record is valid, and with 1 if it is not or if play had to stop.
    """
    from huit.client import ApiError
    from huit.library.arena import BotFault, load_bot

    logging.basicConfig(format="%(message)s", level=logging.INFO)  # the client tells of an outage there
    keep = keep or (invitation and Path(f"{invitation.game[:8]}-{secrets.token_hex(2)}.huit"))
    if keep is None:
        raise click.UsageError("give an invitation, or --keep with the file of a seat to resume")
    try:
        bot = load_bot(bot_name)  # before it takes a seat that it could not play
        with _take_seat(invitation, name or bot_name[:64], keep, trust) as seat:
            click.echo(printable(f"Seat {seat.number} of game {seat.game_id}. To resume it, give --keep {keep}"))
            _play_to_the_end(seat, bot, bot_name)
            click.echo(verdict := seat.verify())
            if verdict and (result := verdict.details.get("match") or seat.view()["result"]):
                click.echo(_outcome(seat.number, result["winners"]))
    except (ApiError, BotFault) as error:
        raise click.ClickException(str(error)) from None
    sys.exit(0 if verdict else 1)


def _take_seat(invitation: Invitation | None, name: str, keep: Path, trust: str | None) -> "Seat":
    from huit.client import Client
    from huit.client.keep import Keep

    file = Keep(keep)
    kept = file.read()
    server = invitation.server if invitation else kept and kept["server"]
    if not server:
        raise file.holds_no_seat()
    if invitation and not (kept and invitation.game in kept["games"]):
        Client(server).join(invitation.game, invitation.invite, name, keep).close()
    # Once seated, it outwaits any outage: others are at the table, and nobody may be here to start it again.
    return Client(server, patience=math.inf).resume(keep, trust=trust)


def _play_to_the_end(seat: "Seat", bot: "Bot", bot_name: str) -> None:
    from huit.client import ApiError
    from huit.library import Refused
    from huit.library.arena import BotFault, traceback_of
    from huit.record.seal import canonical
    from huit.record.terms import read_terms

    rules, chance = read_terms(canonical(next(seat.entries())["body"]["action"]).decode()).rules, Random()
    for view in seat.turns():
        try:
            action = bot(rules, view, chance)
        except (Exception, SystemExit) as error:
            raise BotFault(f"{printable(bot_name)} raised an error.\n{traceback_of(error)}") from None
        try:
            seat.act(action)
        except (Refused, ApiError) as error:
            if isinstance(error, ApiError) and error.code != "invalid_request":
                raise
            if error.code not in _OVERTAKEN:
                raise BotFault(printable(f"{bot_name} made an illegal move, {repr(action)[:200]}: {error}")) from None


def _outcome(seat: int, winners: list[int]) -> str:
    told = ", ".join(f"seat {winner}{' (this bot)' if winner == seat else ''}" for winner in winners)
    return f"Won by {told or 'nobody'}."
