"""Opening, reading and closing disputes."""

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.routes.games import GAME
from huit.api.schemas import parameters
from huit.api.schemas.disputes import Dispute, DisputePage, Disputes, NewDispute, NewRuling
from huit.api.schemas.fields import nested
from huit.limits.costs import COSTLY
from huit.referee import disputes
from huit.referee.writing.idempotency import Answer

DISPUTE = f"{GAME}/disputes/{{dispute_id}}"


@Operation(
    "POST",
    f"{GAME}/disputes",
    permissions.OPEN_DISPUTE,
    Dispute,
    201,
    body=nested(NewDispute),
    examples={"entry": {"seq": 0, "note": "The deal was rigged."}, "refusal": {"refusal": 1}},
    cost=COSTLY,
)
def open_dispute(call: Call) -> Answer[disputes.ShownDispute]:
    """Dispute an entry, or one of your refusals.

    The answer holds a signed finding, worked out by replay. Play goes on. An arbiter may open one about any entry,
    with no complaint from a player.
    """
    return disputes.open_dispute(call.referee, call.ask, call.body)


@Operation("GET", f"{GAME}/disputes", permissions.FIND_DISPUTE, Disputes)
def list_game_disputes(call: Call) -> disputes.DisputeList:
    """List a game's disputes: a seat's own, or for an arbiter or its app all.

    Anyone gets those that have a remedy, without their notes. If there is none, it needs one of those
    credentials.
    """
    return disputes.disputes_of_game(call.referee, call.ask)


@Operation("GET", DISPUTE, permissions.FIND_DISPUTE, Dispute, query=parameters.DISPUTE)
def get_dispute(call: Call) -> disputes.ShownDispute:
    """Read a dispute, as its opener, an arbiter or the game's app.

    Anyone may read one that has a remedy, without its notes.
    """
    return disputes.read_dispute(call.referee, call.ask, call.given["dispute_id"], call.given["signature"])


@Operation(
    "POST",
    f"{DISPUTE}/ruling",
    permissions.ARBITRATE,
    Dispute,
    body=nested(NewRuling),
    examples={
        "rejected": {"decision": "rejected", "note": "The move was legal."},
        "void": {"decision": "upheld", "remedy": {"void": True}},
    },
)
def close_dispute(call: Call) -> Answer[disputes.ShownDispute]:
    """Close a dispute with a signed ruling, as an arbiter.

    The log does not change. A `remedy` changes a finished game's `result`, or in a match its `scores`, and the
    latest one stands. A `forfeit` is never taken back.
    """
    return disputes.close_dispute(call.referee, call.ask, call.given["dispute_id"], call.body)


@Operation("DELETE", f"{DISPUTE}/note", permissions.ERASE_NOTE, None, 204)
def erase_dispute_note(call: Call) -> None:
    """Erase a dispute's note. An arbiter erases the ruling's note too."""
    disputes.erase_note(call.referee, call.ask, call.given["dispute_id"])


@Operation(
    "GET",
    "/v1/disputes",
    permissions.LIST_DISPUTES,
    DisputePage,
    query=parameters.DISPUTE_PAGE,
    lists=(Dispute,),
    cost=COSTLY,
)
def list_disputes(call: Call) -> disputes.DisputePage:
    """List the disputes of an app's own games, or of all that an arbiter's key is for.

    An app gets no notes, and while the game goes on no finding, which shows a hand.
    """
    given = call.given
    return disputes.list_disputes(
        call.referee, call.ask.caller, given["status"] or "open", given["after"], given["limit"]
    )
