"""Games of many entries."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from huit.limits.costs import UNMETERED, Meter, Windows
from huit.limits.slow_jobs import SLICE, SlowJobs
from huit.record.verify.game import verify_game
from tests.harness.waiting import until

# Every card is wild and none may be the last, so nobody goes out.
UNWINNABLE = {"effects": {rank: {"wild": True, "last": "forbidden"} for rank in "23456789TJQKA"}}
BOTS_POSITION = {"hands": [["2C"], ["3C", "4C"], ["5C", "6C"]], "discard": ["7C"], "stock": ["8C", "9C"]}
ONE_PERSON = [{"name": "North"}, {"bot": "random"}, {"bot": "random"}]


def test_bots_that_cannot_finish_resign_and_their_long_log_replays(client):
    table = client.create(ONE_PERSON, rules=UNWINNABLE, position=BOTS_POSITION)
    answer = table.act(0, "resign").ok()
    last = answer["entries"][-1]["body"]
    assert (last["seq"], last["actor"], last["action"], answer["game"]["status"]) == (
        502,
        "bot",
        {"type": "resign"},
        "finished",
    )
    assert table.get("/states/502").ok() == table.view()
    assert verify_game(table.record()).verdict == "valid"


def slow_jobs():
    """And the payers whose jobs have come to queue."""
    queued = []
    return SlowJobs(SimpleNamespace(leave=lambda meter: queued.append(meter.payer))), queued


def test_slow_jobs_take_turns_and_short_ones_do_not_wait():
    (jobs, queued), release, order = slow_jobs(), threading.Event(), []

    def job(name):
        yield from range(SLICE)
        order.append(name)
        release.wait(60)
        yield SLICE
        order.append(name)

    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(jobs.run, job("first"), Meter(Windows(), "one", ()))]
        until(lambda: order)
        runs.append(pool.submit(jobs.run, job("second"), Meter(Windows(), "another", ())))
        until(lambda: len(queued) == 2)
        assert (jobs.run(iter("abc"), UNMETERED), order) == (["a", "b", "c"], ["first"])
        release.set()
    assert order == ["first", "first", "second", "second"]
    assert runs[0].result() == runs[1].result() == list(range(SLICE + 1))


def test_a_slow_job_does_not_wait_behind_all_of_another_payers(monkeypatch):
    (jobs, queued), release, asking, own = slow_jobs(), threading.Event(), [], threading.local()
    take_turn = jobs._turn.acquire
    monkeypatch.setattr(jobs._turn, "acquire", lambda timeout: asking.append(own.payer) or take_turn(timeout=timeout))

    def job():
        yield from range(SLICE)
        release.wait(60)

    def run_for(payer):
        own.payer = payer
        jobs.run(job(), Meter(Windows(), payer, ()))

    with ThreadPoolExecutor(11) as pool:
        runs = [pool.submit(run_for, "greedy") for _ in range(10)]
        until(lambda: len(queued) == 10 and asking)
        runs.append(pool.submit(run_for, "honest"))
        until(lambda: "honest" in asking)
        release.set()
    assert [run.exception() for run in runs] == [None] * 11
    assert asking == ["greedy", "honest", *["greedy"] * 9]
