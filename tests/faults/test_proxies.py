"""Two instances between nginx and PgBouncer, as the manual's samples set them up."""

import re
import socket
import subprocess
from contextlib import closing, suppress

import psycopg
import pytest

from tests import needs
from tests.faults import proxies
from tests.faults.player import assert_unavailable
from tests.faults.site import Site
from tests.harness.client import NETWORK_ERRORS, Client
from tests.harness.postgres import Cluster
from tests.harness.server import Server
from tests.harness.waiting import until

NEW_GAME = {"seats": [{"name": "Ana"}, {"name": "Bo"}]}


@pytest.fixture(scope="module")
def postgres():
    with Cluster() as own:
        own.create().sql("CREATE DATABASE huit")
        yield own


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    """The instances migrate the empty database through PgBouncer."""
    folder = tmp_path_factory.mktemp("proxies")
    with proxies.pgbouncer(postgres) as url, Site(folder, url, HUIT_TRUSTED_PROXIES=1) as running:
        running.app_key = running.servers[0].api_key("app")
        yield running


@pytest.fixture(scope="module")
def nginx(site):
    with proxies.nginx(site.ports) as proxy:
        site.ports, site.connect = [proxy.port], proxy.client
        yield proxy


@pytest.mark.parametrize("claim", [{}, {"X-Forwarded-For": "127.0.0.1"}, {"X-Forwarded-For": "", "Host": "localhost"}])
def test_a_request_through_nginx_can_neither_create_a_game_nor_read_metrics_without_a_key(site, nginx, claim):
    client = site.hold(nginx.client())
    assert client.post("/v1/games", NEW_GAME, headers=claim).status == 401
    assert client.get("/metrics", headers=claim).status == 401


def test_moves_streams_and_clocks_work_through_pgbouncer_and_outlast_a_database_restart(site, nginx, postgres):
    player = site.player(site.servers[0])
    game = player.create(3)
    stream = site.stream(site.servers[1], game)
    with site.load(players=8) as load:
        load.goes_on(100)
        postgres.stop()
        postgres.start()
        timed = player.create(turn_seconds=1)
        player.move(game)
        load.goes_on()
        until(lambda: site.log(timed)[-1]["body"]["actor"] == "clock", 60, "the clock")
    player.finish(game)
    assert stream.rest() == site.log(game)
    site.audit()


def test_streams_arrive_unbuffered_and_play_goes_on_when_an_instance_behind_nginx_is_killed(site, nginx):
    player = site.player()
    game = player.create(3)
    ticket = site.hold(nginx.client()).post(f"/v1/games/{game}/stream-tickets", None, site.ledger.tokens[game][0]).ok()
    # One on each instance, so that the kill cuts one.
    streams = {}

    def one_more_stream():
        before = open_streams(site)
        stream = site.hold(nginx.stream(ticket["url"]))
        streams.setdefault(next(n for n, count in enumerate(open_streams(site)) if count > before[n]), stream)
        return len(streams) == 2

    until(one_more_stream, 30, "a stream on each instance")
    kept, cut = streams[0], streams[1]
    cookie = cut.response.headers["Set-Cookie"]
    assert {"Secure", "SameSite=None", "Partitioned"} <= set(cookie.split("; ")), "X-Forwarded-Proto did not arrive"
    with site.load() as load:
        player.move(game)
        so_far = seqs(site.log(game))
        for stream in (kept, cut):
            assert seqs(stream.entry() for _ in so_far) == so_far
        load.goes_on()
        site.servers[1].kill()
        with suppress(*NETWORK_ERRORS):
            assert cut.entry() is None
        player.move(game)
        load.goes_on(50)
    resumed = site.hold(nginx.stream(ticket["url"], {"Last-Event-ID": str(so_far[-1]), "Cookie": cookie.split(";")[0]}))
    player.finish(game)
    for stream in (kept, resumed):
        assert so_far + seqs(stream.rest()) == seqs(site.log(game))
    site.servers[1].launch()
    site.audit()
    site.servers[1].wait_until_ready()
    assert_logged_without_query(nginx, ticket["url"])


