"""The viewer gives the verdict of `huit verify`, wherever that needs no rule of the game."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from huit.record.verify.game import verify_game
from huit.record.verify.match import verify_match
from huit.rules.actions import DRAW
from tests.record.making import SIGNER, Scribe, edited, paths
from tests.record.test_forgeries import different

ROOT = Path(__file__).parents[2]
FORGING = ["forgeries", "format_2_forgeries", "format_3_forgeries", "matches", "signed_moves", "table_life", "clock"]
_CHECK = """async texts => {
    const {readRecord} = await import("/static/replay/files.js");
    const {checkFile} = await import("/static/replay/matches.js");
    const check = text => readRecord(new File([text], "game.json")).then(checkFile).then(
        ({verdict, fault}) => [verdict, fault?.seq ?? null],
        error => [error.why ? "not_a_record" : String(error.stack), null],
    );
    return Promise.all(texts.map(check));
}"""
# What `huit verify` says when it has had to play the cards, or to read the options.
NEEDS_RULES = re.compile(
    r"^the rules refuse this move \((card_|suit_|must_|carte_|contre_|already_|nothing_)"
    r"|^for events it has .*\"type\":\"(dealt|played|drew|passed|resigned|said_carte|caught)\""
    r"|^the clock did not make the least move|^rules[.:]"
    r"|: the move that it refused was legal$|: for (code|legal|rule) it has"
)


def disagreements(reader, judged):
    """Those with which the viewer is stricter count too."""
    texts = list(judged)
    seen = [one for start in range(0, len(texts), 100) for one in reader.page.evaluate(_CHECK, texts[start:][:100])]
    return [
        (found, verdict, entry, why)
        for found, (verdict, entry, why) in zip(seen, judged.values(), strict=True)
        if found != [verdict, entry]
        and not (verdict == "invalid" and NEEDS_RULES.search(why) and found[0] in ("valid", "invalid"))
    ]


def test_on_every_record_that_the_verifiers_own_tests_forge(visit, tmp_path):
    files = [f"tests/record/test_{name}.py" for name in FORGING]
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "tests.web.judged", "-p", "no:cacheprovider", *files],
        cwd=ROOT,
        env=os.environ | {"JUDGED_RECORDS": str(tmp_path / "judged.json")},
        check=True,
    )
    judged = json.loads((tmp_path / "judged.json").read_bytes())
    without_rules = [why for verdict, _, why in judged.values() if verdict == "invalid" and not NEEDS_RULES.search(why)]
    assert len(without_rules) > 500
    assert disagreements(visit().go("/replay"), judged) == []


def test_on_every_golden_record(visit):
    judged = {}
    for path in (ROOT / "tests/record/golden").rglob("*.json"):
        record = json.loads(path.read_bytes())
        report = verify_match(record).overall if "deals" in record else verify_game(record)
        judged[json.dumps(record)] = [report.verdict, report.entry, None]
    assert len(judged) > 5
    assert disagreements(visit().go("/replay"), judged) == []


def test_on_any_edit_to_what_stands_beside_the_chain(visit, finished, api, arbiter_key):
    finished.post("/disputes", {"refusal": 1, "note": "Why?"}, 1).ok()
    api.post(f"{finished.path}/disputes/1-1/ruling", {"decision": "rejected", "note": "So."}, arbiter_key).ok()
    record, judged = finished.record(1), {}
    for path in (path for path in paths(record) if path[0] not in ("entries", "keys") and len(path) < 5):
        for change in (different, lambda _: None, lambda _: []):
            changed = edited(record, path, change)
            if len(path) > 1 or type(changed[path[0]]) is type(record[path[0]]):
                report = verify_game(changed)
                judged[json.dumps(changed)] = [report.verdict, report.entry, report.why and report.why.en]
    reader = visit().go("/replay")
    assert disagreements(reader, judged) == []
    for forged in (edited(record, ("disputes", 0, "ruling"), lambda _: None), record | {"refusals": []}):
        reader.go("/").go("/replay").choose_file(forged)
        expect(reader("#headline")).to_contain_text("Dispute 1-1 is wrong")


def test_on_any_edit_to_a_refusal_or_a_finding_that_the_server_signs_again(visit):
    scribe = Scribe(turn_seconds=60)
    refusal = scribe.refuse(1, DRAW._replace(ply=0))
    record, judged = scribe.finish_by_resigning().dispute(1, refusal).record(), {}
    [dispute] = record["disputes"]

    def signed_again(purpose, sealed):
        bodies = [
            edited(sealed["body"], path, different) for path in paths(sealed["body"]) if "legal_actions" not in path
        ]
        return [SIGNER.seal(purpose, body) for body in bodies]

    open_one = dispute | {"ruling": None, "status": "open"}
    forgeries = [{"refusals": [one], "disputes": []} for one in signed_again("refusal", record["refusals"][0])]
    forgeries += [{"disputes": [open_one | {"finding": one}]} for one in signed_again("finding", dispute["finding"])]
    for forged in (record | forgery for forgery in forgeries):
        report = verify_game(forged)
        judged[json.dumps(forged)] = [report.verdict, report.entry, report.why and report.why.en]
    assert len(judged) > 80
    assert disagreements(visit().go("/replay"), judged) == []
