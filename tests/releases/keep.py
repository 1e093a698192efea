"""Keep what a release stores: python -m tests.releases.keep COMMIT PATH/TO/ITS/huit

It plays games and matches in every state on both databases, and stops the server. It keeps each store, an export of it,
and all that clients were told.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import orjson

from tests.harness.client import ENDLESS, Table, new_key
from tests.harness.feed import Feed
from tests.harness.postgres import Cluster, postgres_program
from tests.harness.receiver import Receiver
from tests.harness.server import Server
from tests.harness.signing import NORTH as NORTHS_PEN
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
        self.matches = {}  # the names of each one's deals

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

    def changing_tables(self):
        app = self.keys["app"]
        seats = [NORTH | {"player": "m1"}, SOUTH | {"player": "m2"}, OPEN, OPEN]
        short = self.create("started short", seats, metadata={"table": "la fenêtre"}, bot_seconds=10)
        self.requests.pop()  # a repeat would now withhold a token and a name
        self.post(f"{short.path}/start", None, app)
        self.requests.pop()
        handed = self.post(f"{short.path}/seats/1/substitute", {"name": "East", "player": "m3"}, app)
        short.tokens[1] = handed["token"]
        self.post(f"{short.path}/clock", {"turn_seconds": 30 * 86_400}, app)

        signed = self.create("signed", [NORTH | {"public_key": NORTHS_PEN.public_key}, SOUTH], position=POSITION)
        for card in ("KS", "2H"):  # the first is refused
            self.act(signed, 0, NORTHS_PEN.signed(signed, 0, {"type": "play", "card": card}))

        self.remedy(self.create("void").won_by(0), {"void": True})
        self.remedy(self.create("overruled").won_by(0), {"winners": [1]})

    def remedy(self, table, remedy):
        self.post(f"{table.path}/disputes", {"seq": 1}, table.tokens[1])
        self.post(f"{table.path}/disputes/1-1/ruling", {"decision": "upheld", "remedy": remedy}, self.keys["arbiter"])
        self.requests[:] = [sent for sent in self.requests if sent["answer"].get("game") != table.id]

    def matches_in_every_state(self):
        self.match("in its lobby", {"wins": 2}, [NORTH, OPEN])
        self.match("in its first deal", {"points": 1}).play(2)
        self.match("with nobody back", {"wins": 2}, turn_seconds=30 * 86_400).won_by(0)
        self.deal_after("with one seat back", self.match("with one seat back", {"deals": 2}).won_by(1), back=[0])
        self.deal_after("in a later deal", self.match("in a later deal", {"wins": 2}, by_app=False).won_by(0)).play(2)

        hands = [["2H"], ["3H"], ["KS", "AS"]]
        three = self.match(
            "with a seat knocked out",
            {"points": 25, "knockout": True},
            [NORTH, SOUTH, {"name": "East"}],
            position=POSITION | {"hands": hands},
        )
        self.deal_after("with a seat knocked out", three.play())

        first = self.match("finished, with a remedy", {"deals": 2}).won_by(0)
        self.deal_after("finished, with a remedy", first).won_by(1)
        self.remedy(first, {"void": True})

        self.matches["a rematch"] = []
        self.deal_after("a rematch", self.match("followed by a rematch", {"wins": 1}, by_app=False).won_by(1))
        last = self.deal_after("abandoned", self.match("abandoned", {"wins": 3}).won_by(0))
        self.post(f"{last.path}/abort", None, self.keys["arbiter"])

    def match(self, name, goal, *seats, **fields):
        self.matches[name] = [f"{name}, deal 1"]
        return self.create(self.matches[name][0], *seats, match=goal, **fields)

    def deal_after(self, name, table, back=None):
        """Everyone is back for it, or only those seats."""
        seats = range(len(table.tokens))
        seated = {seat: self.post(f"{table.path}/next", None, table.tokens[seat]) for seat in back or seats}
        following = Table(self.client, table.as_host("/next").ok())
        following.tokens = [seated[seat]["token"] if seat in seated else None for seat in seats]
        self.matches[name].append(deal := f"{name}, deal {len(self.matches[name]) + 1}")
        self.tables[deal] = following
        return following

    def imported(self, scratch):
        """A game under way, from a server with other keys."""
        elsewhere = Server(scratch)
        elsewhere.command = self.server.command
        with elsewhere:
            created = elsewhere.client(checked=False).create().play(2).created
            assert elsewhere.run("export", "--unfinished", "--output", scratch / "game.jsonl").returncode == 0
        assert self.server.run("import", scratch / "game.jsonl").returncode == 0
        credentials = orjson.loads(self.server.run("tokens", created["game"]["id"]).stdout)
        self.tables["imported"] = Table(self.client, created | credentials | {"game": created["game"]})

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
        matches = {
            name: {"deals": deals, "sheet": self.tables[deals[0]].get("/match").ok()}
            for name, deals in self.matches.items()
        }
        told = {"keys": self.keys, "dead": self.dead, "games": games, "requests": self.requests, "page": page}
        return told | {"matches": matches}


def keep_store(command, folder, url):
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(scratch, url)
        server.command = [command]
        with server:
            keeper = Keeper(server)
            keeper.before_rotation()
            assert server.run("keys", "rotate").returncode == server.stop() == 0
            server.start()
            feed = Feed.through(keeper.client, keeper.keys["app"])
            # The webhook is then put off, so that it is kept with events that it has yet to get.
            with Receiver().listen_to(server, keeper.keys["app"]) as receiver:
                keeper.changing_tables()
                last, cursor = feed.rest()[-1], feed.cursor
                until(lambda: last in receiver.events() and "lag 0" in server.run("webhooks", "list").stdout)
                assert server.stop() == 0
                server.sql("UPDATE webhooks SET not_before = :never", never=2**50)
            server.start()
            keeper.matches_in_every_state()
            keeper.imported(Path(scratch, "elsewhere"))
            keeper.after_rotation()
            feed.rest()
            told = keeper.told() | {
                "feed": {"events": feed.events, "cursor": cursor, "read": feed.events.index(last) + 1}
            }
            told["webhook_secret"] = receiver.secret
            assert server.stop() == 0
        folder.mkdir()
        assert server.run("export", "--unfinished", "--output", folder / "export.jsonl").returncode == 0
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
