"""A reader who has more of a log than the restored database does is told so."""

import shutil

import pytest

from tests.harness.client import ENDLESS, Stream
from tests.harness.server import Server


def test_a_reader_past_the_end_is_told_in_ways_that_an_unaware_client_passes_over(tmp_path):
    with Server(tmp_path) as server:
        table = server.client().create(rules=ENDLESS).stall(2)
        assert server.run("db", "backup", "backup.db").returncode == 0
        lost = table.stall(2).log()[-1]
        server.stop()
        shutil.copy(tmp_path / "backup.db", tmp_path / "data" / "huit.db")
        server.start()
        for query in ("after=2", "after=4", "after=4&wait=0.1", "after=4&wait=60&rewinds=true"):
            told = None if query == "after=2" else "2"
            reply = table.get(f"/log?{query}")
            assert (reply.ok(), reply.headers["Rewound-To"]) == ({"entries": [], "has_more": False}, told)
        level, unaware, aware = (
            Stream(server.port, f"{table.path}/stream{query}", last_event_id=seq)
            for query, seq in (("?rewinds=true", 2), ("", 4), ("?rewinds=true", 4))
        )
        assert [stream.response.headers["Rewound-To"] for stream in (level, unaware, aware)] == [None, "2", "2"]
        assert [unaware.block(), unaware.block()][1] == {"": "rewound to 2"}
        assert [aware.block(), aware.block()][1] == {"event": "rewound", "data": '{"rewound_to":2}'}
        table.stall(2).act(0, "resign").ok()
        assert level.rest() == table.log()[3:]
        # One who comes back only after play has gone on finds that the chain does not join.
        assert unaware.entry()["body"]["prev"] != lost["hash"]
        over = Stream(server.port, f"{table.path}/stream", last_event_id=9)
        assert (over.status, over.response.headers["Rewound-To"]) == (204, "5")
        over = Stream(server.port, f"{table.path}/stream?rewinds=true", last_event_id=9)
        assert list(iter(over.block, None))[1:] == [{"event": "rewound", "data": '{"rewound_to":5}'}]


@pytest.mark.parametrize("database", ["postgres"])  # SQLite is restored only while Huit is stopped
def test_a_stream_that_is_open_while_its_log_shrinks_is_closed_so_that_its_reader_asks_again(server, client):
    table = client.create(rules=ENDLESS)
    [(snapshot,)] = server.sql("SELECT snapshot FROM games WHERE id = :game", game=table.id)
    stream = Stream(server.port, f"{table.stall(2).path}/stream", last_event_id=2)
    server.sql("UPDATE games SET seq = 0, snapshot = :snapshot WHERE id = :game", snapshot=snapshot, game=table.id)
    server.sql("DELETE FROM entries WHERE game_id = :game AND seq > 0", game=table.id)
    assert stream.rest() == []
    assert table.get("/log?after=2").headers["Rewound-To"] == "0"
