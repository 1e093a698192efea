"""Thousands of tables: what is served when they ask for more than there is, and to whom."""

import resource
import selectors
import time
from collections import Counter, deque
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from statistics import mean

from tests.benchmarks.bench import DATABASES, instance, spread, timed
from tests.benchmarks.load import NEW_GAME, Line, address, any_answer, percentile
from tests.faults.proxies import bare_nginx
from tests.harness.client import ENDLESS, Client, new_key

TABLES = 5000
AT_ONCE = 64
FLOOD = 400  # connections
FLOODER, HONEST = "127.2.0.1", "127.2.0.2"
OVERLOAD = 3
OVERLOAD_SECONDS = 20
PROBE_SECONDS = 0.1
PATIENT = {"HUIT_KEEPALIVE_SECONDS": 600}  # a player's turn comes seldom, and this client does not reconnect


class Table:
    """Each player has an address and a connection, and only ever draws."""

    def __init__(self, crowd, number):
        self.crowd, self.tokens, self.turn = crowd, None, 0
        self.lines = [Line(crowd.port, crowd.selector, self.read, address(2 * number + seat)) for seat in (0, 1)]

    def ask(self):
        self.sent_at = time.perf_counter()
        if self.tokens:
            self.lines[self.turn].send("POST", f"{self.path}/actions", self.tokens[self.turn], {"type": "draw"})
        else:
            self.lines[0].send("POST", "/v1/games", None, NEW_GAME)

    def read(self, data):
        if not (answer := any_answer(data)):
            return data
        status, body = answer
        assert status in (200, 201, 503), body
        if status == 201:
            self.path, self.tokens = f"/v1/games/{body['game']['id']}", body["tokens"]
        if status != 503:
            self.turn = body["game"]["turn"]
        self.crowd.answers.append((status, time.perf_counter() - self.sent_at))
        self.crowd.idle.append(self)
        return b""


class Probe:
    """Asks for /healthz on a new connection, as a load balancer does."""

    def __init__(self, crowd):
        self.crowd, self.sent_at = crowd, time.perf_counter()
        self.line = Line(crowd.port, crowd.selector, self.read, "127.0.0.1")
        self.line.send("GET", "/healthz")

    def read(self, data):
        if not (answer := any_answer(data)):
            return data
        assert answer[0] == 200
        self.crowd.probes.append(time.perf_counter() - self.sent_at)
        self.crowd.selector.unregister(self.line.socket).fileobj.close()
        return b""


class Crowd:
    def __init__(self, port):
        resource.setrlimit(resource.RLIMIT_NOFILE, (2 * TABLES + 500, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
        self.port, self.selector = port, selectors.DefaultSelector()
        self.answers, self.probes = [], []
        self.idle = deque(Table(self, number) for number in range(TABLES))
        while not all(table.tokens for table in self.idle):
            self.play(1)

    def play(self, seconds):
        """The moves a second that the server makes when the tables take turns, a few at a time."""
        self.answers, began = [], time.perf_counter()
        while time.perf_counter() < began + seconds:
            while TABLES - len(self.idle) < AT_ONCE:
                self.idle.popleft().ask()
            self._receive(0.1)
        self._settle()
        return sum(status != 503 for status, _ in self.answers) / (time.perf_counter() - began)

    def offer(self, rate, seconds):
        """Send that many moves a second, whether or not the earlier ones have been answered."""
        self.answers, self.probes, sent, probed, began = [], [], 0, 0, time.perf_counter()
        while (passed := time.perf_counter() - began) < seconds:
            while sent < passed * rate and self.idle:
                self.idle.popleft().ask()
                sent += 1
            if passed > probed * PROBE_SECONDS:
                Probe(self)
                probed += 1
            self._receive(0.002)
        self._settle()
        return {
            "offered": sent / seconds,
            "served": Counter(status for status, _ in self.answers)[200] / (time.perf_counter() - began),
            "p99": percentile([wait for status, wait in self.answers if status == 200], 0.99),
            "healthz": percentile(self.probes, 0.99),
        }

    def close(self):
        for key in list(self.selector.get_map().values()):
            key.fileobj.close()
        self.selector.close()

    def _receive(self, seconds):
        for key, _ in self.selector.select(seconds):
            key.data.receive()

    def _settle(self):
        give_up = time.perf_counter() + 60
        while len(self.idle) < TABLES:
            assert time.perf_counter() < give_up, "some moves were never answered"
            self._receive(0.1)


def overload(cluster, runs):
    for database in DATABASES:
        results = [_overloaded(cluster, database) for _ in range(runs)]
        offered, served = (spread([one[name] / one["capacity"] for one in results]) for name in ("offered", "served"))
        p99, healthz = (spread([one[name] * 1000 for one in results], " ms", 0) for name in ("p99", "healthz"))
        print(f"  {database}: offered {offered} its capacity, served {served}; p99 {p99}, and of /healthz {healthz}")


def _overloaded(cluster, database):
    """The capacity is measured before and after, since a shared machine's speed drifts."""
    with instance(cluster, database, limits=True, **PATIENT) as server, closing(Crowd(server.port)) as crowd:
        before = crowd.play(4)
        result = crowd.offer(OVERLOAD * before, OVERLOAD_SECONDS)
        return result | {"capacity": mean([before, crowd.play(4)])}


def flood(cluster, runs):
    """Through nginx, one address asks without pause on many connections, while a player at another takes turns."""
    for database in DATABASES:
        results = [_flooded(cluster, database) for _ in range(runs)]
        waits = [wait for answers in results for status, wait in answers if status == 200]
        asked, p99 = sum(map(len, results)), percentile(waits, 0.99) * 1000
        print(f"  {database}: of the player's {asked} requests, {asked - len(waits)} were refused; p99 {p99:.0f} ms")


def _flooded(cluster, database):
    with (
        instance(cluster, database, limits=True, HUIT_TRUSTED_PROXIES=1) as server,
        bare_nginx(server.port, "proxy_http_version 1.1; proxy_set_header X-Forwarded-For $remote_addr;") as port,
        ProcessPoolExecutor(1) as apart,
    ):
        # Each of its connections has a game, so that no one token's allowance stops it.
        theirs = [server.client(checked=False, source=address(n)).create().created for n in range(FLOOD)]
        table = server.client(checked=False).create(rules=ENDLESS).through(Client(port, checked=False, source=HONEST))
        flooding, answers = apart.submit(_flood, port, theirs), []
        while not flooding.done():
            reply, wait = timed(table.get, "", 0)
            answers.append((reply.status, wait / 1000))
            if reply.status == 200:
                seat, stock = reply.json["turn"], reply.json["stock"]
                reply, wait = timed(table.act, seat, "draw" if stock > 1 else "carte", key=new_key())
                answers.append((200 if reply.status == 409 else reply.status, wait / 1000))
            time.sleep(PROBE_SECONDS)
        flooding.result()
    return answers


def _flood(port, games):
    selector, end = selectors.DefaultSelector(), time.perf_counter() + OVERLOAD_SECONDS

    def keep_asking(created):
        def read(data):
            if data and not any_answer(data):
                return data
            line.send("GET", f"/v1/games/{created['game']['id']}", created["tokens"][0])
            return b""

        line = Line(port, selector, read, FLOODER)
        read(b"")

    for created in games:
        keep_asking(created)
    while time.perf_counter() < end:
        for key, _ in selector.select(0.1):
            key.data.receive()
