"""The system's clock is put wrong."""

import time
from email.utils import parsedate_to_datetime

import pytest

import huit
from huit import times
from huit.referee.feeds import FeedUpkeep
from tests.api.test_clocks import POSITION
from tests.harness.client import ENDLESS
from tests.harness.feed import Feed, logs_in
from tests.harness.in_process import InProcess
from tests.harness.receiver import Receiver
from tests.harness.server import Server
from tests.harness.waiting import until

HOUR_MS = 3_600_000
TWO_MONTHS_MS = 60 * 24 * HOUR_MS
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
        assert [error_after(1, error), error_after(59_000, error), error_after(9000, 0)] == [0, 0, 0]
    assert [error_after(1, HOUR_MS), error_after(59_999, HOUR_MS), error_after(1, HOUR_MS)] == [0, 0, HOUR_MS]


@pytest.fixture
def put_clock(monkeypatch):
    """Puts this process's clock wrong by so many milliseconds. It is believed at once, as it would be in a minute."""
    system, error = times._system, [0]
    monkeypatch.setattr(times, "_system", lambda: system() + error[0])
    monkeypatch.setattr(times, "_CLOCK", times.SteadyClock())
    monkeypatch.setattr(times, "DOUBT_MS", 0)

    def put(milliseconds):
        error[0] = milliseconds
        times.now()

    return put


def seconds_left(table):
    return (times.from_text(table.view()["deadline"]) - times.now()) / 1000


def test_all_recovers_from_a_clock_that_was_two_months_ahead(tmp_path, put_clock):
    with InProcess(tmp_path) as server, Receiver(*[500] * 99) as receiver:
        client, app = server.client(), server.api_key("app")
        receiver.listen_to(server, app)
        moved, idle = (client.create(2, app, rules=ENDLESS, turn_seconds=600) for _ in range(2))
        times._CLOCK.started -= 2 * times.SETTLED_MS
        assert times.has_settled()

        put_clock(TWO_MONTHS_MS)
        moved.stall(1)
        short = client.create(2, app, position=POSITION, turn_seconds=600)
        slow_bot = client.create([{"bot": "random"}, {"name": "South"}], bot_seconds=10)
        client.post(f"{short.path}/clock", {"turn_seconds": 3}, app).ok()
        FeedUpkeep(server.application.referee).run_once()
        until(lambda: (server.sql("SELECT error_at FROM webhooks")[0][0] or 0) > times.now() - HOUR_MS)
        until(lambda: idle.view()["deadline"] > times.to_text(times.now()))

        put_clock(0)
        receiver.answers.clear()
        # Nobody asks for these two.
        for table, seq in ((short, 2), (slow_bot, 1)):
            query = f"SELECT 1 FROM games WHERE id = '{table.id}' AND seq >= {seq}"
            until(lambda query=query: server.sql(query), 60, "the clock")
        assert [0 < seconds_left(table) <= 600 for table in (moved, idle)] == [True, True]
        assert 0 < seconds_left(moved.stall(1)) <= 600
        client.post(f"{moved.path}/clock", {"turn_seconds": 900}, app).ok()
        assert 600 < seconds_left(moved) <= 900
        assert {entry["body"]["actor"] for entry in moved.log() + idle.log()} == {"host", "player"}
        until(lambda: short.view()["status"] != "playing", 90, "the end")
        tables = [moved.won_by(0), idle.won_by(0), short]
        assert [huit.verify(table.record()).verdict for table in tables] == ["valid"] * 3
        assert logs_in(Feed.through(client, app).rest()) == {table.id: table.log() for table in tables}
        until(lambda: "lag 0" in server.run("webhooks", "list").stdout, 60, "the webhook")
        assert server.run("db", "check").returncode == 0


@pytest.mark.parametrize("error", [-HOUR_MS, -TWO_MONTHS_MS])
def test_a_clock_that_was_behind_shortens_no_turn(tmp_path, put_clock, error):
    with InProcess(tmp_path) as server:
        table = server.client().create(turn_seconds=7200)
        put_clock(error)
        assert 0 < seconds_left(table) <= 7200
        put_clock(0)
        assert (table.view()["deadline"], table.view()["seq"]) == (table.created["game"]["deadline"], 0)


def test_nothing_is_purged_while_an_instance_doubts_its_clock(tmp_path, put_clock):
    with InProcess(tmp_path) as server:
        server.client().create().won_by(0)
        put_clock(HOUR_MS)
        put_clock(0)
        until(lambda: server.sql("SELECT 1 FROM workers WHERE saw_a_jump = 1"))
        done = server.run("purge", "--older-than", "0s")
        assert (done.returncode, "the clock has just jumped" in done.stderr) == (1, True)
        assert server.run("purge", "--older-than", "0s", "--dry-run").stdout.endswith("Would purge 1, spared 0.\n")


def test_on_postgres_an_instance_goes_by_the_databases_clock(tmp_path, cluster, put_clock):
    put_clock(HOUR_MS)
    with InProcess(tmp_path, cluster.new_database()) as server:
        created_at = times.from_text(server.client().create().view()["created_at"])
    assert abs(created_at - time.time() * 1000) < HOUR_MS / 10
