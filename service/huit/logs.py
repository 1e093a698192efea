"""Logs: one JSON object a line on standard error, or plain lines on a terminal."""

import io
import logging
import sys
import traceback
from collections.abc import MutableMapping
from typing import Any

import orjson
import structlog
from structlog.typing import Processor

from huit import times

LogLine = MutableMapping[str, Any]


def configure_logs() -> None:
    structlog.configure(
        processors=[*_SHARED, _renderer()],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )


def standard_formatter() -> logging.Formatter:
    """The same lines, for libraries that use `logging`."""
    strip = structlog.stdlib.ProcessorFormatter.remove_processors_meta
    return structlog.stdlib.ProcessorFormatter(foreign_pre_chain=_SHARED, processors=[strip, _renderer()])


def _stamp(logger: Any, method: str, line: LogLine) -> LogLine:
    line["timestamp"] = times.to_text(times.now())
    return line


def _without_values(logger: Any, method: str, line: LogLine) -> LogLine:
    """An exception's type and frames, but not its message, which may quote a row, a hand or a seed."""
    if info := line.pop("exc_info", None):
        error = info[1] if isinstance(info, tuple) else info if isinstance(info, BaseException) else sys.exception()
        line["error"] = type(error).__name__
        frames = traceback.extract_tb(error.__traceback__ if error else None)
        line["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return line


def _renderer() -> Processor:
    if sys.stderr.isatty():
        return structlog.dev.ConsoleRenderer(repr_native_str=True, pad_event_to=0)
    return lambda logger, method, line: orjson.dumps(line, default=str).decode()


_SHARED: list[Processor] = [structlog.processors.add_log_level, _stamp, _without_values]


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


def make_stderr_lossy() -> None:
    raw = _Lossy(sys.stderr.fileno(), "w", closefd=False)
    sys.stderr = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace", line_buffering=True)
