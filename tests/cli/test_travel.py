"""`huit export`, `huit import`, and `huit verify` of their file."""

import gzip
import json
import stat
from contextlib import closing

import pytest

import huit
from huit import times
from huit.bundled import version
from tests.cli.club import Club, moved
from tests.harness.server import Server
from tests.harness.signing import NORTH, STRANGER
from tests.record.edits import unsealed
from tests.record.making import edited, paths

GONE = "--source-is-gone"  # the club's server goes on, so its games under way were only copied


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("club")) as server:
        club = Club(server)
        club.file = server.folder / "all.jsonl"
        club.exported = server.run("export", "--output", club.file, "--unfinished")
        club.first, *club.games, club.last = map(json.loads, club.file.read_text().splitlines())
        yield club


def games_in(text):
    return [line["game"] for line in map(json.loads, text.splitlines()) if "game" in line]


def saved(folder, lines):
    (folder / "games.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return folder / "games.jsonl"


def of(club, table):
    """With no seal, so that it can be put in another export."""
    return unsealed(next(game for game in club.games if game["game"] == table.id))


def stored(server):
    tables = ("games", "entries", "refusals", "disputes", "tallies", "players", "creations", "api_keys", "news")
    return {table: sorted(map(repr, server.sql(f"SELECT * FROM {table}"))) for table in tables}


def test_only_ended_games_are_written_unless_asked_and_then_with_a_warning(club):
    done = club.server.run("export", "--output", "-")
    assert (sorted(games_in(done.stdout)), done.stderr) == (
        sorted(table.id for table in club.ended),
        "Exported 3 ended games and 0 unfinished.\n"
        "Matches that go on, of which only the deals that have ended are in the file: 1.\n",
    )
    assert "hidden cards" in club.exported.stderr
    assert (len(club.games), stat.S_IMODE(club.file.stat().st_mode)) == (6, 0o600)
    seeds = [game["kept"]["secret"]["seed"] for game in club.games if game["kept"]["secret"]]
    assert (len(seeds), [seed for seed in seeds if seed in done.stdout]) == (3, [])
    assert huit.verify(done.stdout).verdict == "valid"


def test_games_are_chosen_by_app_by_time_or_by_id_and_a_deal_brings_its_match(club):
    def chosen(*options):
        return games_in(club.server.run("export", "-o", "-", *options).stdout)

    lone_at = of(club, club.lone)["entries"][-1]["body"]["at"]
    assert chosen("--app", club.app) == [club.ruled.id]
    assert chosen("--since", lone_at) == chosen(f" {club.lone.id.upper()}") == [club.lone.id]
    assert (len(chosen("--until", lone_at[:10])), chosen("--until", "2020-01-01")) == (3, [])
    assert chosen("--unfinished", club.second_deal.id) == [club.first_deal.id, club.second_deal.id]


def test_an_export_that_cannot_be_made_gets_its_cause_and_spoils_nothing(club, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for options, cause in [
        (["-o", notes], "exists and is no export"),
        (["-o", tmp_path / "no" / "folder"], "cannot be written: No such file"),
        (["-o", tmp_path / "games.jsonl.gz"], "to compress it, use `--output - | gzip"),
        (["-o", tmp_path], "cannot be written: Is a directory"),
        (["-o", "-", club.waiting.id], "has not ended: add --unfinished"),
        (["-o", "-", "--app", club.app, club.lone.id], "does not fit --app"),
        (["-o", "-", "--since", "2027-01-01", "--until", "2026-01-01"], "--since is later than --until"),
        (["-o", "-", "0" * 24], "there is no game"),
        (["-o", "-", "--app", club.arbiter], "not an app's"),
        (["-o", "-", "--since", "25/12/2026"], "must be a date such as"),
    ]:
        done = club.server.run("export", *options)
        assert (done.returncode > 0, cause in done.stderr, done.stdout) == (True, True, ""), done.stderr
    assert notes.read_text() == "mine"
    (tmp_path / "out.huit-part").write_text("what a killed export left" * 10**5)
    for _ in range(2):
        assert club.server.run("export", "-o", tmp_path / "out").returncode == 0
        assert huit.verify(tmp_path / "out").details["games"] == 3
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "out"]


def test_an_export_does_not_replace_the_only_copy_of_a_game(club, tmp_path):
    there, archive = Server(tmp_path), tmp_path / "archive"
    assert there.run("import", GONE, club.file).returncode == there.run("export", "-o", archive).returncode == 0
    before = archive.read_bytes()
    assert there.run("purge", "--older-than", "0s").returncode == 0
    done = there.run("export", "-o", archive)
    assert (done.returncode, "which this store does not have" in done.stderr, archive.read_bytes()) == (1, True, before)


def test_verify_replays_every_game_and_names_those_at_fault(club, tmp_path):
    done = club.server.run("verify", club.file)
    assert (done.returncode, "incomplete: games 6, of which 3 not ended; faults 0" in done.stdout) == (3, True)
    forged = edited(of(club, club.lone), ("entries", 2, "body", "at"), lambda _: "2026-01-01T00:00:00.000Z")
    other_secret = edited(of(club, club.waiting), ("kept", "secret", "seed"), lambda _: "0" * 64)
    lines = [club.first, forged, other_secret, of(club, club.second_deal), of(club, club.ruled), {"games": 4}]
    verdict = huit.verify(saved(tmp_path, lines))
    assert (verdict.verdict, verdict.details["game"], verdict.entry) == ("invalid", club.lone.id, 2)
    assert [fault["game"] for fault in verdict.details["faults"]] == [
        club.lone.id,
        club.waiting.id,
        club.second_deal.id,
    ]
    assert f"{club.second_deal.id}: invalid at entry 0: the deal before it is missing" in str(verdict)
    assert huit.verify(club.file, keys=STRANGER.public_key).verdict == "invalid"
    assert huit.verify(club.file, receipts=club.drawn).details["receipts"] == 1
    assert "it is an export" in club.server.run("replay", club.file).stdout


def test_games_go_on_under_another_servers_key(club, database_url, tmp_path):
    with Server(tmp_path, database_url) as there, closing(there.client()) as client:
        arbiter, own_keys = there.api_key("arbiter"), client.get("/v1/keys").ok()
        done = there.run("import", GONE, club.file)
        assert done.stdout == "Imported 3 ended games and 3 unfinished; 0 were here already, and 0 refused.\n"
        assert club.seen_through(there, arbiter) == club.seen_through(club.server, club.arbiter)
        assert client.get("/v1/keys").ok() == own_keys
        before = stored(there)
        again = there.run("import", "-", input=club.file.read_text())
        assert (again.returncode, "6 were here already" in again.stdout, stored(there)) == (0, True, before)

        app_id = of(club, club.ruled)["kept"]["app"]
        assert f"huit keys replace {app_id}" in done.stderr
        assert client.get("/v1/games", club.app).status == club.under_way.through(client).get("", 0).status == 401
        app = there.run("keys", "replace", app_id).stdout.strip()
        assert [game["id"] for game in client.get("/v1/games?player=m1&on_turn=true", app).ok()["games"]] == [
            club.under_way.id
        ]
        table = moved(
            club.under_way, client, [client.post(f"{club.under_way.path}/seats/0/token", None, app).ok()["token"]]
        )
        assert times.from_text(table.view()["deadline"]) > times.from_text(club.drawn["game"]["deadline"])
        assert NORTH.act(table, 0, "draw").json["receipt"]["body"]["n"] == 2
        assert table.post("/disputes", {"seq": 1}, 0).ok()["id"] == "0-2"
        NORTH.act(table, 0, "pass").ok()
        NORTH.act(table, 0, "resign").ok()
        client.post(f"{table.path}/disputes/0-1/ruling", {"decision": "rejected"}, arbiter).ok()
        both = [*own_keys["keys"].values(), *club.games[0]["keys"].values()]
        verdict = huit.verify(table.record(0), keys=both, seat_keys={0: NORTH.public_key}, receipts=club.drawn)
        assert (verdict.verdict, len(verdict.details["keys"])) == ("valid", 2)

        def with_new_tokens(old):
            issued = json.loads(there.run("tokens", old.id).stdout)
            new = moved(old, client, issued["tokens"])
            new.created |= issued | {"game": {"id": old.id}}
            return new

        assert with_new_tokens(club.first_deal).go_on().id == club.second_deal.id
        with_new_tokens(club.second_deal).won_by(0)
        assert huit.verify(client.get(f"{club.first_deal.path}/match/record").ok()).verdict == "valid"
        with_new_tokens(club.waiting).join().ok()
        assert there.run("db", "check").stdout == "6 games: 6 sound, 0 rebuilt, 0 faulty.\n"

        before, done = stored(there), there.run("import", GONE, club.file)
        assert (done.returncode, "6 were here already" in done.stdout, stored(there)) == (0, True, before)
        third = Server(tmp_path / "third")
        assert there.run("export", "-o", tmp_path / "on.jsonl").returncode == 0
        assert third.run("import", tmp_path / "on.jsonl").returncode == third.run("db", "check").returncode == 0


def test_a_game_that_is_forged_or_differs_is_refused_by_name_and_the_rest_are_stored(club, tmp_path):
    there, ruled, lone = Server(tmp_path), of(club, club.ruled), of(club, club.lone)
    app = there.api_key("app")
    assert there.run("import", saved(tmp_path, [club.first, ruled, {"games": 1}]), "--app", app).returncode == 0
    assert there.sql("SELECT DISTINCT app_id FROM players") == [(app.split("_")[1],)]
    before = stored(there)
    for game, cause in [
        (edited(lone, ("entries", 2, "signature"), lambda _: "00" * 64), "invalid at entry 2: its signature"),
        (
            edited(ruled, ("entries", 1, "body", "seat"), lambda _: 0),
            "it differs from the game that is here, from entry 1",
        ),
        (
            edited(ruled, ("disputes", 0, "ruling", "hash"), lambda _: "0" * 64),
            "it differs from the game that is here, in its refusals or its disputes",
        ),
        (of(club, club.second_deal), "the deal before it is missing"),
        (
            edited(of(club, club.waiting), ("kept", "secret"), lambda _: None),
            "it has not ended, and its secret is missing",
        ),
        (edited(lone, ("kept", "bots"), lambda _: [None, None]), "its bots do not fit"),
        (lone | {"names": ["a\0b", None]}, "names: must match"),
        (lone | {"kept": None}, "kept: must be an object"),
    ]:
        done = there.run("import", GONE, saved(tmp_path, [club.first, game, ruled, {"games": 2}]))
        assert (done.returncode, f"Refused {game['game']}: {cause}" in done.stdout) == (1, True), done.stdout
    assert "5 refused" in there.run("import", GONE, club.file, "--key", STRANGER.public_key).stdout
    assert stored(there) == before


def test_a_damaged_or_foreign_file_gets_its_cause(club, tmp_path):
    whole, there = club.file.read_bytes(), Server(tmp_path)
    first, *lines = whole.splitlines(keepends=True)
    for content, cause in [
        (b"", "it is empty"),
        (gzip.compress(whole), "it is compressed"),
        (json.dumps(club.games[0]).encode(), "it was not written by `huit export`"),
        (b'{"huit_export": 2}\n', f"it is an export of format 2: upgrade Huit to a version later than {version()}"),
        (json.dumps(club.first, indent=2).encode(), "it was indented"),
        (first + lines[0] + lines[1][:500], "it was cut short, after 2 games"),
        (first + b"".join(lines[1:]), "its last line gives 6 as its number of games, but it has 5"),
        (first + b"[" + b"{}," * 10**7 + b'{}]\n{"games":1}', "far more objects and lists than any record"),
        (first + lines[0].replace(b"body", b"b\xffdy") + b'{"games":1}', "Refused line 2: byte"),
    ]:
        (tmp_path / "file").write_bytes(content)
        done = there.run("import", GONE, tmp_path / "file")
        assert (done.returncode, cause in done.stdout + done.stderr) == (1, True), done.stdout + done.stderr
        assert huit.verify(tmp_path / "file").verdict != "valid" or "not written by" in cause
    saved_again = "\r\n\r\n".join(
        json.dumps(line, sort_keys=True, ensure_ascii=False) for line in [club.first, *club.games, club.last] * 2
    )
    (tmp_path / "file").write_bytes(saved_again.encode("utf-16"))
    assert there.run("import", GONE, tmp_path / "file").returncode == there.run("db", "check").returncode == 0
    assert there.sql("SELECT names FROM games WHERE id = :id", id=club.lone.id) == [('["Zoë «№1»",null]',)]


def test_no_value_beside_a_record_makes_an_import_fail_or_store_an_unsound_game(club, tmp_path):
    game, there = of(club, club.under_way), Server(tmp_path)
    unsigned = [path for path in paths(game) if not {"body", "entries", "position"} & set(path)]
    lines = [
        edited(game, path, lambda _, value=value: value)
        for path in unsigned
        for value in (None, -1, "\0", [[]], {"a": 2**70})
    ]
    done = there.run("import", GONE, saved(tmp_path, [club.first, *lines, {"games": len(lines)}]))
    assert (done.returncode, "Imported 0 ended games and 1 unfinished" in done.stdout) == (1, True), done.stderr
    assert there.run("db", "check").returncode == 0


def test_a_damaged_game_is_named_and_left_out(club, tmp_path):
    there = Server(tmp_path)
    assert there.run("import", GONE, club.file).returncode == 0
    there.sql("UPDATE games SET snapshot = '' WHERE id = :id", id=club.lone.id)
    there.sql("UPDATE entries SET sealed = '{' WHERE game_id = :id AND seq = 1", id=club.ruled.id)
    done = there.run("export", "-o", "-")
    assert (done.returncode, games_in(done.stdout)) == (1, [club.first_deal.id])
    assert done.stderr.count("left out, since it is damaged") == 2
