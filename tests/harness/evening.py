"""An instance whose time stands still until a test moves it, so that no test of a deadline depends on timing."""

import pytest

from huit import times
from huit.referee.background import outages
from huit.referee.background.clocks import Clocks
from tests.harness.in_process import InProcess
from tests.harness.waiting import until


class Evening(InProcess):
    """While it runs, this whole process has its time. So its tests must use no other instance in process."""

    def start(self):
        self.now, self._patches, self._keys = times.now(), pytest.MonkeyPatch(), {}
        self._patches.setattr(times, "now", lambda: self.now)
        self._patches.setattr(outages, "SILENCE_MS", 10**15)  # or each step of the time would be an outage
        self._patches.setattr(Clocks, "start", lambda _: None)
        super().start()
        return self

    def kill(self):
        super().kill()
        self._patches.undo()

    def key(self, role):
        return self._keys.get(role) or self._keys.setdefault(role, self.api_key(role))

    def wait(self, seconds, unnoticed=False):
        """Then the clock makes the moves that are due, unless it is to be `unnoticed` so far."""
        self.now += round(seconds * 1000)
        referee = self.application.referee
        clocks = Clocks(referee)
        while not unnoticed and referee.store.games.overdue(self.now, 1):
            clocks.run_once()
            until(lambda: not clocks._under_way, what="the clock")
