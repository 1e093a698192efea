"""`huit.verify` gives the command's verdict."""

import io
import json

import pytest

import huit
from tests.cli.test_audit import EDITED, GOLDEN, PUBLIC_KEY, RECORD, UNFINISHED, run
from tests.harness.signing import STRANGER
from tests.record.making import edited, sealed_again

MATCH = json.loads(next((GOLDEN.parent / "matches").iterdir()).read_bytes())


@pytest.mark.parametrize(
    ("record", "said"),
    [(RECORD, "valid"), (MATCH, "valid"), (EDITED, "invalid"), ([], "not_a_record"), (UNFINISHED, "incomplete")],
)
def test_it_says_what_the_command_says(record, said, tmp_path):
    path = tmp_path / "record.json"
    path.write_text(json.dumps(record))
    verdict, printed = huit.verify(path), json.loads(run("verify", "--json", path)[1])
    assert (verdict.verdict, bool(verdict)) == (said, said == "valid")
    assert (verdict.exit_code, f"{verdict}\n") == run("verify", path)
    assert (verdict.details, verdict.entry, verdict.reason) == (printed, printed["entry"], printed["reason"])


def test_a_record_may_be_parsed_or_text_or_bytes_or_a_path():
    text = json.dumps(RECORD, indent=1)
    forms = [
        RECORD,
        text,
        f"\ufeff\r\n{text}",
        text.encode("utf-16"),
        bytearray(text.encode()),
        GOLDEN,
        str(GOLDEN),
        io.StringIO(text),
    ]
    assert [huit.verify(form).verdict for form in forms] == ["valid"] * len(forms)


def test_nothing_that_is_wrong_with_the_record_is_raised():
    circular = {}
    circular["entries"] = [circular]
    for given in (None, 7, "", b"", "hello", "a\0b", "{", "x" * 5000, "\ud800", {"a": {1}}, circular, GOLDEN.parent):
        verdict = huit.verify(given)
        assert (verdict.verdict, bool(verdict.reason)) == ("not_a_record", True)
    assert huit.verify("", language="fr").reason == "il est vide"


def test_the_servers_key_may_be_pinned_in_any_form_that_one_has_it_in(tmp_path):
    (tmp_path / "keys.json").write_text(json.dumps({"keys": RECORD["keys"]}))
    for keys in (PUBLIC_KEY, [PUBLIC_KEY], RECORD["keys"], {"keys": RECORD["keys"]}, tmp_path / "keys.json"):
        assert huit.verify(RECORD, keys=keys).details["key_pinned"]
        assert huit.verify(sealed_again(RECORD | {"disputes": []}), keys=keys).verdict == "invalid"
    assert huit.verify(RECORD, keys=STRANGER.public_key).verdict == "invalid"


def test_receipts_are_held_against_the_record():
    receipt = {"entries": [RECORD["entries"][8]]}
    assert huit.verify(RECORD, receipts=[receipt]).details["receipts"] == 1
    assert huit.verify(UNFINISHED, receipts=receipt).verdict == "incomplete"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"keys": "abc"}, "64 hex digits"),
        ({"keys": {}}, "64 hex digits"),
        ({"keys": {"keys": 3}}, "64 hex digits"),
        ({"keys": []}, "keys: give the public key"),
        ({"language": "de"}, "language: must be one of en, fr"),
        ({"receipts": "missing"}, "receipts: it cannot be read"),
        ({"seat_keys": [STRANGER.public_key]}, "seat_keys: must give, by seat"),
        ({"seat_keys": {0: "abc"}}, "by seat"),
        ({"seat_keys": {0: None}}, "by seat"),
        ({"seat_keys": {0: []}}, "by seat"),
        ({"receipts": [{"a": 1}]}, "no entry, refusal, finding or ruling"),
        ({"receipts": edited(RECORD["entries"][2], ("body", "seat"), lambda _: 9)}, "not genuine"),
        ({"receipts": MATCH["deals"][0]["entries"][0]}, "whose record was not given"),
    ],
)
def test_a_key_or_a_receipt_that_cannot_be_used_is_never_passed_over(given, cause):
    with pytest.raises(ValueError, match=cause):
        huit.verify(RECORD, **given)
