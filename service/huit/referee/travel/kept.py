"""What a server keeps beside a game's record, as an export holds it. Nothing signs it, so it is read with care."""

from typing import Any, TypedDict

from huit.bots import BOTS
from huit.record.bodies import Secret
from huit.rules.readers import Choice, ListOf, OrNull, Reader, Whole, as_object, read_field, text_matching, with_all_of
from huit.rules.sandbox import MAX_SEATS
from huit.text import BadValue, message

_COUNT = Whole(0, 2**30)
TEXT = OrNull(text_matching(r"[^\x00]{0,4096}"))  # whatever a release has accepted, and that PostgreSQL can hold


class Kept(TypedDict):
    secret: Secret | None  # until the game has ended, when its log has it
    bots: list[str | None]  # as it was created
    bot_ms: int
    next: str | None
    refusal_counts: list[int]  # by seat, with those that were not stored
    app: str | None
    app_label: str | None
    players: list[dict[str, Any]]  # each a Seating
    metadata: dict[str, str]


def read_kept(value: Any, seats: int) -> Kept:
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
        "metadata": lambda named: {TEXT(name): TEXT(text) or "" for name, text in as_object(named).items()},
    }
    kept: Kept = read_field("kept", with_all_of(**readers), value)
    return kept


def by_seat(read: Reader, seats: int) -> Reader:
    def read_list(value: Any) -> list[Any]:
        items = ListOf(read, most=MAX_SEATS)(value)
        if len(items) != seats:
            raise BadValue(message("must have an item for each of the {seats} seats", seats=seats))
        return items

    return read_list
