"""The file that `huit export` writes. It appears whole or not at all, and replaces no game's only copy."""

import fcntl
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import click

from huit import disk
from huit.record import export_file
from huit.record.seal import Json
from huit.text import BadValue, printable

_PACKED = (".gz", ".tgz", ".zip", ".xz", ".zst", ".bz2", ".7z")

WhyNeeded = Callable[[Json], str | None]  # given a game of an earlier export; None if that copy may go


@contextmanager
def written_whole(output: str, why_needed: WhyNeeded) -> Iterator[BinaryIO]:
    path = Path("/dev/stdout" if output == "-" else output)
    if path.suffix.lower() in _PACKED:
        raise click.ClickException(
            f"an export is plain text, so it cannot be named {printable(path.suffix)}: "
            "to compress it, use `--output - | gzip > FILE.gz`"
        )
    try:
        if output == "-" or path.is_fifo() or path.is_char_device():
            with path.open("ab") as stream:
                yield stream
            return
        if path.exists() and (why := _why_it_must_stay(path, why_needed)):
            raise click.ClickException(f"{printable(output)} {why}, so nothing has been done: name another file")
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
        disk.sync(path.parent)  # or a power cut could bring the old file back, once its games are purged
    except BlockingIOError:
        raise click.ClickException(f"another export is writing {printable(output)}") from None
    except OSError as error:
        raise click.ClickException(f"{printable(output)} cannot be written: {error.strerror}") from None


def _why_it_must_stay(path: Path, why_needed: WhyNeeded) -> str | None:
    """An earlier export may be the only copy of what has since been purged, or lost in a restore."""
    with path.open("rb") as earlier, suppress(BadValue):  # of a damaged one, what can be read counts
        if earlier.peek() and not export_file.is_export(earlier.peek()):
            return "exists and is no export"
        for line in export_file.read_games(earlier):
            if line.record and (why := why_needed(line.record)):
                return f"holds game {printable(line.record['game'][:64])}, {why}"
    return None
