"""A standard error that drops what it cannot write, so that a full disk never turns a committed move into an error."""

import io
import sys
from typing import Any


class _Lossy(io.FileIO):
    _in_a_line = False  # the last byte written ended no line
    _dropped = False

    def write(self, data: Any) -> int:
        try:
            if self._dropped and self._in_a_line:
                super().write(b"\n")  # so that the line that was cut does not spoil the next
            written = super().write(data)
        except OSError:
            written = 0
        self._dropped = not written
        if written:
            self._in_a_line = data[written - 1] != ord("\n")
        return written or len(data)


def make_lossy() -> None:
    raw = _Lossy(sys.stderr.fileno(), "w", closefd=False)
    sys.stderr = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace", line_buffering=True)
