"""Checking a match's record: each deal by itself, and then that each follows from the one before."""

from collections.abc import Sequence
from dataclasses import dataclass

from huit.record.game import Game
from huit.record.log import difference
from huit.record.matches import Deal, ScoreSheet, is_followed_by_a_deal, next_terms, score_sheet
from huit.record.remedies import standing_remedy
from huit.record.seal import Json, canonical
from huit.record.verify.game import SOUND, Report, verify_game
from huit.text import BadValue, message


@dataclass
class MatchReport:
    overall: Report
    deals: list[Report]  # up to the first that is at fault, which is then the last
    sheet: ScoreSheet | None = None  # of the deals that have ended, unless one is at fault


def verify_match(record: Json, pinned_keys: Sequence[str] = (), receipts: Sequence[Json] = ()) -> MatchReport:
    """Check what `parse_record_or_match` gave. Raises BadValue if a receipt is itself not genuine."""
    reports: list[Report] = []
    for deal in record["deals"]:
        report = verify_game(deal, pinned_keys, [kept for kept in receipts if kept["body"].get("game") == deal["game"]])
        if report.verdict in SOUND:
            try:
                _check_follows(reports[-1] if reports else None, deal["entries"][0]["body"]["action"])
            except BadValue as error:
                report = Report("invalid", error.text, entry=0)
        reports.append(report)
        if report.verdict not in SOUND:
            return MatchReport(Report(report.verdict, report.why, report.entry), reports)
    ended = [
        Deal(report.steps[-1].game, standing_remedy(deal.get("disputes", [])))
        for deal, report in zip(record["deals"], reports, strict=True)
        if report.verdict == "valid"
    ]
    sheet = score_sheet(ended) if ended else None
    if sheet and sheet["status"] != "playing":
        return MatchReport(Report("valid"), reports, sheet)
    why = message(
        "the deals hold as far as they go, but none ends the match: it goes on, or its last deals are missing"
    )
    return MatchReport(Report("incomplete", why), reports, sheet)


def _check_follows(before: Report | None, creation: Json) -> None:
    if before is None:
        if "match" not in creation or "so_far" in creation:
            raise BadValue(message("it is not the first deal of a match"))
        return
    game = before.steps[-1].game if before.steps else None
    if game is None:
        raise BadValue(message("the deal before it has not ended"))
    if not is_followed_by_a_deal(game):
        raise BadValue(message("the match was over before it"))
    check_next_game(game, creation)


def check_next_game(game: Game, creation: Json) -> None:
    """Raises BadValue unless this entry 0's action is that of the rematch, or the next deal, of that game."""
    if game.status != "finished":
        raise BadValue(message("the game before it has not finished"))
    expected = next_terms(game).action()
    if creation.get("previous") != expected["previous"]:
        raise BadValue(message("it does not follow the deal before it, so deals were dropped, added or swapped"))
    if canonical(creation) != canonical(expected):
        raise difference(creation, expected)
