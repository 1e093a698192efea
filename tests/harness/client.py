"""An HTTP client, and a game as its players hold it."""

import http.client
import json
import select
import uuid
from typing import Any, NamedTuple

from huit.record.verify.match import verify_match
from huit.rules.cards import RANKS
from tests.harness.contract import check_answer

NETWORK_ERRORS = (OSError, http.client.HTTPException)
ENDLESS = {"effects": {rank: {"wild": True} for rank in RANKS[1:]}, "after_draw": "none", "carte": "off"}


def new_key():
    return str(uuid.uuid4())


class Reply(NamedTuple):
    status: int
    json: Any
    headers: http.client.HTTPMessage
    raw: bytes

    @property
    def problem(self):
        return self.status, self.json.get("code")

    @property
    def replayed(self):
        return self.headers.get("Idempotent-Replayed") == "true"

    def ok(self):
        assert self.status in (200, 201, 204), self.raw
        return self.json


class Client:
    """One kept-alive connection. Unless `checked` is false, every JSON answer is held against the contract."""

    def __init__(self, port, timeout=30, checked=True, source="127.0.0.1"):
        self.port = port
        self.checked = checked
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout, source_address=(source, 0))

    def close(self):
        self.connection.close()

    def get(self, path, token=None, **options):
        return self.call("GET", path, None, token, **options)

    def post(self, path, body=None, token=None, **options):
        return self.call("POST", path, body, token, **options)

    def call(self, method, path, body=None, token=None, key=None, headers=None):
        sent = {} if body is None else {"Content-Type": "application/json"}
        sent |= {"Authorization": f"Bearer {token}"} if token else {}
        sent |= {"Idempotency-Key": key} if key else {}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        status, answered, raw = self._exchange(method, path, data, sent | (headers or {}))
        content_type = answered.get("Content-Type", "").partition(";")[0]
        parsed = json.loads(raw) if raw and "json" in content_type else None
        if parsed is not None and self.checked:
            check_answer(method, path, status, content_type, parsed)
        return Reply(status, parsed, answered, raw)

    def stream(self, path, token=None, last_event_id=None, headers=None):
        return Stream(self.port, path, token, last_event_id, headers)

    def create(self, seats=2, token=None, **fields):
        """`seats` is a number of named seats, or the seats themselves."""
        seats = [{"name": f"Player {seat}"} for seat in range(seats)] if isinstance(seats, int) else seats
        return Table(self, self.post("/v1/games", {"seats": seats, **fields}, token).ok())

    def _exchange(self, method, path, data, headers):
        self._drop_if_closed_by_server()
        try:
            self.connection.request(method, path, data, headers)
            response = self.connection.getresponse()
            return response.status, response.headers, response.read()
        except NETWORK_ERRORS:
            self.close()
            raise

    def _drop_if_closed_by_server(self):
        if self.connection.sock:
            poll = select.poll()
            poll.register(self.connection.sock, select.POLLIN)
            if poll.poll(0):
                self.close()


