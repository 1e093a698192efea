"""A client that behaves as the manual asks: it sends a request again, with the same key, until it has an answer."""

import random
import time

from tests.harness.client import NETWORK_ERRORS, Client, new_key

GIVE_UP_SECONDS = 90


class Player:
    """Holds every seat of its games. Each attempt goes to any of `ports`, a list that may change meanwhile."""

    def __init__(self, ledger, ports, connect=Client, app_key=None):
        self.ledger = ledger
        self.ports = ports
        self.writing_to = None  # the port of the POST under way
        self._connect = connect
        self._app_key = app_key
        self._clients = {}

    def close(self):
        for client in self._clients.values():
            client.close()

    def get(self, path, token=None):
        return self._insist("GET", path, None, token, None).ok()

    def post(self, path, body, token=None, key=None):
        key = key or new_key()
        reply = self.ledger.note(key, self._insist("POST", path, body, token, key))
        if random.random() < 0.05:  # as if the answer had been lost on its way
            again = self.ledger.note(key, self._insist("POST", path, body, token, key, count_replay=False))
            assert (again.status, again.replayed) == (reply.status, True), again.raw
        return reply

    def create(self, seats=2, **fields):
        """A game that has begun, its open seats joined. `seats` is a number of named seats, or the seats."""
        seats = [{"name": f"Player {seat}"} for seat in range(seats)] if isinstance(seats, int) else seats
        created = self.post("/v1/games", {"seats": seats, **fields}, self._app_key).ok()
        game = created["game"]["id"]
        for _ in range(seats.count({"open": True})):
            self.post(f"/v1/games/{game}/seats", {"invite": created["invite"], "name": "Guest"}).ok()
        return game

    def view(self, game, seat=None):
        return self.get(f"/v1/games/{game}", None if seat is None else self.ledger.tokens[game][seat])

    def act(self, game, seat, action, key=None):
        return self.post(f"/v1/games/{game}/actions", action, self.ledger.tokens[game][seat], key)

    def move(self, game, turn=None):
        """Make a legal move, and return who is next. It names no ply, so only its key keeps it from applying twice."""
        seat = self.view(game)["turn"] if turn is None else turn
        action = random.choice(self.view(game, seat)["you"]["legal_actions"])
        return self.act(game, seat, action).ok()["game"]["turn"]

    def finish(self, game):
        """Only an ended game's record can be replayed. A clock may get there first, so a refusal is no fault."""
        while (seat := self.view(game)["turn"]) is not None:
            assert self.act(game, seat, {"type": "resign"}).status in (200, 409)

    def _insist(self, method, path, body, token, key, count_replay=True):
        give_up = time.monotonic() + GIVE_UP_SECONDS
        failures = 0
        while not (reply := self._attempt(method, path, body, token, key)):
            assert time.monotonic() < give_up, f"no answer to {method} {path} in {GIVE_UP_SECONDS} s"
            failures += 1
            time.sleep(min(0.01 * failures, 0.2))
        if key and failures:
            self.ledger.count("retried")
            if reply.replayed and count_replay:
                self.ledger.count("replayed")
        return reply

    def _attempt(self, method, path, body, token, key):
        port = random.choice(list(self.ports))
        if port not in self._clients:
            self._clients[port] = self._connect(port, checked=False)
        self.writing_to = port if key else None
        try:
            reply = self._clients[port].call(method, path, body, token, key)
        except NETWORK_ERRORS:
            return None
        finally:
            self.writing_to = None
        if reply.status == 503:
            assert_unavailable(reply)
            return None
        assert reply.status < 500, reply.raw
        return reply


def assert_unavailable(reply):
    assert reply.problem == (503, "unavailable"), reply.raw
    assert reply.headers.get_content_type() == "application/problem+json"
    assert int(reply.headers["Retry-After"]) > 0
