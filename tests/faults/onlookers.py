"""An app's reader of its feed and its webhook, which go on through every fault and are then held against the log."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from huit.storage.entries import unpacked
from tests.harness.feed import Feed, logs_in
from tests.harness.receiver import Receiver
from tests.harness.waiting import until


class Onlookers:
    """From then on, the site's games are the app's."""

    def __init__(self, site):
        self._site, self._stopped, self._pool = site, threading.Event(), ThreadPoolExecutor(1)
        self._receiver = Receiver(503)

    def __enter__(self):
        server = self._site.servers[0]
        self._site.app_key = server.api_key("app")
        self._receiver.__enter__().listen_to(server, self._site.app_key)
        self._player = self._site.player()
        self._feed = Feed(self._player.get, self._site.app_key)
        self._reading = self._pool.submit(self._read)
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._player.ports = []  # if it is still trying, its next attempt raises
        self._pool.shutdown()
        self._receiver.__exit__()

    def audit(self):
        """Once every game has ended."""
        self._stopped.set()
        self._reading.result()
        self._feed.rest()
        logs, events = {}, self._feed.events
        query = (
            "SELECT id, sealed FROM games JOIN entries ON game_id = id WHERE app_id IS NOT NULL ORDER BY entries.seq"
        )
        for game, sealed in self._site.servers[0].sql(query):
            logs.setdefault(game, []).append(json.loads(unpacked(sealed)))
        assert logs and logs_in(events) == logs
        assert Feed(self._player.get, self._site.app_key).rest() == events
        until(lambda: len(self._receiver.events()) >= len(events), 120, "the webhook")
        assert self._receiver.events() == events

    def _read(self):
        while not self._stopped.is_set():
            self._feed.page("wait=0.3")
            self._receiver.payloads()
