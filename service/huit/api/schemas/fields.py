"""The building blocks of the schemas. Each field knows both how to read a value and how to describe it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import marshmallow
import regex
from marshmallow import ValidationError, fields

from huit.record.terms import SCORING
from huit.rules.cards import RANKS, SUITS, parse_card, parse_suit
from huit.rules.deal import DIRECTION
from huit.rules.position import DIRECTIONS
from huit.rules.readers import Choice, ListOf, Part, Reader, Whole, as_list
from huit.rules.readers import flag as read_flag
from huit.text import BadValue, Text, message, quoted, verbatim

_NOT_AN_OBJECT = message("must be a JSON object")
# In place of marshmallow's own messages, under its keys for them.
_FIELD_ERRORS: dict[str, Any] = {"required": [message("is required")], "null": [message("may not be null")]}
_SCHEMA_ERRORS: dict[str, Any] = {"type": _NOT_AN_OBJECT, "unknown": message("is not a field here; check its spelling")}

_INVISIBLE = regex.compile(
    r"""
    (?P<kept>  # those that shape the characters beside them
        (?<=[\p{Joining_Type=D}\p{Joining_Type=R}]\p{Mn}*) (?: \u200d | \u200c (?=\p{L}) )  # in Persian, say
      | (?<=\p{Canonical_Combining_Class=Virama}) [\u200c\u200d]  # in the scripts of India
      | [\u200c\u200d] (?=\p{Canonical_Combining_Class=Virama})
      | (?<=\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f]?) \u200d (?=\p{Extended_Pictographic})  # one emoji
      | (?<=\p{Extended_Pictographic}|\p{Ideographic}) \p{Variation_Selector}
      | (?<=\p{Script=Mongolian}) [\u180b-\u180f]
      | \ufe0f (?=\u20e3)  # a keycap
      | (?<=\U0001f3f4) [\U000e0020-\U000e007e]{1,8} \U000e007f  # a region's flag
    )
    | \p{Default_Ignorable_Code_Point}
    """,
    regex.VERBOSE,
)
# Unicode does not call these ignorable, but they show nothing: separators, placeholders and blanks.
_BLANK = regex.compile(r"[\u2028\u2029\u2800\ufff9-\ufffc\U00013441\U00013442\U00016fe4\U0001d159\p{NChar}]")
_MORE_THAN_ACCENTS = regex.compile(r"[^\p{M}\s]")


class Schema(marshmallow.Schema):
    error_messages = _SCHEMA_ERRORS

    def load(self, data: Any, **options: Any) -> Any:
        # Many clients send null for a field that they leave out.
        if isinstance(data, dict) and None in data.values():
            data = {name: value for name, value in data.items() if value is not None or self._keeps_null(name)}
        return super().load(data, **options)

    def _keeps_null(self, name: str) -> bool:
        field = self.fields.get(name)
        return field is None or (field.required and field.allow_none)


class Sent(Schema):
    """Found only in requests, so the contract may say that it takes no other field."""


class Value(fields.Field[Any]):
    """Read by `read`, which raises BadValue. Described by `shape`, as a component if it has a `component` name."""

    def __init__(
        self, read: Reader, shape: Mapping[str, object], doc: str, component: str | None = None, **options: Any
    ):
        options.setdefault("required", "load_default" not in options)
        super().__init__(metadata={"description": doc} if doc else {}, error_messages=_FIELD_ERRORS, **options)
        self.read = read
        self.shape = dict(shape)
        self.component = component

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **options: Any) -> Any:
        try:
            return self.read(value)
        except BadValue as error:
            raise ValidationError({field: [error.text] for field in error.fields} or [error.text]) from None

    def _validate(self, value: Any) -> None:
        """`read` has done it."""


class OneOf(fields.Field[Any]):
    """A union of schemas, told apart by `type`."""

    def __init__(self, component: str, schemas: list[type[Schema]], doc: str, **options: Any) -> None:
        super().__init__(required=True, error_messages=_FIELD_ERRORS, **options)
        self.component = component
        self.doc = doc
        self.variants: dict[str, Schema] = {}
        for schema in (schema_class() for schema_class in schemas):
            kind = schema.fields["type"]
            assert isinstance(kind, Value)
            self.variants[str(kind.shape["const"])] = schema
        self._kinds = Choice(tuple(self.variants))

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **options: Any) -> Any:
        if not isinstance(value, dict):
            raise ValidationError([_NOT_AN_OBJECT])
        try:
            kind = self._kinds(value.get("type"))
        except BadValue as error:
            raise ValidationError({"type": [error.text]}) from None
        return self.variants[kind].load(value | {"type": kind})


class Several(fields.List[Any]):
    """A `least` above 1 is only described: the game's terms refuse too few seats, and say more about why."""

    def __init__(
        self, item: fields.Field[Any], doc: str = "", most: int | None = None, least: int = 0, **options: Any
    ) -> None:
        options.setdefault("required", True)
        described = {"description": doc, "maxItems": most, "minItems": least}
        metadata = {word: value for word, value in described.items() if value}
        super().__init__(item, metadata=metadata, error_messages=_FIELD_ERRORS, **options)
        self.most = most
        self.least = least

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **options: Any) -> Any:
        try:
            as_list(value, self.most, self.least)
        except BadValue as error:
            raise ValidationError([error.text]) from None
        return super()._deserialize(value, attr, data, **options)


