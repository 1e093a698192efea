"""An entry as it is stored. Logs are most of a store, so each entry is compressed, to under half its size."""

import zlib
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import LargeBinary, cast

from huit.storage.tables import entries

CHECKPOINT_EVERY = 32  # entries

# What most entries say, for the compressor to refer to. No stored entry can be read without it: never change it.
_COMMON = (
    b'"proof":{"seen":,"signature":"{"seat":0,"type":"passed"},"suit":"diamonds""suit":"spades""suit":"clubs"'
    b'"type":"draw"},"actor":"bot","events":[{"count":1,"seat":1,"type":"drew"},'
    b'{"body":{"action":{"card":"","type":"play"},"actor":"player","at":"2027-01-01T00:00:00.000Z",'
    b'"events":[{"card":"","seat":0,"suit":"hearts","type":"played"},{"seat":1,"type":"turn_began"}],'
    b'"format":1,"game":"","key":"","prev":"","seat":0,"seq":},"hash":"","signature":""}'
)
_WINDOW_BITS, _MEMORY = 11, 4  # small, since setting up a compressor would cost more than using it

PACKED = cast(entries.c.sealed, LargeBinary)  # SQLite has an older row as text


class LogEntry(NamedTuple):
    seq: int
    sealed: str  # the JSON of its body, hash and signature: the same for every reader
    private: str | None  # JSON: each seat's number to the cards that it received
    checkpoint: str | None = None  # now and then, a snapshot of the game after it. A read of the log leaves it out


def entry_row(game_id: str, entry: LogEntry) -> dict[str, Any]:
    return {**entry._asdict(), "game_id": game_id, "sealed": packed(entry.sealed)}


def packed(sealed: str) -> bytes:
    packer = zlib.compressobj(wbits=_WINDOW_BITS, memLevel=_MEMORY, zdict=_COMMON)
    return packer.compress(sealed.encode()) + packer.flush()


def unpacked(stored: bytes) -> str:
    """A row from before schema 0009 is plain. One that is damaged fails where it is used, and not among many here."""
    with suppress(zlib.error):
        stored = zlib.decompressobj(_WINDOW_BITS, _COMMON).decompress(stored)
    return stored.decode("utf-8", "surrogateescape")
