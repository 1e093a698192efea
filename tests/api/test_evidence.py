"""The server writes nothing that a verifier refuses, whatever its clock does or a player sends."""

import hashlib

import pytest
import rfc8785

import huit
from huit.record.seal import PublicKey
from tests.harness.signing import NORTH, Pen

PRIME = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493


def signed_with_no_nonce(move):
    """By North. Its R is the neutral point, and OpenSSL accepts it."""
    move_hash = hashlib.sha256(rfc8785.dumps(move)).hexdigest()
    secret = int.from_bytes(hashlib.sha512(bytes([1]) * 32).digest()[:32], "little") & (2**254 - 8) | 2**254
    neutral = (1).to_bytes(32, "little")
    challenge = hashlib.sha512(neutral + bytes.fromhex(NORTH.public_key) + f"huit/move/{move_hash}".encode()).digest()
    signature = neutral + (int.from_bytes(challenge, "little") * secret % ORDER).to_bytes(32, "little")
    assert PublicKey(NORTH.public_key).signed("move", move_hash, signature.hex())
    return signature.hex()


def test_a_proof_that_other_libraries_would_reject_is_refused(sqlite_server):
    table = sqlite_server.client().create([{"name": "North", "public_key": NORTH.public_key}, {"name": "South"}])
    move = {"game": table.id, "seat": 0, "seen": table.log()[0]["hash"], "action": {"type": "resign"}}
    reply = table.act(0, {"type": "resign", "proof": {"seen": 0, "signature": signed_with_no_nonce(move)}})
    assert (reply.problem, "small order" in reply.json["detail"]) == ((403, "bad_signature"), True)


def test_a_key_that_is_not_on_the_curve_is_refused_and_every_real_one_is_taken(sqlite_server):
    def created_with(key):
        return sqlite_server.client().post("/v1/games", {"seats": [{"name": "N", "public_key": key}, {"name": "S"}]})

    for y in (2, 2 + 2**255, PRIME + 3):
        reply = created_with(y.to_bytes(32, "little").hex())
        assert (reply.status, "could never sign" in reply.json["errors"][0]["detail"]) == (422, True)
    assert {created_with(Pen(number).public_key).status for number in range(40)} == {201}


@pytest.mark.parametrize("match", [{}, {"match": {"deals": 1}}])
def test_remedies_are_dated_in_their_order_by_an_instance_whose_clock_is_behind(evening, match):
    table = evening.client().create(**match).won_by(0)
    for seconds in (60, -30, 0):
        evening.wait(seconds)
        table.rule(evening.key("arbiter"), {"winners": [1]}).ok()
    assert huit.verify(table.record()).verdict == "valid"


def test_a_deal_is_not_dated_before_the_last_by_an_instance_whose_clock_is_behind(evening):
    first = evening.client().create(match={"deals": 2}).won_by(0)
    evening.wait(-30)
    assert first.go_on().won_by(1).verified() == "valid"


def test_whoever_takes_a_bots_seat_gets_no_refusal_in_the_deal_that_the_bot_played(client, api_key):
    first = client.create([{"name": "North"}, {"bot": "random"}], match={"deals": 2}, bot_seconds=10)
    first.act(0, "resign").ok()
    first.tokens[1] = client.post(f"{first.path}/seats/1/substitute", {"name": "S"}, api_key("arbiter")).ok()["token"]
    reply = first.act(1, "draw")
    assert (reply.problem, "receipt" in reply.json) == ((409, "game_over"), False)
    assert huit.verify(first.record(1)).verdict == "valid"
