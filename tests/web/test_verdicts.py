"""The viewer's verdict on a file: it accepts what a server writes, and no edit by anyone who lacks its key."""

import json
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

import huit
from huit import times
from huit.record.file_seal import seal_of
from tests.record.dishonest import FORGERIES
from tests.record.edits import sealed_files, single_edits, unsealed, written
from tests.record.making import SIGNER, edited, sealed_again
from tests.record.test_fuzz import mangled, small_records
from tests.releases import RELEASES

GOLDEN = Path(__file__).parents[1] / "record" / "golden"
UNVOUCHED = "The file has no seal, so its names and any later ruling are not vouched for."
_CHECK = """async texts => {
    const {readRecord} = await import("/static/replay/files.js");
    const {checkFile} = await import("/static/replay/matches.js");
    const check = text => readRecord(new File([text], "game.json")).then(checkFile).then(
        ({verdict, fault, sealedAt}) => [verdict, fault?.seq ?? null, Boolean(sealedAt)],
        error => [error.why ? "not_a_record" : String(error.stack), null, false],
    );
    return Promise.all(texts.map(check));
}"""


@pytest.fixture(scope="module")
def files(site, arbiter_key):
    return sealed_files(site, arbiter_key, site.api_key("app"))


@pytest.fixture
def judge(visit):
    """For each file: its verdict, the entry at fault, and whether it is sealed."""
    page = visit().go("/replay").page

    def judged(files):
        texts = [file if isinstance(file, str) else written(file) for file in files]
        return [one for start in range(0, len(texts), 100) for one in page.evaluate(_CHECK, texts[start:][:100])]

    return judged


def test_all_that_a_server_has_written_gets_the_verdict_of_huit_verify(judge, files):
    honest = [json.loads(path.read_bytes()) for path in GOLDEN.rglob("*.json")]
    for export in (path for release in RELEASES for path in release.rglob("export.jsonl")):
        honest += [json.loads(line) for line in export.read_bytes().splitlines()[1:-1]]
    honest += [files.record, files.match, *files.export[1:-1]]
    assert len(honest) > 50
    assert judge(honest) == [[verdict.verdict, None, verdict.sealed] for verdict in map(huit.verify, honest)]


@pytest.mark.parametrize("kind", ["record", "match", "a game of an export"])
def test_no_value_can_be_changed_removed_or_repeated(judge, files, kind):
    file = getattr(files, kind, files.export[1])
    edits = list(single_edits(file, Random(27)))
    assert len(edits) > 800
    for (path, result), (verdict, _, is_sealed) in zip(edits, judge(result for _, result in edits), strict=True):
        assert not is_sealed, path
        assert verdict in (("invalid", "not_a_record") if "seal" in result else ("valid",)), path


def test_an_export_is_not_read_whatever_is_done_to_it(judge, files):
    edits = Random(27).sample([result for _, result in single_edits(files.export, Random(27))], 100)
    texts = ["\n".join(map(written, lines)) for lines in [files.export, files.export[1:], *edits]]
    assert {verdict for verdict, _, _ in judge(texts)} == {"not_a_record"}


def test_each_forgery_of_a_signed_move_is_found_at_its_entry(judge):
    forgeries = FORGERIES.values()
    assert judge(one.record for one in forgeries) == [["invalid", one.entry, False] for one in forgeries]


def test_nonsense_that_is_signed_gets_a_verdict(judge):
    chance, records = Random(27), [record | {"disputes": []} for record in small_records()]
    forged = [chance.choice(records) for _ in range(400)]
    forged = [
        sealed_again(mangled(one, chance, ("entries", chance.randrange(len(one["entries"])), "body"))) for one in forged
    ]
    assert {"invalid"} <= {verdict for verdict, _, _ in judge(forged)} <= {"valid", "invalid", "incomplete"}


def test_only_a_file_that_this_server_has_sealed_is_intact(visit, files):
    reader, swapped = visit().go("/replay"), files.record | {"names": ["Cheat", "Other"]}
    theirs = unsealed(swapped) | {"keys": swapped["keys"] | {SIGNER.key_id: SIGNER.public_key}}
    renamed_match = edited(files.match, ("deals", 1, "names"), lambda names: names[::-1])
    for file, outcome, headline in [
        (files.record, "good", "The record is intact."),
        (swapped, "bad", 'The record is wrong: it was edited after it was sealed, in "names".'),
        (theirs | {"seal": seal_of(theirs, SIGNER, times.now())}, "partial", "a key known only from the file"),
        (renamed_match, "bad", "Deal 2 · The record is wrong: it was edited"),
        (files.match | {"deals": files.match["deals"][:1]}, "bad", 'after it was sealed, in "deals".'),
        (unsealed(swapped), "partial", "but it is not sealed"),
    ]:
        reader.choose_file(file)
        expect(reader("#headline")).to_contain_text(headline)
        expect(reader("#viewer")).to_have_attribute("data-outcome", outcome)
    expect(reader("#as-of")).to_have_text(UNVOUCHED)
    expect(reader("#findings")).to_contain_text("(not vouched for)")
    reader.press("Last")
    expect(reader("#unvouched")).to_have_text(UNVOUCHED)
    reader.choose_file(files.record)
    expect(reader("#as-of")).to_contain_text("The file was sealed on")
    reader.choose_file(swapped)
    expect(reader("#headline")).to_contain_text("is wrong")
    expect(reader("#seats")).not_to_contain_text("Cheat")
    reader.choose_file(unsealed(files.match))
    expect(reader("#scores")).to_contain_text(UNVOUCHED)


def test_a_late_move_is_legal_only_in_itself_and_a_wild_card_is_given_a_suit(visit, sandbox):
    table = sandbox("2H 8C 4C", "4H 6C")
    table.act(0, "draw").ok()
    assert table.act(0, {"type": "play", "card": "2H", "ply": 0}).problem == (409, "stale")
    north = visit().hold_seat(table, 0).go(f"/replay#game={table.id}&at=1&refusal=0-1")
    north.press("Was this legal here?")
    expect(north("#verdict")).to_contain_text("Legal in itself, but late.")
    north.page.get_by_text("Try another move").click()
    north("#question [name=card]").select_option("8C")
    north.press("Ask")
    expect(north("#other-verdict")).to_contain_text("Legal. After entry 1, North may play 8♣")
