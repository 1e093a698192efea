"""The seal on a file: a signed statement of all else that the file holds, and of when it was made.

Entries prove the moves. Only this proves the names, and that no ruling, deal or game was taken out.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from huit import times
from huit.record.bodies import FileFacts, PlaceInExport, Sealed
from huit.record.seal import Json, Signer, canonical, digest, key_id
from huit.record.verify.server_keys import Trust
from huit.text import BadValue, Text, about, listed, message, quoted, verbatim


class BrokenSeal(BadValue):
    """A file's seal does not hold, or the file differs from it."""


class FileSeal(NamedTuple):
    """One that holds, and that its file matches."""

    at: str
    key: str
    is_trusted: bool  # false if keys are pinned and this is not one of them, as after a rotation


def seal_of(
    file: Mapping[str, object], signer: Signer, at: int, place: PlaceInExport | None = None
) -> Sealed[FileFacts]:
    """`at` is from before the file was read, so that it has all that was stored by then."""
    facts: FileFacts = {
        "at": times.to_text(at),
        "parts": {name: digest(canonical(part)) for name, part in file.items()},
    }
    return signer.seal("file", {**facts, "export": place} if place else facts)


def check_seal(file: Json, keys_in_file: Iterable[Any], pinned_keys: Sequence[str]) -> FileSeal | None:
    """None if it has none. Raises BrokenSeal."""
    if "seal" not in file:
        return None
    try:
        # A key that is not pinned vouches for nothing. But it is no fault, since anyone could take the seal off.
        body = Trust([*pinned_keys, *keys_in_file], pinned=False).open("file", file["seal"])
        if len(file["seal"]) > 3 or times.from_text(body.get("at")) is None or not isinstance(body.get("parts"), dict):
            raise BadValue(message("it is not in the form of a seal"))
    except BadValue as error:
        raise BrokenSeal(about(message("the file's seal"), error.text)) from None
    found = {name: _hash_of(part) for name, part in file.items() if name != "seal"}
    if changed := [name for name in found | body["parts"] if found.get(name) != body["parts"].get(name, "")]:
        parts = listed([_part_in_words(name) for name in changed[:5]])
        raise BrokenSeal(message("the file was edited after it was sealed, in {parts}", parts=parts))
    return FileSeal(body["at"], body["key"], not pinned_keys or body["key"] in map(key_id, pinned_keys))


def _hash_of(part: Any) -> str | None:
    try:
        return digest(canonical(part))
    except TypeError:  # a number out of range
        return None


def _part_in_words(name: str) -> Text:
    return message('"disputes" (with their rulings and notes)') if name == "disputes" else verbatim(quoted(name))
