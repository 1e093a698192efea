"""Games of thousands of entries."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from huit.record.verify import verify
from tests.harness.waiting import until

# Every card is wild and none may be the last, so only the ply limit ends it.
UNWINNABLE = {"effects": {rank: {"wild": True, "last": "forbidden"} for rank in "23456789TJQKA"}}
POSITION = {"hands": [["2C"], ["3C", "4C"], ["5C", "6C"]], "discard": ["7C"], "stock": ["8C", "9C"]}


@pytest.mark.parametrize("database", ["sqlite"])
def test_bots_play_to_the_ply_limit_and_replaying_that_holds_up_no_move(server, client):
    seats = [{"name": "North"}, {"bot": "random"}, {"bot": "random"}]
    long, short = client.create(seats, rules=UNWINNABLE, position=POSITION), client.create()
    client.checked = False
    answer = long.act(0, "resign").ok()
    assert (answer["game"]["ply"], answer["entries"][-1]["body"]["events"][-1]["reason"]) == (5000, "ply_limit")
    assert verify(long.record()).verdict == "valid"
    with ThreadPoolExecutor(4) as pool:
        replays = [pool.submit(server.client().get, f"{long.path}/states/5001") for _ in range(4)]
        until(lambda: any(replay.done() for replay in replays))
        short.act(0, "draw").ok()
        assert short.get("/states/1").status == 200
        assert not all(replay.done() for replay in replays)
    assert [replay.result().ok() for replay in replays] == [long.view()] * 4
