"""An arbiter who acts with no complaint, is confined to one app, and finds a game by what a player can say."""

from urllib.parse import quote

import huit


def test_an_arbiters_own_dispute_is_for_arbiters_until_it_has_a_remedy(client, api_key):
    arbiter, app = api_key("arbiter"), api_key("app")
    table = client.create(2, app)
    table.act(1, "pass"), table.play(1)
    assert client.post(f"{table.path}/disputes", {"refusal": 1}, arbiter).problem == (422, "invalid_request")
    assert client.post(f"{table.path}/disputes", {"seq": 1}, app).problem == (403, "forbidden")
    opened = client.post(f"{table.path}/disputes", {"seq": 1, "note": "Odd."}, arbiter, key="1").ok()
    assert client.post(f"{table.path}/disputes", {"seq": 1, "note": "Odd."}, arbiter, key="1").ok() == opened
    assert (opened["id"], opened["finding"]["body"]["arbiter"]) == ("a-1", arbiter.split("_")[1])
    for seat in (0, 1):
        assert (table.get("/disputes/a-1", seat).status, table.get("/disputes", seat).ok()["disputes"]) == (403, [])
    assert client.get(f"{table.path}/disputes/a-1", app).ok()["finding"] is None
    assert table.post("/disputes", {"seq": 0}, 0).ok()["id"] == "0-1"
    table.won_by(0)
    assert (table.record()["format"], huit.verify(client.get(f"{table.path}/record", arbiter).ok()).verdict) == (
        1,
        "valid",
    )
    client.post(f"{table.path}/disputes/a-1/ruling", {"decision": "upheld", "remedy": {"winners": [1]}}, arbiter).ok()
    assert (table.get("/disputes/a-1").ok()["note"], huit.verify(table.record()).details["result"]["winners"]) == (
        None,
        [1],
    )


def test_an_arbiter_of_one_app_has_no_other_game(server, client, api_key):
    app = server.api_key("app")
    first = server.run("keys", "create", "--role", "arbiter", "--app", app).stdout.strip()
    own, others = client.create(2, app), [client.create(), client.create(2, api_key("app"))]
    for table in (own, *others):
        table.post("/disputes", {"seq": 0, "note": "Why?"}, 0).ok()
    for arbiter in (first, server.run("keys", "replace", first).stdout.strip()):
        assert len(client.get(f"{own.path}?seat=0", arbiter).ok()["you"]["hand"]) >= 7
        assert [game["id"] for game in client.get("/v1/games", arbiter).ok()["games"]] == [own.id]
        assert [one["note"] for one in client.get("/v1/disputes", arbiter).ok()["disputes"]] == ["Why?"]
        assert client.get("/v1/events", arbiter).status == 403
        for other in others:
            assert (
                client.get(other.path, arbiter).problem
                == client.post(f"{other.path}/abort", None, arbiter).problem
                == (403, "forbidden")
            )
            assert client.get(f"/v1/games?search={other.id}", arbiter).ok()["games"] == []
    assert server.run("keys", "list").stdout.count(f"(only for app {app.split('_')[1]})") == 2
    for role, named in (("arbiter", ""), ("arbiter", first), ("app", app)):
        refused = server.run("keys", "create", "--role", role, "--app", named)
        assert (refused.returncode > 0, refused.stdout) == (True, "")


def test_a_game_is_found_by_its_id_a_name_or_its_metadata_until_that_is_erased(server, client):
    app = server.api_key("app")
    table = client.create([{"name": "Éloïse Dœ-Straße"}, {"open": True}], app, metadata={"room": "Salle 100%\x00bleue"})
    other = client.create([{"name": "Héloïse"}, {"name": "Иван"}], app)
    table.join("Zoe\u0301 N\u2019Diaye").ok()

    def found(typed):
        return [game["id"] for game in client.get(f"/v1/games?search={quote(typed)}", app).ok()["games"]]

    for typed in (
        table.id,
        table.id[:6].upper(),
        "ELOISE",
        " éloï ",
        "doe strasse",
        "zoé",
        "n'diaye",
        "salle 100%",
        "bleue",
    ):
        assert found(typed) == [table.id], typed
    for typed in (table.id[:5] + "z", table.id[3:], "loise", "room", "%", "_", "z_e", "\\", "-"):
        assert found(typed) == [], typed
    assert found("иВАН") == [other.id]
    assert (
        client.get("/v1/games?search=", app).problem
        == client.get("/v1/games?search=%00", app).problem
        == (422, "invalid_request")
    )
    table.post("/seats/1/substitute", {"name": "Yvonne"}, 1).ok()
    client.call("DELETE", f"{table.path}/seats/0/name", None, app).ok()
    client.call("DELETE", f"{table.path}/metadata", None, app).ok()
    assert [found(typed) for typed in ("zoe", "eloise", "salle", "yvonne")] == [[], [], [], [table.id]]


def test_whoever_has_lost_a_seat_hears_their_ruling_and_the_arbiter_knows_who_they_were(client, api_key):
    arbiter, table = api_key("arbiter"), client.create([{"name": "North"}, {"name": "South"}])
    opened = [table.post("/disputes", {"seq": 0, "note": "Odd."}, seat).ok() for seat in (0, 1, 1)]
    client.call("DELETE", f"{table.path}/seats/0/name", None, table.tokens[0]).ok()
    table.post("/seats/1/substitute", {"name": "West"}, 1).ok()

    def openers():
        return [dispute.get("opener") for dispute in client.get(f"{table.path}/disputes", arbiter).ok()["disputes"]]

    assert openers() == [None, "South", "South"]
    assert b"South" not in client.get(f"{table.path}/record", arbiter).raw
    ruled = client.post(f"{table.path}/disputes/1-1/ruling", {"decision": "rejected", "note": "No."}, arbiter).ok()
    assert openers() == [None, None, "South"]
    heard = table.get(f"/disputes/1-1?signature={opened[1]['finding']['signature']}").ok()
    assert heard == ruled | {"finding": None, "note": None, "ruling_note": None}
    for wrong in (opened[0]["finding"]["signature"], opened[1]["finding"]["hash"], "%C3%A9"):
        assert table.get(f"/disputes/1-1?signature={wrong}").problem == (404, "not_found")
