"""Each release's stores open whole and play on, with their tokens, keys and retries, and so do its exports."""

import json
import shutil
import subprocess
from typing import NamedTuple

import pytest

import huit
from huit import times
from huit.record.verify.game import verify_game
from tests.harness.client import Client, Table
from tests.harness.contract import holds
from tests.harness.feed import Feed, logs_in
from tests.harness.postgres import postgres_program
from tests.harness.receiver import Receiver
from tests.harness.server import Server
from tests.harness.signing import NORTH
from tests.harness.waiting import until
from tests.releases import HERE, RELEASES


class Store(NamedTuple):
    server: Server
    client: Client
    told: dict
    started: int
    tables: dict
    receiver: Receiver

    def table(self, name):
        """The same one each time, since its tokens change."""
        return self.tables.setdefault(name, Table(self.client, self.told["games"][name]["created"]))

    @property
    def single_games(self):
        deals = [deal for match in self.told.get("matches", {}).values() for deal in match["deals"]]
        return [name for name in self.told["games"] if name not in deals]


def with_no_house_rules_in_a_match(told):
    """None of these matches has any, but the scale of points that a match adds used to count as one."""
    return told | {"house_rules": False} if told.get("match") and "house_rules" in told else told


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def store(request, database, database_url, tmp_path):
    kept = request.param / database
    shutil.copytree(kept / "data", tmp_path / "data")
    url = database_url if database == "postgres" else None
    if url:
        subprocess.run([postgres_program("pg_restore"), f"--dbname={url}", kept / "huit.dump"], check=True)
    told = json.loads((kept / "told.json").read_bytes(), object_hook=with_no_house_rules_in_a_match)
    started, server = times.now(), Server(tmp_path, url)
    with Receiver() as receiver:
        if "feed" in told:
            receiver.secret = told["webhook_secret"]
            server.sql("UPDATE webhooks SET url = :url, not_before = 0", url=receiver.url)
            # Or they would expire, 30 days after the store was kept.
            age = started - server.sql("SELECT max(at) FROM events")[0][0]
            server.sql("UPDATE events SET at = at + :age", age=age)
        with server:
            yield Store(server, server.client(), told, started, {}, receiver)


def test_a_store_answers_as_it_did_and_every_game_plays_to_a_valid_end(store):
    assert_every_game_is_whole(store)
    assert_every_retry_gets_its_first_answer(store)
    assert_credentials_mean_what_they_did(store)
    assert_an_overdue_turn_is_given_back(store)
    added = 0
    if "matches" in store.told:  # a release of format 2
        assert_the_feed_and_its_webhook_go_on_where_they_were(store)
        assert_a_signing_seat_must_still_sign(store)
        added = assert_every_match_keeps_its_score_and_plays_to_its_end(store)
    assert_old_games_take_the_entries_of_format_2(store)
    for name in store.single_games:
        table, then = store.table(name), store.told["games"][name]
        if table.play(5).view()["status"] == "playing":
            for seat in [seat for seat, token in enumerate(table.tokens) if token]:
                assert table.act(seat, "resign").json.get("code") in (None, "game_over", "seat_resigned")
        record = table.record(0)
        report = verify_game(record, list(then["record"]["keys"].values()), then["record"]["entries"])
        assert report.verdict == "valid", name
    assert_each_key_became_an_app_with_a_feed(store)
    store.table("finished").post("/next", None, 0).ok()
    count = len(store.told["games"]) + added + 1
    assert store.server.run("db", "check").stdout == f"{count} games: {count} sound, 0 rebuilt, 0 faulty.\n"


@pytest.mark.parametrize("export", sorted(HERE.glob("*/*/export.jsonl")), ids=lambda path: "-".join(path.parts[-3:-1]))
def test_an_export_verifies_and_gives_every_game_back(export, tmp_path):
    told = json.loads(export.with_name("told.json").read_bytes())
    verdict = huit.verify(export)
    assert (verdict.verdict, verdict.details["games"], verdict.details["faults"]) == (
        "incomplete",
        len(told["games"]),
        [],
    )
    server = Server(tmp_path)
    assert "was only copied" in server.run("import", export).stdout
    assert server.run("import", export, "--source-is-gone").returncode == 0
    assert server.run("export", "--unfinished", "--output", "again.jsonl").returncode == 0
    then, now = (
        list(map(json.loads, path.read_bytes().splitlines()))[1:-1] for path in (export, tmp_path / "again.jsonl")
    )
    assert holds(
        now, [game | {"keys": {}} for game in then]
    )  # of the keys, only those that signed a game travel with it


def assert_the_feed_and_its_webhook_go_on_where_they_were(store):
    then, feed = store.told["feed"], Feed.through(store.client, store.told["keys"]["app"])
    assert holds(feed.rest()[: len(then["events"])], then["events"])
    feed.cursor, unread = then["cursor"], then["events"][then["read"] :]
    assert unread and holds(feed.rest()[: len(unread)], unread)
    until(lambda: len(store.receiver.events()) >= len(unread), 60, "the webhook")
    assert holds(store.receiver.events()[: len(unread)], unread)


