"""An app's feed, and its notes on its games."""

from functools import partial

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.routes.games import GAME
from huit.api.schemas import parameters
from huit.api.schemas.feed import DisputeClosed, EntryEvent, FeedPage
from huit.referee import erasing, feeds


@Operation(
    "GET",
    "/v1/events",
    permissions.READ_FEED,
    FeedPage,
    query=parameters.FEED,
    lists=(EntryEvent, DisputeClosed),
    errors=(410,),
)
def list_events(call: Call) -> feeds.ShownFeedPage:
    """Read every entry and dispute of an app's games, or wait for the next.

    A reader that follows `next` gets each event once, in order within a game, through any instance. Events are kept
    for 30 days, or until their game is purged. If any that follow a cursor are gone, it gets 410 `cursor_expired`.
    A webhook gets the same events, as the `data` of a signed POST.
    """
    app, given = call.ask.caller, call.given
    with call.referee.watcher.waiting() as waiter:
        wait = feeds.Patience(given["wait"], waiter, partial(call.holding, waiter, app, of_feed=True))
        return feeds.read_feed(call.referee, call.ask, given["after"], given["limit"], wait)


@Operation("DELETE", f"{GAME}/metadata", permissions.SEE_APP_DATA, None, 204)
def erase_metadata(call: Call) -> None:
    """Erase a game's metadata, as its app or an arbiter."""
    erasing.erase_metadata(call.referee, call.ask)
