"""Play `strong` against `random`, two players, with the first move alternating.

python -m tests.bots.match --games 10000
"""

import argparse
import math
import random
import time

from huit.bots import BOTS
from huit.rules.actions import read_action
from huit.rules.deal import deal
from huit.rules.engine import apply
from huit.rules.view import view
from tests.rules.games import PRESETS, ruleset, seeded


def play(rules, bots, dealer, seed):
    """The last position of a game in which each bot moves on its own turn, from its own view."""
    chance, shuffle = random.Random(seed), seeded(seed)
    position = deal(rules, len(bots), dealer, shuffle).position
    while not position.winners:
        seen = view(rules, position, position.turn)
        action = bots[position.turn](rules, seen, chance)
        assert action in seen["you"]["legal_actions"]
        position = apply(rules, position, position.turn, read_action(action), shuffle).position
    return position


def wins(rules, bot, games, seed):
    """How many games `bot` wins outright against `random`."""
    bots = [bot, BOTS["random"]]
    return sum(play(rules, bots, game % 2, f"{seed}/{game}").winners == (0,) for game in range(games))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--preset", choices=PRESETS, default="base")
    arguments = parser.parse_args()
    times = []

    def timed(*given):
        start = time.perf_counter()
        action = BOTS["strong"](*given)
        times.append((time.perf_counter() - start) * 1000)
        return action

    share = wins(ruleset(arguments.preset), timed, arguments.games, arguments.seed) / arguments.games
    margin = 1.96 * math.sqrt(share * (1 - share) / arguments.games)
    times.sort()
    print(f"strong won {share:.1%} ± {margin:.1%} (95%) of {arguments.games:,} games.")
    mean, slow = sum(times) / len(times), times[len(times) * 999 // 1000]
    print(f"{len(times):,} decisions: mean {mean:.3f} ms, 99.9th percentile {slow:.3f} ms.")


if __name__ == "__main__":
    main()
