"""From whatever a caller has, a path or JSON in any form, to what the check concludes."""

import io
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import IO, Any

from huit.library.exports import check_export
from huit.library.summaries import Checked, Conclusion, Known, check, line_of, summary_of
from huit.record import exports, files
from huit.record.verify import Report
from huit.text import BadValue, Language, message

# JSON: parsed already, as text or bytes, in an open file, or in the file at this path.
Document = Mapping[str, Any] | list[Any] | str | bytes | IO[Any] | PathLike[str]
Watch = Callable[[io.BufferedReader], Iterator[exports.Line]]  # reads an export's games, perhaps showing progress


def conclude(
    name: str, document: Document, known: Known, language: Language, watch: Watch = exports.read_games
) -> Conclusion:
    """Of a game, a match or an export. Raises BadValue if a receipt is itself not genuine."""
    with ExitStack() as held:
        try:
            content = _content(document, held)
        except BadValue as error:
            checked = Checked(Report("not_a_record", error.text))
        else:
            if not isinstance(content, bytes):
                return check_export(name, watch(content), known, language)
            checked = read_and_check(content, known)
    summary = summary_of(name, checked, known, language)
    return Conclusion(summary, line_of(summary, checked, language), checked.games)


def read_and_check(document: Document, known: Known) -> Checked:
    """Of a game or a match. Raises BadValue if a receipt is itself not genuine."""
    try:
        with ExitStack() as held:
            content = _content(document, held)
        if not isinstance(content, bytes):
            raise BadValue(message("it is an export: each of its lines but the first and the last is a game's record"))
        parsed = files.parse_record_or_match(content)
    except BadValue as error:
        return Checked(Report("not_a_record", error.text))
    return check(parsed, known)


def bytes_of(document: Document) -> bytes:
    return files.read_bytes(path) if (path := path_in(document)) else files.within_bounds(_written_out(document))


def path_in(document: Document) -> Path | None:
    if isinstance(document, str):
        is_content = document.lstrip("\ufeff \t\r\n")[:1] in ("{", "[", "<", "")
        return Path(document) if document.isprintable() and not is_content else None
    return Path(document) if isinstance(document, PathLike) else None


def _content(document: Document, held: ExitStack) -> bytes | io.BufferedReader:
    """An export is left to be read line by line."""
    if path := path_in(document):
        file = held.enter_context(files.opened(path))
        return file if exports.is_export(files.beginning_of(file)) else files.read_all(file)
    data = _written_out(document)
    return io.BufferedReader(io.BytesIO(data)) if exports.is_export(data) else files.within_bounds(data)


def _written_out(document: Any) -> bytes:
    """What was parsed is written out again, so that it meets every check that a file does."""
    if hasattr(document, "read"):
        document = document.read()
    if isinstance(document, bytes | bytearray):
        return bytes(document)
    try:
        return (document if isinstance(document, str) else json.dumps(document, separators=(",", ":"))).encode()
    except (TypeError, ValueError, RecursionError):
        raise BadValue(message("it holds something that JSON cannot")) from None
