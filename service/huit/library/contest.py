"""One game between bots that are given by name, and what to say of a bot that fails."""

import importlib
import json
import os
import sys
import traceback
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from huit.bots import BOTS, Bot
from huit.library.game import Game
from huit.rules.refusals import Refused
from huit.text import printable

Winners = tuple[int, ...]  # places in the list of bots, and not seats


class Contest(NamedTuple):
    bots: tuple[str, ...]
    rules: dict[str, Any]
    seed: int | str


class BotFault(Exception):
    """A bot cannot be loaded, or has failed in a game. The message says which, and where."""


def play(contest: Contest, number: int) -> Winners:
    """It depends on nothing but its arguments, so the results are the same on any number of cores."""
    players = len(contest.bots)
    game = Game(players, contest.rules, f"{contest.seed}/{number}")
    seated = [(seat + number) % players for seat in range(players)]  # each game moves everyone on by one seat
    bots = [load_bot(contest.bots[bot]) for bot in seated]
    chance = Random(f"chance {game.seed}")
    while (seat := game.turn) is not None:
        try:
            action = bots[seat](game.rules, game.view(seat), chance)
        except (Exception, SystemExit) as error:
            raise _fault(contest, seated[seat], game, "raised an error", _traceback_of(error)) from None
        try:
            game.apply(seat, action)
        except (Refused, ValueError) as error:
            what = f"made an illegal move, {printable(repr(action)[:200])}"
            raise _fault(contest, seated[seat], game, what, str(error)) from None
    return tuple(seated[seat] for seat in game.winners)


@cache
def load_bot(name: str) -> Bot:
    """A built-in bot, or `module:function`. The module may also be written as its file."""
    typed, _, function = name.strip().partition(":")
    if not function and typed.lower() in BOTS:
        return BOTS[typed.lower()]
    if not (typed and function):
        raise BotFault(f'"{printable(name)}" is not a bot: give {", ".join(BOTS)}, or module:function')
    # Always by its whole name from the current folder, or two files called bot.py would be taken for one module.
    folder, file = Path.cwd(), Path(os.path.abspath(typed))  # noqa: PTH100 (a link is not to be followed)
    module_name = ".".join(file.relative_to(folder).parts).removesuffix(".py") if folder in file.parents else ""
    if not all(module_name.split(".")):
        raise BotFault(printable(f"{name}: a bot's module must be in the current folder, or in a folder under it"))
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
            raise BotFault(printable(f"{name}: there is no module {module_name} in {folder}")) from None
        raise BotFault(f"{printable(name)} cannot be loaded.\n{_traceback_of(error)}") from None
    found: Any = module
    for part in function.split("."):
        found = getattr(found, part, None)
    if not callable(found):
        raise BotFault(printable(f"{name}: {getattr(module, '__file__', None) or typed} has no function {function}"))
    bot: Bot = found
    return bot


def _fault(contest: Contest, bot: int, game: Game, what: str, why: str) -> BotFault:
    view = game.view(game.turn)
    return BotFault(
        f"bot {bot + 1}, {printable(contest.bots[bot])}, {what}, at seat {game.turn} and ply {view['ply']} "
        f"of huit.Game({game.players}, {contest.rules!r}, seed={game.seed!r}). "
        f"The arena meets it again with --seed {contest.seed}.\n{why}\nIts view of the position: {json.dumps(view)}"
    )


def _traceback_of(error: BaseException) -> str:
    """Less the frames of the arena itself, and of Python's import."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack[1:] if "importlib" not in frame.filename]
    return "".join(told.format()).rstrip()
