"""Every screen is accessible, fits its device, and speaks the players' language."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.web.tour import FRIENDS, tour

SMALL_SCREENS = [(320, 568), (375, 553), (740, 360)]
THE_APIS_WORDS = re.compile(r"\b(token|jeton|ply|undefined|null|NaN|[a-z]+_[a-z_]+|HUIT_\w+|[Ss]eat 0|[Pp]lace 0)\b")
_FAULTS = """async () => (await axe.run({resultTypes: ["violations"]})).violations.flatMap(
    ({id, nodes}) => nodes.map(node => `${id}: ${node.target} ${node.failureSummary}`)
)"""
_IS_UNCOVERED = """controls => controls.every(control => {
    const {x, y, width, height} = control.getBoundingClientRect();
    return width >= 24 && control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    """The source of axe-core."""
    npm, folder = needs.program("npm", how="`apt-get install npm`"), tmp_path_factory.mktemp("axe")
    for name in ("package.json", "package-lock.json"):
        shutil.copy(Path(__file__).with_name(name), folder)
    subprocess.run(
        [npm, "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True
    )
    return (folder / "node_modules/axe-core/axe.min.js").read_text("utf-8")


@pytest.mark.parametrize("device", ["phone in French", "desktop in English"])
def test_every_screen_passes_axe_and_fits_its_width(device, visit, phone, api, sandbox, arbiter_key, axe):
    visitor = phone(locale="fr-FR", viewport={"width": 320, "height": 568}) if "phone" in device else visit()
    faults = {}
    for screen in tour(visitor, api, sandbox, arbiter_key):
        if not visitor.page.evaluate("'axe' in window"):
            visitor.page.evaluate(axe)
        found = visitor.page.evaluate(_FAULTS) + THE_APIS_WORDS.findall(visitor("body").inner_text())
        if visitor.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append("too wide")
        faults[screen] = found
    assert len(faults) > 20
    assert not any(faults.values()), json.dumps({screen: found for screen, found in faults.items() if found}, indent=1)


def test_on_small_screens_the_hand_the_top_card_and_the_buttons_show_together(phone, sandbox):
    hands = ["3C 8C 9C JD QD KD 2H 10H QS AS", "4D 6D", "7C KC", "KH 2S"]
    north = phone().sit(sandbox(*hands, seats=FRIENDS, stock="KS", turn_seconds=600))
    for width, height in SMALL_SCREENS:
        north.page.set_viewport_size({"width": width, "height": height})
        north.wait_until_steady()
        north.play("8C")
        north.wait_until_steady()
        assert north.page.evaluate("scrollY") == 0, (width, height)
        for part in ("#hand", ".discard .card", "#actions", "#suits", "#suits .clock", "#others"):
            expect(north(part)).to_be_in_viewport(ratio=1)
        assert north("#hand button, #actions button").evaluate_all(_IS_UNCOVERED)
        north.press("Cancel")
        assert north("#others .shared > span").evaluate_all("parts => parts.map(part => part.offsetWidth)") == [0] * 3


def test_ten_seats_and_twenty_five_cards_fit_a_phone(phone, sandbox):
    ranks = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
    hand = " ".join([rank + suit for suit in "CD" for rank in ranks][:25])
    seats = [{"name": f"{seat}{'W' * 60}"} for seat in range(10)]
    table = sandbox(hand, *(f"{rank}S" for rank in ranks[:9]), seats=seats, stock="AS", rules={"max_players": 10})
    north = phone().sit(table)
    expect(north("#hand button")).to_have_count(25)
    north.wait_until_steady()
    assert north.page.evaluate("document.documentElement.scrollWidth == innerWidth")
    assert north("#hand button").evaluate_all(_IS_UNCOVERED)


def test_with_five_players_every_hand_shows_above_the_viewers_step_bar(visit, api):
    table, reader = api.create(5).play(2).won_by(0), visit()
    reader.go(f"/replay#game={table.id}&at=1.")  # as it is copied from the end of a sentence
    expect(reader("#where")).to_contain_text("Entry 1 ")
    for width, height in ((390, 844), (1280, 720)):
        reader.page.set_viewport_size({"width": width, "height": height})
        seats, bar = reader("#seats").bounding_box(), reader("#transport").bounding_box()
        assert seats["y"] + seats["height"] <= bar["y"], (width, height)
