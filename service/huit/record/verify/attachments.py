"""Checking what stands beside a sound chain: refusals, disputes, and the receipts that a player kept.

`history` is the replayed game after each entry, or empty for a game that has not ended.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, get_args

from huit import times
from huit.record.bodies import RulingDecision
from huit.record.findings import MAX_STORED_REFUSALS, finding_facts, finding_format, refusal_facts, refusal_format
from huit.record.game import Game
from huit.record.log import BadEntry, difference
from huit.record.remedies import check_fits, read_remedy, remedied_rulings, ruling_format
from huit.record.seal import FORMAT, Json, canonical
from huit.record.seat_keys import SeatKeys, keys_through
from huit.record.verify.players import check_refusals_proof
from huit.record.verify.server_keys import Trust, UnknownKey
from huit.rules.actions import read_action
from huit.rules.readers import Choice, Whole, read_field
from huit.text import BadValue, Text, about, message, quoted


def check_refusals(record: Json, trust: Trust, history: list[Game]) -> None:
    numbers: Counter[int] = Counter()
    seat_keys = _seat_keys(record) if record.get("refusals") else []
    for refusal in sorted(record.get("refusals", []), key=lambda refusal: _number(refusal, "n")):
        seat, n = _number(refusal, "seat"), _number(refusal, "n")
        with _blaming(record, refusal, message("seat {seat}'s refusal {n}", seat=seat, n=n)):
            _check_refusal(record, history, seat_keys, trust.open("refusal", refusal))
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
        with _blaming(record, finding, message("dispute {name}", name=name)):
            body = trust.open("finding", finding)
            if (its_id := repr(body.get("dispute"))) in seen:
                raise BadValue(message("it is in the file twice"))
            seen.add(its_id)
            ruling = trust.open("ruling", parts["ruling"]) if parts.get("ruling") else None
            if history:
                _check_finding(record, history, body, is_public="remedy" in (ruling or {}))
            if ruling is not None:
                _check_ruling(record, history, ruling, parts["finding"])
            signed = {"id": body.get("dispute"), "game": record["game"], "seat": body.get("seat")}
            signed |= {"opened_at": body.get("at"), "status": "closed" if parts.get("ruling") else "open"}
            if body.get("game") != record["game"] or any(parts.get(name) != fact for name, fact in signed.items()):
                raise BadValue(message("its id, game, seat, time or status contradicts what was signed"))
    for number, ruling in enumerate(remedied_rulings(record.get("disputes", [])), 1):
        if ruling["remedy_number"] != number:
            why = message("remedy {number} should come next, so one was dropped or added", number=number)
            raise BadEntry(len(record["entries"]) - 1, why)


def check_receipts(record: Json, trust: Trust, history: list[Game], receipts: Sequence[Json]) -> None:
    seat_keys = _seat_keys(record) if receipts else []
    for receipt in sorted(receipts, key=lambda receipt: _number(receipt, "seq")):
        is_refusal, is_ruling = "n" in receipt["body"], "decision" in receipt["body"]
        try:
            body = trust.open("refusal" if is_refusal else "ruling" if is_ruling else "entry", receipt)
        except BadValue as error:
            if isinstance(error, UnknownKey) and not trust.pinned:
                # The file chose the keys, so it is the file that may have been signed again.
                with _blaming(record, receipt, message("your receipt")):
                    raise
            raise BadValue(message("a receipt is not genuine: {why}", why=error.text)) from None
        with _blaming(record, receipt, message("your receipt")):
            if is_ruling:
                _check_ruling_is_there(record, receipt)
                continue
            _check_receipt(record, body["entry"] if is_refusal and "entry" in body else receipt["hash"], receipt)
            if is_refusal:
                _check_stored(record, receipt)
                _check_refusal(record, history, seat_keys, body)


def _check_receipt(record: Json, entry_hash: Any, receipt: Json) -> None:
    seq = _number(receipt, "seq")
    if seq >= len(record["entries"]):
        raise BadValue(message("it proves an entry {seq}, which the file lacks", seq=seq))
    if record["entries"][seq]["hash"] != entry_hash:
        raise BadValue(message("the server signed a different entry here, so the log was rewritten"))


def _check_ruling_is_there(record: Json, receipt: Json) -> None:
    if receipt not in [dispute.get("ruling") for dispute in record.get("disputes", []) if isinstance(dispute, dict)]:
        raise BadValue(message("it proves a remedy, which the file lacks"))


def _check_stored(record: Json, receipt: Json) -> None:
    """A file may lack a whole seat's refusals, those past the bound, and any made since it was saved. No other."""
    seat, n = _number(receipt, "seat"), _number(receipt, "n")
    stored = {_number(one, "n"): one for one in record.get("refusals", []) if _number(one, "seat") == seat}
    if isinstance(stored.get(n), dict) and stored[n].get("hash") != receipt["hash"]:
        raise BadValue(message("the file has a different refusal under the same number"))
    if stored and n not in stored and n <= MAX_STORED_REFUSALS and _number(receipt, "seq") < len(record["entries"]) - 1:
        raise BadValue(message("it proves seat {seat}'s refusal {n}, which the file lacks", seat=seat, n=n))


