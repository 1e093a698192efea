"""Finding every English message: in the code, the pages and the bundled presets.

Babel's own extractors pass over a message that stands among the arguments of another, so these are ours.
"""

import ast
import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from huit import bundled

PACKAGE = Path(__file__).parents[1]

# Each function that marks a message, in Python or in a page's script, and the names of its first arguments.
_MARKERS = {
    "message": ("english",),
    "say": ("english",),
    "phrase": ("english",),
    "later": ("english",),
    "counted": ("english", "plural"),
    "in_context": ("context", "english"),
    "inContext": ("context", "english"),
}
_JS_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_JS_CALL = re.compile(rf"(?<![\w.])({'|'.join(_MARKERS)})\(\s*({_JS_STRING})(?:,\s*({_JS_STRING}))?")


class Found(NamedTuple):
    english: str
    plural: str | None = None
    context: str | None = None


def find_messages() -> Iterator[tuple[str, Found]]:
    """Each message, after the name of a file that has it."""
    for pattern, find in (("*.py", in_python), ("*.js", in_script), ("*.html", in_page)):
        for path in sorted(PACKAGE.rglob(pattern)):
            yield from ((path.relative_to(PACKAGE).as_posix(), found) for found in find(path.read_text("utf-8")))
    for path in sorted((bundled.SEEDS / "presets").glob("*.json")):
        if isinstance(title := json.loads(path.read_bytes()).get("title"), str):
            yield f"seeds/presets/{path.name}", Found(title)


def in_python(source: str) -> Iterator[Found]:
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call:
            case ast.Call(ast.Name(marker), [ast.JoinedStr(), *_]) if marker in _MARKERS:
                raise ValueError(f"{ast.unparse(call)} cannot be translated: give its facts as keywords")
            case ast.Call(ast.Name(marker), [ast.Constant(), *_]) if marker in _MARKERS:
                yield _found(marker, [ast.literal_eval(argument) for argument in call.args[: len(_MARKERS[marker])]])


def in_script(source: str) -> Iterator[Found]:
    for marker, *strings in _JS_CALL.findall(source):
        yield _found(marker, [ast.literal_eval(string) for string in strings if string])


def in_page(source: str) -> Iterator[Found]:
    page = _Page()
    page.feed(source)
    return map(Found, page.messages)


def _found(marker: str, strings: list[str]) -> Found:
    return Found(**dict(zip(_MARKERS[marker], strings, strict=False)))


class _Page(HTMLParser):
    """`data-say` marks an element's text, and `data-say-label` its `aria-label`."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []
        self._text_is_next = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self._text_is_next = "data-say" in attributes
        if "data-say-label" in attributes:
            self.messages.append(attributes["aria-label"] or "")

    def handle_data(self, data: str) -> None:
        if self._text_is_next:
            self.messages.append(data)
        self._text_is_next = False
