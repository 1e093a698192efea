import importlib
import importlib.util

import pytest

from huit.rules.play import Table
from tests import needs


@pytest.fixture
def lockstep():
    if importlib.util.find_spec("pyspiel") is None:
        needs.missing("OpenSpiel", "pip install open-spiel==2.0.2 (Linux and macOS)")
    return importlib.import_module("tests.rules.lockstep")


def test_the_engine_and_openspiel_agree_on_a_seeded_sample(lockstep):
    tally = lockstep.run(10_000, seed=1)
    assert all(tally[seen] for seen in ("out", "blocked", "reshuffled", "skipped", "reversed", "penalty_pending"))


@pytest.mark.parametrize(
    ("planted", "noticed"),
    [
        ({"wild_on_wild": False}, "legal actions"),
        ({"must_play_after_draw": "drawn"}, "legal actions"),
        ({"after_penalty": "play"}, "turn"),
        ({"reverse_with_two": "replay"}, "turn"),
        ({"reshuffle": False}, "stock|cards drawn"),
    ],
)
def test_a_wrong_option_is_caught(lockstep, planted, noticed):
    with pytest.raises(lockstep.Difference, match=noticed):
        lockstep.run(10_000, seed=1, planted=planted)


def test_a_fault_planted_in_the_engine_is_caught(lockstep, monkeypatch):
    monkeypatch.setattr(Table, "seat_after", lambda table, seat: (seat + 1) % len(table.hands))
    with pytest.raises(lockstep.Difference, match="turn"):
        lockstep.run(10_000, seed=1)
