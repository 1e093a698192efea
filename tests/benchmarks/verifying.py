"""`huit verify` on many records, start-up included, against checking their signatures alone."""

import json
import tempfile
from pathlib import Path
from random import Random
from statistics import median

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from huit.presets import resolve
from huit.rules.actions import DRAW
from huit.rules.legality import legal_actions
from tests.benchmarks.bench import timed
from tests.harness.client import ENDLESS
from tests.harness.server import huit
from tests.record.making import PRESETS, SIGNER, Scribe

ENTRIES = 60_000


def verify(cluster, runs):
    chance = Random(0)
    kinds = {
        "base games": lambda: Scribe(seed=chance.randbytes(32).hex()).play(chance),
        "games of 400 plies": lambda: _long_game(chance, 400),
        "games of 4,000 plies": lambda: _long_game(chance, 4000),
    }
    for label, make in kinds.items():
        with tempfile.TemporaryDirectory(prefix="huit-bench-") as folder:
            paths, signed = [], []
            while len(signed) < ENTRIES:
                record = make().record()
                paths.append(Path(folder) / f"{len(paths)}.json")
                paths[-1].write_text(json.dumps(record, separators=(",", ":")))
                signed += [
                    (bytes.fromhex(one["signature"]), f"huit/entry/{one['hash']}".encode()) for one in record["entries"]
                ]
            pairs = [(timed(_whole, paths)[1], timed(_bare, signed)[1]) for _ in range(min(runs, 3))]
        each = median(whole for whole, _ in pairs) / len(signed) * 1000
        print(f"  {len(paths)} {label}: {median(whole / bare for whole, bare in pairs):.2f}x, {each:.0f} µs an entry")


def _long_game(chance, plies):
    scribe = Scribe(rules=resolve(PRESETS, ENDLESS)[1], seed=chance.randbytes(32).hex())
    for _ in range(plies):
        rules, position = scribe.game.terms.rules, scribe.game.position
        full = len(position.hands[position.turn]) > 7
        scribe.add("player", position.turn, legal_actions(rules, position, position.turn)[0] if full else DRAW)
    return scribe.finish_by_resigning()


def _whole(paths):
    assert huit("verify", *paths).returncode == 0


def _bare(signed):
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(SIGNER.public_key))
    for signature, message in signed:
        key.verify(signature, message)
