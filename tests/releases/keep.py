"""Keep what a release stores: python -m tests.releases.keep COMMIT PATH/TO/ITS/huit

It plays games in every state on both databases, stops the server, and keeps each store with all that clients were told.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import orjson

from tests.harness.client import ENDLESS, Table, new_key
from tests.harness.postgres import Cluster, postgres_program
from tests.harness.server import Server
from tests.harness.waiting import until
from tests.releases import HERE

NORTH, SOUTH, OPEN = {"name": "North"}, {"name": "Sœur Zoé 🂡"}, {"open": True}
POSITION = {"hands": [["2H", "KS"], ["3H", "4H"]], "discard": ["5H"], "stock": ["QS", "QD", "9C", "6C", "6D", "6S"]}


class Keeper:
    def __init__(self, server):
        self.server = server
        self.client = server.client(checked=False)
        self.keys = {role: server.api_key(role) for role in ("app", "arbiter", "monitor")}
        self.dead = []  # revoked keys and replaced tokens, each with a path that they once opened
        self.tables = {}
        self.requests = []

    def post(self, path, body=None, token=None):
        key = new_key()
        reply = self.client.post(path, body, token, key=key)
        assert reply.status in (200, 201, 409), reply.raw
        sent = {"path": path, "body": body, "token": token, "key": key}
        self.requests.append(sent | {"status": reply.status, "answer": reply.json})
        return reply.json

    def create(self, name, seats=(NORTH, SOUTH), by_app=True, **fields):
        created = self.post("/v1/games", {"seats": list(seats), **fields}, self.keys["app"] if by_app else None)
        self.tables[name] = Table(self.client, created)
        return self.tables[name]

    def act(self, table, seat, action):
        return self.post(f"{table.path}/actions", action, table.tokens[seat])

    def before_rotation(self):
        self.create("finished", by_app=False).play()
        aborted = self.create("aborted by the host", [NORTH, OPEN])
        self.post(f"{aborted.path}/abort", None, aborted.created["host_token"])
        self.post(f"{self.create('aborted by an arbiter').play(3).path}/abort", None, self.keys["arbiter"])
        self.act(self.create("resigned", rules={"preset": "jokers"}).play(3), 0, {"type": "resign"})
        self.create("across a rotation", rules=ENDLESS).stall(4)
        timed_out = self.create("timed out", position=POSITION, turn_seconds=1)
        until(lambda: timed_out.view()["status"] == "finished", what="the clock")

    def after_rotation(self):
        self.tables["across a rotation"].stall(4)
        self.create("waiting", [NORTH, OPEN], by_app=False)
        half = self.create("half seated", [NORTH, OPEN, OPEN])
        joining = {"invite": half.created["invite"], "name": "Guest", "entropy": "c0ffee"}
        half.tokens[1] = self.post(f"{half.path}/seats", joining, self.keys["app"])["token"]
        for preset in self.client.get("/v1/rulesets").ok()["rulesets"]:
            table = self.create(preset["name"], [NORTH, {"bot": "strong"}, SOUTH], rules={"preset": preset["name"]})
            self.act(table, *table.play(1).next_move())
        self.create("on the clock", turn_seconds=30 * 86_400).play(2)
        self.disputed()
        revoked = self.server.api_key("arbiter")
        assert self.server.run("keys", "revoke", revoked).returncode == 0
        self.dead.append({"path": "/v1/disputes", "token": revoked})
        self.create("overdue", position=POSITION, turn_seconds=20)

    def disputed(self):
        table = self.create("disputed", position=POSITION)
        self.act(table, 0, {"type": "play", "card": "KS"})
        self.act(table, 0, {"type": "play", "card": "2H"})
        self.post(f"{table.path}/disputes", {"refusal": 1, "note": "Refusé à tort"}, table.tokens[0])
        self.post(f"{table.path}/disputes", {"seq": 1, "note": "Not mine"}, table.tokens[0])
        self.post(f"{table.path}/disputes/0-2/ruling", {"decision": "rejected", "note": "Legal"}, self.keys["arbiter"])
        self.post(f"{table.path}/verdicts", {"action": {"type": "pass"}}, table.tokens[0])
        replaced = self.create("with a new token and an erased name", position=POSITION)
        self.requests.pop()  # a repeat would now withhold that token and that name
        self.dead.append({"path": replaced.path, "token": replaced.tokens[1]})
        replaced.tokens[1] = self.post(f"{replaced.path}/seats/1/token", None, self.keys["app"])["token"]
        self.client.call("DELETE", f"{replaced.path}/seats/0/name", None, replaced.tokens[0]).ok()

    def told(self):
        games = {
            name: {
                "created": table.created | {"tokens": table.tokens},
                "views": [token and table.view(seat) for seat, token in enumerate(table.tokens)],
                "record": self.client.get(f"{table.path}/record", self.keys["arbiter"]).ok(),
            }
            for name, table in self.tables.items()
        }
        page = self.client.get("/v1/games?limit=3", self.keys["app"]).ok()
        return {"keys": self.keys, "dead": self.dead, "games": games, "requests": self.requests, "page": page}


def keep_store(command, folder, url):
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(scratch, url)
        server.command = [command]
        with server:
            keeper = Keeper(server)
            keeper.before_rotation()
            assert server.run("keys", "rotate").returncode == server.stop() == 0
            server.start()
            keeper.after_rotation()
            told = keeper.told()
            assert server.stop() == 0
        shutil.copytree(server.folder / "data", folder / "data", ignore=shutil.ignore_patterns("*-shm"))
    (folder / "told.json").write_bytes(orjson.dumps(told))
    if url:
        subprocess.run([postgres_program("pg_dump"), "--format=custom", f"--file={folder}/huit.dump", url], check=True)


def main(commit, command):
    (folder := HERE / commit).mkdir()
    (folder / "openapi.yaml").write_bytes(subprocess.check_output([command, "openapi"]))
    python = Path(command).with_name("python")
    (folder / "names.json").write_bytes(subprocess.check_output([python, "-P", HERE / "names.py"]))
    keep_store(command, folder / "sqlite", None)
    with Cluster() as cluster:
        keep_store(command, folder / "postgres", cluster.create().new_database())


if __name__ == "__main__":
    main(*sys.argv[1:])