def test_with_no_instance_up_nginx_answers_as_huit_would_and_logs_no_ticket():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with proxies.nginx([deaf.getsockname()[1]] * 2) as proxy, closing(proxy.client()) as client:
            url = f"/v1/games/{'0' * 24}/stream?ticket=not-for-a-log"
            assert_unavailable(client.get(url))
            assert_unavailable(client.post("/v1/games", NEW_GAME))
            assert_logged_without_query(proxy, url)


def test_nginxs_own_answers_are_problems_that_a_page_on_another_origin_can_read():
    page = {"Origin": "https://app.example"}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with proxies.nginx([deaf.getsockname()[1]] * 2) as proxy, closing(proxy.client()) as client:
            asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
            preflight = client.call("OPTIONS", "/v1/games", headers=page | asked)
            assert (preflight.status, preflight.headers["Access-Control-Allow-Headers"]) == (204, "authorization")
            down, large = (client.post("/v1/games", body, headers=page) for body in (NEW_GAME, b" " * 70_000))
            assert (down.problem, down.headers["Access-Control-Expose-Headers"]) == (
                (503, "unavailable"),
                "Retry-After",
            )
            assert large.problem == (413, "too_large")
            for reply in (preflight, down, large):
                assert reply.headers.get_all("Access-Control-Allow-Origin") == [page["Origin"]]
            assert client.get(f"/v1/keys?{'x' * 9000}").problem == (414, "url_too_long")
            assert client.get("/v1/keys", headers={"X-Long": "x" * 9000}).problem == (431, "headers_too_large")
            assert client.get("/v1/keys", headers={"Transfer-Encoding": "rot13"}).problem == (501, "not_implemented")
            assert Client(proxy.port).get("/v1/keys").problem == (400, "bad_request")


def test_nginx_speaks_http_2(nginx):
    curl = needs.program("curl", how="`apt-get install curl`")
    trusting = ["--silent", "--cacert", nginx.folder / "fullchain.pem", "--write-out", " %{http_version}"]
    answer = subprocess.check_output([curl, *trusting, f"https://127.0.0.1:{nginx.port}/healthz"])
    assert answer == b'{"status":"ok"} 2'
    large = [curl, *trusting, "--data-binary", "@-", f"https://127.0.0.1:{nginx.port}/v1/games"]
    assert re.search(
        rb'"code":"too_large".* 2$', subprocess.run(large, input=b" " * 70_000, capture_output=True).stdout
    )


def assert_logged_without_query(nginx, url):
    path, _, query = url.partition("?")
    until(lambda: path in (nginx.folder / "access.log").read_text(), what="the access log")
    assert not any(query in log.read_text() for log in nginx.folder.glob("*.log"))


def open_streams(site):
    pages = (site.client(server).get("/metrics").raw.decode() for server in site.servers)
    return [float(page.partition("\nhuit_open_streams ")[2].split()[0]) for page in pages]


def seqs(entries):
    return [entry["body"]["seq"] for entry in entries]


@pytest.mark.parametrize("how", ["", "proxy_http_version 1.1; proxy_set_header Host cards.example.org;"])
def test_behind_a_bare_nginx_nobody_is_local_and_the_log_says_once_what_to_set(tmp_path, how):
    with Server(tmp_path) as server, proxies.bare_nginx(server.port, how) as port, closing(Client(port)) as client:
        assert (client.post("/v1/games", NEW_GAME).status, client.get("/metrics").status) == (401, 401)
        assert server.client().post("/v1/games", NEW_GAME).status == 201
        assert server.log.read_text().count("set HUIT_TRUSTED_PROXIES=1") == 1


def test_behind_pgbouncer_a_read_that_waits_for_a_lock_leaves_no_backend_behind(site, postgres):
    waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    game = site.player(site.servers[0]).create()
    with psycopg.connect(postgres.url("huit")) as holder:
        holder.execute("LOCK TABLE games")
        until(lambda: postgres.sql(waiting))
        assert_unavailable(site.client(site.servers[0]).get(f"/v1/games/{game}"))
        for server in site.servers:
            server.kill()
        until(lambda: not postgres.sql(waiting), 30, "the backends to give up")
    for server in site.servers:
        server.start()
