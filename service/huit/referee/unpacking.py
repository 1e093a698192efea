"""Turning a game of an export, once it has been verified, into what is stored."""

from collections import Counter
from typing import Any

from huit import times
from huit.bots import BOTS
from huit.record.export_file import Kept
from huit.record.game import Game
from huit.record.log import Step
from huit.record.remedies import remedied_rulings, standing_remedy
from huit.record.seal import Json, key_id
from huit.record.verify.statements import statements_beside_the_log
from huit.referee.writing.drafts import log_entry
from huit.rules.position import MAX_SEATS
from huit.rules.readers import (
    Choice,
    ListOf,
    OrNull,
    Reader,
    Whole,
    as_object,
    flag,
    read_field,
    text_matching,
    with_all_of,
)
from huit.storage.admin.export_import import WholeGame
from huit.storage.disputes import Dispute, read_dispute_id
from huit.storage.locked_game import REMEDIES_TALLY, disputes_tally, refusals_tally
from huit.storage.saved_game import SavedGame, Seating, TurnGivenBack, as_text
from huit.text import BadValue, message

_COUNT = Whole(0, 2**30)
TEXT = OrNull(text_matching(r"[^\x00]{0,4096}"))  # whatever a release has accepted, and that PostgreSQL can hold
_ANY_TEXT = text_matching(r"(?s:.{0,4096})")  # for what is stored as JSON


def read_kept(record: Json, seats: int) -> Kept:
    """Raises BadValue."""
    readers: dict[str, Reader] = {
        "secret": OrNull(as_object),
        "bots": by_seat(OrNull(Choice(tuple(BOTS))), seats),
        "bot_ms": Whole(0, 10_000),
        "next": OrNull(text_matching("[0-9a-f]{24}")),
        "refusal_counts": by_seat(_COUNT, seats),
        "app": OrNull(text_matching("[0-9a-f]{12}")),
        "app_label": TEXT,
        "players": ListOf(with_all_of(seat=Whole(0, seats - 1), since=_COUNT, player=text_matching(r"[^\x00]{1,128}"))),
        "metadata": lambda named: {_ANY_TEXT(name): _ANY_TEXT(text) for name, text in as_object(named).items()},
        "server": text_matching("[0-9a-f]{16}"),
        "token_salts": OrNull(by_seat(OrNull(text_matching("[0-9a-f]{16}")), seats)),
        "moved": flag,
        "left": OrNull(text_matching("[0-9a-f]{16}")),
        "journeys": _COUNT,
    }
    # What an export of 0.1.0 does not say.
    unsaid = {
        "server": record["entries"][-1]["body"]["key"],
        "token_salts": None,
        "moved": False,
        "left": None,
        "journeys": 0,
    }
    kept: Kept = read_field("kept", lambda given: with_all_of(**readers)(unsaid | as_object(given)), record.get("kept"))
    return kept


def by_seat(read: Reader, seats: int) -> Reader:
    def read_list(value: Any) -> list[Any]:
        items = ListOf(read, most=MAX_SEATS)(value)
        if len(items) != seats:
            raise BadValue(message("must have an item for each of the {seats} seats", seats=seats))
        return items

    return read_list


def unpack(record: Json, steps: list[Step], kept: Kept, app_id: str | None, keys: list[str]) -> WholeGame:
    """`keys` are those that it was verified with. Raises BadValue if what is not signed does not fit the log."""
    game, disputes = steps[-1].game, record.get("disputes", [])
    saved = SavedGame(
        game,
        revision=0,
        names=read_field("names", by_seat(TEXT, len(game.terms.seats)), record.get("names")),
        bots=kept["bots"],
        app_id=app_id,
        created_at=steps[0].game.at,
        bot_ms=kept["bot_ms"],
        given_back=_whole_turn_from_now(game),
        remedy=standing_remedy(remedied_rulings(disputes)) or None,
        next_id=kept["next"] if game.may_be_followed else None,
        seatings=[Seating(**seating) for seating in kept["players"]] if app_id and kept["players"] else None,
        metadata=kept["metadata"] if app_id else None,
        payer=app_id,
        token_salts=kept["token_salts"],
        journeys=kept["journeys"],
    )
    is_bots = [kind == "bot" for kind in game.terms.seats]
    if list(map(bool, saved.bots)) != is_bots or any(one.bot not in (None, *BOTS) for one in game.handovers):
        raise BadValue(message("its bots do not fit its seats, or are not among this Huit's"))
    for refusal in record.get("refusals", []):
        read_field("refusals", _COUNT, refusal["body"]["n"])  # any key may have signed it, and it must fit its column
    signers = {sealed["body"]["key"] for sealed in [*record["entries"], *statements_beside_the_log(record)]}
    return WholeGame(
        saved,
        [log_entry(step, entry["signature"]) for step, entry in zip(steps, record["entries"], strict=True)],
        [_sealed(refusal) for refusal in record.get("refusals", [])],
        [_dispute(saved, dispute) for dispute in disputes],
        _counts(record, steps, kept),
        {key_id(key): key for key in keys if key_id(key) in signers},
    )


