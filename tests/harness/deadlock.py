"""A deadlock between a request and work that locks several tables, which PostgreSQL ends by stopping the work."""

from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.harness.citus import lock_waits
from tests.harness.waiting import until

_WAITING = lock_waits(is_citus=False)  # on Citus too, these locks are all on the coordinator


def through_a_deadlock(url, work, tables):
    """Return what `work` does. `tables` are three that it locks, in its order."""
    first, second, third = (f"SELECT count(*) FROM {table}" for table in tables)
    with (
        ThreadPoolExecutor(2) as pool,
        psycopg.connect(url, autocommit=True) as onlooker,
        psycopg.connect(url) as gate,
        psycopg.connect(url, options="-c deadlock_timeout=1min") as request,
    ):
        gate.execute(second)
        request.execute(third)
        working = pool.submit(work)
        until(lambda: onlooker.execute(_WAITING).rowcount == 1, what="the work to reach the gate")
        asking = pool.submit(request.execute, first)
        until(lambda: onlooker.execute(_WAITING).rowcount == 2, what="the request to wait for the work")
        gate.commit()
        asking.result(30)
        request.commit()
        return working.result(60)
