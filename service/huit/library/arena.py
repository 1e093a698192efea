"""Bots against one another, over many games and on several cores."""

import math
import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypedDict

from huit.library.contest import BotFault, Contest, Winners, play

MAX_BATCHES = 1000  # enough for a smooth progress bar, and few enough to cost nothing
_Z = 1.96  # for 95% confidence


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
