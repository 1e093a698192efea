"""Checking a match's record: each deal by itself, and then that each follows from the one before."""

from collections.abc import Sequence
from dataclasses import dataclass

from huit import times
from huit.record.file_seal import BrokenSeal, check_seal
from huit.record.game import Game
from huit.record.log import difference
from huit.record.matches import (
    Deal,
    Deals,
    ScoreSheet,
    as_played,
    match_status,
    next_deal_terms,
    rematch_terms,
    score_sheet,
)
from huit.record.seal import Json, canonical
from huit.record.seat_keys import key_of, keys_through
from huit.record.terms import Terms
from huit.record.verify.game import SOUND, Report, verify_game
from huit.record.verify.server_keys import Trust
from huit.record.verify.statements import check_entry_shape, game_of, is_dated_before
from huit.rules.readers import ListOf, Whole, as_object, read_field
from huit.text import BadValue, about, message


@dataclass
class MatchReport:
    overall: Report
    deals: list[Report]  # up to the first that is at fault, if one is
    sheet: ScoreSheet | None = None  # of the deals that have ended, unless one is at fault


def verify_match(
    record: Json, pinned_keys: Sequence[str] = (), receipts: Sequence[Json] = (), is_gathered: bool = False
) -> MatchReport:
    """Check what `as_record_or_match` gave, as `verify_game` does a game."""
    reports: list[Report] = []
    ended: list[Deal] = []
    has_a_rematch = False
    for deal in record["deals"]:
        its_own = [receipt for receipt in receipts if game_of(receipt) == deal["game"]]
        report = verify_game(deal, pinned_keys, its_own, is_gathered=is_gathered)
        try:
            if report.verdict in SOUND:
                if len(ended) < len(reports):
                    raise BadValue(message("the deal before it has not ended"))
                _check_follows(ended, deal["entries"])
            if report.verdict == "valid":
                ended.append(Deal(report.steps[-1].game, report.rulings))
            if has_a_rematch := len(ended) == len(record["deals"]) and "rematch" in record:
                _check_rematch(record, ended[-1].game, pinned_keys)
        except BadValue as error:
            report = Report("invalid", error.text, entry=0)
        reports.append(report)
        if report.verdict not in SOUND:
            return MatchReport(Report(report.verdict, report.why, report.entry), reports)
    try:
        seal = check_seal(record, (key for deal in record["deals"] for key in deal["keys"].values()), pinned_keys)
    except BrokenSeal as broken:
        return MatchReport(Report("invalid", broken.text), reports)
    sheet = score_sheet(ended, has_a_rematch) if ended else None
    if sheet and len(ended) < len(reports):  # a remedy may have decided the match since its last deal was made
        sheet.update({"status": "playing", "winners": []})
    if sheet and sheet["status"] != "playing":
        return MatchReport(Report("valid", seal=seal), reports, sheet)
    why = message(
        "the deals hold as far as they go, but none ends the match: it goes on, or its last deals are missing"
    )
    return MatchReport(Report("incomplete", why, seal=seal), reports, sheet)


def check_next_deal(earlier: Deals, entries: Sequence[Json]) -> None:
    """Raises BadValue unless these sound entries are of the deal after those, as they had been ruled by then."""
    first, creation = entries[0]["body"], entries[0]["body"]["action"]
    _check_link(earlier[-1].game, entries)
    so_far = read_field("so_far", as_object, creation.get("so_far", {}))
    had = read_field("remedies", ListOf(Whole(0, 2**31)), so_far.get("remedies", []))
    known = as_played(earlier)
    for place, count in enumerate(had[: len(earlier)]):
        if count > len(earlier[place].rulings):
            raise BadValue(message("it was made after a remedy in deal {number}, which is missing", number=place + 1))
        known[place] = Deal(earlier[place].game, earlier[place].rulings[:count])
    if match_status(known) != "playing":
        raise BadValue(message("the match was over before it"))
    expected = next_deal_terms(known)
    if "ended_at" not in so_far and all(deal.game.format < 3 for deal in earlier):
        expected = _as_in_format_2(expected)
    _check_terms(creation, expected)
    if any(deal.game.id == first["game"] for deal in earlier):
        raise BadValue(message("it has the same id as a game that it follows"))
    if is_dated_before(first, times.to_text(earlier[-1].game.at), with_leeway=first["format"] < 3):
        raise BadValue(message("it is dated before the deal that it follows"))


def check_rematch(finished: Game, entries: Sequence[Json]) -> None:
    """Raises BadValue unless these sound entries are of the rematch of that game."""
    creation = entries[0]["body"]["action"]
    _check_link(finished, entries)
    expected = rematch_terms(finished)
    if creation.get("match") == finished.terms.match:  # before format 3, it did not gain a fine
        expected = expected._replace(match=finished.terms.match)
    _check_terms(creation, expected)


def _check_follows(earlier: Deals, entries: Sequence[Json]) -> None:
    creation = entries[0]["body"]["action"]
    if earlier:
        check_next_deal(earlier, entries)
    elif "match" not in creation or "so_far" in creation:
        raise BadValue(message("it is not the first deal of a match"))


def _check_rematch(record: Json, last: Game, pinned_keys: Sequence[str]) -> None:
    """The file has its entry 0 to show why a match that a remedy left undecided did not go on."""
    trust = Trust(pinned_keys or record["deals"][-1]["keys"].values(), pinned=bool(pinned_keys))
    try:
        check_entry_shape(trust.open("entry", record["rematch"]))
        check_rematch(last, [record["rematch"]])
    except BadValue as error:
        raise BadValue(about(message("the rematch that follows it"), error.text)) from None


def _check_link(game: Game, entries: Sequence[Json]) -> None:
    if not game.may_be_followed:
        raise BadValue(message("the game before it has not finished"))
    if entries[0]["body"]["action"].get("previous") != {"game": game.id, "hash": game.head}:
        raise BadValue(message("it does not follow the deal before it, so deals were dropped, added or swapped"))
    _check_keys_are_kept(game, [entry["body"] for entry in entries])


def _check_keys_are_kept(game_before: Game, bodies: list[Json]) -> None:
    """An app that seats everyone holds their tokens, so it may neither change a player's key nor take it away."""
    for seq, body in enumerate(bodies):
        for event in body["events"] if body["action"]["type"] == "seat_all" else ():
            match event:
                case {"type": "joined", "seat": int(seat)}:
                    key = key_of(keys_through(bodies[: seq + 1])[-1], seat)
                    if (key and key.public_key) != game_before.public_key_of(seat):
                        raise BadValue(message("its seat_all changes the key of seat {seat}", seat=seat))


def _check_terms(creation: Json, expected: Terms) -> None:
    if canonical(creation) != canonical(expected.action()):
        raise difference(creation, expected.action())


def _as_in_format_2(terms: Terms) -> Terms:
    assert terms.so_far is not None
    first, deals, totals = terms.so_far["first"], terms.so_far["deals"], terms.so_far["totals"]
    return terms._replace(so_far={"first": first, "deals": deals, "totals": totals}, public_keys=())
