"""Browsers where Huit is not alone at the root of its host, and where its database has been restored."""

import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.faults import proxies
from tests.harness.client import ENDLESS
from tests.harness.server import Server
from tests.harness.waiting import until
from tests.web.visitor import PLAIN_HOST

MANUAL = Path(__file__).parents[2] / "docs" / "integrating.md"


def test_every_page_works_behind_nginx_under_a_prefix(visit, tmp_path):
    settings = {"HUIT_URL_PREFIX": "/huit", "HUIT_OPEN_CREATION": "on", "HUIT_TRUSTED_PROXIES": 1}
    with (
        Server(tmp_path, **settings) as server,
        proxies.nginx([server.port] * 2, {"location / {": "location /huit/ {"}) as nginx,
    ):
        north, south = (visit(ignore_https_errors=True) for _ in range(2))
        north.url = south.url = f"https://127.0.0.1:{nginx.port}/huit"  # any request outside it fails the test
        north.go("/")("#lobby [name=player]").fill("North")
        north.press("Invite friends")
        south.go(north("#invite-link input").input_value())("#join [name=player]").fill("South")
        south.press("Take a seat")
        expect(north("#others")).to_contain_text("South7 cards")
        until(lambda: not north.move_if_on_turn() and south("#game").get_attribute("data-seq") not in (None, "1"))
        north.go(north.page.evaluate("document.querySelector('a[href*=\"replay#\"]').href"))
        expect(north("#to-table")).to_have_attribute("href", re.compile("^/huit/#game="))
        north.go("/docs")
        expect(north(".servers")).to_contain_text("/huit")
        for visitor in (north, south):
            visitor.page.close()


def test_the_manuals_follower_reconnects_from_another_site_and_starts_over_after_a_restore(
    visit, sqlite_server, tmp_path
):
    [example] = re.findall(r"^```js\n(.*?)^```", MANUAL.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    elsewhere = visit(host=PLAIN_HOST, bypass_csp=True).go("/static/icon.svg")
    with Server(tmp_path, HUIT_CORS_ORIGINS=elsewhere.url) as server:
        elsewhere.may_ask.append(server.url)
        elsewhere.allow("ERR_", "/stream")
        table = server.client().create(rules=ENDLESS).stall(2)
        start = f"(given) => {{ {example}; window.got = []; follow(...given, (entry) => got.push(entry)); }}"
        elsewhere.page.evaluate(start, [server.url, table.id, table.tokens[0]])
        until(lambda: len(elsewhere.page.evaluate("got")) == 3)
        assert elsewhere.context.cookies() == []
        assert server.run("db", "backup", "backup.db").returncode == 0
        server.kill()
        before = table.through(server.start().client()).stall(3).log(0)
        until(lambda: elsewhere.page.evaluate("got") == before)
        server.stop()
        shutil.copy(tmp_path / "backup.db", tmp_path / "data" / "huit.db")
        server.start()
        table.act(0, "resign").ok()
        until(lambda: elsewhere.page.evaluate("got") == before + table.log(0))
        tickets = len(elsewhere.posts("/stream-tickets"))
        elsewhere.page.wait_for_timeout(1500)
        assert len(elsewhere.posts("/stream-tickets")) == tickets  # it has stopped asking


def test_the_table_goes_back_with_a_restored_backup(visit, tmp_path):
    with Server(tmp_path) as server:
        table = server.client().create(rules=ENDLESS).stall(2)
        assert server.run("db", "backup", "backup.db").returncode == 0
        north = visit(server).sit(table.stall(4))
        north.allow("ERR_", "/v1/")
        expect(north("#game")).to_have_attribute("data-seq", "6")
        server.stop()
        shutil.copy(tmp_path / "backup.db", tmp_path / "data" / "huit.db")
        server.start()
        expect(north("#game")).to_have_attribute("data-seq", "2")
        assert north.hand() == table.view(0)["you"]["hand"]
        north.page.close()
