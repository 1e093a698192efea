"""A damaged row fails its own game, and no other."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.api.test_clocks import POSITION
from tests.harness.client import ENDLESS
from tests.harness.server import Server
from tests.harness.waiting import until

NOT_UTF8 = "CAST(x'ff' AS text) || "  # only SQLite would store it
SNAPSHOTS = {
    "not JSON": "'{\"seq\": '",
    "another shape": "'[]'",
    "a missing field": "replace(snapshot, 'generations', 'x')",
    "a field of another type": "replace(snapshot, '\"resigned\":[false,false]', '\"resigned\":[]')",
}


@pytest.fixture
def own(tmp_path, database_url):
    with Server(tmp_path, database_url) as server:
        yield server


def test_a_damaged_game_fails_alone_is_named_and_is_rebuilt(own, database):
    client, app = own.client(), own.api_key("app")
    damages = [*SNAPSHOTS.values(), *([f"{NOT_UTF8}snapshot"] if database == "sqlite" else [])]
    sound = [client.create(token=app, rules=ENDLESS) for _ in range(4)]
    damaged = [client.create(token=app).play(2) for _ in damages]
    views = [table.view(0) for table in damaged]
    for table, damage in zip(damaged, damages, strict=True):
        own.sql(f"UPDATE games SET snapshot = {damage} WHERE id = :game", game=table.id)

    def use(table):
        with closing(own.client()) as connection:
            if table in sound:
                return table.through(connection).stall(15).view()["seq"]
            return {table.through(connection).get("", 0).problem for _ in range(30)}

    with ThreadPoolExecutor(9) as pool:  # at once, so that they share batches
        assert list(pool.map(use, sound + damaged)) == [15] * 4 + [{(500, "internal_error")}] * len(damaged)
    assert "huit db check" in damaged[0].get().json["detail"]

    pages = [client.get("/v1/games?limit=2", app).ok()]
    while pages[-1]["has_more"]:
        pages.append(client.get(f"/v1/games?limit=2&after={pages[-1]['next']}", app).ok())
    assert sorted(game["id"] for page in pages for game in page["games"]) == sorted(table.id for table in sound)
    ids = sorted(table.id for table in damaged)
    assert sorted(game for page in pages for game in page.get("unreadable", [])) == ids
    assert re.findall("^([0-9a-f]{24}): ", own.run("db", "check").stdout, re.MULTILINE) == ids
    assert own.run("db", "check", "--rebuild").stdout.endswith(f"4 sound, {len(damaged)} rebuilt, 0 faulty.\n")
    assert [table.view(0) for table in damaged] == views
    assert "hands" not in own.log.read_text()


@pytest.mark.parametrize("database", ["sqlite"])
def test_bytes_that_are_not_text_are_found_in_any_column_and_spoil_no_list(own):
    client, arbiter = own.client(), own.api_key("arbiter")
    columns = ["games.terms", "games.secret", "games.names", "games.bots", "entries.sealed", "entries.private"]
    columns += ["refusals.sealed", "tallies.counted", "disputes.finding", "disputes.note"]
    tables = {column: client.create() for column in [*columns, "none"]}
    for column, table in tables.items():
        table.act(1, "draw")
        table.post("/disputes", {"seq": 0, "note": "Rigged"}, 1).ok()
        table.act(0, "resign").ok()
        if column != "none":
            name, field = column.split(".")
            key = "id" if name == "games" else "game_id"
            own.sql(f"UPDATE {name} SET {field} = {NOT_UTF8}{field} WHERE {key} = :game", game=table.id)
    page = client.get("/v1/disputes", arbiter).ok()
    assert (len(page["disputes"]), page["unreadable"]) == (9, [tables[column].id for column in columns[-2:]])
    checked = own.run("db", "check", "--rebuild")
    assert checked.stdout.endswith("11 games: 1 sound, 4 rebuilt, 6 faulty.\n"), checked.stdout + checked.stderr
    assert tables["games.secret"].get("/states/0").status == 200  # an ended game's log has its secret


@pytest.mark.parametrize("database", ["sqlite"])
def test_what_no_log_holds_is_named_and_where_it_can_be_replaced_the_game_goes_on(own):
    botless, secretless = (own.client().create([{"name": "North"}, {"bot": "strong"}]) for _ in range(2))
    own.sql("UPDATE games SET bots = '[null,\"\"]' WHERE id = :game", game=botless.id)
    own.sql("UPDATE games SET secret = '00' WHERE id = :game", game=secretless.id)
    faults = dict(line.split(": ", 1) for line in own.run("db", "check", "--rebuild").stdout.splitlines())
    assert faults[botless.id] == "its bots cannot be read, and are not in the log (rebuilt)"
    assert faults[secretless.id].startswith("its secret is damaged")
    assert botless.play().view()["status"] == "finished"


def test_a_sound_clock_fires_behind_more_damaged_games_than_are_tried_at_once(own):
    client = own.client()
    model = client.create(turn_seconds=3600)
    # Half cannot be read. The others can, but their snapshot's deadline is still far off.
    numbers = ", ".join(f"({n})" for n in range(1, 1101))
    own.sql(
        f"""
        INSERT INTO games
            (id, row_revision, seq, status, deadline, created_at, updated_at, terms, secret, bots, names, snapshot)
        SELECT 'a' || n, 0, 0, status, n, 0, 0, terms, secret, bots, names, CASE n % 2 WHEN 0 THEN '' ELSE snapshot END
        FROM (SELECT column1 AS n FROM (VALUES {numbers}) AS numbers) AS copies, games WHERE id = :game
        """,
        game=model.id,
    )
    table = client.create(position=POSITION, turn_seconds=1)
    until(lambda: table.view()["seq"] >= 4, 40, "two timeouts")
    until(lambda: own.log.read_text().count("clock_failed") >= 1100, what="every damaged game")
    assert own.log.read_text().count("clock_failed") == 1100
