"""A dispute in words: its opening, its finding and its ruling, as `huit replay` tells them under their move."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from huit.record.bodies import Remedy
from huit.record.remedies import read_remedy
from huit.record.seal import Json
from huit.text import BadValue, Text, filled, joined, message, verbatim

_INDENT = verbatim("  ")


def place_of(dispute: Json) -> int | None:
    """The entry that is disputed, or that the disputed refusal came after."""
    match dispute.get("finding"):
        case {"body": {"about": {"seq": int(seq)}} | {"before": {"seq": int(seq)}}}:
            return seq
    return None


def tell_dispute(
    dispute: Json, opener: Text, code: Text, ruled: Callable[[Remedy], Text], is_sealed: bool
) -> Iterator[Text]:
    """`opener` and `code` are its finding's, in words. Kept answers may have a ruling without its finding."""
    finding, ruling = body_of(dispute, "finding"), body_of(dispute, "ruling")
    yield joined([_opening(dispute["id"], finding, opener), _note(dispute.get("note"), is_sealed)])
    if finding:
        legal = message("Finding: the action was legal (rule {rule}).")
        refused = message("Finding: the action was not legal ({code}, rule {rule}).")
        said = filled(legal if finding.get("legal") else refused, {"rule": finding.get("rule"), "code": code})
        yield joined([_INDENT, said], "")
    if ruling:
        said = joined([_decision(ruling), _remedy(ruling, ruled), _note(dispute.get("ruling_note"), is_sealed)])
    else:
        said = message("The file has no ruling on it.")
    yield joined([_INDENT, said], "")


def body_of(dispute: Json, part: str) -> Json:
    """Empty if it has no such statement."""
    body: Json = dispute[part]["body"] if dispute.get(part) else {}
    return body


def _opening(name: str, finding: Json, opener: Text) -> Text:
    if not finding:
        return message("Dispute {name}.", name=name)
    who = message("an arbiter") if "arbiter" in finding else opener
    match finding.get("about"):
        case {"refusal": n}:
            return message("Dispute {name}, opened by {who}, about their refusal {n}.", name=name, who=who, n=n)
    return message("Dispute {name}, opened by {who}, about this entry.", name=name, who=who)


def _decision(ruling: Json) -> Text:
    if ruling.get("decision") == "upheld":
        return message("Ruling: upheld, at {at}.", at=ruling.get("at"))
    return message("Ruling: rejected, at {at}.", at=ruling.get("at"))


def _remedy(ruling: Json, ruled: Callable[[Remedy], Text]) -> Text | None:
    with suppress(BadValue):  # it has none
        return ruled(read_remedy(ruling.get("remedy")))
    return None


def _note(note: object, is_sealed: bool) -> Text | None:
    said = message('Note: "{note}"') if is_sealed else message('Note, not vouched for: "{note}"')
    return filled(said, {"note": note[:1000]}) if isinstance(note, str) and note else None
