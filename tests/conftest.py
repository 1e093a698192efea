"""Fixtures. Whatever uses `server`, `pair` or `database_url` runs once on SQLite and once on PostgreSQL.

In `tests/api`, `server` is in this very process, unless the test uses `pair` or is marked `real_server`.
With CITUS_BIN set, the API and fault tests run on Citus too.
"""

import gc
from contextlib import closing

import pytest

from tests.harness.citus import SHARDED, Citus
from tests.harness.in_process import InProcess
from tests.harness.postgres import Cluster
from tests.harness.server import Server

IN_PROCESS = "in process"
QUICK = ("record", "rules", "bots", "library")  # folders whose tests start no process


def pytest_collection_modifyitems(items):
    """The quick tests go last, where they fill the time that the other workers take to finish."""
    items.sort(key=lambda item: item.path.parent.name in QUICK)


def pytest_collection_finish():
    """As a worker does: what has been imported is never garbage, and walking it slows every test."""
    gc.freeze()
    gc.set_threshold(10_000)


def pytest_generate_tests(metafunc):
    """Unless a test names its own databases."""
    is_named = any("database" in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))
    if "database" in metafunc.fixturenames and not is_named:
        sharded = SHARDED if metafunc.definition.path.parent.name in ("api", "faults") else []
        metafunc.parametrize("database", ["sqlite", "postgres", *sharded])


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as scratch:
        yield scratch.create()


@pytest.fixture(scope="session")
def citus():
    with Citus() as scratch:
        yield scratch.create()


@pytest.fixture(scope="session")
def new_database(request):
    """Gives the URL of an empty one of that kind, or None for SQLite."""
    clusters = {"postgres": "cluster", "citus": "citus"}
    return lambda kind: request.getfixturevalue(clusters[kind]).new_database() if kind in clusters else None


@pytest.fixture(scope="session")
def known_servers():
    """By database, and by number or IN_PROCESS. Those of one database share its games and keys for the session."""
    return {}


@pytest.fixture(scope="module")
def shared_servers(known_servers, new_database, tmp_path_factory):
    """Each runs from its first use to the end of that file. Left idle, its clocks would cost more than a new start."""

    def get(database, number):
        if (database, 0) not in known_servers:
            place = tmp_path_factory.mktemp(database), new_database(database)
            for its_number, kind in ((0, Server), (1, Server), (IN_PROCESS, InProcess)):
                known_servers[database, its_number] = kind(*place, HUIT_HEARTBEAT_SECONDS=0.5)
        server = known_servers[database, number]
        return server if server.is_running else server.start()

    yield get
    for server in known_servers.values():
        server.kill()


@pytest.fixture
def lone_server(request, shared_servers):
    """Gives a database's shared instance, of the kind that this test needs."""
    needs_a_process = "pair" in request.fixturenames or request.node.get_closest_marker("real_server")
    return lambda database: shared_servers(
        database, 0 if needs_a_process or request.path.parent.name != "api" else IN_PROCESS
    )


@pytest.fixture
def database_url(new_database, database, tmp_path):
    """An empty database."""
    return new_database(database) or f"sqlite:///{tmp_path}/huit.db"


@pytest.fixture
def server(lone_server, database):
    """Shared between tests: make games on it, but do not stop it."""
    return lone_server(database)


@pytest.fixture
def pair(shared_servers, database):
    """Two shared instances with one database."""
    return shared_servers(database, 0), shared_servers(database, 1)


@pytest.fixture
def sqlite_server(lone_server):
    """For what cannot depend on the database."""
    return lone_server("sqlite")


@pytest.fixture
def client(server):
    with closing(server.client()) as connected:
        yield connected


@pytest.fixture(scope="session")
def issued_keys():
    return {}


@pytest.fixture
def api_key(server, issued_keys):
    """`api_key("arbiter")` on the shared server. Another `number` gives another key."""

    def get(role, number=0):
        if (server.folder, role, number) not in issued_keys:
            issued_keys[server.folder, role, number] = server.api_key(role)
        return issued_keys[server.folder, role, number]

    return get
