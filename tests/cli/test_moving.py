"""A game lives on one server: `huit export --move`, and copies that bring a stored game up to date."""

import json
from contextlib import closing

import pytest

import huit
from huit import times
from huit.api.operations import OPERATIONS
from huit.referee import next_games
from huit.storage.admin.export_import import Selection, freeze
from tests.cli.club import POSITION
from tests.harness.client import ENDLESS
from tests.harness.evening import Evening
from tests.harness.in_process import InProcess
from tests.harness.server import Server
from tests.record.edits import unsealed

MOVED = (409, "game_moved")
DAY_MS = 86_400_000


@pytest.fixture
def home(tmp_path, database, new_database):
    with InProcess(tmp_path / "home", new_database(database)) as server:
        yield server


@pytest.fixture
def away(tmp_path, database, new_database):
    with InProcess(tmp_path / "away", new_database(database)) as server:
        yield server


def exported(server, *options):
    done = server.run("export", "-o", "-", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def imported(server, file, *options):
    done = server.run("import", "-", *options, input=file)
    return done.stdout + done.stderr


def at(server, table):
    """The same game on that server, with its tokens there."""
    there = table.through(server.client())
    issued = json.loads(server.run("tokens", table.id).stdout)
    there.tokens, there.created = issued["tokens"], table.created | issued | {"game": {"id": table.id}}
    return there


def test_a_game_that_has_moved_takes_no_write_and_shows_no_card_to_anyone(home):
    client, app, arbiter = home.client(), home.api_key("app"), home.api_key("arbiter")
    seats = [{"name": "North", "player": "m1"}, {"name": "South"}]
    table = client.create(seats, app, position=POSITION, turn_seconds=3600, match={"deals": 2})
    table.post("/disputes", {"seq": 0}, 0).ok()
    ticket = table.post("/stream-tickets", None, 0).ok()["url"]
    stream = client.stream(f"{table.path}/stream", table.tokens[0])
    assert stream.entry()["private"]
    seed = json.loads(exported(home, "--move").splitlines()[1])["kept"]["secret"]["seed"]
    assert stream.rest() == []
    assert client.get(ticket).problem == MOVED

    for operation in (one for one in OPERATIONS if "{game_id}" in one.path):
        path = operation.path.format(game_id=table.id, seat=0, seq=0, dispute_id="0-1")
        body = next(iter(operation.examples.values()), None)
        for bearer in (None, table.tokens[0], table.created["host_token"], app, arbiter):
            for query in ("", "?seat=1") if "seat" in operation.query else ("",):
                reply = client.call(operation.method, path + query, body, bearer)
                assert operation.method == "GET" or reply.problem == MOVED, (operation.name, reply.raw)
                assert not any(secret.encode() in reply.raw for secret in (seed, '"2H"', '"6H"')), operation.name
    view = table.view()
    assert (view["seq"], view["status"], view["deadline"], view["moved"]) == (0, "playing", None, True)
    assert client.get("/v1/disputes", arbiter).ok()["disputes"] == []
    assert client.get("/v1/games?player=m1&on_turn=true", app).ok()["games"] == []
    assert home.sql("SELECT deadline FROM games") == [(None,)]
    assert "has moved" in home.run("tokens", table.id).stderr
    assert home.run("erase", table.id, 0).returncode == home.run("db", "check").returncode == 0


def test_neither_the_clock_nor_a_slow_bot_moves_in_a_game_that_has_moved(home):
    home.kill()
    with Evening(home.folder, home.database_url) as evening:
        client = evening.client()
        tables = [client.create(turn_seconds=5), client.create([{"bot": "random"}, {"name": "S"}], bot_seconds=5)]
        exported(evening, "--move")
        evening.wait(3600)
        assert [table.view()["seq"] for table in tables] == [0, 0]


def test_a_copy_of_a_game_under_way_comes_alive_only_if_its_server_is_gone_and_later_copies_update_it(home, away):
    table = home.client().create(rules=ENDLESS).stall(2)
    copy = exported(home, "--unfinished")
    assert f"Refused {table.id}: it is under way and was only copied" in imported(away, copy)
    assert away.sql("SELECT id FROM games") == []
    assert "Imported 0 ended games and 1 unfinished" in imported(away, copy, "--source-is-gone")
    assert "1 was here already, and 0 refused" in imported(away, copy)
    table.stall(2)
    assert "was only copied" in imported(away, exported(home, "--unfinished"))
    table.won_by(0)
    assert "Brought 1 game up to date" in imported(away, exported(home))
    assert table.through(away.client()).log() == table.log()
    assert away.run("db", "check").returncode == 0


def test_a_game_goes_away_and_comes_back_and_no_old_file_revives_it(home, away):
    table = home.client().create([{"name": "North"}, {"name": "South"}, {"open": True}], turn_seconds=3600)

    def lives_on():
        return [server for server in (home, away) if "moved" not in table.through(server.client()).view()]

    out = exported(home, "--move")
    assert "Still frozen" in imported(home, out)  # by an operator who has forgotten to change the settings
    imported(away, out)
    assert lives_on() == [away]
    back = exported(away, "--move")  # with no entry more
    assert "Still frozen" in imported(away, out)
    assert "Brought 1 game up to date" in imported(home, back)
    assert lives_on() == [home]

    imported(away, exported(home, "--move"))
    assert "Still frozen" in imported(home, back)
    there = at(away, table)
    there.join("Guest").ok()
    assert away.run("erase", table.id, 1).returncode == 0
    there.play(2)
    assert "was only copied" in imported(home, exported(away, "--unfinished"))
    assert lives_on() == [away]
    imported(home, exported(away, "--move"))
    assert lives_on() == [home]
    assert [seat["name"] for seat in table.view(0)["seats"]] == ["North", None, "Guest"]
    assert times.from_text(table.view()["deadline"]) > times.now() + 3000_000
    assert huit.verify(at(home, table).won_by(0).record()).verdict == "valid"
    assert home.run("db", "check").returncode == away.run("db", "check").returncode == 0


def test_a_move_can_be_run_again_or_called_off(home, tmp_path):
    table, file = home.client().create(), tmp_path / "games.jsonl"
    assert home.run("export", "--move", "-o", tmp_path / "no" / "folder").returncode == 1
    table.play(1)
    assert "Frozen here: 1 game." in home.run("export", "--move", "-o", file).stderr
    again = home.run("export", "--move", "-o", "-")
    assert [unsealed(json.loads(line)) for line in again.stdout.splitlines()] == [
        unsealed(json.loads(line)) for line in file.read_text().splitlines()
    ]
    assert "an earlier run had frozen 1." in again.stderr
    other = home.client().create()
    for options in (["--move", other.id], [], ["--move", "--since", "2020-01-01"]):
        assert "which is frozen here and would not be" in home.run("export", "-o", file, *options).stderr
    other.play(1)
    assert home.run("export", "--move", "-o", file).returncode == 0
    assert "was only copied" in imported(Server(tmp_path / "other"), exported(home, "--unfinished"))
    assert table.act(0, "resign").problem == MOVED
    imported(home, file.read_text(), "--source-is-gone")
    table.act(0, "resign").ok()


def test_games_that_went_with_one_move_are_not_sent_to_a_second_server_by_another(home):
    client, app = home.client(), home.api_key("app")
    its_game, its_match = client.create(2, app), client.create(2, app, match={"deals": 2}).won_by(0)
    named, the_rest = client.create(), client.create()

    def taken_by(*options):
        return {json.loads(line)["game"] for line in exported(home, "--move", *options).splitlines()[1:-1]}

    assert taken_by("--app", app) == {its_game.id, its_match.id}
    assert taken_by(named.id) == {named.id}
    assert taken_by() == {the_rest.id}
    assert "Left out: 3 games that a move with other options" in home.run("export", "--move", "-o", "-").stderr
    assert taken_by("--app", app) == {its_game.id, its_match.id}
    assert taken_by(its_match.id, named.id) == {its_match.id, named.id}


def test_a_store_that_has_forgotten_a_move_learns_of_it_from_the_file(home):
    client = home.client()
    tables = [client.create(), client.create(match={"deals": 2}).won_by(0)]
    for file in (exported(home, "--move"), exported(home, "--unfinished")):
        for forget in (
            lambda: home.sql("UPDATE games SET has_moved = NULL, journeys = NULL"),  # as a restore does
            lambda: home.run("purge", "--older-than", "0s", "--unfinished"),
        ):
            forget()
            assert "Still frozen" in imported(home, file)
            assert [table.post("/disputes", {"seq": 0}, 0).problem for table in tables] == [MOVED] * 2
    assert "Delete the file" in imported(home, file, "--source-is-gone")
    tables[0].play(1)
    tables[1].go_on()


def test_a_copy_of_a_match_between_deals_gets_no_next_deal_until_it_has_moved(home, away):
    first = home.client().create(match={"deals": 2}).won_by(0)
    assert "only copied between two deals, and so are frozen here: 1." in imported(away, exported(home))
    there = first.through(away.client())
    assert there.client.post(f"{first.path}/seats/0/forfeit", None, away.api_key("arbiter")).problem == MOVED
    second = first.go_on()
    assert "frozen" not in imported(away, exported(home, "--move"))
    at(away, second).won_by(1)
    assert there.verified() == "valid"
    assert "frozen" not in imported(home, exported(away))


def test_games_take_no_move_in_a_store_that_has_been_copied_until_it_is_reopened(home, tmp_path):
    home.kill()
    with Evening(home.folder, home.database_url) as evening:
        table = evening.client().create(turn_seconds=60)
    assert "has not been copied" in home.run("db", "reopen").stderr
    for copy in ("one", "one", "two"):
        assert "huit db reopen" in home.run("db", "copy", f"sqlite:///{tmp_path}/{copy}/huit.db").stdout
    with evening:
        table = table.through(evening.client())
        evening.wait(90)
        assert (table.act(0, "resign").problem, table.view(0)["seq"]) == (MOVED, 0)
        evening.client().create().play(1)
    done = home.run("export", "--move", "-o", "-")
    assert (done.returncode, done.stdout, "its games live in the copy" in done.stderr) == (1, "", True)
    assert home.run("db", "reopen").returncode == 0
    for url in (f"sqlite:///{tmp_path}/two/huit.db", home.database_url):
        with InProcess(home.folder, url) as server:
            table.through(server.client()).act(0, "resign").ok()


def test_a_match_moves_whole_even_between_deals_and_stays_frozen_until_it_is_over(home, away):
    client, arbiter = home.client(), home.api_key("arbiter")
    first, lone = client.create(match={"deals": 3}).won_by(0), client.create().won_by(0)
    imported(away, exported(home, "--move"))
    assert first.post("/next", None, 0).problem == first.post("/disputes", {"seq": 0}, 0).problem == MOVED
    assert client.post(f"{first.path}/seats/0/forfeit", None, arbiter).problem == MOVED
    assert first.view(0)["you"]["hand"]  # that deal is over, wherever the match goes on
    lone.post("/next", None, 0).ok()

    second = at(away, first).go_on().won_by(1)
    imported(home, exported(away))
    assert client.post(f"{second.path}/next", None, first.tokens[0]).problem == MOVED
    third = second.go_on().won_by(0)
    imported(home, exported(away))
    assert first.sheet() == third.sheet()
    first.post("/disputes", {"seq": 0}, 0).ok()
    assert home.run("db", "check").returncode == 0


def test_a_deal_that_is_being_made_as_its_match_moves_is_not_left_behind(home, monkeypatch):
    first, draft = home.client().create(match={"deals": 2}).won_by(0), next_games.draft_of_next_deal

    def draft_then_move(referee, *rest):
        freeze(referee.store.database, first.id, Selection())
        return draft(referee, *rest)

    monkeypatch.setattr(next_games, "draft_of_next_deal", draft_then_move)
    assert first.post("/next", None, 0).problem == MOVED
    assert home.sql("SELECT id FROM games") == [(first.id,)]


@pytest.mark.parametrize(("path", "body"), [("/actions", {"type": "draw"}), ("/disputes", {"seq": 0})])
def test_a_write_that_was_decided_as_its_game_moves_is_not_stored(home, monkeypatch, path, body):
    table, referee = home.client().create(position=POSITION), home.application.referee
    load = referee.load

    def load_then_move(ask):
        saved = load(ask)
        freeze(referee.store.database, table.id, Selection())
        return saved

    monkeypatch.setattr(referee, "load", load_then_move)
    assert table.post(path, body, 0).problem == MOVED
    assert home.sql("SELECT seq FROM games UNION ALL SELECT n FROM disputes") == [(0,)]


def test_a_damaged_game_is_not_frozen(home):
    table = home.client().create().play(1)
    home.sql("UPDATE entries SET sealed = '{' WHERE seq = 1")
    assert "left out" in home.run("export", "--move", "-o", "-").stderr
    assert "moved" not in table.view()


def test_a_ruling_reaches_the_archive_and_the_games_age_counts_from_it(home, away):
    home.kill()
    with Evening(home.folder, home.database_url) as evening:
        client, today = evening.client(), evening.now
        evening.now -= 10 * DAY_MS
        table = client.create().won_by(0)
        table.post("/disputes", {"seq": 1, "note": "Forced"}, 1).ok()
        imported(away, exported(evening))
        assert away.run("erase", table.id, 1).returncode == 0
        evening.now = today
        ruling = {"decision": "upheld", "note": "Quite", "remedy": {"winners": [1]}}
        client.post(f"{table.path}/disputes/1-1/ruling", ruling, evening.key("arbiter")).ok()
    assert "Brought 1 game up to date" in imported(away, exported(home, "--since", times.to_text(today - DAY_MS)))
    archived = away.client().get(f"{table.path}/record", away.api_key("arbiter")).ok()
    [dispute] = archived["disputes"]
    assert (archived["names"][1], dispute["note"], dispute["ruling_note"]) == (None, None, "Quite")
    assert table.through(away.client()).view()["result"]["winners"] == [1]
    for server in (home, away):
        assert server.run("purge", "--older-than", "5d").stdout == "Purged 0, spared 0.\n"
        assert server.run("db", "check").returncode == 0
    assert "Purged 1," in home.run("purge", "--older-than", "0s").stdout


def test_copies_that_have_each_gone_their_own_way_are_refused(home, away):
    table = home.client().create().won_by(0)
    imported(away, exported(home))
    table.post("/disputes", {"seq": 0}, 0).ok()
    at(away, table).post("/disputes", {"seq": 0}, 1).ok()
    assert "in its refusals or its disputes" in imported(away, exported(home))
    assert away.sql("SELECT seat FROM disputes") == [(1,)]


def test_whatever_the_api_accepts_travels_and_an_imported_label_stays_text(home, away):
    app, metadata = home.api_key("app"), {"a\0b": "c\0\n\x1b[2J"}
    table = home.client().create(2, app, metadata=metadata).won_by(0)
    home.sql("UPDATE api_keys SET label = :label", label="club\x1b[2J\n0123456789ab  arbiter")
    assert "Imported 1 ended game and 0 unfinished" in imported(away, exported(home))
    [listed] = away.run("keys", "list").stdout.splitlines()
    assert listed.endswith(r"club\x1b[2J\n0123456789ab  arbiter")
    with closing(away.client()) as client:
        assert client.get(table.path, away.api_key("arbiter")).ok()["metadata"] == metadata
