"""Every error that a caller can get, under its stable code."""

from typing import Any

from huit.rules.refusals import Refusal
from huit.text import Text, joined, message

STATUS_OF: dict[str, int] = {
    "bad_json": 400,
    "bad_request": 400,
    "token_required": 401,
    "bad_token": 401,
    "forbidden": 403,
    "bad_invite": 403,
    "not_found": 404,
    "game_not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    **{refusal.code: 409 for refusal in Refusal},
    "game_full": 409,
    "seat_has_no_token": 409,
    "too_many_replacements": 409,
    "too_many_disputes": 409,
    "dispute_closed": 409,
    "too_large": 413,
    "url_too_long": 414,
    "range_not_satisfiable": 416,
    "expectation_failed": 417,
    "invalid_request": 422,
    "idempotency_key_reused": 422,
    "rate_limited": 429,
    "too_many_streams": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "not_implemented": 501,
    "unavailable": 503,
}


class Problem(Exception):
    def __init__(self, code: str, detail: Text, **members: Any) -> None:
        super().__init__(f"{code}: {detail.en}")
        self.code = code
        self.status = STATUS_OF[code]
        self.detail = detail
        self.members = members
        self.replayed = False
        self.retry_after = 1


class Invalid(Problem):
    """A request that does not fit its schema, with what is wrong in each field."""

    def __init__(self, faults: list[tuple[str, Text]]) -> None:
        self.faults = faults[:20]
        fields_of: dict[Text, list[str]] = {}
        for field, text in self.faults:
            fields_of.setdefault(text, []).append(field)
        sentences = [
            message("{fields}: {why}.", fields=", ".join(fields), why=why) for why, fields in fields_of.items()
        ]
        super().__init__("invalid_request", joined(sentences))


def invalid(field: str, why: Text) -> Invalid:
    return Invalid([(field, why)])


def game_not_found() -> Problem:
    return Problem("game_not_found", message("There is no game with this id."))


def game_over() -> Problem:
    return Problem(Refusal.OVER.code, Refusal.OVER.template, rule=Refusal.OVER.rule)


def bad_token() -> Problem:
    return Problem(
        "bad_token", message("This token or key is not valid: it was mistyped, replaced or revoked, or it has expired.")
    )
