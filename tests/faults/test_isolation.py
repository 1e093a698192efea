"""A database whose default isolation is stricter than Huit's."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext

import pytest

from tests.faults import proxies
from tests.faults.site import Site


@pytest.mark.parametrize(("level", "pooled"), [("repeatable read", False), ("serializable", True)])
def test_requests_that_race_get_their_rulings_and_no_503(tmp_path, cluster, level, pooled):
    cluster.sql("DROP DATABASE IF EXISTS huit WITH (FORCE)")
    cluster.sql("CREATE DATABASE huit")
    cluster.sql(f"ALTER DATABASE huit SET default_transaction_isolation = '{level}'")
    way = proxies.pgbouncer(cluster) if pooled else nullcontext(cluster.url("huit"))
    with way as url, Site(tmp_path, url) as site, ThreadPoolExecutor(10) as pool:

        def at_once(table, seat):
            def draw(number):
                with closing(site.servers[number % 2].client()) as client:
                    return table.through(client).act(seat, "draw").status

            return Counter(pool.map(draw, range(10)))

        for _ in range(8):
            table = site.client(site.servers[0]).create()
            assert [at_once(table, 1), at_once(table, 0)] == [{409: 10}, {200: 1, 409: 9}]
