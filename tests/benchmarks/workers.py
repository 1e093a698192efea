"""Whether more workers make more work for PostgreSQL: the bytes that Huit reads from it for each move."""

import asyncio
import multiprocessing
import tempfile
from contextlib import closing, contextmanager, suppress
from statistics import median

from tests.benchmarks.bench import spread
from tests.benchmarks.load import Run
from tests.benchmarks.moves import RUN_SECONDS, WARM_SECONDS
from tests.harness.server import Server
from tests.harness.waiting import free_port

FEW, MANY = 2, 8


def workers(cluster, runs):
    pairs = [[_bytes_a_move(cluster, count) for count in (MANY, FEW)] for _ in range(runs)]
    many, few = map(median, zip(*pairs, strict=True))
    ratios = spread([one / other for one, other in pairs])
    print(f"  postgres: bytes read for a move, {MANY} workers against {FEW}: {ratios}; {many:.0f} against {few:.0f}")


def _bytes_a_move(cluster, count):
    with _counting_relay(cluster.port) as (port, read), tempfile.TemporaryDirectory() as folder:
        url = cluster.new_database().replace(f":{cluster.port}/", f":{port}/")
        with Server(folder, url, count, as_typed=True, HUIT_RATE_LIMITS=None) as server:
            server.wait_for_every_worker()
            with closing(Run(server)) as run:
                run.play(WARM_SECONDS)
                before, moves = read.value, run.play(RUN_SECONDS)["moves_per_s"] * RUN_SECONDS
                return (read.value - before) / moves


@contextmanager
def _counting_relay(upstream):
    port, read, ready = free_port(), multiprocessing.Value("q", 0, lock=False), multiprocessing.Event()
    process = multiprocessing.Process(target=_relay, args=(port, upstream, read, ready), daemon=True)
    process.start()
    try:
        assert ready.wait(30)
        yield port, read
    finally:
        process.kill()
        process.join()


def _relay(port, upstream, read, ready):
    async def pump(source, target, is_counted):
        with suppress(OSError), closing(target):
            while data := await source.read(65536):
                read.value += len(data) * is_counted
                target.write(data)

    async def connect(from_huit, to_huit):
        from_database, to_database = await asyncio.open_connection("127.0.0.1", upstream)
        await asyncio.gather(pump(from_huit, to_database, False), pump(from_database, to_huit, True))

    async def serve():
        server = await asyncio.start_server(connect, "127.0.0.1", port)
        ready.set()
        await server.serve_forever()

    asyncio.run(serve())
