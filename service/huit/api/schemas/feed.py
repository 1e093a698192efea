"""An app's feed of events."""

from huit.api.schemas.fields import OneOf, Schema, Several, flag, instant, kind, nested, number, string
from huit.api.schemas.games import GameResult, metadata
from huit.api.schemas.log import Entry
from huit.api.schemas.matches import match_status


class _OfGame(Schema):
    id = string("Unique, and the same each time that the event is given.")
    game = string()
    metadata = metadata("The game's.")


class PlayerOnTurn(Schema):
    seat = number()
    player = string("Null if the app gave none, and once erased.", allow_none=True)
    deadline = instant("When their time is up. Null if nothing limits it.", allow_none=True)


class MatchNews(Schema):
    """The score sheet's, as they stood when the deal ended."""

    status = match_status()
    totals = Several(number())
    winners = Several(number())


class EntryEvent(_OfGame):
    """An entry, as a spectator sees it."""

    type = kind("entry")
    entry = nested(Entry)
    turn = nested(PlayerOnTurn, "Null unless the entry begins a person's turn, or a wait for them.", allow_none=True)
    match = nested(MatchNews, "With the entry that ends a deal of a match.", required=False)


class AwaitedEvent(_OfGame):
    """A match waits for one more person than the one whom the event before names."""

    type = kind("awaited")
    entry = nested(Entry, "The same as that of the event before.")
    turn = nested(PlayerOnTurn)


class DisputeOpened(_OfGame):
    type = kind("dispute_opened")
    dispute = string("Its id.")


class DisputeClosed(DisputeOpened):
    type = kind("dispute_closed")
    result = nested(GameResult, "The game's, with this ruling. Null if the game had not ended.", allow_none=True)


def feed_event() -> OneOf:
    kinds: list[type[Schema]] = [EntryEvent, DisputeOpened, DisputeClosed, AwaitedEvent]
    return OneOf("FeedEvent", kinds, "Something that happened in an app's game.")


class FeedPage(Schema):
    events = Several(feed_event(), "In order within each game.")
    cursors = Several(string(), "For each event, the cursor after it. Absent if there is none.", required=False)
    next = string("Give it as `after`, even if the page is empty.")
    has_more = flag("More events are waiting already.")
    unreadable = Several(string(), "Games that are damaged in the store, whose events are left out.", required=False)