def nested(schema: type[Schema], doc: str = "", **options: Any) -> fields.Nested:
    options.setdefault("required", True)
    return fields.Nested(schema, metadata={"description": doc} if doc else {}, error_messages=_FIELD_ERRORS, **options)


def kind(name: str) -> Value:
    return Value(str, {"type": "string", "const": name}, "")


def whole(bounds: Whole, doc: str = "", **options: Any) -> Value:
    return Value(bounds, {"type": "integer", "minimum": bounds.low, "maximum": bounds.high}, doc, **options)


def whole_or(word: str, bounds: Whole, doc: str, **options: Any) -> Value:
    def read(value: Any) -> int | str:
        if isinstance(value, str) and value.strip().lower() == word:
            return word
        try:
            return bounds(value)
        except BadValue as error:
            raise BadValue(message('{why}, or "{word}"', why=error.text, word=word)) from None

    return Value(read, {"anyOf": [whole(bounds).shape, {"type": "string", "const": word}]}, doc, **options)


def seconds(most: int, doc: str, **options: Any) -> Value:
    def read(value: Any) -> float:
        if type(value) not in (int, float) or not 0 <= value <= most:
            raise BadValue(message("must be a number of seconds from 0 to {most}", most=most))
        return float(value)

    return Value(read, {"type": "number", "minimum": 0, "maximum": most}, doc, **options)


def number(doc: str = "", **options: Any) -> Value:
    """A count or an index in an answer."""
    return Value(int, {"type": "integer", "minimum": 0}, doc, **options)


def flag(doc: str = "", **options: Any) -> Value:
    return Value(read_flag, {"type": "boolean"}, doc, **options)


def choice(component: str, words: tuple[str, ...], doc: str = "", **options: Any) -> Value:
    return Value(Choice(words), {"type": "string", "enum": list(words)}, doc, component, **options)


def card(doc: str = "", **options: Any) -> Value:
    shape = {
        "type": "string",
        "description": "Rank then suit letter, or JK.",
        "pattern": f"^(({'|'.join(RANKS)})[CDHS]|JK)$",
        "examples": ["8H", "10S", "JK"],
    }
    return Value(parse_card, shape, doc, "Card", **options)


def suit(doc: str = "", **options: Any) -> Value:
    return Value(parse_suit, {"type": "string", "enum": list(SUITS)}, doc, "Suit", **options)


def string(doc: str = "", **options: Any) -> Value:
    return Value(_read_string, {"type": "string"}, doc, **options)


def instant(doc: str = "", **options: Any) -> Value:
    # Not `format: date-time`: a client that parsed and rewrote it would break the hash of a receipt.
    shape = {"type": "string", "description": "RFC 3339, in UTC.", "examples": ["2026-12-25T10:00:00.123Z"]}
    return Value(str, shape, doc, "Instant", **options)


def table_of(component: str, values: Mapping[str, object], doc: str, **options: Any) -> Value:
    return Value(dict, {"type": "object", "description": doc, "additionalProperties": values}, "", component, **options)


