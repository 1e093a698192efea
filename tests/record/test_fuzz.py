"""Seeded fuzzing of record files: a verdict for every one, and never a crash."""

import json
from random import Random

import pytest

from huit import jsontext
from huit.record.answers import parse_receipts
from huit.record.files import as_record_or_match
from huit.record.narrator import Narrator
from huit.record.verify.game import verify_game
from huit.text import BadValue
from tests.record.making import SIGNER, edited, paths, sealed_again
from tests.record.test_format import GOLDEN

ODD = [
    None,
    True,
    0,
    -1,
    7,
    2**53 - 1,
    1.5,
    "",
    "8H",
    "é",
    "{x}",
    [],
    [None],
    [[]],
    {},
    {"type": "ended"},
    {"body": {}},
]


def small_records():
    records = [json.loads(path.read_bytes()) for path in GOLDEN]
    return [record for record in records if len(record["entries"]) < 25]


def judged(record, receipts=()):
    try:
        report = verify_game(as_record_or_match(jsontext.parse(json.dumps(record).encode())), receipts=receipts)
    except BadValue:
        return "unusable"
    told = list(
        Narrator(record, "fr").story(len(record["entries"]) if report.entry is None else report.entry, report.steps)
    )
    assert all(line.isprintable() for line in told)
    return report.verdict


def mangled(record, chance, under=()):
    path = chance.choice([path for path in paths(record) if path[: len(under)] == under and len(path) > len(under)])
    if chance.random() < 0.2 and len(path) > 1 and isinstance(path[-1], str):
        return edited(record, path[:-1], lambda part: {name: part[name] for name in part if name != path[-1]})
    return edited(record, path, lambda _: chance.choice(ODD))


@pytest.mark.parametrize("seed", range(4))
def test_any_value_anywhere_gets_a_verdict(seed):
    chance, records = Random(seed), small_records()
    verdicts = {judged(mangled(chance.choice(records), chance)) for _ in range(150)}
    assert "invalid" in verdicts


@pytest.mark.parametrize("seed", range(4))
def test_nonsense_signed_with_a_real_key_gets_a_verdict(seed):
    chance, records, verdicts = Random(seed), small_records(), set()
    for _ in range(150):
        record = chance.choice(records) | {"disputes": []}
        seq = chance.choice([0, len(record["entries"]) - 1, chance.randrange(len(record["entries"]))])
        forged = sealed_again(mangled(record, chance, ("entries", seq, "body")))
        verdicts |= {judged(forged), judged(forged | {"entries": forged["entries"][:-1]})}
    assert {"invalid", "incomplete"} <= verdicts


@pytest.mark.parametrize("seed", range(2))
def test_signed_nonsense_beside_the_chain_gets_a_verdict(seed):
    chance, verdicts = Random(seed), set()
    record = next(record for record in small_records() if record["refusals"] and record["disputes"])
    record["keys"][SIGNER.key_id] = SIGNER.public_key

    def signed(kind, sealed):
        return SIGNER.seal(kind, mangled(sealed["body"], chance) | {"key": SIGNER.key_id})

    for _ in range(100):
        refusal = signed("refusal", record["refusals"][0])
        finding = signed("finding", chance.choice(record["disputes"])["finding"])
        verdicts |= {
            judged(record | {"refusals": [refusal], "disputes": []}),
            judged(record | {"disputes": [{"finding": finding}]}),
            judged(record, [refusal, signed("entry", record["entries"][1])]),
        }
    assert "invalid" in verdicts


def test_damaged_bytes_are_a_record_or_get_a_cause():
    chance, data, causes = Random(0), json.dumps(small_records()[0]).encode(), set()
    for _ in range(400):
        place = chance.randrange(len(data))
        damaged = data[:place] + chance.choice([b"", chance.randbytes(2) + data[place:], data[place + 9 :]])
        for read in (parse_receipts, lambda data: verify_game(as_record_or_match(jsontext.parse(data)))):
            try:
                read(damaged)
            except BadValue as error:
                causes.add(error.text.en.split()[0])
    assert {"the", "byte"} <= causes
