"""Disputes: a seat or an arbiter opens one and gets a finding at once, an arbiter rules on it, and some may read it."""

import hmac
from typing import NotRequired, TypedDict, cast

import orjson

from huit import times
from huit.access import permissions
from huit.access.credentials import Caller
from huit.access.permissions import Case, may, require
from huit.problems import Problem, invalid, invalid_fields
from huit.record.bodies import About, DatedFinding, Remedy, RulingDecision, RulingFacts, Sealed
from huit.record.findings import finding_facts, finding_format
from huit.record.game import Game
from huit.record.matches import standing_after
from huit.record.remedies import after_remedy, check_fits, read_remedy, result_of, ruling_format
from huit.record.seal import Json
from huit.referee.games import require_finished
from huit.referee.next_games import carry_out_ruled_forfeits
from huit.referee.paging import PageEnd, Small, page, read_cursor
from huit.referee.referee import Ask, Referee
from huit.referee.writing.drafts import next_instant
from huit.referee.writing.idempotency import Answer, Handled, Keyed, keyed, once, recall
from huit.rules.readers import read_field
from huit.storage.disputes import ARBITERS, Dispute, DisputeStatus, id_of_dispute, read_dispute_id
from huit.storage.feeds import News
from huit.storage.kept_requests import Disputed
from huit.storage.locked_game import REMEDIES_TALLY, LockedGame, disputes_tally
from huit.storage.saved_game import SavedGame, as_text
from huit.text import BadValue, message

MAX_DISPUTES = 10  # for each person who holds a seat
MAX_OF_A_SEAT = 99  # however often it changes hands, and of the arbiters together


class ShownDispute(TypedDict):
    id: str
    game: str
    seat: int  # whose side the finding shows
    status: DisputeStatus
    opened_at: str
    note: str | None
    finding: Sealed[DatedFinding] | None  # None for a reader who may not see its hand
    ruling: Sealed[RulingFacts] | None
    ruling_note: str | None
    opener: NotRequired[str]


class DisputeList(TypedDict):
    disputes: list[ShownDispute]


class DisputePage(PageEnd):
    disputes: list[orjson.Fragment]


def read_dispute(referee: Referee, ask: Ask, dispute_id: str, signature: str | None) -> ShownDispute:
    if signature:
        game = referee.load(ask.as_spectator_of(ask.game_id)).game
        return _as_read_with_its_finding(_stored(referee, game, dispute_id), signature)
    game = referee.load(ask).game
    if ask.caller.role == "app":
        return _as_read_by_app(_whole_dispute(referee, ask, game, dispute_id), game.ended)
    if (found := _stored(referee, game, dispute_id)) and (shown := _as_read_by(ask.caller, game, found)):
        return shown
    as_its_opener = ask._replace(needs=permissions.READ_DISPUTE)
    return _show_dispute(_whole_dispute(referee, as_its_opener, game, dispute_id))  # which says why not


def disputes_of_game(referee: Referee, ask: Ask) -> DisputeList:
    game = referee.load(ask).game
    if ask.caller.role == "app":
        return {
            "disputes": [_as_read_by_app(dispute, game.ended) for dispute in referee.store.disputes.of_game(game.id)]
        }
    if ask.caller.role == "arbiter":
        return {"disputes": [_as_read_by_arbiter(dispute) for dispute in referee.store.disputes.of_game(game.id)]}
    disputes = readable_disputes(referee, game, ask.caller)
    if not disputes:
        require(ask.caller, permissions.READ_DISPUTE, Case(game))
    return {"disputes": disputes}


def readable_disputes(referee: Referee, game: Game, caller: Caller) -> list[ShownDispute]:
    if not may(caller, permissions.FIND_DISPUTE, Case(game)):
        return []
    return [
        shown for dispute in referee.store.disputes.of_game(game.id) if (shown := _as_read_by(caller, game, dispute))
    ]


def list_disputes(
    referee: Referee, caller: Caller, status: DisputeStatus, after: str | None, limit: int
) -> DisputePage:
    found = referee.store.disputes.page(
        caller.confined_to, status, read_cursor(after, int, str, Small, Small), limit + 1
    )
    games = referee.store.games.load_each(dispute.game_id for dispute in found) if caller.app_id else {}

    def show(dispute: Dispute) -> ShownDispute:
        if caller.app_id:
            return _as_read_by_app(dispute, games[dispute.game_id].game.ended)
        return _as_read_by_arbiter(dispute)

    disputes, end = page(found, limit, lambda dispute: dispute.place, lambda dispute: dispute.game_id, show)
    return {"disputes": disputes, **end}


