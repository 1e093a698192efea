"""What an idle stream costs, and how soon an entry crosses to another instance."""

import random
import resource
import socket
import time
from contextlib import ExitStack, closing
from statistics import median

from tests.benchmarks.bench import DATABASES, instance, resident_kb, timed
from tests.benchmarks.load import percentile
from tests.harness.client import ENDLESS, Stream
from tests.harness.server import Server

STREAMS = 5000
SAMPLES = 100


def streams(cluster, runs):
    resource.setrlimit(resource.RLIMIT_NOFILE, (STREAMS + 500, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    for database in DATABASES:
        with instance(cluster, database) as server, ExitStack() as held:
            other = held.enter_context(Server(server.folder, server.database_url, as_typed=True))
            client = server.client(checked=False)
            tables = [client.create(rules=ENDLESS) for _ in range(STREAMS // 2)]
            before = sum(resident_kb(server))
            for table in tables:
                for token in table.tokens:
                    held.enter_context(_idle_stream(server.port, table, token))
            time.sleep(16)  # past a heartbeat and a sweep
            each = (sum(resident_kb(server)) - before) / STREAMS
            assert f"huit_open_streams {STREAMS}.0" in client.get("/metrics").raw.decode()
            delays = _delays(server, tables[1].through(other.client(checked=False)))
        print(f"  {database}: {each:.1f} KB for each of {STREAMS} idle streams, on {before / 2048:.0f} MB a worker")
        print(f"  {database}: heard elsewhere after {median(delays):.0f} ms, p99 {percentile(delays, 0.99):.0f} ms")


def _idle_stream(port, table, token):
    connection = socket.create_connection(("127.0.0.1", port), 30)
    connection.sendall(f"GET {table.path}/stream HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n\r\n".encode())
    received = b""
    while b"id: 0\n" not in received:
        received += (more := connection.recv(65536))
        assert more
    return connection


def _delays(server, table):
    """From a move's answer on one instance to its entry on a stream of the other, which is otherwise quiet."""
    delays = []
    with closing(Stream(server.port, f"{table.path}/stream", last_event_id=0)) as stream:
        for _ in range(SAMPLES):
            time.sleep(random.uniform(0.1, 0.15))
            table.stall(1)
            delays.append(timed(stream.entry)[1])
    return delays
