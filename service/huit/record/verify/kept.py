"""Checking the file that a client kept. It is a file of answers that brings its own keys, and knows its own seat."""

from contextlib import suppress

from huit import times
from huit.record import files
from huit.record.answers import Answers, statements_in
from huit.record.file_seal import check_seal
from huit.record.keep_file import Evidence
from huit.record.seal import Json
from huit.record.seat_keys import keys_given
from huit.record.verify.file import Checked, Known
from huit.record.verify.game import SOUND, Report
from huit.record.verify.gathered import check_answers
from huit.record.verify.statements import is_dated_before, kind_of
from huit.text import BadValue, Text, about, joined, message, printable


def check_kept(kept: Evidence, known: Known) -> Checked:
    """Raises BadValue if one of `known.receipts` is itself not genuine."""
    statements = list(statements_in([kept["receipts"], kept.get("record")]))
    if not statements:
        return Checked(Report("not_a_record", message("it holds no entry, refusal, finding or ruling")))
    known = known._replace(keys=known.keys or list(kept["keys"].values()))
    checked = check_answers(Answers(statements, [], are_records=False), known)
    if checked.overall.verdict not in SOUND:
        return checked
    entries = [one["body"] for one in statements_in(kept["receipts"]) if kind_of(one) == "entry"]
    lost = _lost_entry(kept, entries, known)
    swap = message("it does not give seat {seat} the key that this file has for it", seat=kept["seat"])
    fault = next(((body, swap) for body in entries if takes_the_key_away(kept, body)), lost)
    if fault is None:
        return checked
    body, why = fault
    why = about(message("game {game}", game=printable(str(body.get("game"))[:64])), why) if kept["games"][1:] else why
    return checked._replace(overall=Report("invalid", why, body["seq"]), reports=[], is_match=False, sheet=None)


def takes_the_key_away(kept: Evidence, body: Json) -> bool:
    """Whether this entry leaves the seat with another key than its own, or with none."""
    seat, own, kind = kept["seat"], kept["public_key"], body["action"]["type"]
    if seat is None or own is None:
        return False
    try:
        given = keys_given(body).get(seat)
    except BadValue:
        return True
    if body.get("game") == kept["games"][0] and body["seq"] <= (kept["joined_at"] or 0):
        return body["seq"] == kept["joined_at"] and given != own  # until then, the seat may have been another's
    changes_hands = kind in ("join", "leave", "substitute") and body.get("seat") == seat
    carries_keys_over = kind == "create" and "ended_at" in body["action"].get("so_far", ())
    return given != own if changes_hands or carries_keys_over else given not in (None, own)


def _lost_entry(kept: Evidence, entries: list[Json], known: Known) -> tuple[Json, Text] | None:
    """The first that the server's record lacks, though it was sealed later."""
    with suppress(BadValue):  # with no sound record there is no proof
        record = files.as_record_or_match(kept.get("record"))
        if seal := check_seal(record, [], known.keys):
            for body in sorted(entries, key=lambda body: (body["at"], body["seq"])):
                if is_dated_before(body, seal.at) and _lacks(record, body):
                    return body, _went_back(body, seal.at)
    return None


def _lacks(record: Json, body: Json) -> bool:
    deals = record["deals"] if files.is_match(record) else [record]
    for deal in deals:
        if deal["game"] == body.get("game"):
            return bool(body["seq"] >= len(deal["entries"]))
    match body["action"]:
        case {"so_far": {"first": first}}:  # a whole deal is missing
            return files.is_match(record) and first == deals[0]["game"]
    return False


def _went_back(body: Json, sealed_at: str) -> Text:
    why = message(
        "the log has gone back: the server signed this entry at {at}, but its record of {sealed_at} lacks it.",
        at=body["at"],
        sealed_at=sealed_at,
    )
    # An entry is dated before it is stored, perhaps by another clock. So a player could catch an honest record early.
    is_close = (times.from_text(sealed_at) or 0) - (times.from_text(body["at"]) or 0) < times.DOUBT_MS
    doubt = message("Those are under a minute apart, so see whether the server's record still lacks it.")
    return joined([why, doubt if is_close else None])
