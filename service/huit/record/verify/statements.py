"""What the server has signed, one statement at a time, and whether two statements contradict each other.

Each statement says which hash belongs in a few places, such as "entry 3 of this game". An honest server never gives one
place two hashes.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from huit import times
from huit.record.seal import Json
from huit.record.terms import commitment
from huit.text import BadValue, Text, message, quoted

Kind = Literal["entry", "refusal", "finding", "ruling"]


class Place(NamedTuple):
    game: str
    kind: str
    which: str = ""


class Contradiction(NamedTuple):
    seq: int  # the entry that the later of the two is about
    why: Text  # it names both


def statements_beside_the_log(record: Json) -> Iterator[Any]:
    """All else that is signed, whether or not it has been checked."""
    yield from record.get("refusals", [])
    for dispute in record.get("disputes", []):
        parts = dispute if isinstance(dispute, dict) else {"finding": dispute}
        yield from filter(None, (parts.get("finding"), parts.get("ruling")))


def kind_of(statement: Json) -> Kind:
    body = statement["body"]
    return "refusal" if "n" in body else "ruling" if "decision" in body else "finding" if "subject" in body else "entry"


def game_of(statement: Json) -> str:
    return str(statement["body"].get("game"))


def number_in(statement: Any, name: str) -> int:
    """A number from a body that may not have been checked yet."""
    match statement:
        case {"body": dict(body)} if type(body.get(name)) is int:
            return max(int(body[name]), 0)
    return 0


def name_of(statement: Json) -> Text:
    dispute = quoted(statement["body"].get("dispute"))
    seq, seat, n = (number_in(statement, name) for name in ("seq", "seat", "n"))
    return {
        "entry": message("entry {seq}", seq=seq),
        "refusal": message("seat {seat}'s refusal {n}", seat=seat, n=n),
        "finding": message("the finding of dispute {dispute}", dispute=dispute),
        "ruling": message("the ruling on dispute {dispute}", dispute=dispute),
    }[kind_of(statement)]


def is_dated_before(body: Json, instant: str, with_leeway: bool = False) -> bool:
    """A body with no valid date is, too."""
    at, least = times.from_text(body.get("at")), times.from_text(instant) or 0
    return at is None or (at <= least - times.LEEWAY_MS if with_leeway else at < least)


def check_entry_shape(body: Json) -> None:
    match body:
        case {"action": {"type": str()}, "events": [*_, {"type": "ended"}]} if "secret" not in body:
            raise BadValue(message("it ends the game but hides the secret"))
        case {"action": {"type": str()}, "events": list(), "at": at, "seq": int()} if times.from_text(at) is not None:
            pass
        case _:
            raise BadValue(message("it lacks an action, events or a time"))


def first_contradiction(statements: Iterable[Json]) -> Contradiction | None:
    """Among statements whose signatures hold."""
    told: dict[Place, tuple[object, Json]] = {}
    furthest: dict[str, Json] = {}
    endings = []
    for statement in statements:
        for place, value in claims(statement):
            first_value, first = told.setdefault(place, (value, statement))
            if value != first_value:
                return _proof(_what_differs(place), first, statement)
        game = game_of(statement)
        furthest[game] = max(furthest.get(game, statement), statement, key=lambda one: number_in(one, "seq"))
        endings += [statement] if "secret" in statement["body"] else []
    for ending in endings:
        later = furthest[game_of(ending)]
        if (seq := number_in(later, "seq")) > number_in(ending, "seq"):
            return _proof(message("it proves an entry {seq}, after the end of the game", seq=seq), ending, later)
    return None


def hashes_of_entries(statements: Iterable[Json]) -> dict[int, str]:
    """By seq, those that these statements of one game give, whether or not the entry itself is among them."""
    told = (claim for statement in statements for claim in claims(statement))
    return {int(place.which): str(value) for place, value in told if place.kind == "entry"}


def claims(statement: Json) -> Iterator[tuple[Place, object]]:
    body, own_hash, kind, game = statement["body"], statement["hash"], kind_of(statement), game_of(statement)
    seq, seat, dispute = number_in(statement, "seq"), number_in(statement, "seat"), str(body.get("dispute"))
    if kind == "entry":
        yield Place(game, "entry", str(seq)), own_hash
        yield Place(game, "entry", str(seq - 1)), body.get("prev")
        if "commitment" in body:
            yield Place(game, "secret"), body["commitment"]
        if "secret" in body:
            yield Place(game, "secret"), commitment(body["secret"])
            yield Place(game, "end"), own_hash
        match body.get("action"):
            case {"previous": {"game": str(game_before), "hash": its_end}}:
                yield Place(game_before, "end"), its_end
    elif kind == "refusal":
        yield Place(game, "entry", str(seq)), body.get("entry")
        yield Place(game, "refusal", f"{seat}-{body['n']}"), own_hash
    elif kind == "finding":
        yield Place(game, "finding", dispute), own_hash
        match body.get("about"):
            case {"seq": int(disputed)}:
                yield Place(game, "entry", f"{disputed:d}"), body["subject"]
            case {"refusal": n}:
                yield Place(game, "refusal", f"{seat}-{n}"), body["subject"]
    else:
        yield Place(game, "ruling", dispute), own_hash
        yield Place(game, "finding", dispute), body.get("finding")
        if "remedy_number" in body:
            yield Place(game, "remedy", str(body["remedy_number"])), own_hash


def _what_differs(place: Place) -> Text:
    if place.kind in ("entry", "end", "secret"):
        return message("the server signed a different entry here, so the log was rewritten")
    if place.kind == "refusal":
        return message("the server signed a different refusal under the same number")
    return message("the server signed a different finding or ruling under the same number")


def _proof(why: Text, one: Json, other: Json) -> Contradiction:
    proof = message(
        "{why}. These two statements contradict each other: {one} with the hash {one_hash}, "
        "and {other} with the hash {other_hash}",
        why=why,
        one=name_of(one),
        one_hash=one["hash"],
        other=name_of(other),
        other_hash=other["hash"],
    )
    return Contradiction(number_in(other, "seq"), proof)
