"""Games of many entries."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from huit.record.verify import verify
from huit.referee.long_jobs import SLICE, LongJobs
from huit.referee.payers import Payer, paid_by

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
    assert verify(table.record()).verdict == "valid"


def test_long_jobs_take_turns_and_short_ones_do_not_wait():
    pacer, began, release, order = LongJobs(), threading.Event(), threading.Event(), []

    def job(name):
        yield from range(SLICE)
        order.append(name)
        began.set()
        release.wait(10)
        yield SLICE
        order.append(name)

    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(pacer.run, job("first"))]
        began.wait(10)
        jobs.append(pool.submit(pacer.run, job("second")))
        assert (pacer.run(iter("abc")), release.wait(0.1), order) == (["a", "b", "c"], False, ["first"])
        release.set()
    assert order == ["first", "first", "second", "second"]
    assert jobs[0].result() == jobs[1].result() == list(range(SLICE + 1))


def test_a_long_job_does_not_wait_behind_all_of_another_payers():
    pacer, release, order = LongJobs(), threading.Event(), []

    def job(name):
        yield from range(SLICE)
        order.append(name)
        release.wait(10)

    def run_for(name):
        payer = Payer()
        payer.name = name
        with paid_by(payer):
            pacer.run(job(name))

    with ThreadPoolExecutor(11) as pool:
        for name in [*["greedy"] * 10, "honest"]:
            pool.submit(run_for, name)
            time.sleep(0.05)
        release.set()
    assert (len(order), "honest" in order[:6]) == (11, True)  # second as a rule, but a thread may slip ahead