def hexadecimal(most: int, doc: str, **options: Any) -> Value:
    pattern = f"[0-9a-fA-F]{{1,{most}}}"

    def read(value: Any) -> str:
        if not re.fullmatch(pattern, digits := _read_string(value)):
            raise BadValue(message("must be 1 to {most} hex digits", most=most))
        return digits.lower()

    return Value(read, {"type": "string", "pattern": f"^{pattern}$"}, doc, **options)


def words(most: int, doc: str, lines: bool = False, **options: Any) -> Value:
    """Text that a person wrote: one line of which something can be seen, or with `lines` anything up to the bound."""

    def read(value: Any) -> str:
        text = _read_string(value)
        if not lines and len(text) <= 4 * most:  # a longer one is refused unread
            text = visible(text)
        if not (text or lines):
            raise BadValue(message("must have a visible character"))
        return checked_text(text, most, lines)

    return Value(read, {"type": "string", "minLength": 0 if lines else 1, "maxLength": most}, doc, **options)


def checked_text(text: str, most: int, lines: bool = False) -> str:
    """Within its bound, and with no control character. With `lines`, it may be empty or span several."""
    if len(text) > most or not (text or lines):
        raise BadValue(message("must be 1 to {most} characters", most=most))
    for char in text:
        if unicodedata.category(char) == "Cc" and not (lines and char in "\r\n\t"):
            raise BadValue(message("holds the control character {char}", char=quoted(char)))
    return text


def in_query(bounds: Whole, doc: str, fractions: bool = False, **options: Any) -> Value:
    """A number in a URL or a header, where everything is text."""

    def read(typed: str) -> float:
        if fractions and re.fullmatch(r"[0-9]{0,9}\.[0-9]{0,20}[0-9]", typed) and float(typed) <= bounds.high:
            return float(typed)
        return bounds(int(typed) if re.fullmatch("-?[0-9]{1,18}", typed) else None)

    shape = {"type": "number" if fractions else "integer", "minimum": bounds.low, "maximum": bounds.high}
    return Value(read, shape, doc, **options)


def switch(doc: str) -> Value:
    """A flag in a URL, off unless it is given."""
    words = Choice(("true", "false", "1", "0"))
    return Value(lambda typed: words(typed) in ("true", "1"), {"type": "boolean"}, doc, load_default=False)


def require_one_of(sent: Mapping[str, object], *names: str) -> None:
    if sum(name in sent for name in names) != 1:
        raise ValidationError({name: [message("give exactly one of these")] for name in names})


def faults(messages: Any, path: str = "") -> Iterator[tuple[str, Text]]:
    """Each field's dotted path and what is wrong with it, from a ValidationError's messages."""
    if isinstance(messages, dict):
        for name, inner in messages.items():
            step = "" if name == marshmallow.exceptions.SCHEMA else quoted(str(name))[1:-1] or '""'
            yield from faults(inner, f"{path}.{step}" if path and step else path or step)
    elif isinstance(messages, list):
        for inner in messages:
            yield from faults(inner, path)
    else:
        yield path or "body", messages if isinstance(messages, Text) else verbatim(str(messages))


def _read_string(value: Any) -> str:
    if not isinstance(value, str):
        raise BadValue(message("must be a string"))
    return value.strip()


def visible(name: str) -> str:
    seen = _BLANK.sub(" ", _INVISIBLE.sub(r"\g<kept>", name)).strip()
    return seen if _MORE_THAN_ACCENTS.search(seen) else ""


def direction(**options: Any) -> Value:
    return choice("Direction", tuple(DIRECTIONS.values()), **options)


_FIELD_FOR: dict[Reader, Callable[..., Value]] = {
    parse_card: card,
    parse_suit: suit,
    read_flag: flag,
    DIRECTION: direction,
    SCORING: partial(choice, "Scoring", SCORING.words),
}


def schema_of(name: str, about: str, members: Mapping[str, Part | fields.Field[Any]]) -> type[Schema]:
    declared = {key: field_for(member) if isinstance(member, Part) else member for key, member in members.items()}
    return type(name, (Schema,), {"__doc__": about, **declared})


def field_for(part: Part) -> fields.Field[Any]:
    match part.read:
        case Whole() as bounds:
            return whole(bounds, part.about, required=part.required)
        case ListOf(read, most, least):
            return Several(field_for(Part(read, required=True)), part.about, most, least, required=part.required)
    return _FIELD_FOR[part.read](doc=part.about, required=part.required)
