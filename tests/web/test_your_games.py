"""One browser with many games."""

from playwright.sync_api import expect


def test_your_games_are_as_they_are_now_with_those_that_wait_for_you_first(phone, api):
    def against(rival):
        return api.create([{"name": "North"}, {"name": rival}])

    waiting, theirs, won, replaced = api.create([{"name": "North"}, {"open": True}]), *map(against, "BCD")
    north = phone()
    north.allow("401", "/v1/games/")
    for table in (waiting, theirs, won, replaced):
        north.hold_seat(table, 0, status="waiting")
    waiting.join("A").ok()
    theirs.act(0, "draw").ok()
    while theirs.view()["turn"] == 0:
        theirs.play(1)
    won.won_by(0)
    replaced.post("/seats/0/token", None, 0).ok()
    rows = north.go("/")("#saved-list li")
    expect(rows.first).to_contain_text("North, AYour turn")
    expect(rows.first).to_be_in_viewport()
    expect(rows.nth(1)).to_contain_text("North, BB to play")
    expect(rows.filter(has_text="North, C")).to_contain_text("Finished · You win!")
    expect(rows.filter(has_text="has moved to another device")).to_have_count(1)
    won.post("/next", None, 1).ok()
    expect(rows.first).to_contain_text("North, CThe others are waiting for you")
    north.touch(rows.last.get_by_role("button"))
    expect(rows).to_have_count(3)


def test_any_number_of_games_can_be_open_in_one_browser(visit, sandbox):
    tables, north = [sandbox("2H 3C 4C", "4H 6C 9C") for _ in range(6)], visit()
    tabs = []
    for table in [*tables, tables[0], tables[0]]:
        north.page = north.context.new_page()
        tabs.append(north.sit(table).page)
    for table in tables:
        table.act(0, {"type": "play", "card": "2H"}).ok()
        table.act(1, {"type": "play", "card": "4H"}).ok()
    for tab in tabs:
        expect(tab.locator(".discard .card")).to_have_attribute("data-card", "4H")
    tabs[0].locator("#hand [value='4C']").click()
    for tab in (tabs[0], tabs[-1]):
        expect(tab.locator("#latest")).to_contain_text("North plays 4♣")
