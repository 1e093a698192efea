"""Reading the answers that a player kept, for the signed statements in them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from huit import jsontext
from huit.record.seal import Json
from huit.text import BadValue, message

_OF_A_RECORD = {"format", "keys", "deals", "seal"}  # no answer but a record has both one of these and a statement


class Answers(NamedTuple):
    statements: list[Json]  # in the file's order, with any repeats
    broken_lines: list[int]  # where an answer begins that cannot be read, as when a crash cut it short
    are_records: bool  # every statement came in a record, and none in another answer


def read_answers(data: bytes) -> Answers:
    """Bare, in a list, one to a line, or among other text such as HTTP's headers. Raises BadValue."""
    objects, broken_lines = jsontext.objects_in(data)
    found = [(answer, statements) for answer in objects if (statements := list(statements_in(answer)))]
    if not found:
        raise BadValue(message("it holds no entry, refusal, finding or ruling"))
    are_records = all(answer.keys() & _OF_A_RECORD for answer, _ in found)
    return Answers([one for _, statements in found for one in statements], broken_lines, are_records)


def parse_receipts(data: bytes) -> list[Json]:
    """A broken answer is refused here, or it would seem to have been held against the record."""
    answers = read_answers(data)
    if answers.broken_lines:
        raise BadValue(message("the answer at line {line} is broken, or was cut short", line=answers.broken_lines[0]))
    return answers.statements


def statements_in(value: Any) -> Iterator[Json]:
    if isinstance(value, dict) and isinstance(value.get("body"), dict) and value.keys() & {"hash", "signature"}:
        if "parts" not in value["body"]:  # a file's seal is of no use without its file
            yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from statements_in(part)
