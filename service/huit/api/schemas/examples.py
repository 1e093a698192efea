"""Answers to show in the contract, all from one sandbox game. A test holds each against its schema."""

_GAME_ID = "e6e7db028600e1c3d910c8ba"
_SEAT = {
    "kind": "named",
    "open": False,
    "vacant": False,
    "bot": None,
    "public_key": None,
    "said_carte": False,
    "resigned": False,
    "timeouts": 0,
}
_SIGNED = {"format": 1, "key": "8d546f35165b871e", "game": _GAME_ID}
_FIRST_HASH = "cc6bfdb809af6a383595e4e9b22e0cc22bfa46b549a68a21262fec800e2cf78a"

_VIEW = {
    "id": _GAME_ID,
    "status": "playing",
    "sandbox": True,
    "preset": "base",
    "dealer": 1,
    "turn_seconds": None,
    "max_timeouts": 3,
    "deadline": None,
    "seq": 0,
    "ply": 0,
    "seats": [{"seat": 0, "name": "North", "cards": 3, **_SEAT}, {"seat": 1, "name": "South", "cards": 2, **_SEAT}],
    "turn": 0,
    "direction": "clockwise",
    "top_card": "5H",
    "suit": "hearts",
    "pending_draw": 0,
    "pending_skip": False,
    "stock": 2,
    "discard": 1,
    "winners": [],
    "points": None,
    "bot_seconds": 0,
    "result": None,
    "match": None,
    "previous": None,
    "next": None,
    "created_at": "2026-12-25T08:55:53.201Z",
    "updated_at": "2026-12-25T08:55:53.201Z",
    "house_rules": False,
}
_YOU = {"seat": 0, "hand": ["9C", "2H", "KS"], "legal_actions": [{"type": "play", "card": "2H"}, {"type": "draw"}]}

ENTRY = {
    "body": {
        **_SIGNED,
        "at": "2026-12-25T08:55:53.235Z",
        "seq": 1,
        "prev": _FIRST_HASH,
        "actor": "player",
        "seat": 0,
        "action": {"type": "draw"},
        "events": [{"type": "drew", "seat": 0, "count": 1}],
    },
    "hash": "370dbe06e438ddfc2984d94ddd9ad3c798c35273ba28d6845b13de5f813491d6",
    "signature": "a500c8efd02665664f62a0abc1ba68ac9b01363a1c977e5de0567b80eb094e4f"
    "1253d983ba7b1648b01f4c847a3716b426c3c394e9e488b9ecb674982ca6b804",
    "private": {"cards": ["QD"]},
}
_RECEIPT = {
    "body": {
        **_SIGNED,
        "at": "2026-12-25T08:55:53.220Z",
        "seat": 0,
        "n": 1,
        "seq": 0,
        "entry": _FIRST_HASH,
        "action": {"type": "play", "card": "KS"},
        "code": "card_not_playable",
    },
    "hash": "c9b3f8e8a6d782405d9e328377f30e05350d61606695fee0958d0089a3b92d0f",
    "signature": "04161c5a61bf73d2c6e0aa2b480ae9b7e0ca8e17504e5d3d2cd9937f4917c9f0"
    "31882ff1d48df374d7c6a020e4c5d68146102f97fa15ffd16e309dbe20aa4b01",
}

OF_SCHEMA: dict[str, object] = {"Game": _VIEW, "SeatGame": _VIEW | {"you": _YOU}, "Entry": ENTRY, "Refusal": _RECEIPT}

# Less `type`, `title` and `status`, which follow from the status.
OF_ERROR: dict[int, dict[str, object]] = {
    400: {"code": "bad_json", "detail": "The body is empty: it must be JSON."},
    401: {"code": "token_required", "detail": "This needs a seat's token. Send it as Authorization: Bearer."},
    403: {"code": "forbidden", "detail": "This token is for another game."},
    404: {"code": "game_not_found", "detail": "There is no game with this id."},
    408: {"code": "request_timeout", "detail": "The body did not arrive within 10 seconds."},
    409: {
        "code": "card_not_playable",
        "detail": "KS has neither the suit to follow (hearts) nor the rank of 5H.",
        "rule": "II.A",
        "receipt": _RECEIPT,
    },
    410: {"code": "cursor_expired", "detail": "Events after this cursor have expired."},
    413: {"code": "too_large", "detail": "The body is larger than 64 KiB."},
    414: {"code": "url_too_long", "detail": "The URL is too long."},
    417: {"code": "expectation_failed", "detail": "The only Expect header that is known is 100-continue."},
    422: {
        "code": "invalid_request",
        "detail": "card: is required.",
        "errors": [{"field": "card", "detail": "is required"}],
    },
    429: {"code": "rate_limited", "detail": "Too many requests: slow down."},
    431: {"code": "headers_too_large", "detail": "The headers are too long, or too many."},
    500: {"code": "internal_error", "detail": "The server failed."},
    501: {"code": "not_implemented", "detail": "The only Transfer-Encoding that is known is chunked."},
    503: {"code": "unavailable", "detail": "The database is out of reach, full or busy."},
}
