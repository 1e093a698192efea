"""A store with something of every kind in it, to copy or to export."""

from contextlib import closing

from tests.harness.client import Table, new_key
from tests.harness.feed import Feed
from tests.harness.signing import NORTH

POSITION = {"hands": [["2H", "3H", "4C"], ["4H", "6H"]], "discard": ["5H"], "stock": ["KS", "QS", "KD", "QD", "9C"]}


class Club:
    def __init__(self, server):
        self.server, self.app, self.arbiter = server, server.api_key("app"), server.api_key("arbiter")
        with closing(server.client()) as client:
            self.ruled = self._ruled(client)
            self.first_deal = client.create(match={"wins": 2}).won_by(0)
            self.second_deal = self.first_deal.go_on()
            self.lone = client.create([{"name": "Zoë «№1»"}, {"bot": "strong"}]).play()
            self.waiting = client.create([{"name": "North"}, {"open": True}])
            self.under_way, self.key = self._under_way(client), new_key()
            self.drawn = NORTH.act(self.under_way, 0, "draw", key=self.key).ok()
            assert NORTH.act(self.under_way, 0, "draw").status == 409
            self.under_way.post("/disputes", {"refusal": 1, "note": "Twice?\nWhy not"}, 0).ok()
            self.feed = Feed.through(client, self.app)
            self.feed.page("limit=2")
        self.ended = [self.ruled, self.first_deal, self.lone]
        self.tables = [*self.ended, self.second_deal, self.waiting, self.under_way]

    def seen_through(self, server, arbiter):
        """All that an arbiter can read of each game, but for the server's keys."""
        with closing(server.client()) as client:
            return {
                table.id: (client.get(table.path, arbiter).ok() | {"deadline": None}, _record(client, table, arbiter))
                for table in self.tables
                if client.get(table.path).status == 200
            }

    def _ruled(self, client):
        seats = [{"name": "North", "player": "m1"}, {"name": "South", "player": "m2"}]
        table = client.create(seats, self.app, position=POSITION, metadata={"round": "1"})
        assert table.act(1, "draw").status == 409
        table.won_by(0).post("/disputes", {"refusal": 1, "note": "Unfair"}, 1).ok()
        ruling = {"decision": "upheld", "note": "Quite", "remedy": {"winners": [1]}}
        client.post(f"{table.path}/disputes/1-1/ruling", ruling, self.arbiter).ok()
        return table

    def _under_way(self, client):
        seats = [{"name": "North", "player": "m1", "public_key": NORTH.public_key}, {"bot": "random"}]
        return client.create(seats, self.app, position=POSITION, turn_seconds=3600)


def moved(table, client, tokens):
    return Table(client, {"game": {"id": table.id}, "tokens": tokens})


def _record(client, table, arbiter):
    return client.get(f"{table.path}/record", arbiter).ok() | {"keys": None, "seal": None}
