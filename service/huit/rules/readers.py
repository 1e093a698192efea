"""Readers of JSON that nobody has checked yet. Each returns a value in its canonical form, or raises BadValue."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from huit.text import BadValue, message, quoted

Reader = Callable[[Any], Any]


@dataclass(frozen=True)
class Whole:
    low: int
    high: int

    def __call__(self, value: Any) -> int:
        if type(value) is not int or not self.low <= value <= self.high:
            raise BadValue(message("must be a whole number from {low} to {high}", low=self.low, high=self.high))
        return value


@dataclass(frozen=True)
class Choice:
    words: tuple[str, ...]

    def __call__(self, value: Any) -> str:
        word = str(value).strip().lower().replace("-", "_") if type(value) in (str, int) else None
        if word is None or word not in self.words:
            raise BadValue(message("must be one of {words}", words=", ".join(self.words)))
        return word


@dataclass(frozen=True)
class OrNull:
    read: Reader

    def __call__(self, value: Any) -> Any:
        return None if value is None else self.read(value)


@dataclass(frozen=True)
class ListOf:
    read: Reader
    most: int | None = None
    least: Literal[0, 1] = 0

    def __call__(self, value: Any) -> list[Any]:
        return [self.read(item) for item in as_list(value, self.most, self.least)]


class Part(NamedTuple):
    """A member of an object that both the log and the API read. The API's schema is made from it."""

    read: Reader
    about: str = ""  # for the contract
    required: bool = False


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise BadValue(message("must be true or false"))
    return value


def text_matching(pattern: str) -> Callable[[Any], str]:
    def read_text(value: Any) -> str:
        if not isinstance(value, str) or not re.fullmatch(pattern, value):
            raise BadValue(message("must match {pattern}", pattern=pattern))
        return value

    return read_text


def with_all_of(**readers: Reader) -> Reader:
    return lambda value: read_fields(readers, value, required=tuple(readers))


def read_parts(parts: Mapping[str, Part], value: Any, also_required: tuple[str, ...] = ()) -> Any:
    required = tuple(name for name, part in parts.items() if part.required or name in also_required)
    return read_fields({name: part.read for name, part in parts.items()}, value, required)


def read_fields(readers: Mapping[str, Reader], value: Any, required: tuple[str, ...] = ()) -> dict[str, Any]:
    """Read an object's members, each with its own reader. An unknown member is an error."""
    members = as_object(value)
    for name in members:
        if name not in readers:
            raise BadValue(message("is unknown; choose from {known}", known=", ".join(readers)), quoted(name)[1:-1])
    if missing := [name for name in required if name not in members]:
        raise BadValue(message("is required"), *missing)
    return {name: read_field(name, read, members[name]) for name, read in readers.items() if name in members}


def read_field(name: str, read: Reader, value: Any) -> Any:
    try:
        return read(value)
    except BadValue as error:
        raise error.under(name) from None


def as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadValue(message("must be an object"))
    return value


def as_list(value: Any, most: int | None, least: int = 0) -> list[Any]:
    if not isinstance(value, list):
        raise BadValue(message("must be a list"))
    if most and len(value) > most:
        raise BadValue(message("has more than {most} items", most=most))
    if least and not value:
        raise BadValue(message("may not be empty"))
    return value
