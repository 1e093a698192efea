"""Real Chromium. Every test fails if a page logs an error, asks another host, or puts a credential in a URL."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.web.visitor import PLAIN_HOST, Visitor

PATIENCE_MS = 30_000


@pytest.fixture(scope="package")
def browser():
    path = needs.program("chromium", "chromium-browser", "google-chrome", how="`apt-get install chromium`")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        arguments = [f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
        with closing(playwright.chromium.launch(executable_path=path, args=arguments)) as launched:
            yield launched


@pytest.fixture
def visit(browser, sqlite_server):
    """Each call gives another device."""
    visitors = []

    def new(server=sqlite_server, host="127.0.0.1", **options):
        context = browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce"} | options)
        context.set_default_timeout(PATIENCE_MS)
        visitors.append(Visitor(context, f"http://{host}:{server.port}"))
        return visitors[-1]

    yield new
    for visitor in visitors:
        visitor.context.close()
    for visitor in visitors:
        assert visitor.unexpected_errors() == []
        for url in (request.url for request in visitor.requests):
            assert url.removeprefix("blob:").startswith((visitor.url, *visitor.may_ask))
            assert not re.search(r"(seat|host|invite)\.[0-9a-f]{24}", url.partition("#")[0])


@pytest.fixture
def api(sqlite_server):
    with closing(sqlite_server.client()) as client:
        yield client


@pytest.fixture
def sandbox(api):
    """North and South, or the given seats, with these hands and the 5 of hearts on top."""

    def create(*hands, seats=({"name": "North"}, {"name": "South"}), stock="KS QS 9S 6S 4S", **fields):
        position = {"hands": [hand.split() for hand in hands], "discard": ["5H"], "stock": stock.split()}
        return api.create(list(seats), position=position, **fields)

    return create
