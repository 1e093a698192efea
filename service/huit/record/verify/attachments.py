"""Checking what stands beside a sound chain: refusals, and disputes with their findings and rulings.

`history` is the replayed game after each entry, or empty for a game that has not ended.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, get_args

from huit import times
from huit.record.bodies import RulingDecision
from huit.record.findings import finding_facts, finding_format, refusal_facts, refusal_format
from huit.record.game import Game
from huit.record.log import BadEntry, difference
from huit.record.remedies import check_fits, read_remedy, remedied_rulings, ruling_format
from huit.record.seal import FORMAT, Json, canonical
from huit.record.seat_keys import SeatKeys, keys_through
from huit.record.verify.proofs import check_refusals_proof
from huit.record.verify.server_keys import Trust
from huit.record.verify.statements import is_dated_before, number_in
from huit.rules.actions import read_action
from huit.rules.readers import Choice, Whole, read_field
from huit.text import BadValue, Text, about, message, quoted


def check_refusals(record: Json, trust: Trust, history: list[Game]) -> None:
    numbers: Counter[int] = Counter()
    seat_keys = seat_keys_in(record) if record.get("refusals") else []
    for refusal in sorted(record.get("refusals", []), key=lambda refusal: number_in(refusal, "n")):
        seat, n = number_in(refusal, "seat"), number_in(refusal, "n")
        with blaming(record, refusal, message("seat {seat}'s refusal {n}", seat=seat, n=n)):
            check_refusal(record, history, seat_keys, trust.open("refusal", refusal))
            numbers[seat] += 1
            if n != numbers[seat]:
                raise BadValue(
                    message(
                        "this seat's refusal {n} should come next, so one was dropped or added",
                        n=numbers[seat],
                    )
                )


def check_disputes(record: Json, trust: Trust, history: list[Game]) -> None:
    seen: set[str] = set()
    for dispute in record.get("disputes", []):
        parts = dispute if isinstance(dispute, dict) else {}
        finding, name = parts.get("finding"), quoted(parts.get("id"))
        with blaming(record, finding, message("dispute {name}", name=name)):
            body = trust.open("finding", finding)
            if (its_id := repr(body.get("dispute"))) in seen:
                raise BadValue(message("it is in the file twice"))
            seen.add(its_id)
            ruling = trust.open("ruling", parts["ruling"]) if parts.get("ruling") else None
            # Every copy has a dispute with a remedy, but only some have refusals.
            check_finding(record, history, body, may_lack_its_refusal="remedy" in (ruling or {}))
            if ruling is not None:
                check_ruling(record, history, ruling, parts["finding"])
            signed = {"id": body.get("dispute"), "game": record["game"], "seat": body.get("seat")}
            signed |= {"opened_at": body.get("at"), "status": "closed" if parts.get("ruling") else "open"}
            if body.get("game") != record["game"] or any(parts.get(name) != fact for name, fact in signed.items()):
                raise BadValue(message("its id, game, seat, time or status contradicts what was signed"))
    _check_order(remedied_rulings(record.get("disputes", [])), last_seq=len(record["entries"]) - 1)


def _check_order(remedies: list[Json], last_seq: int) -> None:
    for number, ruling in enumerate(remedies, 1):
        if ruling["remedy_number"] != number:
            why = message("remedy {number} should come next, so one was dropped or added", number=number)
            raise BadEntry(last_seq, why)
    for earlier, later in pairwise(remedies):
        if is_dated_before(later, earlier["at"], with_leeway=later["format"] < 3):
            why = message("remedy {number} is dated before the one that it follows", number=later["remedy_number"])
            raise BadEntry(last_seq, why)


def seat_keys_in(record: Json) -> list[SeatKeys]:
    """After each entry. They come from the chain, since a game that has not ended has no history."""
    return keys_through(entry["body"] for entry in record["entries"])


def check_refusal(record: Json, history: list[Game], seat_keys: list[SeatKeys], body: Json) -> None:
    seq, seat, at = body.get("seq"), body.get("seat"), times.from_text(body.get("at"))
    if type(seq) is int and seq >= len(record["entries"]) and not history:
        return  # a record cut short cannot contradict it
    known = type(seq) is int and 0 <= seq < len(record["entries"]) and record["entries"][seq]["hash"]
    if not known or body.get("entry") != known or body.get("game") != record["game"]:
        raise BadValue(message("it was judged against an entry that is not in this chain"))
    proof = check_refusals_proof(record, seat_keys[body["seq"]], body)
    if is_dated_before(body, record["entries"][body["seq"]]["body"]["at"]):
        raise BadValue(message("it is dated before the entry that it follows"))
    if not history:
        return
    game = history[body["seq"]]
    if type(seat) is not int or not 0 <= seat < len(game.terms.seats) or at is None:
        raise BadValue(message("it lacks a seat or a time"))
    _check_had_a_player(game, seat)
    action = read_action(body.get("action"))
    refusal = game.judge(seat, action, proof=proof)
    if refusal is None:
        raise BadValue(message("the move that it refused was legal"))
    facts = refusal_facts(game, seat, body.get("n", 0), at, action, refusal, proof)
    _check_facts(body, {**facts, "format": refusal_format(facts["action"], refusal.code, proof)}, ("key",))


def check_finding(record: Json, history: list[Game], body: Json, may_lack_its_refusal: bool) -> None:
    seq, seat = body.get("seq"), body.get("seat")
    opener = "a" if "arbiter" in body else seat
    if not re.fullmatch(f"{re.escape(str(opener))}-[1-9][0-9]?", str(body.get("dispute"))):
        raise BadValue(message("its id is not its opener's"))
    follows = record["entries"][seq]["body"] if type(seq) is int and 0 <= seq < len(record["entries"]) else None
    if follows and is_dated_before(body, follows["at"], with_leeway=body["format"] == 1):
        raise BadValue(message("it is dated before the entry that it follows"))
    if not history:
        return
    if type(seq) is not int or not 0 <= seq < len(history) or type(seat) is not int:
        raise BadValue(message("its finding is not about this chain"))
    statements = [*record["entries"], *record.get("refusals", [])]
    subject = next((sealed for sealed in statements if sealed["hash"] == body.get("subject")), None)
    if subject is None and may_lack_its_refusal:
        subject = _refusal_told_by(body)
    if subject is None or subject["body"]["seq"] > seq or not 0 <= seat < len(history[0].terms.seats):
        raise BadValue(message("its finding is about an entry or a refusal that the file lacks"))
    if "n" in (refused := subject["body"]):
        check_refusals_proof(record, history[refused["seq"]].seat_keys, refused)
    facts = finding_facts(history[: seq + 1], seat, subject)
    by_an_arbiter = isinstance(body.get("arbiter"), str) and "n" not in refused
    taken_as_given = ("key", "dispute", "at", "arbiter") if by_an_arbiter else ("key", "dispute", "at")
    _check_facts(body, {**facts, "format": finding_format(subject, by_an_arbiter)}, taken_as_given)
    if not by_an_arbiter:
        _check_had_a_player(history[seq], seat)


def _check_had_a_player(game: Game, seat: int) -> None:
    """A seat that is kept for somebody, or that has been knocked out, still has its player."""
    if game.kind_of(seat) == "bot" or (seat in game.open_seats and seat not in game.reserved_seats):
        raise BadValue(message("seat {seat} was a bot's or open at the time", seat=seat))


def _refusal_told_by(finding: Json) -> Json | None:
    match finding:
        case {"about": {"refusal": int(n)}, "before": {"seq": int(seq)}, "acted": {"at": at}, "action": action} if (
            seq >= 0
        ):
            told = {"n": n, "seq": seq, "seat": finding["seat"], "at": at, "action": action}
            if proof := finding["acted"].get("proof"):
                told["proof"] = proof
            told["format"] = refusal_format(action, finding.get("code"), proof)
            return {"hash": finding.get("subject"), "body": told}
    return None


def check_ruling(record: Json, history: list[Game], ruling: Json, finding: Json) -> None:
    if ruling.get("finding") != finding["hash"]:
        raise BadValue(message("its ruling is about another finding"))
    at = times.from_text(ruling.get("at"))
    if at is None or not isinstance(ruling.get("arbiter"), str):
        raise BadValue(message("its ruling lacks an arbiter or a time"))
    decision = read_field("decision", Choice(get_args(RulingDecision)), ruling.get("decision"))
    facts = {name: finding["body"].get(name) for name in ("game", "dispute")}
    facts |= {"format": FORMAT, "decision": "upheld" if "remedy" in ruling else decision}
    if "remedy" in ruling:
        remedy = read_field("remedy", read_remedy, ruling["remedy"])
        number = read_field("remedy_number", Whole(1, 2**31), ruling.get("remedy_number"))
        steers_a_match = ruling["format"] == 3 and "match" in record["entries"][0]["body"]["action"]
        facts |= {"remedy": remedy, "remedy_number": number, "format": ruling_format(remedy, steers_a_match)}
        if at < (times.from_text(finding["body"].get("at")) or 0):
            raise BadValue(message("its remedy is dated before its finding"))
        if history:  # a record cut short cannot contradict it
            if history[-1].status != "finished" or at < history[-1].at:
                raise BadValue(message("a remedy is only for a game that has finished"))
            check_fits(history[-1], remedy)
    _check_facts(ruling, facts, ("key", "finding", "at", "arbiter"))


def _check_facts(body: Json, facts: Mapping[str, object], taken_as_given: tuple[str, ...]) -> None:
    expected = {**facts, **{name: body.get(name) for name in taken_as_given}}
    if canonical(expected) != canonical(body):
        raise difference(body, expected)


@contextmanager
def blaming(record: Json, sealed: Any, subject: Text) -> Iterator[None]:
    """Report a fault at the entry that the statement names."""
    try:
        yield
    except BadValue as error:
        seq = min(number_in(sealed, "seq"), len(record["entries"]))
        raise BadEntry(seq, about(subject, error.with_fields)) from None