def _seat_keys(record: Json) -> list[SeatKeys]:
    """After each entry. They come from the chain, since a game that has not ended has no history."""
    return keys_through(entry["body"] for entry in record["entries"])


def _check_refusal(record: Json, history: list[Game], seat_keys: list[SeatKeys], body: Json) -> None:
    seq, seat, at = body.get("seq"), body.get("seat"), times.from_text(body.get("at"))
    if type(seq) is int and seq >= len(record["entries"]) and not history:
        return  # a record cut short cannot contradict it
    known = type(seq) is int and 0 <= seq < len(record["entries"]) and record["entries"][seq]["hash"]
    if not known or body.get("entry") != known or body.get("game") != record["game"]:
        raise BadValue(message("it was judged against an entry that is not in this chain"))
    proof = check_refusals_proof(record, seat_keys[body["seq"]], body)
    if not history:
        return
    game = history[body["seq"]]
    if type(seat) is not int or not 0 <= seat < len(game.terms.seats) or at is None:
        raise BadValue(message("it lacks a seat or a time"))
    action = read_action(body.get("action"))
    refusal = game.judge(seat, action, proof=proof)
    if refusal is None:
        raise BadValue(message("the move that it refused was legal"))
    facts = refusal_facts(game, seat, body.get("n", 0), at, action, refusal, proof)
    _check_facts(body, {**facts, "format": refusal_format(refusal.code, proof)}, ("key",))


def _check_finding(record: Json, history: list[Game], body: Json, is_public: bool) -> None:
    seq, seat = body.get("seq"), body.get("seat")
    if type(seq) is not int or not 0 <= seq < len(history) or type(seat) is not int:
        raise BadValue(message("its finding is not about this chain"))
    statements = [*record["entries"], *record.get("refusals", [])]
    subject = next((sealed for sealed in statements if sealed["hash"] == body.get("subject")), None)
    if subject is None and is_public:
        subject = _refusal_told_by(body)  # every copy has a dispute with a remedy, but only some have refusals
    if subject is None or subject["body"]["seq"] > seq or not 0 <= seat < len(history[0].terms.seats):
        raise BadValue(message("its finding is about an entry or a refusal that the file lacks"))
    if "n" in (refused := subject["body"]):
        check_refusals_proof(record, history[refused["seq"]].seat_keys, refused)
    facts = finding_facts(history[: seq + 1], seat, subject)
    by_an_arbiter = isinstance(body.get("arbiter"), str) and "n" not in refused
    taken_as_given = ("key", "dispute", "at", "arbiter") if by_an_arbiter else ("key", "dispute", "at")
    _check_facts(body, {**facts, "format": finding_format(subject, by_an_arbiter)}, taken_as_given)


def _refusal_told_by(finding: Json) -> Json | None:
    match finding:
        case {"about": {"refusal": int(n)}, "before": {"seq": int(seq)}, "acted": {"at": at}, "action": action} if (
            seq >= 0
        ):
            told = {"n": n, "seq": seq, "seat": finding["seat"], "at": at, "action": action}
            if proof := finding["acted"].get("proof"):
                told["proof"] = proof
            told["format"] = refusal_format(finding.get("code"), proof)
            return {"hash": finding.get("subject"), "body": told}
    return None


def _check_ruling(record: Json, history: list[Game], ruling: Json, finding: Json) -> None:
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


def _number(sealed: Any, name: str) -> int:
    """A number from a body that may not have been checked yet."""
    match sealed:
        case {"body": dict(body)} if type(body.get(name)) is int:
            return max(int(body[name]), 0)
    return 0


@contextmanager
def _blaming(record: Json, sealed: Any, subject: Text) -> Iterator[None]:
    """Report a fault at the entry that the statement names."""
    try:
        yield
    except BadValue as error:
        seq = min(_number(sealed, "seq"), len(record["entries"]))
        raise BadEntry(seq, about(subject, error.with_fields)) from None
