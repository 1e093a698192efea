"""The file in which a client keeps a seat: what it needs to play on, and the evidence that it has gathered."""

from typing import Any, NotRequired, TypedDict, TypeGuard, cast

from huit.record.seal import Json
from huit.rules.position import SEAT
from huit.rules.readers import ListOf, OrNull, Whole, as_object, read_field, text_matching, with_all_of
from huit.text import BadValue, message, needs_a_later_huit, quoted

FORMAT = 1


class Request(TypedDict):
    path: str
    body: Json
    key: str  # its Idempotency-Key


class Fault(TypedDict):
    """A lie of the server's that nothing later can undo."""

    code: str
    detail: str


class Evidence(TypedDict):
    """The part that may be shown to others."""

    huit_keep: int
    server: str
    keys: dict[str, str]  # the server's, as they were when the seat was taken
    games: list[str]  # the one that was joined, and each later deal that the seat has reached
    seat: int | None  # None until the join is answered
    joined_at: int | None  # the entry that gave the seat its key
    public_key: str | None
    receipts: list[Json]
    record: NotRequired[Json]  # the server's, once that was found to be at odds with the receipts


class Kept(Evidence):
    name: str | None
    token: str | None
    private_key: str | None
    unanswered: Request | None
    fault: NotRequired[Fault]


_KEY = text_matching("[0-9a-f]{64}")
_TEXT = text_matching("(?s).*")


def _receipt(value: Any) -> Json:
    read_field("body", as_object, as_object(value).get("body"))
    return as_object(value)


def _request(value: Any) -> None:
    _check(as_object(value), path=text_matching("/v1/games/.+"), body=as_object, key=_TEXT)


def is_keep(parsed: Any) -> TypeGuard[Json]:
    return isinstance(parsed, dict) and "huit_keep" in parsed


def read_evidence(parsed: Json) -> Evidence:
    """Raises BadValue. No signature is checked here."""
    if parsed["huit_keep"] != FORMAT:
        raise BadValue(needs_a_later_huit(message("it is a seat's file in format {n}", n=quoted(parsed["huit_keep"]))))
    _check(
        parsed,
        server=_TEXT,
        keys=lambda keys: [_KEY(key) for key in as_object(keys).values()],
        games=ListOf(text_matching("[^\0]+"), least=1, most=1000),
        seat=OrNull(SEAT),
        joined_at=OrNull(Whole(0, 1_000_000)),
        public_key=OrNull(_KEY),
        receipts=ListOf(_receipt, most=10_000_000),
    )
    return cast(Evidence, parsed)


def read_kept(parsed: Json) -> Kept:
    read_evidence(parsed)
    _check(parsed, name=OrNull(_TEXT), token=OrNull(_TEXT), private_key=OrNull(_KEY), unanswered=OrNull(_request))
    if "fault" in parsed:
        _check(parsed, fault=with_all_of(code=_TEXT, detail=_TEXT))
    is_joining = parsed["token"] is None and parsed["unanswered"] is not None
    if not is_joining:
        _check(parsed, token=text_matching(".+"), seat=SEAT)
    return cast(Kept, parsed)


def evidence_in(kept: Kept) -> Evidence:
    """Without the seat's secrets, or the cards that it received."""
    shown: Json = {name: part for name, part in kept.items() if name in Evidence.__annotations__}
    receipts = [{name: one[name] for name in ("body", "hash", "signature")} for one in kept["receipts"]]
    return cast(Evidence, shown | {"receipts": receipts})


def _check(parsed: Json, **readers: Any) -> None:
    for name, read in readers.items():
        if name not in parsed:
            raise BadValue(message('it has no "{name}"', name=name))
        try:
            read(parsed[name])
        except BadValue:  # whose own words might quote a secret
            raise BadValue(message('its "{name}" is damaged', name=name)) from None
