"""What 0.1.0 stored of games whose clock and lobby now work otherwise. The rows are those that it wrote."""

import json

import pytest

from huit import times
from tests.harness.client import Table
from tests.harness.evening import Evening
from tests.releases import HERE
from tests.storage.test_migrations import store_rows

STORED = json.loads((HERE / "timed_games_of_f26d2b4.json").read_bytes())
HOUR = 3600


@pytest.fixture
def evening(database_url, tmp_path):
    store_rows(database_url, "0006", {name: rows for name, rows in STORED["rows"].items() if rows})
    with Evening(tmp_path, database_url, HUIT_SECRET_KEY=STORED["secret_key"]) as running:
        running.now = max(game["updated_at"] for game in STORED["rows"]["games"])
        assert running.run("db", "check").stdout == "7 games: 7 sound, 0 rebuilt, 0 faulty.\n"
        yield running


def test_they_are_timed_and_dealt_by_the_present_rules_and_keep_their_scoring(evening):
    client, app = evening.client(), STORED["app"]
    tables = {name: Table(client, created) for name, created in STORED["games"].items()}
    stalled, second = tables["stalled"], tables["stalled"].following()
    assert times.from_text(second.view()["deadline"]) == times.from_text(second.log()[1]["body"]["at"]) + 1000 * HOUR
    for query, found in (("player=South&on_turn=true", 1), ("search=eloise", 2), ("search=FENETRE", 2)):
        assert len(client.get(f"/v1/games?{query}", app).ok()["games"]) == found
    host = stalled.as_host("/next").ok()["host_token"]
    assert client.post(f"{second.path}/start", None, host).problem == (403, "forbidden")

    gone = tables["resigned by the clock"]
    gone.post("/next", None, 1).ok()
    evening.wait(HOUR)
    assert gone.sheet("winners", "forfeited") == [[1], [0]]
    assert [seat["cards"] > 0 for seat in second.view()["seats"]] == [True] * 3
    assert all(deal["scores"] == deal["points"] for deal in second.won_by(1).sheet()["deals"])

    short = tables["a seat given up"]
    short.post("/next", None, 0).ok()
    assert [seat["vacant"] for seat in short.following().post("/start", None, 0).ok()["game"]["seats"]] == [
        False,
        False,
        True,
    ]
    short.following().won_by(0)
    assert [table.verified() for table in (stalled, gone, short)] == ["valid"] * 3

    for _ in range(5):
        evening.wait(HOUR)
    assert [tables[name].view()["status"] for name in ("untouched", "played in")] == ["aborted", "finished"]
    assert client.post(f"{second.path}/next", None, app).ok()["game"]["match"] == {"deals": 2, "fine": 64}
