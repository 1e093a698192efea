"""An audit from the answers that a player kept, with no record."""

import json
from random import Random

import pytest

import huit
from huit.record.moves import Formality
from huit.rules.actions import DRAW, PASS
from tests.cli.test_audit import run
from tests.harness.in_process import InProcess
from tests.harness.signing import NORTH, STRANGER
from tests.record.dishonest import FOUR, SIX, THREE, TWO, ended, honest, played, table, with_body
from tests.record.edits import POSITION
from tests.record.making import SIGNER, edited, paths
from tests.record.test_forgeries import different
from tests.record.test_fuzz import ODD
from tests.record.test_matches import play, ruled

KEY = SIGNER.public_key


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """Every answer of a short game, and its record."""
    with InProcess(tmp_path_factory.mktemp("answers")) as server:
        client = server.client()
        game = client.create([{"name": "Né", "public_key": NORTH.public_key}, {"name": "S"}], position=POSITION)
        answers = [game.created, NORTH.act(game, 0, "pass").json, NORTH.act(game, 0, "draw").ok(), game.view(0)]
        answers += [game.act(0, "draw").json, game.act(1, "resign").ok(), game.get("/log", 0).ok()]
        answers.append(game.post("/disputes", {"refusal": 1}, 0).ok())
        ruling = {"decision": "upheld", "remedy": {"void": True}}
        answers.append(client.post(f"{game.path}/disputes/0-1/ruling", ruling, server.api_key("arbiter")).ok())
        return answers, game.record(0)


def lines_of(answers, between="\n", **options):
    return "".join(json.dumps(answer, ensure_ascii=False, **options) + between for answer in answers)


