"""What a URL or a header may carry."""

from functools import partial
from typing import Any, TypedDict

from huit import times
from huit.api.schemas.disputes import dispute_status
from huit.api.schemas.fields import Value, choice, in_query, string, switch, words
from huit.api.schemas.games import MAX_METADATA_BYTES, player, status
from huit.api.schemas.log import SEQ
from huit.rules.position import SEAT
from huit.rules.readers import Whole
from huit.text import LANGUAGES, Language

MAX_LOG_PAGE = 1000
MAX_WAIT_SECONDS = 60

Parameters = dict[str, Value]


class Given(TypedDict):
    """Every parameter, as it is read. A call has only those of its own path and query."""

    game_id: str
    dispute_id: str
    name: str
    seat: int | None
    seq: int
    after: Any  # an entry's seq, or a page's cursor
    limit: int
    wait: float
    rewinds: bool
    ticket: str | None
    signature: str | None
    lang: Language | None
    status: Any  # a game's, or a dispute's
    player: str | None
    on_turn: bool
    search: str | None
    since: int | None
    until: int | None
    view: bool


def _moment(doc: str, end_of_day: bool) -> Value:
    read = partial(times.from_typed, end_of_day=end_of_day)
    return Value(read, {"type": "string", "examples": ["2026-12-25", "2026-12-25T10:00:00Z"]}, doc, required=False)


IN_PATH: Parameters = {
    "game_id": Value(str.lower, {"type": "string"}, "The game's id."),
    "dispute_id": string("The dispute's id, such as `0-1`."),
    "name": string("A preset's name."),
    "seat": in_query(SEAT, "A seat's number."),
    "seq": in_query(SEQ, "An entry's number."),
}

SIDE: Parameters = {
    "seat": in_query(
        SEAT,
        "Whose side to see. By default the token's own. Another needs an arbiter's key until the game has ended.",
        required=False,
    )
}
AFTER_ENTRY = in_query(Whole(-1, SEQ.high), "Begin after this entry. By default, at entry 0.", required=False)
LAST_EVENT_ID = in_query(Whole(-1, SEQ.high), "The seq of the last entry received. Wins over `after`.", required=False)
LOG: Parameters = SIDE | {
    "after": AFTER_ENTRY,
    "limit": in_query(Whole(1, MAX_LOG_PAGE), "The most entries to give.", load_default=MAX_LOG_PAGE),
    "wait": in_query(Whole(0, MAX_WAIT_SECONDS), "Seconds to wait for an entry.", fractions=True, load_default=0),
    "rewinds": switch("If `after` is past the log's end, answer at once and do not wait."),
}
STREAM: Parameters = SIDE | {
    "after": AFTER_ENTRY,
    "ticket": string("From `createStreamTicket`, for a client that cannot send a header.", required=False),
    "rewinds": switch(
        "For a client that cannot read `Rewound-To`: tell it the same in an event named `rewound`, whose `data` is "
        '`{"rewound_to": SEQ}`.'
    ),
    "view": switch("Follow each batch of entries with an event named `view`, whose `data` is the reader's `Game`."),
}
DISPUTE: Parameters = {
    "signature": string(
        "That of its finding, in place of a credential: for an opener who no longer has the seat. The answer then has "
        "the ruling, but no finding and no notes.",
        required=False,
    )
}
LANGUAGE: Parameters = {"lang": choice("Language", LANGUAGES, "Overrides `Accept-Language`.", required=False)}

_PAGE: Parameters = {
    "after": string("The `next` of the page before.", required=False),
    "limit": in_query(Whole(1, 200), "The size of a page.", load_default=50),
}
GAME_PAGE: Parameters = _PAGE | {
    "status": status(doc="Only games in this state.", required=False),
    "player": player("Only games in which this player holds a seat, or held it at the end."),
    "on_turn": switch("Only games in which it is that player's turn, or in which a match awaits them."),
    "search": words(
        MAX_METADATA_BYTES,
        "Only games whose id begins with these 6 or more characters, or in which a name or a value of the metadata "
        "has a word that begins so. Case and accents do not count.",
        required=False,
    ),
    "since": _moment("Only games whose last entry is not before this date or instant.", end_of_day=False),
    "until": _moment("Only games whose last entry is not after this date or instant.", end_of_day=True),
}
FEED: Parameters = {
    "after": string(
        "The `next` of the page before, or `now` for only a cursor. By default, begin at the oldest event.",
        required=False,
    ),
    "limit": in_query(Whole(1, MAX_LOG_PAGE), "The most events to give.", load_default=100),
    "wait": in_query(Whole(0, MAX_WAIT_SECONDS), "Seconds to wait for an event.", fractions=True, load_default=0),
}
DISPUTE_PAGE: Parameters = _PAGE | {"status": dispute_status(doc="`open` by default.", required=False)}

IDEMPOTENCY_KEY = Value(
    str,
    {"type": "string", "minLength": 1, "maxLength": 255, "pattern": "^[ -~]+$"},
    "A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text will do.",
    required=False,
)
