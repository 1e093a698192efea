"""The file that `huit export` writes. It appears whole or not at all, for its owner alone, and loses no game."""

import fcntl
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import click

from huit.record import exports
from huit.text import BadValue, printable


@contextmanager
def written_whole(output: str, is_stored: Callable[[str], bool]) -> Iterator[BinaryIO]:
    """`is_stored` says whether the store has the game of that id."""
    path = Path("/dev/stdout" if output == "-" else output)
    try:
        if output == "-" or path.is_fifo() or path.is_char_device():
            with path.open("ab") as stream:
                yield stream
            return
        if path.exists() and (why := _why_it_must_stay(path, is_stored)):
            raise click.ClickException(f"{printable(output)} {why}, so it is left as it is: name another file")
        unfinished = path.with_name(f"{path.name}.huit-part")
        with os.fdopen(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600), "wb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up, as after Ctrl-C
            try:
                file.truncate()  # an export that was killed leaves this behind
                yield file
                file.flush()
                os.fsync(file.fileno())
                unfinished.replace(path)
            except BaseException:
                unfinished.unlink(missing_ok=True)
                raise
    except BlockingIOError:
        raise click.ClickException(f"another export is writing {printable(output)}") from None
    except OSError as error:
        raise click.ClickException(f"{printable(output)} cannot be written: {error.strerror}") from None


def _why_it_must_stay(path: Path, is_stored: Callable[[str], bool]) -> str | None:
    """An earlier export may be the only copy of games that have been purged since."""
    with path.open("rb") as earlier, suppress(BadValue):  # of a damaged one, what can be read counts
        if earlier.peek() and not exports.is_export(earlier.peek()):
            return "exists and is no export"
        for line in exports.read_games(earlier):
            if line.record and not is_stored(line.record["game"]):
                return f"holds game {printable(line.record['game'][:64])}, which this store does not have"
    return None