class Table:
    def __init__(self, client, created):
        self.client = client
        self.created = created
        self.id = created["game"]["id"]
        self.path = f"/v1/games/{self.id}"
        self.tokens = list(created["tokens"])

    def through(self, client):
        """The same game, by another connection or instance."""
        other = Table(client, self.created)
        other.tokens = self.tokens
        return other

    def get(self, suffix="", seat=None, **options):
        return self.client.get(self.path + suffix, None if seat is None else self.tokens[seat], **options)

    def post(self, suffix, body=None, seat=None, **options):
        return self.client.post(self.path + suffix, body, None if seat is None else self.tokens[seat], **options)

    def view(self, seat=None):
        return self.get("", seat).ok()

    def log(self, seat=None):
        return self.get("/log", seat).ok()["entries"]

    def record(self, seat=None):
        return self.get("/record", seat).ok()

    def act(self, seat, action, **options):
        return self.post("/actions", {"type": action} if isinstance(action, str) else action, seat, **options)

    def join(self, name="Guest", key=None, **fields):
        reply = self.post("/seats", {"invite": self.created["invite"], "name": name, **fields}, key=key)
        if reply.status == 201:
            self.tokens[reply.json["seat"]] = reply.json["token"]
        return reply

    def as_host(self, suffix, body=None, **options):
        return self.client.post(self.path + suffix, body, self.created["host_token"], **options)

    def leave(self, seat, token=None, **options):
        """With the seat's own token, unless another credential is given."""
        return self.client.call("DELETE", f"{self.path}/seats/{seat}", None, token or self.tokens[seat], **options)

    def go_on(self):
        """The next game, once everyone who has a token has asked for it."""
        seated = [token and self.post("/next", None, seat).ok() for seat, token in enumerate(self.tokens)]
        following = Table(self.client, self.as_host("/next").ok())
        following.tokens = [answer and answer["token"] for answer in seated]
        return following

    def following(self):
        """The next game, which somebody has asked for, with the tokens of this one."""
        game = self.client.get(f"/v1/games/{self.view()['next']}").ok()
        following = Table(self.client, self.created | {"game": game})
        following.tokens = self.tokens
        return following

    def sheet(self, *names):
        sheet = self.get("/match").ok()
        return [sheet[name] for name in names] if names else sheet

    def rule(self, arbiter, remedy):
        """With no complaint from a player."""
        dispute = self.client.post(f"{self.path}/disputes", {"seq": 0}, arbiter).ok()["id"]
        ruling = {"decision": "upheld", "remedy": remedy}
        return self.client.post(f"{self.path}/disputes/{dispute}/ruling", ruling, arbiter)

    def verified(self):
        """The verdict on its match's record, whose sheet must be the server's once the match is over."""
        report = verify_match(self.get("/match/record").ok())
        assert report.overall.verdict != "valid" or report.sheet == self.sheet()
        assert report.overall.verdict != "invalid", report.overall.why.en
        return report.overall.verdict

    def won_by(self, winner):
        """All the others resign."""
        for place in self.view()["seats"]:
            if place["seat"] != winner and place["cards"]:
                self.act(place["seat"], "resign").ok()
        return self

    def next_move(self):
        """The seat on turn and its first legal action, or None once the game has ended."""
        seat = self.view()["turn"]
        return None if seat is None else (seat, self.view(seat)["you"]["legal_actions"][0])

    def play(self, moves=10_000):
        """Make that many moves, or finish the game."""
        for _ in range(moves):
            if not (move := self.next_move()):
                break
            self.act(*move).ok()
        return self

    def stall(self, moves):
        """Make that many moves of a game under ENDLESS rules, with hands that stay about the same size."""
        seat = self.view()["turn"]
        for _ in range(moves):
            you = self.view(seat)["you"]
            seat = self.act(seat, you["legal_actions"][0] if len(you["hand"]) > 7 else "draw").ok()["game"]["turn"]
        return self


class Stream:
    """Server-Sent Events, read one at a time."""

    def __init__(self, port, path, token=None, last_event_id=None, headers=None, timeout=20, source="127.0.0.1"):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout, source_address=(source, 0))
        self.connection.request("GET", path, headers=self.headers_for(token, last_event_id, headers))
        self.response = self.connection.getresponse()
        self.status = self.response.status

    @staticmethod
    def headers_for(token, last_event_id, others):
        sent = {"Authorization": f"Bearer {token}"} if token else {}
        sent |= {} if last_event_id is None else {"Last-Event-ID": str(last_event_id)}
        return sent | (others or {})

    def close(self):
        self.response.close()
        self.connection.close()

    def block(self):
        """The next block's fields, a comment's under "", or None at the end of the stream."""
        fields = {}
        while (line := self._line()).endswith(b"\n"):
            if line == b"\n":
                return fields
            name, _, value = line.decode().rstrip("\n").partition(":")
            fields[name] = value.strip()
        return None

    def entry(self):
        """The next entry, or None at the end of the stream."""
        while (fields := self.block()) is not None:
            if "data" in fields:
                entry = json.loads(fields["data"])
                assert fields["id"] == str(entry["body"]["seq"])
                return entry
        return None

    def rest(self):
        return list(iter(self.entry, None))

    def _line(self):
        return self.response.readline()