def laid_over(stored: SavedGame, its_record: Json, later: WholeGame) -> WholeGame:
    """A later copy, less the refusals and rulings that are stored. What has been erased in either copy stays erased."""
    old, new = stored.game, later.saved

    def is_a_newcomer(seat: int, since: int) -> bool:
        return since > old.seq or (seat in old.open_seats and seat not in old.reserved_seats)

    names = [
        name if is_a_newcomer(seat, new.game.held_since(seat)) else name and stored.names[seat]
        for seat, name in enumerate(new.names)
    ]
    seatings = new.seatings and [
        one for one in new.seatings if one in (stored.seatings or ()) or is_a_newcomer(one.seat, one.since)
    ]
    saved = new._replace(
        revision=stored.revision,
        names=names,
        seatings=seatings,
        metadata=new.metadata and stored.metadata,
        next_id=stored.next_id or new.next_id,
        payer=stored.payer,
    )
    refused = {refusal["hash"] for refusal in its_record["refusals"]}
    disputed = {(dispute["id"], dispute["status"]) for dispute in its_record["disputes"]}
    return later._replace(
        saved=saved,
        refusals=[refusal for refusal in later.refusals if refusal["hash"] not in refused],
        disputes=[dispute for dispute in later.disputes if (dispute.id, dispute.status) not in disputed],
    )


def _whole_turn_from_now(game: Game) -> TurnGivenBack | None:
    """The journey is an outage, and those cost no turn."""
    if game.deadline is None or game.turn_seconds is None or game.bot_is_on_turn:
        return None
    return TurnGivenBack(game.deadline, max(game.deadline, times.now() + game.turn_seconds * 1000))


def _sealed(statement: Json) -> Any:
    return {name: statement[name] for name in ("body", "hash", "signature")}


def _dispute(saved: SavedGame, dispute: Json) -> Dispute:
    named, opened_at = read_dispute_id(str(dispute["id"])), times.from_text(dispute["opened_at"])
    assert named is not None and opened_at is not None  # it has been verified
    return Dispute(
        saved.game.id,
        *named,
        dispute["status"],
        opened_at,
        as_text(_sealed(dispute["finding"])),
        read_field("note", TEXT, dispute.get("note")),
        as_text(_sealed(dispute["ruling"])) if dispute.get("ruling") else None,
        read_field("ruling_note", TEXT, dispute.get("ruling_note")),
        saved.app_id,
        times.from_text(dispute["ruling"]["body"]["at"]) if dispute.get("ruling") else None,
    )


def _counts(record: Json, steps: list[Step], kept: Kept) -> dict[str, int]:
    """So that whatever is numbered next takes no number that the game has used."""
    stored = Counter(refusal["body"]["seat"] for refusal in record.get("refusals", []))
    counts = Counter(
        {refusals_tally(seat): max(count, stored[seat]) for seat, count in enumerate(kept["refusal_counts"])}
    )
    for dispute in record.get("disputes", []):
        seat, n = read_dispute_id(dispute["id"]) or (0, 0)
        counts[disputes_tally(seat)] = max(n, counts[disputes_tally(seat)])
        if since := steps[dispute["finding"]["body"]["seq"]].game.held_since(seat):
            counts[disputes_tally(seat, since)] += 1
    counts[REMEDIES_TALLY] = len(remedied_rulings(record.get("disputes", [])))
    return dict(+counts)