def assert_a_signing_seat_must_still_sign(store):
    table = store.table("signed")
    assert table.act(0, "resign").problem == (403, "signature_required")
    NORTH.act(table, 0, "resign").ok()
    assert huit.verify(table.record(0), seat_keys={0: NORTH.public_key}).signed_throughout == [0]


def assert_every_match_keeps_its_score_and_plays_to_its_end(store):
    """Returns how many deals that took."""
    added, statuses = 0, set()
    for name, then in store.told["matches"].items():
        *earlier, table = map(store.table, then["deals"])
        statuses.add(then["sheet"]["status"])
        assert holds(table.get("/match").ok(), then["sheet"]), name
        for seat in [place["seat"] for place in table.view()["seats"] if place["open"]]:
            table.tokens[seat] = (earlier[-1].post("/next", None, seat) if earlier else table.join()).ok()["token"]
        while True:
            if table.view()["status"] == "playing":
                table.won_by(0)
            if table.get("/match").ok()["status"] != "playing":
                break
            table, added = table.go_on(), added + 1
        assert huit.verify(table.get("/match/record").ok()).verdict == "valid", name
    assert statuses == {"playing", "finished", "abandoned"}
    return added


def assert_an_overdue_turn_is_given_back(store):
    """Its deadline passed long before this server started."""
    table, then = store.table("overdue"), store.told["games"]["overdue"]["views"][0]
    earliest = store.started + 1000 * then["turn_seconds"]
    assert times.from_text(table.view()["deadline"]) >= earliest
    assert all(times.from_text(entry["body"]["at"]) >= earliest for entry in table.log()[then["seq"] + 1 :])


def assert_old_games_take_the_entries_of_format_2(store):
    client, arbiter = store.client, store.told["keys"]["arbiter"]
    for name in store.single_games:
        table = store.table(name)
        if table.view()["status"] == "waiting":
            client.call("DELETE", f"{table.path}/seats/0", None, arbiter).ok()
            table.join().ok()
            client.post(f"{table.path}/start", {"fill": "strong"}, arbiter).ok()
        if table.view()["status"] == "playing":
            turn = client.post(f"{table.path}/clock", {"turn_seconds": 3600}, arbiter).ok()["game"]["turn"]
            table.tokens[turn] = table.post(f"/seats/{turn}/substitute", {"name": "East"}, turn).ok()["token"]
            assert table.record()["format"] == 2


def assert_each_key_became_an_app_with_a_feed(store):
    old = store.told["keys"]["app"]
    new = store.server.run("keys", "replace", old).stdout.strip()
    games = store.client.get("/v1/games", new).ok()["games"]
    assert games and games == store.client.get("/v1/games", old).ok()["games"]
    logs = logs_in(Feed.through(store.client, new).rest())
    assert logs
    for game, entries in logs.items():
        assert store.client.get(f"/v1/games/{game}/log").ok()["entries"][-len(entries) :] == entries


def assert_every_game_is_whole(store):
    statuses = set()
    for name, then in store.told["games"].items():
        table, last = store.table(name), then["views"][0]
        statuses.add(last["status"])
        record = store.client.get(f"{table.path}/record", store.told["keys"]["arbiter"]).ok()
        since = record["entries"][last["seq"] + 1 :]
        assert all(entry["body"]["actor"] == "clock" for entry in since), name
        assert holds(record | {"entries": record["entries"][: last["seq"] + 1]}, then["record"]), name
        for seat, view in enumerate(then["views"]):
            if view:
                assert holds(table.get(f"/states/{last['seq']}", seat).ok(), view), name
                assert last["deadline"] or holds(table.view(seat), view), name
    assert statuses == {"waiting", "playing", "finished", "aborted"}


def assert_every_retry_gets_its_first_answer(store):
    for sent in store.told["requests"]:
        reply = store.client.post(sent["path"], sent["body"], sent["token"], key=sent["key"])
        assert (reply.status, reply.replayed) == (sent["status"], True), sent["path"]
        # A sentence may be reworded, a dispute shows its present state, and a keyless creator's tokens last a day.
        may_differ = {"detail", "status", "ruling", "ruling_note"}
        may_differ |= set() if sent["token"] else {"tokens", "host_token", "invite"}
        first = {name: value for name, value in sent["answer"].items() if name not in may_differ}
        assert holds(reply.json, first), sent["path"]


def assert_credentials_mean_what_they_did(store):
    client, keys, page = store.client, store.told["keys"], store.told["page"]
    rest = client.get(f"/v1/games?after={page['next']}", keys["app"]).ok()["games"]
    games = store.told["games"].values()
    of_app = [game["record"]["game"] for game in games if "by" in game["record"]["entries"][0]["body"]["action"]]
    assert sorted(game["id"] for game in page["games"] + rest) == sorted(of_app)
    assert [dispute["note"] for dispute in client.get("/v1/disputes", keys["arbiter"]).ok()["disputes"]] == [
        "Refusé à tort"
    ]
    assert client.get("/metrics", keys["monitor"], headers={"X-Forwarded-For": "192.0.2.1"}).status == 200
    assert [client.get(**dead).problem for dead in store.told["dead"]] == [(401, "bad_token")] * 2
    waiting = store.table("waiting")
    assert client.post(f"{waiting.path}/abort", None, waiting.created["host_token"]).status == 200
