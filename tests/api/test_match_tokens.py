"""One token for a whole match, and one erasure."""

import json

import pytest

from tests.harness.client import Table, new_key


def three_deals(client, token=None, **fields):
    first = client.create(fields.pop("seats", 2), token, match={"deals": 4}, **fields).won_by(0)
    second = first.go_on().won_by(1)
    return [first, second, second.go_on()]


def test_any_of_a_seats_tokens_serves_in_every_deal(client):
    deals = three_deals(client)
    for token in (deal.tokens[1] for deal in deals):
        assert [client.get(deal.path, token).ok()["you"] for deal in deals] == [deal.view(1)["you"] for deal in deals]
        assert client.post(f"{deals[0].path}/next", None, token).ok()["token"] == deals[1].tokens[1]
    client.post(f"{deals[2].path}/actions", {"type": "resign"}, deals[0].tokens[1]).ok()
    assert client.get(client.create(match={"deals": 2}).path, deals[0].tokens[0]).problem == (403, "forbidden")


@pytest.mark.parametrize("between_deals", [False, True])
@pytest.mark.parametrize(("path", "body"), [("/seats/1/token", None), ("/seats/1/substitute", {"name": "East"})])
def test_once_it_is_replaced_no_earlier_token_does_anything_anywhere(client, api_key, between_deals, path, body):
    deals, key = three_deals(client), new_key()
    if between_deals:
        deals[2].won_by(0)
    old = [deal.tokens[1] for deal in deals]
    answer = client.post(deals[0].path + path, body, old[1], key=key).ok()
    deals += [deals[2].following()] if between_deals else []
    for token in old:
        for deal in deals:
            tries = [
                ("GET", "", None),
                ("GET", "/log", None),
                ("POST", "/next", None),
                ("POST", "/stream-tickets", None),
            ]
            tries += [
                ("POST", "/actions", {"type": "resign"}),
                ("POST", path, body),
                ("POST", "/seats/1/forfeit", None),
            ]
            assert {client.call(method, deal.path + to, sent, token).problem for method, to, sent in tries} == {
                (401, "bad_token")
            }
    assert client.post(deals[0].path + path, body, old[1], key=key).ok()["token"] == answer["token"]
    assert [client.get(deal.path, answer["token"]).ok()["you"]["seat"] for deal in deals] == [1] * len(deals)
    assert (
        client.get(deals[-1].path, client.post(f"{deals[0].path}/next", None, answer["token"]).ok()["token"]).status
        == 200
    )
    newest = client.post(f"{deals[1].path}/seats/1/token", None, api_key("arbiter")).ok()["token"]
    assert client.post(deals[0].path + path, body, old[1], key=key).ok()["token"] is None
    assert [client.get(deals[0].path, token).status for token in (answer["token"], newest)] == [401, 200]


def test_a_repeat_after_the_match_has_moved_on_replaces_nothing_and_yields_no_dead_token(client, api_key):
    app, key, made = api_key("app"), new_key(), {"seats": [{"name": "North"}] * 2, "match": {"deals": 4}}
    first = Table(client, client.post("/v1/games", made, app, key=key).ok()).won_by(0)
    first.tokens[0] = client.post(f"{first.path}/seats/0/token", None, app, key="replace").ok()["token"]
    third = first.go_on().won_by(0).go_on()
    again = client.post(f"{first.path}/seats/0/token", None, app, key="replace")
    assert (again.replayed, again.json["token"], third.get("", 0).status) == (True, first.tokens[0], 200)
    assert client.post("/v1/games", made, app, key=key).ok()["tokens"] == [None, first.tokens[1]]


def test_a_seat_that_is_out_can_still_replace_its_token_until_the_match_is_over(client):
    first = client.create(3, match={"wins": 1})
    first.post("/seats/0/forfeit", None, 0).ok()
    first.tokens[0] = first.post("/seats/0/token", None, 0).ok()["token"]
    assert first.won_by(1).post("/seats/0/token", None, 0).problem == (409, "game_over")
    assert (first.view()["next"], first.verified()) == (None, "valid")


