"""Checking a whole file, of one game or of a match, against all that the verifier brings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from huit.record import files
from huit.record.log import BadEntry
from huit.record.matches import ScoreSheet
from huit.record.seal import Json
from huit.record.verify.game import SOUND, Report, Validity, verify_game
from huit.record.verify.match import verify_match
from huit.record.verify.proofs import check_proofs_beyond
from huit.record.verify.receipts import check_is_genuine
from huit.record.verify.server_keys import Trust
from huit.record.verify.signers import Pins, SigningSeat, Unvouched, first_unvouched, signers_of
from huit.record.verify.statements import game_of, is_dated_before, kind_of, number_in
from huit.text import Text, message, printable

WORST_FIRST: tuple[Validity, ...] = ("invalid", "not_a_record", "incomplete", "valid")


class Checked(NamedTuple):
    """A file, which holds one game, a match's deals, or the answers about some games."""

    overall: Report
    records: Sequence[Json] = ()
    reports: Sequence[Report] = ()  # one for each record, up to the first that is at fault
    receipts: Sequence[Json] = ()
    is_match: bool = False
    sheet: ScoreSheet | None = None
    signers: Sequence[SigningSeat] = ()
    unchecked_proofs: int = 0  # among receipts that lie past a gap in the log
    broken_lines: Sequence[int] = ()  # of a file of answers

    @property
    def games(self) -> list[str]:
        return [record["game"] for record in self.records]

    def heading(self, number: int) -> Text | None:
        """Of one of its games, counted from 1."""
        if self.is_match:
            return message("Deal {number}.", number=number)
        return message("Game {game}.", game=printable(self.games[number - 1][:64])) if len(self.records) > 1 else None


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
        unused = set(map(game_of, self.receipts)).difference(games)
        if not unused:
            return None
        return message("a receipt is for game {game}, whose record was not given", game=printable(min(unused)))


def check(parsed: Json, known: Known, secret: Json | None = None, is_gathered: bool = False) -> Checked:
    """The last two are as for `verify_game`. Raises BadValue if a receipt is itself not genuine."""
    records = parsed["deals"] if files.is_match(parsed) else [parsed]
    games = [record["game"] for record in records]
    own = [receipt for receipt in known.receipts if game_of(receipt) in games]
    if files.is_match(parsed):
        match = verify_match(parsed, known.keys, own, is_gathered)
        checked = Checked(match.overall, records, match.deals, own, is_match=True, sheet=match.sheet)
    else:
        report = verify_game(parsed, known.keys, own, secret, is_gathered)
        checked = Checked(report, records, [report], own)
    if checked.overall.verdict in SOUND:
        checked = _with_players_checked(checked, known.pins)
    out_of_date = next((report.out_of_date for report in checked.reports if report.out_of_date), None)
    if out_of_date and checked.overall.verdict == "valid":
        checked = checked._replace(overall=replace(checked.overall, verdict="incomplete", why=out_of_date))
    if checked.is_match and checked.overall.verdict == "incomplete":
        checked = checked._replace(receipts=[*own, *_of_later_deals(records, known)])
    return checked


def _with_players_checked(checked: Checked, pins: Pins) -> Checked:
    records, last = checked.records, checked.records[-1]
    beyond = [
        receipt
        for receipt in checked.receipts
        if (game_of(receipt), kind_of(receipt)) in ((last["game"], "entry"), (last["game"], "refusal"))
        and number_in(receipt, "seq") >= len(last["entries"])
    ]
    signers = signers_of(records, pins)
    # A pinned key may have come after the end of the file.
    given = {signer["seat"] for signer in signers if signer["pinned"]}
    fault = first_unvouched(records, {seat: keys for seat, keys in pins.items() if seat in given or not beyond})
    try:
        unchecked = check_proofs_beyond(last, beyond, pins) if beyond else 0
    except BadEntry as bad:
        fault = fault or Unvouched(len(records) - 1, bad.seq, bad.why)
    if fault is None:
        return checked._replace(signers=signers, unchecked_proofs=unchecked)
    report = Report("invalid", fault.why, fault.seq, checked.reports[fault.deal].steps[: fault.seq])
    return checked._replace(overall=report, reports=[*checked.reports[: fault.deal], report], sheet=None)


def _of_later_deals(records: Sequence[Json], known: Known) -> list[Json]:
    """Other games' receipts that are newer than a match which goes on. Raises BadValue unless they are genuine."""
    last, games = records[-1], {record["game"] for record in records}
    others = [receipt for receipt in known.receipts if game_of(receipt) not in games]
    ends_at = last["entries"][-1]["body"]["at"]
    later = [one for one in others if not is_dated_before(one["body"], ends_at, with_leeway=True)]
    trust = Trust(known.keys or last["keys"].values(), pinned=True)
    for receipt in later:
        check_is_genuine(last, trust, receipt)
    return later
