"""Checking a file that `huit export` wrote: each game by itself, and that each deal follows from the one before."""

from collections.abc import Iterable

from huit.record.export_file import LOST_ITS_SEAL, GameLine, is_sealed_in_an_export, secret_in
from huit.record.file_seal import BrokenSeal, FileSeal
from huit.record.matches import Deal
from huit.record.verify.file import WORST_FIRST, Checked, Known, check
from huit.record.verify.game import SOUND, Report
from huit.record.verify.match import check_next_deal
from huit.record.verify.summary import Conclusion, Summary, line_of, summary_of, what_is_vouched_for
from huit.text import BadValue, Language, joined, message, printable

MAX_FAULTS = 100  # that are named, so that memory stays flat
_COUNTS = ("entries", "refusals", "disputes", "receipts", "receipts_not_in_file", "unchecked_proofs")


def check_export(path: str, lines: Iterable[GameLine], known: Known, language: Language) -> Conclusion:
    """Raises BadValue if a receipt is itself not genuine."""
    total = _Total(path, known, language)
    remaining = iter(lines)
    earlier: list[Deal] = []  # the sound games just before, back to the first deal of their match
    while True:
        try:
            line = next(remaining)
        except StopIteration:
            return total.conclusion()
        except BadValue as error:
            total.add(Checked(Report("invalid" if isinstance(error, BrokenSeal) else "not_a_record", error.text)))
            return total.conclusion()
        checked = _check_line(line, earlier, known)
        total.add(checked)
        total.games += 1
        if checked.overall.verdict in SOUND and _has_ended(checked):
            deal = Deal(checked.overall.steps[-1].game, checked.overall.rulings)
            earlier = [*earlier, deal] if deal.game.terms.is_a_later_deal else [deal]
        else:
            earlier = []


def _has_ended(checked: Checked) -> bool:
    """A game that has is still incomplete if a receipt shows a later remedy."""
    return bool(checked.reports) and checked.reports[0].verdict == "valid"


def _check_line(line: GameLine, earlier: list[Deal], known: Known) -> Checked:
    if line.record is None:
        return Checked(Report("not_a_record", line.why))
    checked = check(line.record, known, secret_in(line.record))
    if line.lost_its_seal and checked.overall.verdict in SOUND:
        return checked._replace(overall=Report("invalid", LOST_ITS_SEAL))
    creation = line.record["entries"][0]["body"]["action"] if checked.overall.verdict in SOUND else {}
    if "so_far" in creation:  # a match's deals are written together, in order
        try:
            if not earlier or earlier[0].game.terms.match is None:
                raise BadValue(message("the deal before it is missing, or at fault"))
            check_next_deal(earlier, line.record["entries"])
        except BadValue as error:
            return checked._replace(overall=Report("invalid", error.text, entry=0))
    return checked


class _Total:
    def __init__(self, path: str, known: Known, language: Language) -> None:
        self._path, self._known, self._language = path, known, language
        self._sum: Summary = summary_of(path, Checked(Report("not_a_record")), known, language)
        self._sum["verdict"] = "valid"
        self._faults: list[Summary] = []
        self._lines: list[str] = []
        self._with_receipts: set[str] = set()
        self._sealed_at: str | None = None  # of the first game, which was read first
        self._unpinned_seal: FileSeal | None = None
        self.games = self._faulty = self._unfinished = self._sealed = 0

    def add(self, checked: Checked) -> None:
        found, total = summary_of(self._path, checked, self._known, self._language), self._sum
        for name in _COUNTS:
            total[name] += found[name]  # type: ignore[literal-required]
        total["keys"] = sorted({*total["keys"], *found["keys"]})
        total["sandbox"] |= found["sandbox"]
        total["house_rules"] |= found["house_rules"]
        if found["sealed"] and is_sealed_in_an_export(checked.records[0]):
            self._sealed, self._sealed_at = self._sealed + 1, self._sealed_at or found["sealed_at"]
        elif not found["sealed"]:
            self._unpinned_seal = self._unpinned_seal or checked.overall.seal
        if WORST_FIRST.index(found["verdict"]) < WORST_FIRST.index(total["verdict"]):
            total["verdict"], total["reason"] = found["verdict"], found["reason"]
            total["game"], total["entry"] = found["game"], found["entry"]
        self._with_receipts.update(checked.games if checked.receipts else ())
        self._unfinished += found["verdict"] == "incomplete" and not _has_ended(checked)
        if found["verdict"] not in SOUND or checked.overall.out_of_date:
            self._faulty += 1
            if len(self._faults) < MAX_FAULTS:
                self._faults.append(found)
                place = " ".join([found["file"], *map(printable, checked.games)])
                self._lines.append(line_of({**found, "file": place}, checked, self._language))

    def conclusion(self) -> Conclusion:
        summary: Summary = {**self._sum, "games": self.games, "unfinished": self._unfinished, "faults": self._faults}
        is_sound = summary["verdict"] in SOUND
        if is_sound and self._sealed == self.games > 0:
            summary.update({"sealed": True, "sealed_at": self._sealed_at})
        counts = message(
            "games {games}, of which {unfinished} not ended; faults {faulty}; entries {entries}.",
            **summary,
            faulty=self._faulty,
        )
        verdict = {
            "valid": message("valid: {counts}", counts=counts),
            "invalid": message("invalid: {counts}", counts=counts),
            "not_a_record": message("damaged: {counts}", counts=counts),
            "incomplete": message("incomplete: {counts}", counts=counts),
        }[summary["verdict"]]
        unpinned = message("The key ({keys}) came from the file: pin it with --key.", keys=", ".join(summary["keys"]))
        vouched = what_is_vouched_for(summary, self._unpinned_seal) if is_sound else None
        last = joined([verdict, unpinned if summary["keys"] and not summary["key_pinned"] else None, vouched])
        text = "\n".join([*self._lines, f"{summary['file']}: {last.say(self._language)}"])
        return Conclusion(summary, text, self._with_receipts)
