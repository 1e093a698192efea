"""A ruling that changes the result which counts."""

import json

from huit.record.verify.game import verify_game

AS_PLAYED = {"winners": [1], "void": False, "ruled": False}


def rule(table, arbiter, dispute, remedy, decision="upheld", **options):
    body = {"decision": decision, "note": "The arbiter's words.", "remedy": remedy}
    return table.client.post(f"{table.path}/disputes/{dispute}/ruling", body, arbiter, **options)


def test_the_latest_remedy_stands_for_every_reader_and_the_log_stays_as_played(server, client, api_key, tmp_path):
    table, arbiter = client.create(), api_key("arbiter")
    table.act(1, "pass")
    for seat, about in ((1, {"refusal": 1}), (0, {"seq": 0}), (0, {"seq": 0})):
        table.post("/disputes", about | {"note": "The player's words."}, seat).ok()
    assert table.view()["result"] is None
    log = table.won_by(1).log()
    rule(table, arbiter, "0-2", None).ok()
    assert (table.view()["result"], table.record()["format"], table.record()["disputes"]) == (AS_PLAYED, 1, [])
    assert table.get("/disputes").problem == (401, "token_required")

    voided = rule(table, arbiter, "0-1", {"void": True}, key=table.id).ok()
    assert table.view()["result"] == {"winners": [], "void": True, "ruled": True}
    rule(table, arbiter, "1-1", {"winners": [0, 0]}).ok()
    assert rule(table, arbiter, "0-1", {"void": True}, key=table.id).json == voided
    assert rule(table, arbiter, "0-1", {"void": True}).problem == (409, "dispute_closed")
    result = {"winners": [0], "void": False, "ruled": True}
    for seat in (None, 0, 1):
        assert (table.view(seat)["winners"], table.view(seat)["result"]) == ([1], result)
        assert verify_game(table.record(seat)).result == result
    assert table.log() == log

    public = [
        table.record(),
        table.get("/disputes").ok(),
        table.get("/disputes/0-1").ok(),
        table.get("/disputes/0-1", 1).ok(),
    ]
    assert (
        [dispute["id"] for dispute in public[0]["disputes"]]
        == ["1-1", "0-1"]
        == [one["id"] for one in public[1]["disputes"]]
    )
    assert "words" not in json.dumps(public)
    assert table.get("/disputes/0-1", 0).ok()["ruling_note"] == "The arbiter's words."
    assert table.get("/disputes/0-2").problem == (401, "token_required")
    assert table.get("/disputes/0-2", 1).problem == (403, "forbidden")

    (tmp_path / "record.json").write_text(json.dumps(public[0]))
    for command in ("verify", "replay"):
        assert "ruling, the game is won by Seat 0" in server.run(command, tmp_path / "record.json").stdout


def test_a_remedy_that_cannot_be_given_leaves_the_dispute_open(client, api_key):
    table, arbiter = client.create([{"name": "North"}, {"name": "South"}, {"open": True}]), api_key("arbiter")
    table.as_host("/start").ok()
    table.post("/disputes", {"seq": 0}, 0).ok()
    assert rule(table, arbiter, "0-1", {"void": True}).problem == (409, "game_not_over")
    table.won_by(1)
    for remedy in (
        {},
        {"void": False},
        {"winners": []},
        {"winners": [2]},
        {"winners": [5]},
        {"void": True, "winners": [0]},
    ):
        assert rule(table, arbiter, "0-1", remedy).problem == (422, "invalid_request")
    assert rule(table, arbiter, "0-1", {"void": True}, "rejected").problem == (422, "invalid_request")
    assert (table.get("/disputes/0-1", 0).ok()["status"], table.view()["result"]) == ("open", AS_PLAYED)

    aborted = client.create()
    aborted.post("/disputes", {"seq": 0}, 0).ok()
    assert aborted.as_host("/abort").ok()["game"]["result"] == {"winners": [], "void": False, "ruled": False}
    assert rule(aborted, arbiter, "0-1", {"winners": [0]}).problem == (409, "game_aborted")
