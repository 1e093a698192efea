"""Past states, verdicts, refusals, arbiters and disputes."""

import json

import pytest

from huit.record.verify.game import verify_game
from tests.api.test_playing import POSITION
from tests.record.making import edited


@pytest.fixture
def table(client):
    return client.create(position=POSITION)


def test_each_past_state_is_the_view_that_was_given_then(client):
    table = client.create(3)
    views = [[table.view(seat) for seat in (None, 0, 1)]]
    for _ in range(6):
        views.append([table.play(1).view(), table.view(0), table.view(1)])
    for seq, then in enumerate(views):
        assert [table.get(f"/states/{seq}", seat).ok() for seat in (None, 0, 1)] == then
    assert table.get("/states/7").problem == (404, "not_found")


def test_a_verdict_cites_its_rule_and_applies_nothing(table):
    table.act(0, "draw").ok()

    def verdict(action, **fields):
        answer = table.post("/verdicts", {"action": action, **fields}, 0).ok()
        return answer["legal"], answer["code"], answer["rule"], answer["at"]

    assert verdict({"type": "pass"}) == (True, None, "II.B", 1)
    assert verdict({"type": "pass"}, at=0) == (False, "must_draw_first", "II.B", 0)
    assert verdict({"type": "play", "card": "ks"}, at=0) == (False, "card_not_playable", "II.A", 0)
    assert table.post("/verdicts", {"action": {"type": "pass"}, "at": 2}, 0).json["errors"][0]["field"] == "at"
    assert (table.view()["seq"], table.get("/refusals", 0).ok()["refusals"]) == (1, [])


def test_states_verdicts_and_findings_come_from_the_log_and_not_the_snapshot(table, server):
    [(snapshot,)] = server.sql("SELECT snapshot FROM games WHERE id = :game", game=table.id)
    server.sql("UPDATE games SET snapshot = :text WHERE id = :game", text=snapshot.replace("2H", "2D"), game=table.id)
    assert "2D" in table.view(0)["you"]["hand"]
    assert "2H" in table.get("/states/0", 0).ok()["you"]["hand"]
    assert table.post("/verdicts", {"action": {"type": "play", "card": "2H"}}, 0).ok()["legal"]
    assert table.act(0, {"type": "play", "card": "2H"}).problem == (409, "card_not_in_hand")
    assert table.post("/disputes", {"refusal": 1}, 0).ok()["finding"]["body"]["legal"]


def test_another_seats_side_opens_to_an_arbiter_now_and_to_anyone_at_the_end(table, client, api_key):
    def statuses(token):
        paths = [f"{table.path}{suffix}?seat=1" for suffix in ("", "/log", "/states/0", "/refusals")]
        verdict = client.post(f"{table.path}/verdicts", {"seat": 1, "action": {"type": "draw"}}, token)
        return [client.get(path, token).status for path in paths] + [verdict.status]

    assert statuses(None) == [401] * 5
    assert statuses(table.tokens[0]) == statuses(table.created["host_token"]) == [403] * 5
    assert statuses(table.tokens[1]) == statuses(api_key("arbiter")) == [200] * 5
    assert client.get(f"{table.path}?seat=1", api_key("arbiter")).ok() == table.view(1)
    assert client.post(f"{table.path}/actions", {"type": "draw"}, api_key("arbiter")).status == 403
    table.act(0, "resign").ok()
    assert statuses(table.tokens[0]) == [200] * 5
    assert statuses(None) == [200, 200, 200, 401, 200]
    assert table.get("/states/0?seat=1").ok()["you"]["hand"] == ["3S", "4S"]
    assert table.get("/states/0?seat=2").status == table.post("/verdicts", {"action": {"type": "draw"}}).status == 422


def test_a_refusal_is_stored_as_its_receipt(table, client, api_key):
    first = table.act(0, {"type": "play", "card": "ks", "ply": 0}).json["receipt"]
    second = table.act(1, "draw").json["receipt"]
    head = table.log()[0]
    assert first["body"] | {"at": 0} == {
        **{"format": 1, "key": head["body"]["key"], "game": table.id, "seat": 0, "n": 1, "at": 0, "seq": 0},
        **{"entry": head["hash"], "action": {"type": "play", "card": "KS", "ply": 0}, "code": "card_not_playable"},
    }
    assert table.get("/refusals", 0).ok()["refusals"] == table.record(0)["refusals"] == [first]
    assert client.get(f"{table.path}/refusals", api_key("arbiter")).ok()["refusals"] == [first, second]
    table.act(0, "resign").ok()
    assert (table.record(0)["refusals"], table.record()["refusals"]) == ([first, second], [])
    assert verify_game(table.record(0), receipts=[first, second]).verdict == "valid"


