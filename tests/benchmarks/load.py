"""The work that the peer's benchmark does, for Huit: 32 two-player games of plain Crazy Eights at once.

Each table has an address of its own. Each move is a request with an Idempotency-Key, and the next waits until the
answer has come and both seats have heard the entry on their streams. The client shares the server's cores, so it
speaks just enough HTTP to stay cheap.
"""

import selectors
import socket
import time
import uuid
from contextlib import closing

import orjson

TABLES = 32
RULES = {"effects": {"8": {"wild": True}}, "after_draw": "none", "carte": "off"}
NEW_GAME = {"seats": [{"name": "0"}, {"name": "1"}], "rules": RULES}
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def address(number):
    """One of the many that are loopback on Linux."""
    return f"127.1.{number // 250}.{number % 250 + 1}"


class Line:
    """A kept-alive connection that hands what it has received to `reader`, which returns what it could not use yet."""

    def __init__(self, port, selector, reader, source):
        self.socket = socket.create_connection(("127.0.0.1", port), source_address=(source, 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader, self.unread = reader, b""
        selector.register(self.socket, selectors.EVENT_READ, self)

    def send(self, method, path, token=None, body=None):
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        head += f"Authorization: Bearer {token}\r\n" if token else ""
        data = orjson.dumps(body) if body else b""
        if body:
            head += (
                f"Idempotency-Key: {uuid.uuid4()}\r\nContent-Type: application/json\r\nContent-Length: {len(data)}\r\n"
            )
        self.socket.sendall(f"{head}\r\n".encode() + data)

    def receive(self):
        data = self.socket.recv(65536)
        assert data, "the server closed a connection"
        self.unread = self.reader(self.unread + data)


def any_answer(data):
    """Its status and its JSON, or None until all of it has come."""
    head, _, body = data.partition(b"\r\n\r\n")
    length = head.partition(b"Content-Length: ")[2].partition(b"\r")[0]
    return (int(head[9:12]), orjson.loads(body)) if body and len(body) >= int(length) else None


def whole_answer(data):
    """The JSON of one that must be a success."""
    answer = any_answer(data)
    assert not answer or answer[0] < 300, data
    return answer and answer[1]


class Seat:
    def __init__(self, table, number):
        self.table, self.number = table, number
        self.moves = Line(table.run.port, table.run.selector, self.read_answer, table.address)
        self.stream = Line(table.run.port, table.run.selector, self.read_stream, table.address)

    def sit(self, path, token):
        self.token, self.hand, self.heard, self.listening = token, [], -1, True
        self.stream.send("GET", f"{path}/stream", token)

    def read_answer(self, data):
        if not (answer := whole_answer(data)):
            return data
        self.table.answered(answer)
        return b""

    def read_stream(self, data):
        assert not data.startswith(b"HTTP") or data[9:12] == b"200", data
        *blocks, rest = data.split(b"\n\n")
        for block in blocks:
            if entry := block.partition(b"\ndata: ")[2]:
                self.hear(orjson.loads(entry))
        if rest.endswith(b"0\r\n\r\n"):
            self.listening, rest = False, b""
        self.table.go_on()
        return rest

    def hear(self, entry):
        assert entry["body"]["seq"] == self.heard + 1
        self.heard += 1
        self.hand += entry.get("private", {}).get("cards", ())
        for event in entry["body"]["events"]:
            if event["type"] == "played" and event["seat"] == self.number:
                self.hand.remove(event["card"])

    def choose(self, view):
        for card in self.hand:
            if card[0] == "8":
                return {"type": "play", "card": card, "suit": SUITS[card[-1]]}
            if SUITS[card[-1]] == view["suit"] or card[:-1] == view["top_card"][:-1]:
                return {"type": "play", "card": card}
        return {"type": "draw" if view["stock"] else "pass"}


class Table:
    def __init__(self, run, address):
        self.run, self.address, self.view, self.sent_at = run, address, None, None
        self.seats = [Seat(self, number) for number in (0, 1)]
        self.next_game()

    def next_game(self):
        self.view = None
        if self.run.games:
            self.answered(self.run.games.pop())
        else:
            self.seats[0].moves.send("POST", "/v1/games", self.run.key, self.run.new_game)

    def answered(self, answer):
        self.view = answer["game"]
        if "tokens" in answer:
            self.path = f"/v1/games/{self.view['id']}"
            for seat, token in zip(self.seats, answer["tokens"], strict=True):
                seat.sit(self.path, token)
        else:
            self.run.latencies.append(time.perf_counter() - self.sent_at)
        self.go_on()

    def go_on(self):
        view = self.view
        if view is None or any(seat.heard < view["seq"] for seat in self.seats):
            return
        if view["turn"] is not None:
            seat, self.view, self.sent_at = self.seats[view["turn"]], None, time.perf_counter()
            seat.moves.send("POST", f"{self.path}/actions", seat.token, seat.choose(view) | {"ply": view["ply"]})
        elif not any(seat.listening for seat in self.seats):
            self.next_game()


class Run:
    """As in the peer's benchmark, some games are made beforehand and the rest as they are needed."""

    def __init__(self, server, ready_games=300, new_game=NEW_GAME, key=None):
        self.new_game, self.key = new_game, key
        self.port, self.selector, self.latencies = server.port, selectors.DefaultSelector(), []
        self.games = []
        for number in range(ready_games):
            with closing(server.client(checked=False, source=address(number))) as client:
                self.games.append(client.post("/v1/games", new_game, key).ok())
        self.tables = [Table(self, address(number)) for number in range(TABLES)]

    def play(self, seconds):
        self.latencies, end = [], time.perf_counter() + seconds
        while time.perf_counter() < end:
            for key, _ in self.selector.select(0.1):
                key.data.receive()
        return {
            "moves_per_s": round(len(self.latencies) / seconds),
            "p50_ms": round(percentile(self.latencies, 0.5) * 1000, 1),
            "p99_ms": round(percentile(self.latencies, 0.99) * 1000, 1),
        }

    def close(self):
        for key in list(self.selector.get_map().values()):
            key.fileobj.close()
        self.selector.close()


def percentile(values, share):
    return sorted(values)[int(len(values) * share)]
