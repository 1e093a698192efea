"""The file that `huit export` writes: JSON Lines, so that any number of games is read in the memory of one.

A first line names the format. Each game is a line, which is its record with one more member, `kept`. A last line counts
the games, which shows that the file is whole.

Released verifiers take no other line, and no other member in those two. So the seal of the whole file is in its games'
own seals: each names the one before it, and the last says that it is the last.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, Literal, NamedTuple, TypedDict

import orjson

from huit import jsontext
from huit.record import files
from huit.record.bodies import Secret
from huit.record.file_seal import BrokenSeal, seal_of
from huit.record.seal import Json, Signer
from huit.record.verify.statements import statements_beside_the_log
from huit.text import BadValue, Text, about, counted, filled, message, needs_a_later_huit, quoted

FORMAT = 1
FIRST_LINE = {"huit_export": FORMAT}
LOST_ITS_SEAL = message("its seal was taken off, or it is from another export")

_BEGINNING = re.compile(r'[\s\ufeff]*\{\s*"huit_export"')


Comparison = Literal["earlier", "same", "later"]  # a copy of a game, beside another


class GameLine(NamedTuple):
    """A game, or why the line holds none."""

    number: int
    record: Json | None
    why: Text | None = None
    lost_its_seal: bool = False  # it has none, though the games before it have


def write_games(file: BinaryIO, games: Iterable[tuple[Json, int]], signer: Signer) -> None:
    """Each is a record with its `kept`, and the instant before it was read."""
    file.write(orjson.dumps(FIRST_LINE) + b"\n")
    count, after, remaining = 0, None, iter(games)
    following = next(remaining, None)
    while following:
        (record, at), following = following, next(remaining, None)
        seal = seal_of(record, signer, at, {"after": after, "last": following is None})
        file.write(orjson.dumps({**record, "seal": seal}) + b"\n")
        count, after = count + 1, seal["hash"]
    file.write(orjson.dumps({"games": count}) + b"\n")
    file.flush()


def is_sealed_in_an_export(record: Json) -> bool:
    """For a record whose seal holds."""
    return "export" in record["seal"]["body"]


class _Order:
    """Follows one export's games, to tell whether they are the ones that its seals name."""

    def __init__(self) -> None:
        self.games = 0
        self._next_is_after: object = None  # the hash of a seal, if that seal says that more follows
        self._is_sealed = self._is_damaged = False
        self._out_of_place: int | None = None

    def add(self, line: GameLine) -> GameLine:
        self.games += 1
        if self._is_sealed and line.record and "seal" not in line.record:
            line = line._replace(lost_its_seal=True)
        self._is_damaged |= line.record is None or line.lost_its_seal
        match line.record:
            case {"seal": {"hash": own, "body": {"export": {"after": after, "last": is_last}}}}:
                fits = after == self._next_is_after and (after is None) == (self.games == 1)
                self._next_is_after, self._is_sealed = None if is_last else own, True
            case _:
                fits = not self._is_sealed
        self._out_of_place = self._out_of_place or (None if fits else line.number)
        return line

    def close(self, said: Any) -> None:
        """`said` is the number in its last line."""
        if type(said) is not int or said != self.games:
            why = message("its last line gives {said} as its number of games, but it has {found}")
            raise BadValue(filled(why, {"said": quoted(said), "found": self.games}))
        if self._is_damaged:
            return  # that line has been named, and nothing is known of its seal
        if self._out_of_place:
            why = message("by its seals, games before line {number} were dropped, added, swapped or unsealed")
            raise BrokenSeal(filled(why, {"number": self._out_of_place}))
        if self._next_is_after:
            raise BrokenSeal(message("by its seals, games were dropped from its end"))


def is_export(beginning: bytes) -> bool:
    return _BEGINNING.match(beginning[:200].decode(json.detect_encoding(beginning), "ignore")) is not None


def why_not_an_export(beginning: bytes) -> Text:
    if not beginning.strip():
        return message("it is empty")
    if beginning.startswith(jsontext.COMPRESSED):
        return message("it is compressed: unpack it first")
    if beginning.startswith((b"SQLite format", b"PGDMP")):
        return message("it is a database or its backup: restore it, then use `huit export` or `huit db copy`")
    return message("it was not written by `huit export`; a game's own record lacks part of what a server keeps")


def read_games(file: io.BufferedReader) -> Iterator[GameLine]:
    """Raises BadValue for a fault of the whole file, once every game before that has been given."""
    order, is_closed = _Order(), True
    for number, text in _lines(file):
        try:
            value = jsontext.parse(text.encode(errors="surrogateescape"))
            is_a_mark = isinstance(value, dict) and value.keys() in ({"huit_export"}, {"games"})
            line = None if is_a_mark else GameLine(number, files.as_record(value))
        except BadValue as error:
            if text.strip() == "{":
                raise BadValue(message("it was indented, but must have one game on each line: try `jq -c .`")) from None
            line = GameLine(number, None, about(message("line {number}", number=number), error.text))
        if line:
            is_closed = False
            yield order.add(line)
        elif "games" in value:
            order.close(value["games"])
            order, is_closed = _Order(), True  # another export may follow, as after `cat`
        elif not is_closed:
            break
        else:
            _check_format(value["huit_export"])
            is_closed = False
    if not is_closed:
        why = counted("it was cut short, after {count} game", "it was cut short, after {count} games", order.games)
        raise BadValue(why)


def _lines(file: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Those that are not blank, in whichever encoding the file was saved again."""
    text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="surrogateescape")
    number = 0
    try:
        while line := text.readline(files.MAX_BYTES):
            number += 1
            if len(line) == files.MAX_BYTES:
                raise BadValue(message("line {number} is longer than 32 MB", number=number))
            if line.strip():
                yield number, line
    except UnicodeError:
        raise BadValue(message("it cannot be read as text after line {number}", number=number)) from None
    except OSError as error:
        raise files.unreadable(error) from None
    finally:
        if not file.closed:
            text.detach()  # the file is the caller's to close


def _check_format(found: Any) -> None:
    if type(found) is not int or found != FORMAT:
        raise BadValue(needs_a_later_huit(message("it is an export of format {found}", found=quoted(found))))


def secret_in(record: Json) -> Json | None:
    """That of a game which has not ended."""
    match record:
        case {"kept": {"secret": dict(secret)}}:
            return secret
    return None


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
    server: str  # the id of the signing key of the server that wrote the file
    token_salts: list[str | None] | None
    moved: bool  # that server has frozen it, so that it can go on elsewhere
    left: str | None  # the id of the store in which it is frozen
    journeys: int  # how often it has been moved, with this time


def compare(ours: Json, theirs: Json) -> Comparison:
    """Raises BadValue if neither copy of a game holds all of the other. Names and notes may have been erased."""
    for seq, (our, their) in enumerate(zip(ours["entries"], theirs["entries"], strict=False)):
        if our != their:
            raise BadValue(message("it differs from the game that is here, from entry {seq} on", seq=seq))
    our_own, their_own = (
        {json.dumps(one, sort_keys=True) for one in statements_beside_the_log(record)} for record in (ours, theirs)
    )
    adds = len(theirs["entries"]) > len(ours["entries"]) or not their_own <= our_own
    lacks = len(theirs["entries"]) < len(ours["entries"]) or not their_own >= our_own
    if adds and lacks:
        raise BadValue(message("it differs from the game that is here, in its refusals or its disputes"))
    return "later" if adds else "earlier" if lacks else "same"
