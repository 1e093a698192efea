"""The system's clock is put wrong."""

import time
from email.utils import parsedate_to_datetime

from huit import times
from tests.api.test_clocks import POSITION
from tests.harness.server import Server

HOUR_MS = 3_600_000
WRONG_CLOCK = """
import os, time

true_ns = time.time_ns
time.time_ns = lambda: true_ns() + os.path.exists(os.environ["WRONG_WHILE"]) * 3600 * 10**9
time.time = lambda: time.time_ns() / 1e9
"""


def first_refusal(client):
    return next(reply for reply in (client.get("/v1/keys") for _ in range(5000)) if reply.status == 429)


def test_an_hour_ahead_for_a_second_changes_no_deadline_no_turn_and_no_limit(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WRONG_CLOCK)
    flag = tmp_path / "wrong"
    with Server(tmp_path, PYTHONPATH=tmp_path, WRONG_WHILE=flag, HUIT_RATE_LIMITS=0.05) as server:
        client, flooder = server.client(), server.client(source="127.0.0.2")
        patient = client.create(turn_seconds=600)
        flag.touch()
        timed = client.create(position=POSITION, turn_seconds=3)
        assert parsedate_to_datetime(client.get("/healthz").headers["Date"]).timestamp() > time.time() + 3500
        first_refusal(flooder)
        time.sleep(1)
        flag.unlink()
        assert 1 <= int(first_refusal(flooder).headers["Retry-After"]) <= 10
        assert times.from_text(timed.created["game"]["deadline"]) <= times.now() + 3000
        assert timed.get("/log?after=0&wait=25").ok()["entries"][0]["body"]["actor"] == "clock"
        assert patient.view()["seq"] == 0


def test_a_jump_is_believed_once_it_has_lasted_and_a_small_correction_at_once(monkeypatch):
    now = {"elapsed": 1, "error": 0}
    monkeypatch.setattr(times, "_elapsed", lambda: now["elapsed"])
    monkeypatch.setattr(times, "_system", lambda: now["elapsed"] + now["error"])
    clock = times.SteadyClock()

    def error_after(milliseconds, error):
        now.update(elapsed=now["elapsed"] + milliseconds, error=error)
        return clock.now() - now["elapsed"]

    assert [error_after(1, 200), error_after(1, 0)] == [200, 0]
    for error in (HOUR_MS, -HOUR_MS):
        assert [error_after(1, error), error_after(9000, error), error_after(9000, 0)] == [0, 0, 0]
    assert [error_after(1, HOUR_MS), error_after(9999, HOUR_MS), error_after(1, HOUR_MS)] == [0, 0, HOUR_MS]
