"""Presets over HTTP, and an operator's own."""

import json
from contextlib import closing

import pytest

from huit.presets import load_presets
from huit.record.verify.game import verify_game
from tests.harness.server import Server
from tests.rules.errors import in_both


def test_each_preset_is_listed_with_its_options_and_its_rules_in_words(sqlite_server):
    with closing(sqlite_server.client()) as client:
        listed = {ruleset["name"]: ruleset for ruleset in client.get("/v1/rulesets").ok()["rulesets"]}
        assert set(listed) == {"base", "cumul", "jokers", "crazy_eights", "mau_mau", "pesten", "prsi", "last_card"}
        assert client.get("/v1/rulesets/Mau-Mau").ok() == listed["mau_mau"]
        french = client.get("/v1/rulesets/base", headers={"Accept-Language": "fr-CA"})
        assert french.json == client.get("/v1/rulesets/base?lang=fr").ok()
        assert (french.headers["Content-Language"], "pioche" in french.raw.decode()) == ("fr", True)
        assert client.get("/v1/rulesets/uno").problem == (404, "not_found")
        for name, ruleset in listed.items():
            assert client.create(rules={"preset": name}).get("/rules").ok() == ruleset
            assert client.create(rules=ruleset["options"]).get("/rules").ok()["description"] == ruleset["description"]
        house = client.create(rules={"hand_size": 11}).get("/rules").ok()
        assert (house["title"], "11 cards" in house["description"][0]["text"]) == ("House rules", True)


@pytest.mark.parametrize(
    ("title", "read"),
    [
        ({"fr": "Club"}, ("Club", "Club")),
        ({"en": "Club", "fr": ""}, ("Club", "Club")),
        ({"de": "Verein", "en": "Club", "fr": "Cercle"}, ("Club", "Cercle")),
        ({"fr-CA": "Cercle"}, ("Cercle", "Cercle")),
        ({"en": "", "fr": None}, ("ours", "ours")),
        (None, ("ours", "ours")),
    ],
)
def test_a_presets_title_may_be_in_one_language_or_none(tmp_path, title, read):
    (tmp_path / "ours.json").write_text(json.dumps({"title": title, "options": {}}))
    assert in_both(load_presets(tmp_path)["ours"].title) == read


def test_a_preset_is_a_file_and_changing_it_changes_no_stored_game(tmp_path):
    file = tmp_path / "presets" / "Quick.json"
    file.parent.mkdir()
    file.write_text(json.dumps({"title": "Quick", "options": {"hand_size": 4}}), "utf-8-sig")
    with Server(tmp_path, HUIT_PRESETS_DIR=file.parent) as server:
        table = server.client().create(rules={"preset": "quick"})
        server.kill()
        file.write_text(json.dumps({"options": {"hand_size": 9, "effects": {}}}))
        server.start()
        assert server.client().create(rules={"preset": "quick"}).view()["seats"][0]["cards"] == 9
        options = table.get("/rules").ok()["options"]
        assert (options["hand_size"], options["effects"]["8"]) == (4, {"wild": True})
        assert verify_game(table.play().record()).verdict == "valid"
        file.write_text('{"options": {"jokers": 2}}')
        refused = server.run("db", "upgrade")
        assert (refused.returncode, "Quick.json: jokers, effects.JK" in refused.stderr) == (1, True)
