"""Decisions a second through `huit.Game`, against OpenSpiel's `crazy_eights` driven from Python.

Both play whole games, deals included. At each decision they build the view or the observation of the seat on turn,
and play one of its legal actions at random.
"""

import random
import time
from statistics import median

import pyspiel

import huit
from tests.benchmarks.bench import spread
from tests.rules.lockstep import same_table

TURN_SECONDS = 0.25
TURNS = 8
TABLES = {
    "2 players, plain cards": (2, 5, False, False),
    "5 players, plain cards (OpenSpiel's default)": (5, 5, False, False),
    "2 players, special cards and reshuffles": (2, 5, True, True),
    "4 players, special cards and reshuffles": (4, 5, True, True),
}


def library(cluster, runs):
    for label, table in TABLES.items():
        parameters, options = same_table(*table)
        theirs = pyspiel.load_game("crazy_eights", parameters)
        sides = [(_huit, (parameters["players"], options)), (_open_spiel, theirs)]
        rates = [_rates(sides, random.Random(run)) for run in range(runs)]
        ratios = [ours / spiel for ours, spiel in rates]
        ours, spiel = map(median, zip(*rates, strict=True))
        print(f"  {label}: {spread(ratios)}, {ours:,.0f} against {spiel:,.0f} decisions a second")


def _rates(sides, chance):
    """The sides take short turns, so that both meet the same drift of the machine."""
    decisions, seconds = [0, 0], [0, 0]
    for _ in range(TURNS):
        for side, (play, table) in enumerate(sides):
            began = time.perf_counter()
            while time.perf_counter() - began < TURN_SECONDS:
                decisions[side] += play(table, chance)
            seconds[side] += time.perf_counter() - began
    return [count / spent for count, spent in zip(decisions, seconds, strict=True)]


def _huit(table, chance):
    game, decisions = huit.Game(*table, seed=chance.getrandbits(64)), 0
    while (seat := game.turn) is not None:
        game.apply(seat, chance.choice(game.view(seat)["you"]["legal_actions"]))
        decisions += 1
    return decisions


def _open_spiel(table, chance):
    """Its choice of a suit after an 8 counts as a decision, though in Huit that is part of the play."""
    state, decisions = table.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(chance.choice(state.chance_outcomes())[0])
        else:
            state.observation_tensor(state.current_player())
            state.apply_action(chance.choice(state.legal_actions()))
            decisions += 1
    return decisions
