"""Checking one game's record: its signatures, its links, its secret, a replay of every entry, and its seal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from huit.record.bodies import Remedy
from huit.record.file_seal import BrokenSeal, FileSeal, check_seal
from huit.record.files import check_format
from huit.record.game import GameResult
from huit.record.log import BadEntry, Step, replay
from huit.record.remedies import remedied_rulings, result_of, standing_remedy
from huit.record.seal import FORMAT, Json
from huit.record.terms import commitment
from huit.record.verify.attachments import check_disputes, check_refusals
from huit.record.verify.carried_over import check_carried_over
from huit.record.verify.proofs import first_unproven
from huit.record.verify.receipts import check_receipts, why_out_of_date
from huit.record.verify.server_keys import Trust
from huit.record.verify.statements import check_entry_shape
from huit.rules.versions import LATEST_ENGINE
from huit.text import BadValue, Text, message, needs_a_later_huit, quoted

Validity = Literal["valid", "invalid", "not_a_record", "incomplete"]

EXIT_CODES: dict[Validity, int] = {"valid": 0, "invalid": 1, "not_a_record": 2, "incomplete": 3}
SOUND: tuple[Validity, ...] = ("valid", "incomplete")  # no fault was found


@dataclass
class Report:
    verdict: Validity
    why: Text | None = None
    entry: int | None = None  # the first bad one, unless it is the file that differs from its seal
    steps: list[Step] = field(default_factory=list)  # as far as the replay went
    rulings: list[Json] = field(default_factory=list)  # of a valid record, as `remedied_rulings` gives them
    seal: FileSeal | None = None  # of a sound file, if it has one
    out_of_date: Text | None = None  # why, if a receipt shows a later remedy

    @property
    def is_sealed(self) -> bool:
        return self.seal is not None and self.seal.is_trusted

    @property
    def remedy(self) -> Remedy:
        return standing_remedy(self.rulings)

    @property
    def result(self) -> GameResult | None:
        return result_of(self.steps[-1].game, self.remedy) if self.verdict == "valid" and self.steps else None


def verify_game(
    record: Json,
    pinned_keys: Sequence[str] = (),
    receipts: Sequence[Json] = (),
    secret: Json | None = None,
    is_gathered: bool = False,
) -> Report:
    """Check what `as_record` gave. Raises BadValue if a receipt is itself not genuine.

    Given the `secret` of a game that has not ended, it replays that game too. The verdict is then still `incomplete`.
    A record that `is_gathered` from kept answers is not at fault for lacking a remedy.
    """
    try:
        check_format(record)
    except BadValue as error:
        return Report("not_a_record", error.text)
    trust = Trust(pinned_keys or record["keys"].values(), pinned=bool(pinned_keys))
    bodies, fault = _sound_bodies(record, trust)
    if engine := bodies and _later_engine(bodies[0]):
        return Report("not_a_record", needs_a_later_huit(message("it needs engine {engine}", engine=engine)))
    ending = next((body for body in bodies if "secret" in body), None)
    if unproven := first_unproven(record, bodies):
        bodies, fault = bodies[: unproven.seq], unproven
    steps: list[Step] = []
    try:
        if ending and bodies:
            _check_commitment(bodies[0], ending)
        elif secret is not None and bodies and not _is_committed_to(bodies[0], secret):
            raise BadEntry(0, message("the secret beside the record is not the one that entry 0 committed to"))
        if (secret := ending["secret"] if ending else secret) is not None:
            for step in replay(bodies, secret):
                steps.append(step)
        if fault:
            raise fault
        history = [step.game for step in steps]
        if bodies:
            check_carried_over(bodies[0])
        check_refusals(record, trust, history)
        check_disputes(record, trust, history)
        check_receipts(record, trust, history, receipts)
        seal = check_seal(record, record["keys"].values(), pinned_keys)
        _check_own_format(record, is_whole=bool(steps))
        out_of_date = why_out_of_date(record, receipts, seal, is_gathered) if ending else None
    except BadEntry as bad:
        return Report("invalid", bad.why, bad.seq, steps)
    except BrokenSeal as broken:
        return Report("invalid", broken.text, steps=steps)
    if ending:
        rulings = remedied_rulings(record.get("disputes", []))
        return Report("valid", steps=steps, rulings=rulings, seal=seal, out_of_date=out_of_date)
    if steps:
        why = message("every move holds so far, but the game has not ended")
    else:
        why = message(
            "the chain holds as far as it goes, but no entry ends the game, so the deal and the moves cannot be checked"
        )
    return Report("incomplete", why, steps=steps, seal=seal)


def highest_format(statements: Iterable[Json], disputes: Iterable[Any]) -> int:
    """A record's `format`, from its entries and refusals, and its disputes."""
    beside = [dispute[part] for dispute in disputes for part in ("finding", "ruling") if dispute.get(part)]
    return int(max((sealed["body"]["format"] for sealed in (*statements, *beside)), default=FORMAT))


def _check_own_format(record: Json, is_whole: bool) -> None:
    statements = [*record["entries"], *record.get("refusals", [])]
    said, held = record["format"], highest_format(statements, record.get("disputes", []))
    if said < held or (said > held and is_whole):
        raise BadEntry(
            0, message("the file says format {said}, but what it holds is format {held}", said=said, held=held)
        )


def _sound_bodies(record: Json, trust: Trust) -> tuple[list[Json], BadEntry | None]:
    """The bodies up to the first whose signature or link fails, and that failure."""
    bodies: list[Json] = []
    previous = None
    for seq, entry in enumerate(record["entries"]):
        try:
            body = trust.open("entry", entry)
            _check_link(body, record["game"], seq, previous)
        except BadValue as error:
            return bodies, BadEntry(seq, error.text)
        bodies.append(body)
        previous = entry["hash"]
    return bodies, None


def _check_link(body: Json, game_id: str, seq: int, previous: str | None) -> None:
    if body.get("game") != game_id:
        raise BadValue(message("it belongs to another game"))
    if type(body.get("seq")) is not int or body["seq"] != seq:
        found = quoted(body.get("seq"))
        raise BadValue(
            message("entry {found} stands in its place, so entries were dropped, added or swapped", found=found)
        )
    if body.get("prev") != previous:
        raise BadValue(message("it does not link to the entry before it"))
    check_entry_shape(body)


def _check_commitment(first: Json, ending: Json) -> None:
    if not _is_committed_to(first, ending["secret"]):
        why = message("the secret that it reveals is not the one that entry 0 committed to")
        raise BadEntry(ending["seq"], why)


def _is_committed_to(first: Json, secret: Any) -> bool:
    try:
        return commitment(secret) == first.get("commitment")
    except TypeError:  # a number out of range
        return False


def _later_engine(first: Json) -> int | None:
    engine = first["action"].get("engine")
    return engine if type(engine) is int and engine > LATEST_ENGINE else None
