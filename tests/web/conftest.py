"""Real browsers. Every test fails if a page logs an error, asks another host, or puts a credential in a URL."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.harness.server import Server
from tests.web.visitor import PHONE, PLAIN_HOST, Visitor

PATIENCE_MS = 30_000


@pytest.fixture(scope="package")
def playwright():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def browser(playwright):
    # The headless shell is Chromium without its own windows, which cost seconds for each device.
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    path = needs.program(*names, how="`apt-get install chromium-headless-shell`")
    arguments = [f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    with closing(playwright.chromium.launch(executable_path=path, args=arguments)) as launched:
        yield launched


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """A page under another host's name is not local, so it may create games only where anyone may."""
    with Server(tmp_path_factory.mktemp("site"), HUIT_OPEN_CREATION="on") as server:
        yield server


@pytest.fixture(scope="package")
def arbiter_key(site):
    return site.api_key("arbiter")


@pytest.fixture
def visit(browser, site):
    """Each call gives another device."""
    visitors = []

    def new(server=site, host="127.0.0.1", **options):
        context = browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce"} | options)
        context.set_default_timeout(PATIENCE_MS)
        visitors.append(Visitor(context, f"http://{host}:{server.port}", options.get("has_touch", False)))
        return visitors[-1]

    yield new
    for visitor in visitors:
        visitor.context.close()
    for visitor in visitors:
        assert visitor.unexpected_errors() == []
        for url in (request.url for request in visitor.requests):
            assert url.removeprefix("blob:").startswith((visitor.url, *visitor.may_ask))
            assert not re.search(r"(seat|host|invite)\.[0-9a-f]{24}|huit_[0-9a-f]", url.partition("#")[0])


@pytest.fixture
def phone(visit):
    """A touch screen on the local network: plain HTTP, at an origin that is not localhost."""
    return lambda **options: visit(**{"host": PLAIN_HOST, "viewport": PHONE, "has_touch": True} | options)


@pytest.fixture
def api(site):
    with closing(site.client()) as client:
        yield client


@pytest.fixture
def sandbox(api):
    """North and South, or the given seats, with these hands and the 5 of hearts on top."""

    def create(*hands, seats=({"name": "North"}, {"name": "South"}), stock="KS QS 9S 6S 4S", **fields):
        position = {"hands": [hand.split() for hand in hands], "discard": ["5H"], "stock": stock.split()}
        return api.create(list(seats), position=position, **fields)

    return create


@pytest.fixture
def finished(sandbox):
    """Five entries, with a refusal after entry 1."""
    table = sandbox("2H 3H", "4H 6C 9C")
    table.act(0, {"type": "play", "card": "2H", "carte": True}).ok()
    assert table.act(1, {"type": "play", "card": "9C"}).status == 409
    for action in ("draw", "pass"):
        table.act(1, action).ok()
    table.act(0, {"type": "play", "card": "3H"}).ok()
    return table
