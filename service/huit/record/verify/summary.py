"""Summing up a file that has been checked, as JSON or in one line."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple, NotRequired, TypedDict

from huit.presets import are_house_rules, load_presets
from huit.record.file_seal import FileSeal
from huit.record.game import GameResult
from huit.record.matches import ScoreSheet
from huit.record.narrator import Narrator
from huit.record.seal import Json, canonical
from huit.record.terms import read_terms
from huit.record.verify.file import Checked, Known
from huit.record.verify.game import SOUND, Validity
from huit.record.verify.signers import SigningSeat
from huit.record.verify.statements import kind_of, statements_beside_the_log
from huit.text import BadValue, Language, Text, about, filled, joined, message, printable


class Summary(TypedDict):
    """What `--json` prints for a file."""

    file: str
    verdict: Validity
    entry: int | None
    reason: str | None
    game: str | None
    entries: int
    refusals: int
    disputes: int
    receipts: int
    receipts_not_in_file: int
    keys: list[str]
    key_pinned: bool
    sealed: bool
    sealed_at: str | None
    sandbox: bool
    house_rules: bool
    unchecked_proofs: int
    signed_throughout: list[int]  # seats
    signers: list[SigningSeat]
    result: NotRequired[GameResult]  # only if a remedy made it
    # For a match alone.
    deals: NotRequired[int]
    deal: NotRequired[int | None]  # the one at fault, counted from 1
    match: NotRequired[ScoreSheet | None]
    # For an export alone, whose other fields are sums, and tell of its worst game.
    games: NotRequired[int]
    unfinished: NotRequired[int]
    faults: NotRequired[list["Summary"]]


class Conclusion(NamedTuple):
    """Of any file."""

    summary: Summary
    text: str  # what the command prints
    games: Collection[str]  # those for which it was held against a receipt


def summary_of(path: str, checked: Checked, known: Known, language: Language) -> Summary:
    records, report = checked.records, checked.overall
    sound = report.verdict in SOUND
    entries, refusals, disputes = (
        [item for record in records for item in record.get(name, [])] for name in ("entries", "refusals", "disputes")
    )
    held = {one["hash"] for record in records if sound for one in statements_beside_the_log(record)}
    beside_the_log = [receipt for receipt in checked.receipts if sound and kind_of(receipt) != "entry"]
    creations = [entry["body"]["action"] for entry in entries if sound and entry["body"]["seq"] == 0]
    seal = report.seal if report.is_sealed else None
    summary: Summary = {
        "file": printable(path),
        "verdict": report.verdict,
        "entry": report.entry,
        "reason": report.why.say(language) if report.why else None,
        "game": records[0]["game"] if records else None,
        "entries": len(entries),
        "refusals": len(refusals),
        "disputes": len(disputes),
        "receipts": len(checked.receipts),
        "receipts_not_in_file": sum(receipt["hash"] not in held for receipt in beside_the_log),
        "keys": sorted({entry["body"]["key"] for entry in entries} | ({seal.key} if seal else set())) if sound else [],
        "key_pinned": bool(known.keys),
        "sealed": seal is not None,
        "sealed_at": seal.at if seal else None,
        "sandbox": any(creation.get("sandbox") is True for creation in creations),
        "house_rules": any(map(_has_house_rules, creations)),
        "unchecked_proofs": checked.unchecked_proofs,
        "signed_throughout": [signer["seat"] for signer in checked.signers if signer["throughout"]],
        "signers": list(checked.signers),
    }
    if report.result and report.result["ruled"]:
        summary["result"] = report.result
    if checked.is_match:
        at_fault = len(checked.reports) if checked.reports[-1].verdict not in SOUND else None
        summary.update({"deals": len(records), "deal": at_fault, "match": checked.sheet})
    return summary


_bundled_presets = cache(load_presets)


def _has_house_rules(creation: Json) -> bool:
    """A preset's name is only a label, which a reader would otherwise take for the rules."""
    try:
        terms = read_terms(canonical(creation).decode())
    except BadValue:
        return True  # it has not been replayed
    return terms.preset in _bundled_presets() and are_house_rules(_bundled_presets(), terms)


