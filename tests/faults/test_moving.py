"""`huit export --move` and `huit import` are killed at random points, while the games are being played."""

import json
import os
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from tests.faults import LONG
from tests.harness.client import ENDLESS
from tests.harness.forking import Forked
from tests.harness.server import Server

ROUNDS = 25 if LONG else 2
KILLS = 3  # of each command, in a round


def run_and_kill(server, arguments, progress, chance):
    """Kill it once it has done some more of its work, and a random moment later. True if it had not ended by then."""
    before, give_up = progress(), time.monotonic() + 60
    with Path(os.devnull).open("r+b") as nothing:
        process = Forked(list(map(str, arguments)), server.environment, server.folder, nothing, nothing, nothing)
    while process.poll() is None and progress() == before and time.monotonic() < give_up:
        time.sleep(0.002)
    with suppress(subprocess.TimeoutExpired):
        process.wait(chance.uniform(0, 0.05))
    process.kill()
    return process.wait() < 0


def test_no_game_is_lost_or_live_twice(tmp_path, database, new_database):
    chance, killed = random.Random(26), 0
    with Server(tmp_path / "a", new_database(database)) as old, Server(tmp_path / "b", new_database(database)) as new:

        def live_on(server):
            return {game for (game,) in server.sql("SELECT id FROM games WHERE has_moved IS NULL")}

        def play_until_it_moves(table):
            """Gives the last entry that was acknowledged."""
            with closing(old.client()) as client:
                table, acknowledged = table.through(client), 0
                for _ in range(300):
                    seat = table.view()["turn"]
                    if (reply := table.get("", seat)).status == 200:
                        you = reply.json["you"]
                        reply = table.act(seat, you["legal_actions"][0] if len(you["hand"]) > 7 else "draw")
                    if reply.status != 200:
                        assert reply.problem == (409, "game_moved")
                        break
                    acknowledged = reply.json["game"]["seq"]
                    time.sleep(0.02)
                return acknowledged

        for number in range(ROUNDS):
            client, file = old.client(), tmp_path / f"{number}.jsonl"
            tables = [client.create(rules=ENDLESS) for _ in range(24)]
            tables += [client.create(match={"deals": 2}).won_by(0) for _ in range(6)]
            tables += [table.go_on() for table in tables[-3:]]
            ids = {table.id for table in tables}
            with ThreadPoolExecutor(3) as pool:
                playing = [pool.submit(play_until_it_moves, table) for table in tables[:3]]
                move = ["export", "--move", "-o", file, *ids]
                for _ in range(KILLS):
                    killed += run_and_kill(old, move, lambda: live_on(old), chance)
                    in_the_file = file.read_text().splitlines()[1:-1] if file.exists() else []
                    assert not {json.loads(line)["game"] for line in in_the_file} & live_on(old)
                assert old.run(*move).returncode == 0
            for _ in range(KILLS):
                killed += run_and_kill(new, ["import", file], lambda: live_on(new), chance)
                assert not live_on(old) & live_on(new)
            assert new.run("import", file).returncode == 0
            assert (live_on(old), ids <= live_on(new)) == (set(), True)
            there = new.client()
            assert [table.through(there).log() for table in tables] == [table.log() for table in tables]
            assert [table.view()["seq"] for table in tables[:3]] == [player.result() for player in playing]
        assert old.run("db", "check").returncode == new.run("db", "check").returncode == 0
    print(f"{killed} commands were killed at work, in moving {len(ids) * ROUNDS} games")
