"""The main flows, in Firefox."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.web.visitor import PHONE, PLAIN_HOST, Visitor


def launch(playwright, more_preferences):
    """The system's own Firefox, driven by WebDriver BiDi."""
    path = needs.program("firefox-esr", "firefox", how="`apt-get install firefox-esr`")
    preferences = {"network.dns.localDomains": PLAIN_HOST, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
    options = {"channel": "moz-firefox", "executable_path": path, "firefox_user_prefs": preferences | more_preferences}
    return playwright.firefox.launch(**options)


@pytest.fixture(scope="module")
def browser(playwright):
    with closing(launch(playwright, {})) as launched:
        yield launched


def test_friends_meet_play_a_deal_of_a_match_and_go_on(visit):
    north, south = visit(host=PLAIN_HOST).deal_these("8C 2D", "3D 4H 6C"), visit(host=PLAIN_HOST, viewport=PHONE)
    south.join(north.invite("North", goal="wins"), "South")
    north.play("2D")
    expect(north("#refusal")).to_contain_text("neither the suit")
    north.press("Carte!")
    north.play("8C")
    north.press("diamonds")
    expect(south("#others .tag")).to_have_text("Carte!")
    south.page.reload()
    south.play("3D")
    north.play("2D")
    expect(south("#final-scores tbody tr")).to_have_text(["North11", "South00"])
    for player in (south, north):
        player.press("Next deal")
    expect(south("#hand button")).to_have_count(7)
    expect(south.go("/")("#saved-list .state")).to_have_text(["Your turn"])


def test_the_table_and_the_desk_open_where_cookies_are_blocked(playwright, site):
    with closing(launch(playwright, {"network.cookie.cookieBehavior": 2})) as browser:
        north = Visitor(browser.new_context(locale="en-GB"), site.url, has_touch=False)
        north.go("/").press("Play against bots")
        expect(north("#unsaved")).to_be_visible()
        expect(north.go("/desk")("#unlock")).to_be_visible()


def test_a_record_is_checked_and_disputed_and_an_arbiter_rules(visit, finished, arbiter_key):
    south = visit().hold_seat(finished, 1).go(f"/replay#game={finished.id}&at=1")
    expect(south("#headline")).to_have_text("The record is intact.")
    south.page.get_by_text("Dispute this move").click()
    south.press("Open a dispute")
    expect(south("#findings")).to_contain_text("Finding: it was legal.")
    desk = visit().open_desk(arbiter_key)
    desk(f"#open-disputes a[href*='{finished.id}']").click()
    desk.page.get_by_label("Reject the dispute").check()
    desk.press("Sign the ruling")
    expect(south("#standing")).to_contain_text("An arbiter rejected it.")
