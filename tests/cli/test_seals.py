"""The seal on a record, a match's file and an export."""

import gzip
import hashlib
import json
from random import Random

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

import huit
from huit import times
from huit.record.file_seal import seal_of
from tests.cli.test_audit import GOLDEN, run
from tests.harness.evening import Evening
from tests.harness.in_process import InProcess
from tests.harness.server import Server
from tests.record.edits import sealed_files, single_edits, unsealed, written
from tests.record.making import SIGNER, edited

UNVOUCHED = "so its names and any later ruling are not vouched for."


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    with InProcess(tmp_path_factory.mktemp("seals")) as server:
        return sealed_files(server, server.api_key("arbiter"), server.api_key("app"))


def as_export(lines):
    return "".join(f"{written(line)}\n" for line in lines)


def test_a_verifier_written_from_the_manual_checks_each_seal(files):
    def hash_of(value):
        return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode())

    for file in (files.record, files.match, *files.match["deals"], *files.export[1:-1]):
        seal = file["seal"]
        assert seal["body"]["parts"] == {name: hash_of(file[name]).hexdigest() for name in file if name != "seal"}
        assert seal["hash"] == hashlib.sha256(rfc8785.dumps(seal["body"])).hexdigest()
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(files.record["keys"][seal["body"]["key"]]))
        key.verify(bytes.fromhex(seal["signature"]), f"huit/file/{seal['hash']}".encode())
    seals = [line["seal"] for line in files.export[1:-1]]
    assert [seal["body"]["export"] for seal in seals] == [
        {"after": None, "last": False},
        {"after": seals[0]["hash"], "last": False},
        {"after": seals[1]["hash"], "last": True},
    ]


@pytest.mark.parametrize("kind", ["record", "match", "export"])
def test_no_value_can_be_changed_removed_or_repeated(files, kind):
    file, write = getattr(files, kind), as_export if kind == "export" else written
    chance, whole = Random(27), huit.verify(write(file))
    assert (whole.verdict, whole.sealed) == ("valid", True)
    assert f"This stands as of {whole.details['sealed_at']}, when the file was sealed." in str(whole)
    tried = 0
    for path, result in single_edits(file, chance):
        keys = chance.choice([None, files.record["keys"]])
        verdict, tried = huit.verify(write(result), keys=keys), tried + 1
        if kind != "export" and "seal" not in result:
            assert (verdict.verdict, verdict.sealed, str(verdict).endswith(UNVOUCHED)) == ("valid", False, True)
        else:
            assert (verdict.verdict in ("invalid", "not_a_record"), verdict.sealed) == (True, False), path
    assert tried > 800


def test_the_line_names_the_part_and_a_fault_in_an_entry_comes_first(files):
    record, swapped = files.record, files.record | {"names": files.record["names"][::-1]}
    for forged, said in [
        (swapped, 'record: invalid: the file was edited after it was sealed, in "names".'),
        (record | {"disputes": [], "refusals": []}, 'in "refusals" and "disputes" (with their rulings and notes).'),
        (edited(record, ("disputes", 0, "note"), lambda _: "I give in"), 'in "disputes"'),
        (record | {"entries": record["entries"][:2], "refusals": [], "disputes": []}, 'in "entries"'),
        (record | {"winner": "me"}, 'in "winner"'),
        (edited(swapped, ("entries", 1, "body", "seat"), lambda _: 1), "invalid at entry 1: its hash does not match"),
        (edited(files.match, ("deals", 1, "names"), lambda names: names[::-1]), "deal 2: invalid: the file was edited"),
        (files.match | {"deals": files.match["deals"][:1]}, "record: invalid: the file was edited after it was sealed"),
        (as_export([*files.export[:-2], {"games": 2}]), "invalid: by its seals, games were dropped from its end"),
        (as_export([files.export[0], *files.export[2:-1], {"games": 2}]), "games before line 2 were dropped"),
        (as_export(edited(files.export, (2,), unsealed)), "invalid: its seal was taken off"),
        (record | {"disputes": [], "format": 1}, 'after it was sealed, in "format" and "disputes"'),
    ]:
        verdict = huit.verify(forged)
        assert (verdict.exit_code, said in str(verdict)) == (1, True), str(verdict)


def test_a_seal_under_a_key_that_is_not_pinned_vouches_for_nothing_and_accuses_nobody(files, tmp_path):
    theirs = unsealed(files.record) | {"keys": files.record["keys"] | {SIGNER.key_id: SIGNER.public_key}}
    theirs["seal"] = seal_of(theirs, SIGNER, times.now())
    verdict = huit.verify(theirs, keys=files.record["keys"])
    assert (verdict.verdict, verdict.sealed, str(verdict).endswith(UNVOUCHED)) == ("valid", False, True)
    assert SIGNER.key_id in huit.verify(theirs).details["keys"]  # so that nobody takes it for the server's alone
    (path := tmp_path / "record.json").write_text(json.dumps(theirs))
    assert 'Note, not vouched for: "Oui"' in run("replay", path, "--key", *files.record["keys"].values())[1]


def test_exports_may_be_joined_and_each_game_is_a_sealed_record(files):
    assert huit.verify(as_export(files.export * 2)).sealed
    assert huit.verify(files.export[1]).sealed
    for lines in (list(map(unsealed, files.export)), [files.export[0], files.record, {"games": 1}]):
        verdict = huit.verify(as_export(lines))
        assert (verdict.verdict, verdict.sealed, str(verdict).endswith(UNVOUCHED)) == ("valid", False, True)