def all_that_is_kept(server, client, app, tables):
    found = [
        client.get(f"{table.path}{part}", app).json for table in tables for part in ("", "/record", "/match/record")
    ]
    rows = [server.sql("SELECT names, players, search FROM games WHERE id = :id", id=table.id) for table in tables]
    notes = [server.sql("SELECT note FROM disputes WHERE game_id = :id", id=table.id) for table in tables]
    return json.dumps(found) + str(rows) + str(notes)


@pytest.mark.parametrize("asked_in", range(3))
def test_an_erased_name_goes_from_every_deal_and_from_the_rematch(server, client, api_key, asked_in):
    app = api_key("app")
    deals = three_deals(client, app, seats=[{"name": "zoltan", "player": "zoltan-7"}, {"name": "South"}])
    deals[0].post("/disputes", {"seq": 0, "note": "I am zoltan."}, 0).ok()
    deals.append(deals[2].won_by(0).go_on().won_by(0))
    deals.append(Table(client, client.post(f"{deals[-1].path}/next", None, app).ok()))
    assert client.call("DELETE", f"{deals[asked_in].path}/seats/0/name", None, deals[0].tokens[0]).status == 204
    kept = all_that_is_kept(server, client, app, deals)
    assert ("zoltan" in kept, "South" in kept) == (False, True)


@pytest.mark.parametrize(("asked_in", "gone", "stays"), [(0, "zoltan", "yvonne"), (1, "yvonne", "zoltan")])
def test_an_erasure_follows_the_person_and_not_the_seat(server, client, api_key, asked_in, gone, stays):
    app = api_key("app")
    first = client.create(
        [{"name": "zoltan", "player": "zoltan-7"}, {"name": "South"}], app, match={"deals": 4}
    ).won_by(0)
    second = first.go_on()
    second.post("/disputes", {"seq": 0, "note": "I am zoltan."}, 0).ok()
    second.tokens[0] = client.post(
        f"{second.path}/seats/0/substitute", {"name": "yvonne", "player": "yvonne-8"}, app
    ).ok()["token"]
    deals = [first, second, second.won_by(0).go_on()]
    client.call("DELETE", f"{deals[asked_in].path}/seats/0/name", None, app).ok()
    kept = all_that_is_kept(server, client, app, deals)
    assert (gone in kept, stays in kept, f"{stays}-" in kept) == (False, True, True)


def test_an_erasure_reaches_a_player_who_handed_the_seat_to_themselves(server, client, api_key):
    first = client.create([{"name": "zoltan"}, {"name": "South"}], api_key("app"), match={"deals": 4}).won_by(0)
    first.tokens[0] = first.post("/seats/0/substitute", {"name": "zoltan"}, 0).ok()["token"]
    client.call("DELETE", f"{first.path}/seats/0/name", None, first.tokens[0]).ok()
    assert "zoltan" not in all_that_is_kept(server, client, api_key("app"), [first, first.following()])


def test_an_erasure_knows_a_person_by_the_apps_id_before_their_name(server, client, api_key):
    app = api_key("app")
    deals = [client.create([{"name": "Guest", "player": "m1"}, {"name": "South"}], app, match={"deals": 4})]
    for player in ("m2", "m1"):
        deals.append(deals[-1].won_by(0).go_on())
        handed = client.post(f"{deals[-1].path}/seats/0/substitute", {"name": "Guest", "player": player}, app).ok()
        deals[-1].tokens[0] = handed["token"]
    client.call("DELETE", f"{deals[1].path}/seats/0/name", None, handed["token"]).ok()
    seats = [client.get(deal.path, app).ok()["seats"][0] for deal in deals]
    assert [(seat["name"], seat["player"]) for seat in seats] == [(None, None), ("Guest", "m2"), (None, None)]
