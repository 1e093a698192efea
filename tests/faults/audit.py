"""Holding the database against what the clients were told."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from huit.record.verify.game import verify_game
from huit.storage.entries import unpacked


class Findings(NamedTuple):
    lost: list  # acknowledged, but not stored as it was acknowledged
    doubled: list  # stored, but the outcome of no request or of two: each request had its answer, so one applied twice
    invalid: list  # records that do not verify, and the complaints of `huit db check`

    @property
    def clean(self):
        return not any(self)


def examine(server, player):
    ledger = player.ledger
    acknowledged = Counter(
        _identity(entry) for by_key in ledger.entries.values() for added in by_key.values() for entry in added
    )
    acknowledged.update(_identity(receipt) for by_key in ledger.refusals.values() for receipt in by_key.values())
    rows = [(game, unpacked(sealed)) for game, sealed in server.sql("SELECT game_id, sealed FROM entries")]
    rows += server.sql("SELECT game_id, sealed FROM refusals")
    stored, unasked = Counter(), set()
    logs = defaultdict(set)
    for game, text in rows:
        sealed = json.loads(text)
        stored[identity := _identity(sealed)] += 1
        if sealed["body"].get("actor") == "clock":
            unasked.add(identity)
        if "actor" in sealed["body"]:
            logs[game].add(identity)
    lost = [identity for identity in acknowledged if identity not in stored]
    doubled = [it for it, times in stored.items() if it not in unasked and (times, acknowledged[it]) != (1, 1)]
    invalid = [fault for game in ledger.tokens if (fault := _fault_in_record(player, game, logs[game]))]
    if (check := server.run("db", "check")).returncode:
        invalid.append(f"huit db check: {check.stdout}{check.stderr}")
    return Findings(lost, doubled, invalid)


def _identity(sealed):
    """All that is signed. An answer also shows the reader's own cards, which the replay checks."""
    return json.dumps([sealed["body"], sealed["hash"], sealed["signature"]], sort_keys=True)


def _fault_in_record(player, game, log):
    record = player.get(f"/v1/games/{game}/record")
    if (report := verify_game(record)).verdict != "valid":
        return f"{game}: {report.verdict}: {report.why.en}"
    return None if set(map(_identity, record["entries"])) == log else f"{game}: the record is not the stored log"