def _whole_dispute(referee: Referee, ask: Ask, game: Game, dispute_id: str) -> Dispute:
    """With its notes. Raises unless the caller has the permission that is at stake, for this very dispute."""
    named = read_dispute_id(dispute_id)
    require(ask.caller, ask.needs, Case(game, named[0] if named else None))  # again, now that the seat is known
    dispute = _stored(referee, game, dispute_id)
    if dispute is None:
        raise Problem("not_found", message("This game has no such dispute."))
    if _is_an_earlier_holders(ask.caller, dispute):
        raise Problem("forbidden", message("A dispute is for its opener and arbiters."))
    return dispute


def _stored(referee: Referee, game: Game, dispute_id: str) -> Dispute | None:
    named = read_dispute_id(dispute_id)
    return referee.store.disputes.find(game.id, *named) if named else None


def _as_read_by(caller: Caller, game: Game, dispute: Dispute) -> ShownDispute | None:
    if may(caller, permissions.READ_DISPUTE, Case(game, dispute.seat)) and not _is_an_earlier_holders(caller, dispute):
        return _show_dispute(dispute)
    if dispute.ruling and "remedy" in orjson.loads(dispute.ruling)["body"]:
        return _show_dispute(dispute._replace(note=None, ruling_note=None))
    return None


def _as_read_by_app(dispute: Dispute, has_ended: bool) -> ShownDispute:
    """A finding holds its opener's hand, and a note was written for the arbiters."""
    shown = _show_dispute(dispute._replace(note=None, ruling_note=None))
    return shown if has_ended else {**shown, "finding": None}


def _as_read_by_arbiter(dispute: Dispute) -> ShownDispute:
    """In a list. A record has no such name, since nobody could erase it there."""
    shown = _show_dispute(dispute)
    return {**shown, "opener": dispute.opener} if dispute.opener else shown


def _as_read_with_its_finding(dispute: Dispute | None, signature: str) -> ShownDispute:
    """An opener who has lost the seat still has the finding. Nobody else can make or guess its signature."""
    if dispute is None or not hmac.compare_digest(
        orjson.loads(dispute.finding)["signature"].encode(), signature.encode()
    ):
        raise Problem("not_found", message("This game has no such dispute."))
    return _as_read_by_app(dispute, has_ended=False)


def _is_an_earlier_holders(caller: Caller, dispute: Dispute) -> bool:
    return caller.held_since > 0 and orjson.loads(dispute.finding)["body"]["seq"] < caller.held_since


def _show_dispute(dispute: Dispute) -> ShownDispute:
    finding = orjson.loads(dispute.finding)
    return {
        "id": dispute.id,
        "game": dispute.game_id,
        "seat": finding["body"]["seat"],
        "status": dispute.status,
        "opened_at": times.to_text(dispute.opened_at),
        "note": dispute.note,
        "finding": finding,
        "ruling": orjson.loads(dispute.ruling) if dispute.ruling else None,
        "ruling_note": dispute.ruling_note,
    }


class NewDispute(About, total=False):
    note: str


class NewRuling(TypedDict):
    decision: RulingDecision
    note: NotRequired[str]
    remedy: NotRequired[Remedy]


def open_dispute(referee: Referee, ask: Ask, asked: NewDispute) -> Answer[ShownDispute]:
    saved = referee.load(ask)
    game = saved.game
    if ask.caller.held_since > game.seq:
        raise Problem("forbidden", message("Somebody else had this seat in this deal, so you cannot dispute it."))
    subject = _subject(referee, game, ask.caller.seat, asked)
    request = keyed(referee, ask.caller, ask.idempotency_key, "dispute", asked)
    result = recall(referee, game.id, request) or _open(referee, ask, saved, subject, asked, request)
    return Answer(_show_dispute(_whole_dispute(referee, ask, game, result.of(Disputed).dispute)), result.replayed)


def close_dispute(referee: Referee, ask: Ask, dispute_id: str, asked: NewRuling) -> Answer[ShownDispute]:
    game = referee.load(ask).game
    dispute = _whole_dispute(referee, ask, game, dispute_id)
    remedy, is_in_a_match = _remedy_for(game, asked), game.terms.match is not None
    if remedy and "forfeit" in remedy and dispute.status == "open":
        _check_somebody_is_left(referee, game, remedy["forfeit"])

    def store(locked: LockedGame) -> Handled:
        at = max(next_instant(game), dispute.opened_at)
        if remedy and locked.remedy():
            # Remedies' dates follow their numbers: in format 2, by more than the leeway that a verifier gives there.
            at = max(at, referee.store.disputes.last_ruled_at(locked) + (0 if is_in_a_match else times.LEEWAY_MS))
        facts: RulingFacts = {
            "game": game.id,
            "dispute": dispute_id,
            "finding": orjson.loads(dispute.finding)["hash"],
            "at": times.to_text(at),
            "arbiter": ask.caller.key_id,
            "decision": asked["decision"],
        }
        if remedy:
            facts.update({"remedy": remedy, "remedy_number": locked.count(REMEDIES_TALLY)})
            locked.set_remedy(after_remedy(locked.remedy() or {}, remedy))
        ruling = referee.keyring.signer.seal("ruling", facts, ruling_format(remedy, is_in_a_match))
        ruled = dispute._replace(ruling=as_text(ruling), ruling_note=asked.get("note"), ruled_at=at)
        if not referee.store.disputes.close(locked, ruled):
            raise Problem("dispute_closed", message("This dispute has its ruling already."))
        if dispute.app_id:
            result = as_text(result_of(game, locked.remedy()))
            news = News(dispute.app_id, at, game.id, game.seq, "dispute_closed", dispute_id, result)
            locked.announce(news._replace(hash=ruling["hash"][:16]))
        return Handled(Disputed(dispute_id))

    result = once(referee, game.id, keyed(referee, ask.caller, ask.idempotency_key, "ruling", dispute_id, asked), store)
    if remedy and "forfeit" in remedy:
        carry_out_ruled_forfeits(referee, ask, game)
    return Answer(_show_dispute(_whole_dispute(referee, ask, game, dispute_id)), result.replayed)


