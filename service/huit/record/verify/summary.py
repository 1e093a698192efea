"""Checking a whole file, of one game or of a match, and summing it up as JSON or in one line."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, NotRequired, TypedDict

from huit.record import files
from huit.record.game import GameResult
from huit.record.matches import ScoreSheet
from huit.record.narrator import Narrator
from huit.record.seal import Json
from huit.record.verify.game import SOUND, Report, Validity, verify_game
from huit.record.verify.match import verify_match
from huit.record.verify.players import Pins, SigningSeat, first_unvouched, signers_of
from huit.text import Language, Text, about, filled, joined, message, printable

WORST_FIRST: tuple[Validity, ...] = ("invalid", "not_a_record", "incomplete", "valid")


class Checked(NamedTuple):
    """A file, which holds one game or a match's deals."""

    overall: Report
    records: Sequence[Json] = ()
    reports: Sequence[Report] = ()  # one for each record, up to the first that is at fault
    receipts: Sequence[Json] = ()
    is_match: bool = False
    sheet: ScoreSheet | None = None

    @property
    def games(self) -> list[str]:
        return [record["game"] for record in self.records]


class Known(NamedTuple):
    """What the verifier brings, and holds the file against."""

    keys: Sequence[str] = ()  # the server's
    receipts: Sequence[Json] = ()
    seat_keys: Sequence[tuple[int, str]] = ()

    @property
    def pins(self) -> Pins:
        return {seat: [key for its_seat, key in self.seat_keys if its_seat == seat] for seat, _ in self.seat_keys}

    def stray_receipt(self, games: Collection[str]) -> Text | None:
        """A receipt that was held against none of these games must not seem to have passed."""
        unused = {str(receipt["body"].get("game")) for receipt in self.receipts}.difference(games)
        if not unused:
            return None
        return message("a receipt is for game {game}, whose record was not given", game=printable(min(unused)))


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
    sandbox: bool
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
    games: Collection[str]  # at least those for which a receipt was given


def check(parsed: Json, known: Known, secret: Json | None = None) -> Checked:
    """Raises BadValue if a receipt is itself not genuine."""
    records = parsed["deals"] if files.is_match(parsed) else [parsed]
    games = [record["game"] for record in records]
    own = [receipt for receipt in known.receipts if receipt["body"].get("game") in games]
    if files.is_match(parsed):
        match = verify_match(parsed, known.keys, own)
        checked = Checked(match.overall, records, match.deals, own, is_match=True, sheet=match.sheet)
    else:
        report = verify_game(parsed, known.keys, own, secret)
        checked = Checked(report, records, [report], own)
    if checked.overall.verdict in SOUND and (fault := first_unvouched(records, known.pins)):
        report = Report("invalid", fault.why, fault.seq, checked.reports[fault.deal].steps[: fault.seq])
        return checked._replace(overall=report, reports=[*checked.reports[: fault.deal], report], sheet=None)
    return checked


def summary_of(path: str, checked: Checked, known: Known, language: Language) -> Summary:
    records, report = checked.records, checked.overall
    sound = report.verdict in SOUND
    entries, refusals, disputes = (
        [item for record in records for item in record.get(name, [])] for name in ("entries", "refusals", "disputes")
    )
    held = {sealed["hash"] for sealed in entries + refusals} if sound else set()
    kept_refusals = [receipt for receipt in checked.receipts if sound and "n" in receipt["body"]]
    signers = signers_of(records, known.pins) if sound else []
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
        "receipts_not_in_file": sum(receipt["hash"] not in held for receipt in kept_refusals),
        "keys": sorted({entry["body"]["key"] for entry in entries}) if sound else [],
        "key_pinned": bool(known.keys),
        "sandbox": sound and entries[0]["body"]["action"].get("sandbox") is True,
        "signed_throughout": [signer["seat"] for signer in signers if signer["throughout"]],
        "signers": signers,
    }
    if report.result and report.result["ruled"]:
        summary["result"] = report.result
    if checked.is_match:
        summary.update({"deals": len(records), "deal": None if sound else len(checked.reports), "match": checked.sheet})
    return summary


def line_of(summary: Summary, checked: Checked, language: Language) -> str:
    verdict = {
        "valid": message("valid: entries {entries}, refusals {refusals}, disputes {disputes}, receipts {receipts}."),
        "invalid": message("invalid at entry {entry}: {reason}."),
        "not_a_record": message("not a record: {reason}."),
        "incomplete": message("incomplete: {reason}."),
    }[summary["verdict"]]
    parts = [about(message("deal {number}", number=summary["deal"]), verdict) if summary.get("deal") else verdict]
    if summary.get("match"):
        parts.append(message("A match; deals in the file: {deals}."))
    if summary["sandbox"]:
        parts.append(message("A sandbox game: its creator chose the cards."))
    if summary["receipts_not_in_file"]:
        parts.append(message("Refusals that you kept and that the file lacks: {receipts_not_in_file}."))
    if summary["keys"] and not summary["key_pinned"]:
        parts.append(message("The key ({keys}) came from the file: pin it with --key."))
    facts = {**summary, "keys": ", ".join(summary["keys"]), "reason": (summary["reason"] or "").rstrip(".")}
    remedies = _remedies(checked, language) if summary["verdict"] in SOUND else []
    line = joined([filled(joined(parts), facts), *_who_signed(summary), *remedies])
    return f"{summary['file']}: {line.say(language)}"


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
            ruled = Narrator({}, language).ruled(report.remedy)  # with no names, since they are not signed
            told.append(joined([message("Deal {number}.", number=number), ruled]) if checked.is_match else ruled)
    return told
