from types import SimpleNamespace

import pytest

from huit.limits import allowances, costs
from tests.harness.evening import Evening
from tests.harness.in_process import InProcess


@pytest.fixture
def evening(database, new_database, tmp_path):
    with Evening(tmp_path, new_database(database)) as running:
        yield running


@pytest.fixture
def rate_clock(monkeypatch):
    """The clock by which this process counts rates. It stands still until a test adds to its `now`."""
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    for module in (allowances, costs):
        monkeypatch.setattr(module, "time", clock)
    return clock


@pytest.fixture
def counting(tmp_path, rate_clock):
    """A fiftieth of the default allowances: 10 requests for a token, 20 for a spectator, and 200 files."""
    with InProcess(tmp_path / "counting", HUIT_RATE_LIMITS=0.02) as server:
        yield server
