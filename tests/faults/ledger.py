"""What the clients were told, kept apart from the service so that it can be held against it."""

import threading
from collections import Counter, defaultdict


class Ledger:
    def __init__(self):
        self.tokens = {}  # by game
        self.entries = defaultdict(dict)  # by game, then by the key of the request that added them
        self.refusals = defaultdict(dict)  # likewise
        self.figures = Counter()
        self._lock = threading.Lock()

    def count(self, what):
        with self._lock:
            self.figures[what] += 1

    def note(self, key, reply):
        """Any final answer to a POST. A key's answers must all be the same."""
        body = reply.json
        with self._lock:
            if "entries" in body:
                game = body["game"]["id"]
                if key not in self.entries[game] and reply.status == 200:
                    self.figures["moves"] += 1
                _same_as_before(self.entries[game], key, body["entries"])
                if "tokens" in body:
                    self.tokens.setdefault(game, list(body["tokens"]))
                if "token" in body:
                    self.tokens[game][body["seat"]] = body["token"]
            elif "receipt" in body:
                _same_as_before(self.refusals[body["receipt"]["body"]["game"]], key, body["receipt"])
        return reply


def _same_as_before(answers, key, answer):
    assert answers.setdefault(key, answer) == answer, f"the request {key} had two different outcomes"
