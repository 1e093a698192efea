"""The formats, held against golden records and against libraries that share no code with Huit's encoder."""

import hashlib
import hmac
import json
from pathlib import Path
from random import Random

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given, settings
from hypothesis import strategies as st

from huit import jsontext, times
from huit.api.schemas.entries import event, logged_action
from huit.record.files import as_record_or_match
from huit.record.moves import ACTORS, Formality
from huit.record.seal import canonical
from huit.record.verify.game import verify_game
from huit.rules.cards import make_pack
from huit.storage.saved_game import read_snapshot, write_snapshot
from tests.record.making import Scribe
from tests.rules.generators import random_table

GOLDEN = sorted((Path(__file__).parent / "golden").glob("*.json"))

ascii_text = st.text(st.characters(max_codepoint=127))
bodies = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | ascii_text,
    lambda inner: st.lists(inner) | st.dictionaries(ascii_text, inner),
    max_leaves=20,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(bodies)
def test_the_fast_encoder_gives_rfc_8785(body):
    assert canonical(body) == rfc8785.dumps(body)


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_a_golden_record_verifies_for_ever(path):
    """These files are never regenerated. If one fails, the change breaks stored games."""
    assert verify_game(as_record_or_match(jsontext.parse(path.read_bytes()))).verdict == "valid"


def test_the_golden_records_hold_every_kind_of_actor_action_and_event():
    entries = [entry["body"] for path in GOLDEN for entry in json.loads(path.read_bytes())["entries"]]
    assert {body["actor"] for body in entries} == set(ACTORS)
    assert {body["action"]["type"] for body in entries} == set(logged_action().variants)
    assert {told["type"] for body in entries for told in body["events"]} == set(event().variants)


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_seals_and_the_commitment_follow_the_manual(path):
    record = json.loads(path.read_bytes())
    statements = [("entry", entry) for entry in record["entries"]] + [("refusal", one) for one in record["refusals"]]
    statements += [(kind, one[kind]) for one in record["disputes"] for kind in ("finding", "ruling") if one[kind]]
    for kind, sealed in statements:
        public = bytes.fromhex(record["keys"][sealed["body"]["key"]])
        assert sealed["body"]["key"] == hashlib.sha256(public).hexdigest()[:16]
        assert sealed["hash"] == hashlib.sha256(rfc8785.dumps(sealed["body"])).hexdigest()
        message = f"huit/{kind}/{sealed['hash']}".encode()
        Ed25519PublicKey.from_public_bytes(public).verify(bytes.fromhex(sealed["signature"]), message)
    first, last = record["entries"][0]["body"], record["entries"][-1]["body"]
    assert first["commitment"] == hashlib.sha256(rfc8785.dumps(last["secret"])).hexdigest()


def test_the_deal_follows_from_the_seed_the_game_and_the_entropy():
    scribe = Scribe(("named", "open"), seed="07" * 32)
    scribe.add("player", 1, Formality("join", "c0ffee"))
    key = hmac.digest(bytes([7] * 32), rfc8785.dumps([scribe.game.id, [None, "c0ffee"]]), "sha256")
    pack = make_pack(1, "2", 0)
    deck = [pack[i] for i in sorted(range(52), key=lambda i: hmac.digest(key, f"0:{i}".encode(), "sha256"))]
    assert [set(hand) for hand in scribe.game.position.hands] == [set(deck[0:14:2]), set(deck[1:14:2])]


@pytest.mark.parametrize("seed", range(60))
def test_a_game_under_random_rules_verifies_and_survives_its_snapshot(seed):
    chance = Random(seed)
    rules, players = random_table(chance)
    scribe = Scribe(("named",) * players, rules, chance.randbytes(32).hex(), turn_seconds=30)
    for _ in range(40):
        game = scribe.play(chance, 8).game
        terms = canonical(game.terms.action()).decode()
        assert read_snapshot(game.id, terms, json.dumps(game.secret), game.created_at, write_snapshot(game)) == game
        if not game.ended and chance.random() < 0.2:
            assert scribe.time_out()
    assert verify_game(scribe.finish_by_resigning().record()).verdict == "valid"


def test_instants_have_one_spelling():
    assert times.to_text(1_798_192_800_120) == "2026-12-25T10:00:00.120Z"
    assert times.from_text("2026-12-25T10:00:00.120Z") == 1_798_192_800_120
    for other in ("2026-12-25T10:00:00.12Z", "2026-12-25T10:00:00.120", "2026-12-25T11:00:00.120+01:00", 5, ""):
        assert times.from_text(other) is None
