"""What the operator's commands do with matches and remedies."""

import json

import huit
from tests.harness.server import Server


def test_a_match_is_purged_whole_or_not_at_all_and_its_columns_are_rebuilt(tmp_path, database_url):
    with Server(tmp_path, database_url) as server:
        client, arbiter = server.client(), server.api_key("arbiter")

        def match_of_two():
            first = client.create(match={"deals": 2}).won_by(0)
            return first, first.go_on()

        def purge(*options):
            done = server.run("purge", "--older-than", "1d", *options)
            assert done.returncode == 0, done.stderr
            return done.stdout

        def remaining():
            return {game for (game,) in server.sql("SELECT id FROM games")}

        over, recent, disputed, under_way = (match_of_two() for _ in range(4))
        between_deals = client.create(match={"deals": 2}).won_by(0)
        for _, last in (over, recent, disputed):
            last.won_by(1)
        for table in (over[0], disputed[0]):
            table.post("/disputes", {"seq": 0}, 0).ok()
        client.post(
            f"{over[0].path}/disputes/0-1/ruling", {"decision": "upheld", "remedy": {"points": [0, 9]}}, arbiter
        ).ok()

        sheet = over[1].get("/match").ok()
        assert server.run("db", "check").returncode == 0
        server.sql("UPDATE games SET remedy = NULL, match_id = NULL WHERE id = :game", game=over[0].id)
        assert "1 rebuilt, 0 faulty" in server.run("db", "check", "--rebuild").stdout
        assert over[1].get("/match").ok() == sheet

        everything = remaining()
        server.sql("UPDATE games SET updated_at = 1 WHERE id != :game", game=recent[1].id)
        assert purge("--dry-run").endswith("Would purge 0, spared 2.\n")  # a ruling on one deal keeps its match young
        server.sql("UPDATE disputes SET ruled_at = 1 WHERE status = 'closed'")
        assert purge("--dry-run").endswith("Would purge 2, spared 2.\n")
        told = purge()
        assert f"Spared {disputed[1].id}: another deal of its match has an open dispute" in told
        assert everything - remaining() == {table.id for table in over}
        assert between_deals.get("/match").status == under_way[0].get("/match").status == 200
        assert purge("--unfinished").endswith("Purged 3, spared 2.\n")
        assert remaining() == {table.id for table in (*recent, *disputed)}

        server.sql("UPDATE games SET updated_at = 1 WHERE id = :game", game=recent[1].go_on().id)
        assert purge("--unfinished").endswith("Purged 1, spared 2.\n")
        assert "followed this one has been purged" in recent[1].post("/next", None, 0).json["detail"]


def test_matches_with_forfeits_and_remedies_travel_whole_and_play_on(tmp_path):
    with Server(tmp_path / "old") as old:
        client, arbiter = old.client(), old.api_key("arbiter")
        going_on, walkover, closed = (client.create(3, match={"deals": deals}).won_by(0) for deals in (3, 3, 1))
        going_on.rule(arbiter, {"points": [1, 2, 3]}).ok()
        going_on.post("/seats/1/forfeit", None, 1).ok()
        going_on.rule(arbiter, {"void": True}).ok()
        walkover.post("/seats/1/forfeit", None, 1).ok(), walkover.rule(arbiter, {"forfeit": [0]}).ok()
        closed.go_on(), closed.rule(arbiter, {"void": True}).ok()
        sheets = [table.sheet() for table in (going_on, walkover, closed)]
        assert [sheet["status"] for sheet in sheets] == ["playing", "finished", "finished"]
        assert old.run("export", "--move", "--output", tmp_path / "all.jsonl").returncode == 0
    assert huit.verify(tmp_path / "all.jsonl").details["faults"] == []
    with Server(tmp_path / "new") as new:
        assert new.run("import", tmp_path / "all.jsonl").returncode == 0
        tables = [table.through(new.client()) for table in (going_on, walkover, closed)]
        assert [table.sheet() for table in tables] == sheets
        assert tables[0].rule(new.api_key("arbiter"), {"winners": [2]}).ok()["id"] == "a-3"
        tables[0].tokens = json.loads(new.run("tokens", going_on.id).stdout)["tokens"]
        assert [tables[0].post("/next", None, seat).ok()["game"]["status"] for seat in (0, 2)] == ["waiting", "playing"]
        assert [table.verified() for table in tables] == ["incomplete", "valid", "valid"]
        assert new.run("db", "check").stdout == "6 games: 6 sound, 0 rebuilt, 0 faulty.\n"


def test_a_match_whose_last_deal_was_left_out_of_an_import_has_no_winner_and_gets_no_other(tmp_path):
    with Server(tmp_path / "old") as old:
        first = old.client().create(match={"deals": 1}).won_by(0)
        first.rule(old.api_key("arbiter"), {"void": True}).ok()
        first.go_on()
        assert old.run("export", "--output", tmp_path / "ended.jsonl").returncode == 0
    with Server(tmp_path / "new") as new:
        assert new.run("import", tmp_path / "ended.jsonl").returncode == 0
        first = first.through(new.client())
        assert (first.sheet("status", "winners"), first.verified()) == (["playing", []], "incomplete")
        refused = first.client.post(f"{first.path}/seats/0/forfeit", None, new.api_key("arbiter"))
        assert (refused.problem, len(first.sheet()["deals"])) == ((404, "game_not_found"), 1)
