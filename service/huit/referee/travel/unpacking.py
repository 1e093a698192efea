"""From a verified line of an export to all that is stored for its game."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from huit.bots import BOTS
from huit.record import times
from huit.record.chain import Step
from huit.record.game import Game
from huit.record.results import remedied_rulings, standing_remedy
from huit.record.seal import Json, key_id
from huit.referee.dispute_views import DISPUTE_ID
from huit.referee.travel.kept import TEXT, Kept, by_seat
from huit.referee.writing.drafts import log_entry
from huit.rules.readers import read_field
from huit.storage.disputes import Dispute
from huit.storage.inserting import WholeGame
from huit.storage.rows import Extension, SavedGame, Seating, as_text
from huit.storage.side_writes import REMEDIES_TALLY, disputes_tally, refusals_tally
from huit.text import BadValue, message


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
        extension=_whole_turn_from_now(game),
        remedy=standing_remedy(disputes),
        next_id=kept["next"] if game.status == "finished" else None,
        seatings=[Seating(**seating) for seating in kept["players"]] if app_id and kept["players"] else None,
        metadata=kept["metadata"] if app_id else None,
        payer=app_id,
    )
    is_bots = [kind == "bot" for kind in game.terms.seats]
    if list(map(bool, saved.bots)) != is_bots or any(one.bot not in (None, *BOTS) for one in game.handovers):
        raise BadValue(message("its bots do not fit its seats, or are not among this Huit's"))
    signers = {sealed["body"]["key"] for sealed in statements_in(record)}
    return WholeGame(
        saved,
        [log_entry(step, entry["signature"]) for step, entry in zip(steps, record["entries"], strict=True)],
        [_sealed(refusal) for refusal in record.get("refusals", [])],
        [_dispute(saved, dispute) for dispute in disputes],
        _counts(record, steps, kept),
        {key_id(key): key for key in keys if key_id(key) in signers},
    )


def statements_in(record: Json) -> Iterator[Any]:
    """All that is signed, whether or not it has been checked."""
    yield from record["entries"]
    yield from record.get("refusals", [])
    for dispute in record.get("disputes", []):
        parts = dispute if isinstance(dispute, dict) else {"finding": dispute}
        yield from filter(None, (parts.get("finding"), parts.get("ruling")))


def _whole_turn_from_now(game: Game) -> Extension | None:
    """The journey is an outage, and those cost no turn."""
    if game.deadline is None or game.turn_seconds is None or game.bot_is_on_turn:
        return None
    return Extension(game.deadline, max(game.deadline, times.now() + game.turn_seconds * 1000))


def _sealed(statement: Json) -> Any:
    return {name: statement[name] for name in ("body", "hash", "signature")}


def _dispute(saved: SavedGame, dispute: Json) -> Dispute:
    named, opened_at = DISPUTE_ID.fullmatch(str(dispute["id"])), times.from_text(dispute["opened_at"])
    if named is None or int(named[1]) != dispute["seat"] or opened_at is None:
        raise BadValue(message("a dispute's id or time is not one that a server gives"))
    return Dispute(
        saved.game.id,
        int(named[1]),
        int(named[2]),
        dispute["status"],
        opened_at,
        as_text(_sealed(dispute["finding"])),
        read_field("note", TEXT, dispute.get("note")),
        as_text(_sealed(dispute["ruling"])) if dispute.get("ruling") else None,
        read_field("ruling_note", TEXT, dispute.get("ruling_note")),
        saved.app_id,
    )


def _counts(record: Json, steps: list[Step], kept: Kept) -> dict[str, int]:
    """So that whatever is numbered next takes no number that the game has used."""
    stored = Counter(refusal["body"]["seat"] for refusal in record.get("refusals", []))
    counts = Counter(
        {refusals_tally(seat): max(count, stored[seat]) for seat, count in enumerate(kept["refusal_counts"])}
    )
    for dispute in record.get("disputes", []):
        seat, n = map(int, dispute["id"].split("-"))
        counts[disputes_tally(seat)] = max(n, counts[disputes_tally(seat)])
        if since := steps[dispute["finding"]["body"]["seq"]].game.held_since(seat):
            counts[disputes_tally(seat, since)] += 1
    counts[REMEDIES_TALLY] = len(remedied_rulings(record.get("disputes", [])))
    return dict(+counts)