def line_of(summary: Summary, checked: Checked, language: Language) -> str:
    sound = summary["verdict"] in SOUND
    verdict = {
        "valid": message("valid: entries {entries}, refusals {refusals}, disputes {disputes}, receipts {receipts}."),
        "invalid": message("invalid: {reason}.")
        if summary["entry"] is None
        else message("invalid at entry {entry}: {reason}."),
        "not_a_record": message("not a record: {reason}."),
        "incomplete": message("incomplete: {reason}."),
    }[summary["verdict"]]
    parts = [about(message("deal {number}", number=summary["deal"]), verdict) if summary.get("deal") else verdict]
    if summary.get("match"):
        parts.append(message("A match; deals in the file: {deals}."))
    elif len(checked.records) > 1 and not checked.is_match:
        parts.append(message("Games in the file: {games}.", games=len(checked.records)))
    if summary["sandbox"]:
        parts.append(message("A sandbox game: its creator chose the cards."))
    if summary["house_rules"]:
        parts.append(message("It has house rules: they differ from the preset whose name they bear."))
    if summary["receipts_not_in_file"]:
        parts.append(message("Refusals, findings or rulings that you kept and the file lacks: {receipts_not_in_file}."))
    if summary["unchecked_proofs"]:
        parts.append(message("Players' proofs that cannot be confirmed without a missing entry: {unchecked_proofs}."))
    if lines := ", ".join(map(str, checked.broken_lines)):
        parts.append(message("An answer is broken, or was cut short, at line {lines}.", lines=lines))
    if summary["keys"] and not summary["key_pinned"]:
        parts.append(message("The key ({keys}) came from the file: pin it with --key."))
    facts = {**summary, "keys": ", ".join(summary["keys"]), "reason": (summary["reason"] or "").rstrip(".")}
    result = [*_remedies(checked, language), what_is_vouched_for(summary, checked.overall.seal)] if sound else []
    line = joined([filled(joined(parts), facts), *_who_signed(summary), *result])
    return f"{summary['file']}: {line.say(language)}"


def what_is_vouched_for(summary: Summary, seal: FileSeal | None) -> Text:
    if summary["sealed"]:
        return message("This stands as of {at}, when the file was sealed.", at=summary["sealed_at"])
    if seal and not seal.is_trusted:
        why = message(
            "Its seal's key ({key}) is not one that you pinned, so its names and any later ruling are not vouched for."
        )
        return filled(why, {"key": seal.key})
    return message("It has no seal, so its names and any later ruling are not vouched for.")


def _who_signed(summary: Summary) -> Iterator[Text]:
    for signer in summary["signers"]:
        if not signer["signed"]:
            said = message("Seat {seat} was given the key {key}…, which signed no entry.")
        elif signer["throughout"]:
            said = message("Seat {seat} signed throughout, with {key}… (signatures: {signed}, covering up to {place}).")
        else:
            said = message(
                "Seat {seat} signed only in part, with {key}… (signatures: {signed}, covering up to {place})."
            )
        place = message("entry {last_seen} of deal {last_deal}") if "deals" in summary else message("entry {last_seen}")
        yield filled(said, {**signer, "key": signer["public_key"][:8], "place": filled(place, signer)})
    if not all(signer["pinned"] for signer in summary["signers"]):
        yield message("A player's key came from the file: pin it with --seat-key.")


def _remedies(checked: Checked, language: Language) -> list[Text]:
    told = []
    for number, report in enumerate(checked.reports, 1):
        if report.remedy:
            ruled = Narrator({}, language).ruled(report.remedy)  # with no names, which only a seal vouches for
            told.append(joined([checked.heading(number), ruled]))
    return told