def test_past_200_refusals_are_counted_and_answered_but_not_stored(table):
    receipts = [table.act(1, "draw", key=f"k{n}").json["receipt"] for n in range(202)]
    assert [receipt["body"]["n"] for receipt in receipts] == list(range(1, 203))
    assert table.get("/refusals", 1).ok() == {"refusals": receipts[:200], "counts": [{"seat": 1, "count": 202}]}
    assert [table.act(1, "draw", key=key).replayed for key in ("k199", "k200")] == [True, False]
    table.act(0, "resign").ok()
    assert verify_game(table.record(1), receipts=receipts[-2:]).verdict == "valid"


def test_a_finding_says_who_acted_and_shows_only_the_openers_side(table):
    entry = table.act(0, {"type": "play", "card": "2H"}).ok()["entries"][0]
    dispute = table.post("/disputes", {"seq": 1, "note": "Not a heart!\n— é"}, 1).ok()
    body = dispute["finding"]["body"]
    acted = {"actor": "player", "seat": 0, "at": entry["body"]["at"], "credential": "seat_token", "generation": 0}
    assert (body["acted"], body["subject"], body["legal"], body["rule"]) == (acted, entry["hash"], True, "II.A")
    assert (body["before"]["top_card"], body["before"]["you"]["hand"], body["hands"]) == ("5H", ["3S", "4S"], None)
    assert (dispute["id"], dispute["status"], dispute["note"]) == ("1-1", "open", "Not a heart!\n— é")
    assert "heart!" not in json.dumps(dispute["finding"])
    assert table.get("/disputes/1-1", 0).status == table.get("/disputes/1-2", 0).status == 403
    assert table.view()["seq"] == 1
    table.act(1, "resign").ok()
    late = table.post("/disputes", {"seq": 1}, 1).ok()["finding"]["body"]
    assert late["hands"] == [["8C", "2H", "KS"], ["3S", "4S"]]
    record = table.record(1)
    assert (len(record["disputes"]), verify_game(record).verdict) == (2, "valid")
    assert (
        verify_game(edited(record, ("disputes", 0, "finding", "body", "legal"), lambda _: False)).verdict == "invalid"
    )


def test_a_dispute_needs_one_real_subject_and_a_seat_may_open_ten(table):
    table.act(1, "draw")
    for body in ({}, {"seq": 0, "refusal": 1}, {"seq": 1}, {"refusal": 1}, {"seq": 0, "note": "x" * 1001}):
        assert table.post("/disputes", body, 0).status == 422, body
    finding = table.post("/disputes", {"refusal": 1}, 1).ok()["finding"]["body"]
    assert (finding["legal"], finding["code"], finding["rule"]) == (False, "not_your_turn", "I")
    assert [table.post("/disputes", {"seq": 0}, 0).status for _ in range(10)] == [201] * 10
    assert table.post("/disputes", {"seq": 0}, 0).problem == (409, "too_many_disputes")
    assert table.act(0, "draw").status == 200


def test_an_arbiter_pages_through_open_disputes_and_closes_one(table, client, api_key):
    arbiter = api_key("arbiter")

    def listed(status):
        ids, after = [], ""
        while after is not None:
            page = client.get(f"/v1/disputes?limit=2&status={status}&after={after}", arbiter).ok()
            ids += [dispute["id"] for dispute in page["disputes"] if dispute["game"] == table.id]
            after = page["next"]
        return ids

    for _ in range(5):
        table.post("/disputes", {"seq": 0, "note": "Rigged"}, 0).ok()
    path, ruling = f"{table.path}/disputes/0-2/ruling", {"decision": "rejected", "note": "It was not"}
    assert (
        client.post(path, ruling, table.tokens[0]).status == client.get("/v1/disputes", table.tokens[0]).status == 403
    )
    closed = client.post(path, ruling, arbiter).ok()
    assert closed == table.get("/disputes/0-2", 0).ok()
    assert (closed["status"], closed["ruling"]["body"]["finding"]) == ("closed", closed["finding"]["hash"])
    assert client.post(path, ruling, arbiter).problem == (409, "dispute_closed")
    assert (listed(""), listed("closed")) == (["0-1", "0-3", "0-4", "0-5"], ["0-2"])
    assert client.get("/v1/disputes?after=x", arbiter).status == 422


def test_a_note_and_a_name_can_be_erased_and_the_record_still_verifies(table, client, server):
    for _ in range(2):
        table.post("/disputes", {"seq": 0, "note": "Personal"}, 0).ok()
    client.call("DELETE", f"{table.path}/disputes/0-1/note", token=table.tokens[0]).ok()
    assert [dispute["note"] for dispute in table.get("/disputes", 0).ok()["disputes"]] == [None, "Personal"]
    for token in (table.tokens[1], table.created["host_token"]):
        assert client.call("DELETE", f"{table.path}/seats/0/name", token=token).status == 403
    client.call("DELETE", f"{table.path}/seats/0/name", token=table.tokens[0]).ok()
    table.play(2).act(1, "resign").ok()
    record = table.record(0)
    assert (record["names"], verify_game(record).verdict) == ([None, "Player 1"], "valid")
    assert "Personal" not in json.dumps(record)
    assert "Player 0" not in str(server.sql("SELECT * FROM games WHERE id = :game", game=table.id))
