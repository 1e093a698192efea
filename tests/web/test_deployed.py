"""Browsers where Huit is not alone at the root of its host, and where its database has been restored."""

import re
import shutil

from playwright.sync_api import expect

from tests.faults import proxies
from tests.harness.client import ENDLESS
from tests.harness.server import Server
from tests.harness.waiting import until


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
