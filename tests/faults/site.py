"""Instances that share a database, with the ledger of all that they have answered."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from tests.faults.audit import examine
from tests.faults.ledger import Ledger
from tests.faults.load import Load
from tests.faults.player import Player
from tests.harness.client import Client, Stream
from tests.harness.server import Server


class Site:
    def __init__(self, folder, database_url=None, instances=2, **settings):
        settings = {"HUIT_SECRET_KEY": secrets.token_hex(32), "HUIT_HEARTBEAT_SECONDS": 1} | settings
        self.servers = [Server(folder, database_url, **settings) for _ in range(instances)]
        self.ports = [server.port for server in self.servers]  # where players are sent
        self.ledger = Ledger()
        self.connect = Client
        self.app_key = None
        self._held = ExitStack()

    def __enter__(self):
        """All at once, so they also race to migrate the empty database."""
        with ExitStack() as started:
            for server in self.servers:
                started.callback(server.kill)
            with ThreadPoolExecutor(len(self.servers)) as pool:
                list(pool.map(Server.start, self.servers))
            self._held.enter_context(started.pop_all())
        return self

    def __exit__(self, *_):
        self._held.close()

    def hold(self, connection):
        return self._held.enter_context(closing(connection))

    def player(self, server=None):
        """One that any instance serves, or only that one."""
        ports = [server.port] if server else self.ports
        return self.hold(Player(self.ledger, ports, Client if server else self.connect, self.app_key))

    def client(self, server):
        """One that does not retry."""
        return self.hold(server.client())

    def stream(self, server, game):
        stream = self.hold(Stream(server.port, f"/v1/games/{game}/stream", timeout=60))
        assert stream.status == 200
        return stream

    def load(self, players=4, pause=0.02):
        return Load([self.player() for _ in range(players)], pause)

    def log(self, game):
        return self.player().get(f"/v1/games/{game}/log?limit=1000")["entries"]

    def end_games(self):
        player = self.player()
        for (game,) in self.servers[0].sql("SELECT id FROM games WHERE status = 'playing'"):
            if game in self.ledger.tokens:
                player.finish(game)

    def examine(self):
        self.end_games()
        return examine(self.servers[0], self.player())

    def audit(self):
        assert self.ledger.entries, "nothing was acknowledged"
        findings = self.examine()
        assert findings.clean, findings