def erase_note(referee: Referee, ask: Ask, dispute_id: str) -> None:
    game = referee.load(ask).game
    dispute = _whole_dispute(referee, ask, game, dispute_id)
    with_ruling_note = may(ask.caller, permissions.ARBITRATE, Case(game))
    with referee.store.games.locked(game.id) as locked:
        if locked:
            referee.store.disputes.erase_notes(locked, dispute.seat, dispute.n, with_ruling_note)


def _open(
    referee: Referee, ask: Ask, saved: SavedGame, subject: Json, asked: NewDispute, request: Keyed | None
) -> Handled:
    game, app_id, arbiter = saved.game, saved.app_id, ask.caller.key_id
    seat = ARBITERS if arbiter else ask.caller.own_seat
    side = (subject["body"]["seat"] or 0) if arbiter else seat  # an arbiter is shown that of the seat in question
    facts = finding_facts(referee.history(game, game.seq, ask.meter), side, subject)

    def store(locked: LockedGame) -> Handled:
        n, at = locked.count(disputes_tally(seat)), next_instant(game)
        their_own = locked.count(disputes_tally(seat, since)) if (since := game.held_since(seat)) else n
        if arbiter and n > MAX_OF_A_SEAT:
            why = message("Arbiters may open {most} disputes in a game.", most=MAX_OF_A_SEAT)
            raise Problem("too_many_disputes", why)
        if not arbiter and (their_own > MAX_DISPUTES or n > MAX_OF_A_SEAT):
            raise Problem("too_many_disputes", message("A seat may open {most} disputes in a game.", most=MAX_DISPUTES))
        dated = cast(DatedFinding, {**facts, "dispute": id_of_dispute(seat, n), "at": times.to_text(at)})
        if arbiter:
            dated["arbiter"] = arbiter
        finding = referee.keyring.signer.seal("finding", dated, finding_format(subject, bool(arbiter)))
        dispute = Dispute(game.id, seat, n, "open", at, as_text(finding), asked.get("note"), app_id=app_id)
        if not arbiter and locked.load().names[seat] == saved.names[seat]:  # unless it has just been erased
            dispute = dispute._replace(opener=saved.names[seat])
        referee.store.disputes.add(locked, dispute)
        if app_id:
            locked.announce(
                News(app_id, at, game.id, game.seq, "dispute_opened", dated["dispute"], hash=finding["hash"][:16])
            )
        return Handled(Disputed(dated["dispute"]))

    return once(referee, game.id, request, store)


def _subject(referee: Referee, game: Game, seat: int | None, asked: About) -> Json:
    if "refusal" in asked:
        if seat is None:
            raise invalid("refusal", message("goes only with a seat's token"))
        found = referee.store.games.refusals(game.id, [seat], game.seq, asked["refusal"])
        if not found:
            raise invalid("refusal", message("must be the n of one of your stored refusals"))
    else:
        found = [entry.sealed for entry in referee.store.games.log(game.id, asked["seq"], min(asked["seq"], game.seq))]
        if not found:
            raise invalid("seq", message("must be an entry, 0 to {last}", last=game.seq))
    sealed: Json = orjson.loads(found[0])
    return sealed


def _check_somebody_is_left(referee: Referee, game: Game, forfeit: list[int]) -> None:
    deals = referee.match_of(game).deals
    if set(deals[-1].game.dealt_in) <= {*standing_after(deals).forfeited, *forfeit}:
        raise invalid("remedy.forfeit", message("would leave nobody in the match"))


def _remedy_for(game: Game, asked: NewRuling) -> Remedy | None:
    if "remedy" not in asked:
        return None
    if asked["decision"] != "upheld":
        raise invalid("remedy", message("goes only with a dispute that is upheld"))
    try:
        remedy: Remedy = read_field("remedy", read_remedy, asked["remedy"])
        require_finished(game)
        check_fits(game, remedy)
    except BadValue as error:
        raise invalid_fields(error) from None
    return remedy