def test_import_refuses_a_game_that_differs_from_its_seal_and_tells_of_one_that_is_gone(files, tmp_path):
    lines = edited(files.export, (1, "names"), lambda names: names[::-1])
    done = Server(tmp_path).run("import", "-", input=as_export([*lines[:-2], {"games": 2}]))
    assert (done.returncode, "games were dropped from its end" in done.stderr) == (1, True)
    assert f'Refused {files.record["game"]}: the file was edited after it was sealed, in "names"' in done.stdout


def test_import_takes_no_unsealed_game_among_sealed_ones_and_says_when_it_takes_one_on_trust(files, tmp_path):
    done = Server(tmp_path).run("import", "-", input=as_export(edited(files.export, (3,), unsealed)))
    assert (done.returncode, "its seal was taken off" in done.stdout, "No trusted seal" in done.stderr) == (
        1,
        True,
        False,
    )
    done = Server(tmp_path).run("import", "-", input=as_export(map(unsealed, files.export)))
    assert (done.returncode, "names, notes and rulings of 1 game." in done.stderr) == (0, True)


def test_the_sealed_golden_files_stay_sealed():
    verdicts = [huit.verify(path) for path in (GOLDEN.parent / "sealed").iterdir()]
    assert [(verdict.verdict, verdict.sealed) for verdict in verdicts] == [("valid", True)] * 3


def test_replay_tells_a_dispute_at_its_move_and_no_name_that_differs_from_the_seal(files, tmp_path):
    (path := tmp_path / "record.json").write_text(json.dumps(files.record | {"names": ["Cheat", "Other"]}))
    code, told = run("replay", path)
    assert (code, "Cheat" in told, "Dispute" in told) == (1, False, False)
    path.write_text(json.dumps(files.record))
    lines = [line.strip() for line in run("replay", path)[1].splitlines()]
    refused = next(place for place, line in enumerate(lines) if line.startswith("Refused"))
    south, ruled_at = r'S "\ (1)', files.record["disputes"][0]["ruling"]["body"]["at"]
    assert lines[refused + 1 : refused + 4] == [
        f'Dispute 1-1, opened by {south}, about their refusal 1. Note: "C\'était\\nun 9"',
        "Finding: the action was not legal (card_not_playable, rule II.A).",
        f'Ruling: upheld, at {ruled_at}. By an arbiter\'s ruling, the game is won by {south}. Note: "Oui"',
    ]
    assert "resigns" in lines[refused + 4]
    assert "Constat : l'action n'était pas permise" in run("replay", path, "--lang", "fr")[1]


def test_a_compressed_file_is_called_that(files, tmp_path):
    (path := tmp_path / "record.json.gz").write_bytes(gzip.compress(json.dumps(files.record).encode()))
    for command in (["verify"], ["replay"], ["verify", "absent", "--receipt"]):
        code, said = run(*command, path)
        assert (code, "it is compressed: unpack it first" in said) == (2, True)
    with InProcess(tmp_path) as server:
        assert "it is compressed" in server.client().post("/v1/games", path.read_bytes()).json["detail"]


def test_receipts_that_are_newer_than_the_file_accuse_nobody(tmp_path):
    with Evening(tmp_path) as evening:
        first = evening.client().create(match={"deals": 2})
        under_way, match = first.record(), first.get("/match/record").ok()
        kept = [first.act(1, "pass").json, first.act(1, "resign").ok(), first.post("/disputes", {"seq": 1}, 0).ok()]
        finished = first.record()
        kept.append(first.rule(evening.key("arbiter"), {"void": True}).ok())
        for file in (under_way, unsealed(under_way), finished):
            assert huit.verify(file, receipts=kept).verdict == "incomplete"
        assert "its result is out of date" in huit.verify(finished, receipts=kept).reason
        assert huit.verify(match, receipts=[*kept, first.post("/next", None, 0).ok()]).verdict == "incomplete"
        verdict = huit.verify(first.record(), receipts=kept)
        assert (verdict.verdict, verdict.details["receipts"], verdict.details["receipts_not_in_file"]) == (
            "valid",
            5,
            2,
        )

        newer_key = SIGNER.seal("entry", kept[1]["entries"][0]["body"] | {"key": SIGNER.key_id})
        with pytest.raises(ValueError, match="a receipt's key is not in the file"):
            huit.verify(under_way, receipts=newer_key)

        # Without a seal from before the remedy, the file ought to have it.
        evening.wait(120)
        hidden = unsealed(finished)
        sealed_later = hidden | {"seal": seal_of(hidden, evening.application.referee.keyring.signer, evening.now)}
        for file in (hidden, sealed_later):
            assert huit.verify(file, receipts=kept).reason == "your receipt: it proves a remedy, which the file lacks"
        archived = hidden | {"keys": hidden["keys"] | {SIGNER.key_id: SIGNER.public_key}}
        assert huit.verify(archived | {"seal": seal_of(archived, SIGNER, evening.now)}, receipts=kept).exit_code == 3


def test_a_remedy_that_reopens_a_match_leaves_its_older_files_incomplete(tmp_path):
    with InProcess(tmp_path) as server:
        first = server.client().create(match={"deals": 2}).won_by(0)
        last = first.go_on().won_by(0)
        match, export = first.get("/match/record").ok(), server.run("export", "-o", "-").stdout
        remedy = first.rule(server.api_key("arbiter"), {"void": True}).ok()
        assert huit.verify(match, receipts=[remedy, last.post("/next", None, 0).ok()]).verdict == "incomplete"
        verdict = huit.verify(export, receipts=remedy)
        assert (verdict.verdict, verdict.details["unfinished"], "out of date" in str(verdict)) == (
            "incomplete",
            0,
            True,
        )
