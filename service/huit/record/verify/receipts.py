"""Holding a sound record against the statements that a player kept.

They may be newer than the record. So a record that lacks one is at fault only if it ought to have had it.
"""

from collections.abc import Sequence

from huit import times
from huit.record.file_seal import FileSeal
from huit.record.findings import MAX_STORED_REFUSALS
from huit.record.game import Game
from huit.record.log import BadEntry
from huit.record.seal import Json
from huit.record.verify.attachments import blaming, check_finding, check_refusal, check_ruling, seat_keys_in
from huit.record.verify.server_keys import Trust, UnknownKey
from huit.record.verify.statements import (
    first_contradiction,
    is_dated_before,
    kind_of,
    number_in,
    statements_beside_the_log,
)
from huit.text import BadValue, Text, about, message

_YOURS = message("your receipt")


def check_receipts(record: Json, trust: Trust, history: list[Game], receipts: Sequence[Json]) -> None:
    """Raises BadValue if a receipt is itself not genuine."""
    if not receipts:
        return
    in_order = sorted(receipts, key=lambda receipt: number_in(receipt, "seq"))
    for receipt in in_order:
        check_is_genuine(record, trust, receipt)
    statements = [*record["entries"], *statements_beside_the_log(record), *in_order]
    if found := first_contradiction(statements):
        raise BadEntry(min(found.seq, len(record["entries"])), about(_YOURS, found.why))
    seat_keys, has_ended = seat_keys_in(record), bool(history) and history[-1].ended
    findings = {one["hash"]: one for one in statements if kind_of(one) == "finding"}
    for receipt in in_order:
        kind, body = kind_of(receipt), receipt["body"]
        if number_in(receipt, "seq") >= len(record["entries"]):
            continue
        with blaming(record, receipt, _YOURS):
            if kind == "refusal":
                _check_is_stored(record, receipt)
                check_refusal(record, history, seat_keys, body)
            elif kind == "finding":
                check_finding(record, history, body, may_lack_its_refusal=True)
            elif kind == "ruling" and has_ended and (finding := findings.get(str(body.get("finding")))):
                check_ruling(record, history, body, finding)


def check_is_genuine(record: Json, trust: Trust, receipt: Json) -> None:
    try:
        trust.open(kind_of(receipt), receipt)
    except BadValue as error:
        if isinstance(error, UnknownKey) and not trust.pinned:
            if _may_be_newer(record, receipt):  # and so be signed with a key that the server has taken since
                raise BadValue(message("a receipt's key is not in the file: give the server's with --key")) from None
            # The file chose the keys, so it is the file that may have been signed again.
            with blaming(record, receipt, _YOURS):
                raise
        raise BadValue(message("a receipt is not genuine: {why}", why=error.text)) from None


def _may_be_newer(record: Json, receipt: Json) -> bool:
    last = record["entries"][-1]["body"]
    is_in_its_log = kind_of(receipt) == "entry" and number_in(receipt, "seq") <= last["seq"]
    return not is_in_its_log and not is_dated_before(receipt["body"], last["at"])


def why_out_of_date(record: Json, receipts: Sequence[Json], seal: FileSeal | None, is_gathered: bool) -> Text | None:
    """If it lacks a remedy that it cannot have known of. Raises BadEntry for one that it ought to have."""
    held = {statement["hash"] for statement in statements_beside_the_log(record)}
    lacking = [receipt["body"] for receipt in receipts if "remedy" in receipt["body"] and receipt["hash"] not in held]
    if not is_gathered and any(seal is None or _was_known_by(seal, ruling) for ruling in lacking):
        why = message("it proves a remedy, which the file lacks")
        raise BadEntry(len(record["entries"]) - 1, about(_YOURS, why))
    return message("you kept a remedy that it does not take in, so its result is out of date") if lacking else None


def _was_known_by(seal: FileSeal, ruling: Json) -> bool:
    """Another key may be an archive's. And a ruling is dated before it is stored, perhaps by another clock."""
    long_before = times.to_text(max(0, (times.from_text(seal.at) or 0) - times.DOUBT_MS))
    return ruling["key"] == seal.key and is_dated_before(ruling, long_before)


def _check_is_stored(record: Json, receipt: Json) -> None:
    """A file may lack a whole seat's refusals, those past the bound, and any made since it was saved. No other."""
    seat, n, seq = (number_in(receipt, name) for name in ("seat", "n", "seq"))
    stored = {number_in(one, "n") for one in record.get("refusals", []) if number_in(one, "seat") == seat}
    if stored and n not in stored and n <= MAX_STORED_REFUSALS and seq < len(record["entries"]) - 1:
        raise BadValue(message("it proves seat {seat}'s refusal {n}, which the file lacks", seat=seat, n=n))
