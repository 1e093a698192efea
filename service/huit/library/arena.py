"""`huit arena`: bots against one another, over many games and on several cores."""

import importlib
import json
import math
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypedDict

from huit.bots import BOTS, Bot
from huit.library.game import Game
from huit.rules.refusals import Refused
from huit.text import printable

Winners = tuple[int, ...]  # places in the list of bots, and not seats

MAX_BATCHES = 1000  # enough for a smooth progress bar, and few enough to cost nothing
_Z = 1.96  # for 95% confidence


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
            raise _fault(contest, seated[seat], game, "raised an error", traceback_of(error)) from None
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
        raise BotFault(f"{printable(name)} cannot be loaded.\n{traceback_of(error)}") from None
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


def traceback_of(error: BaseException) -> str:
    """Less the frame of the bot's caller, and those of Python's import."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack[1:] if "importlib" not in frame.filename]
    return "".join(told.format()).rstrip()


class Standings(TypedDict):
    """Each list is in the order of `bots`."""

    bots: list[str]
    games: int
    seed: int | str
    wins: list[int]  # a shared win counts for each winner
    shares: list[float]
    margins: list[float]
    shared: int  # how many games had several winners


def play_all(contest: Contest, games: int, workers: int) -> Generator[Winners, None, None]:
    """Each game's winners, in order. Raises BotFault for the first game in which a bot fails."""
    # Not forked, since the caller may have threads, and so may a bot's libraries.
    pool = ProcessPoolExecutor(min(workers, games), multiprocessing.get_context("spawn"), _begin_worker)
    size = math.ceil(games / MAX_BATCHES)
    batches = (range(first, min(first + size, games)) for first in range(0, games, size))
    try:
        # Not `pool.map`: it cancels what is left, and Python 3.11 then trips over that when the workers are killed.
        for batch in [pool.submit(_play_batch, contest, numbers) for numbers in batches]:
            yield from batch.result()
    except BrokenProcessPool:
        raise BotFault("a process died, perhaps in a bot's own library, or for want of memory") from None
    finally:
        for worker in multiprocessing.active_children():  # or a slow bot would hold up a fault, or Ctrl-C
            worker.kill()
        pool.shutdown()


def standings(contest: Contest, results: Iterable[Winners]) -> Standings:
    outcomes = Counter(results)
    games = outcomes.total()
    wins = [sum(count for winners, count in outcomes.items() if bot in winners) for bot in range(len(contest.bots))]
    return {
        "bots": list(contest.bots),
        "games": games,
        "seed": contest.seed,
        "wins": wins,
        "shares": [won / games for won in wins],
        "margins": [margin(won, games) for won in wins],
        "shared": sum(count for winners, count in outcomes.items() if len(winners) > 1),
    }


def margin(wins: int, games: int) -> float:
    """From the share to the farther end of Wilson's interval, which holds even for a share of 0 or 1."""
    middle = (wins + _Z**2 / 2) / (games + _Z**2)
    half_width = _Z * math.sqrt(wins * (games - wins) / games + _Z**2 / 4) / (games + _Z**2)
    return abs(middle - wins / games) + half_width


def _play_batch(contest: Contest, numbers: range) -> list[Winners]:
    return [play(contest, number) for number in numbers]


def _begin_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with
    os.dup2(2, 1)  # what a bot prints must not get into the results
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