SAVED = {
    "a list": lambda answers: json.dumps(answers).encode(),
    "one to a line": lambda answers: lines_of(answers).encode(),
    "appended by curl": lambda answers: lines_of(answers, "").encode(),
    "through jq": lambda answers: lines_of(answers, indent=2).encode(),
    "some with sorted keys": lambda answers: (lines_of(answers, sort_keys=True) + lines_of(answers)).encode(),
    "by PowerShell": lambda answers: lines_of(answers, "\r\n\r\n\ufeff").encode("utf-16"),
    "with headers": lambda answers: ("HTTP/1.1 200 OK\r\n\r\n" + lines_of(answers, "HTTP/1.1 200 OK\r\n\r\n")).encode(),
    "as a stream": lambda answers: ("id: 0\ndata: " + lines_of(answers, "\n\n: ping\n\ndata: ")).encode(),
    "with a proxy's page": lambda answers: lines_of(answers, "\n<style>p {color: red}</style>502\n").encode(),
    "by a program": lambda answers: lines_of({"status": 200, "body": answer} for answer in answers).encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_whole_game_gets_the_verdict_of_its_record(kept, save):
    answers, record = kept
    shuffled = Random(27).sample(answers * 2, 2 * len(answers))
    verdict, expected = (huit.verify(file, keys=record["keys"]) for file in (save(shuffled), record))
    assert verdict.details == expected.details | {"sealed": False, "sealed_at": None}
    assert (verdict.verdict, verdict.details["result"]["void"], verdict.signed_throughout) == ("valid", True, [0])
    assert huit.verify(record, receipts=save(shuffled)).verdict == "valid"


def test_the_commands_take_them_and_ask_for_the_key(kept, tmp_path):
    answers, record = kept
    (path := tmp_path / "kept").write_text(lines_of(answers) + json.dumps(answers[2])[:-40])
    for command in ("verify", "replay"):
        code, said = run(command, path)
        assert (code, "give the server's with --key" in said) == (2, True)
        code, said = run(command, path, "--key", *record["keys"].values())
        assert (code, "was cut short, at line 10." in said) == (0, True)
        assert run(command, path, "--key", KEY)[0] == 1
    assert all(words in said for words in ("Seat 0 ← KS", "Refused to Seat 0: pass", "Dispute 0-1", "Ruling: upheld"))
    with pytest.raises(ValueError, match="the answer at line 10 is broken"):
        huit.verify(record, receipts=path)


def test_any_part_of_them_is_incomplete_and_any_edit_is_invalid(kept, tmp_path):
    answers, record = kept
    for answer in (answers[place] for place in (0, 1, 2, 5, 7, 8)):
        assert huit.verify(answer, keys=record["keys"]).verdict == "incomplete"
    (path := tmp_path / "kept").write_text(lines_of([answers[0], answers[5], answers[8]]))
    code, told = run("replay", path, "--key", *record["keys"].values())
    assert (code, "entry 1 is missing" in told) == (3, True)
    assert told.index("Dispute 0-1") < told.index("some entries are missing") < told.index("Seat 1 resigns")
    signed = [path for path in paths(answers[5:]) if {"body", "hash", "signature"} & set(path[:-1])]
    for path in Random(0).sample(signed, 150):
        assert huit.verify(edited(answers[5:], path, different), keys=record["keys"]).verdict == "invalid", path


def contradictions():
    one, other = played(table(), (0, TWO), (1, FOUR)), played(table(), (0, THREE), (1, SIX))
    yield one.entries[1], other.entries[1]
    yield one.entries[1], other.entries[2]
    yield one.entries[2], other.refuse(1, DRAW)
    yield table().refuse(1, DRAW), table().refuse(1, PASS)
    yield ended(table())["entries"][1], honest().entries[5]
    yield table(seed="cd" * 32).entries[0], ended(honest())["entries"][-1]
    void, won = (table().finish_by_resigning() for _ in range(2))
    yield (
        void.dispute(0, void.entries[0], {"void": True}).disputes[0]["ruling"],
        won.dispute(0, won.entries[0], {"winners": [0]}).disputes[0]["ruling"],
    )
    yield void.disputes[0]["finding"], one.dispute(0, one.entries[0]).disputes[0]["finding"]
    yield one.entries[1], other.dispute(0, other.entries[1]).disputes[0]["finding"]
    yield play({"deals": 2}, [0])[0].entries[-1], play({"deals": 2}, [1, 1])[1].entries[0]


@pytest.mark.parametrize("pair", list(contradictions()))
def test_two_statements_that_contradict_each_other_are_both_named(pair):
    for statement in pair:
        assert huit.verify([statement], keys=KEY).verdict == "incomplete"
    for both in (pair, pair[::-1]):
        verdict = huit.verify(list(both), keys=KEY)
        assert (verdict.verdict, [one["hash"] in verdict.reason for one in pair]) == ("invalid", [True, True])


def test_a_kept_finding_is_held_against_the_record():
    scribe = table().finish_by_resigning()
    record, [dispute] = scribe.record(), scribe.dispute(1, scribe.entries[1]).disputes
    assert huit.verify(record, receipts=dispute).details["receipts_not_in_file"] == 2
    false = SIGNER.seal("finding", dispute["finding"]["body"] | {"legal": False})
    assert "for legal it has false" in huit.verify(record, receipts=false).reason
    assert "contradict each other" in huit.verify(scribe.record(), receipts=false).reason


def test_proofs_past_a_gap_are_checked_as_far_as_their_key_is_known():
    whole = ended(honest())
    forged = with_body(whole, 4, lambda body: body | {"proof": STRANGER.proof(whole["entries"][3], 0, body["action"])})

    def checked(record, seqs, **pins):
        verdict = huit.verify([record["entries"][seq] for seq in seqs], keys=KEY, **pins)
        return verdict.verdict, verdict.entry, verdict.details["unchecked_proofs"]

    assert checked(whole, [0, 4, 5]) == ("incomplete", None, 0)
    assert checked(whole, [4, 5]) == ("incomplete", None, 2)
    assert checked(whole, [4, 5], seat_keys={0: NORTH.public_key}) == ("incomplete", None, 0)
    assert checked(forged, [0, 4]) == ("incomplete", None, 1)  # a missing entry may have changed the key
    assert checked(forged, [0, 4], seat_keys={0: NORTH.public_key}) == ("invalid", 4, 0)
    changed = table()
    changed.add("arbiter", 0, Formality("substitute", public_key=STRANGER.public_key))
    whole = ended(played(changed, (0, TWO)))
    assert checked(whole, [1, 2]) == ("incomplete", None, 0)
    forged = with_body(whole, 2, lambda body: body | {"proof": NORTH.proof(whole["entries"][1], 0, body["action"])})
    assert checked(forged, [1, 2]) == ("invalid", 2, 0)


def test_the_deals_of_a_match_make_that_match_unless_something_is_missing():
    deals = ruled(play({"deals": 2}, [0]), {0: {"winners": [1]}})
    deals.append(deals[0].successor().seat_everyone().finish_by_resigning())
    entries = [entry for deal in deals for entry in deal.entries][::-1]
    verdict = huit.verify([*entries, *deals[0].disputes], keys=KEY)
    match = huit.verify({"format": 3, "deals": [deal.record() for deal in deals]})
    assert (verdict.verdict, verdict.details["match"]) == ("valid", match.details["match"])
    assert huit.verify(entries[1:] + deals[0].disputes, keys=KEY).verdict == "incomplete"
    without_the_remedy = huit.verify(entries, keys=KEY)
    assert (without_the_remedy.verdict, "made after a remedy" in without_the_remedy.reason) == ("incomplete", True)


@pytest.mark.parametrize("seed", range(3))
def test_signed_nonsense_among_them_gets_a_verdict(seed, tmp_path):
    chance, scribe = Random(seed), honest()
    refusal = scribe.refuse(0, SIX)
    [dispute] = scribe.finish_by_resigning().dispute(0, refusal, {"void": True}).disputes
    statements = [("entry", one) for one in [*scribe.entries, *scribe.successor().entries]]
    statements += [("refusal", refusal), ("finding", dispute["finding"]), ("ruling", dispute["ruling"])]
    codes = set()
    for _ in range(200):
        some = chance.sample(statements, chance.choice([1, 3, len(statements)]))
        kind, victim = some.pop()
        path = chance.choice([path for path in paths(victim["body"]) if path != ("key",)])
        nonsense = SIGNER.seal(kind, edited(victim["body"], path, lambda _: chance.choice(ODD)))
        (tmp_path / "kept").write_text(json.dumps([nonsense, *(one for _, one in some)]))
        codes.add(run("replay", tmp_path / "kept", "--key", KEY)[0])
    assert {1, 3} <= codes <= {0, 1, 3}
