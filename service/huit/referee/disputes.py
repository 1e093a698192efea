"""Disputes: a seat opens one and gets a finding at once; an arbiter closes it with a ruling."""

from typing import NotRequired, TypedDict

import orjson

from huit.record import times
from huit.record.bodies import About, DatedFinding, Remedy, RulingDecision, RulingFacts
from huit.record.findings import finding_facts
from huit.record.game import Game
from huit.record.results import check_winners, read_remedy, result_of, ruling_format
from huit.record.seal import Json
from huit.referee.access import permissions
from huit.referee.access.guard import Ask, Case, may
from huit.referee.dispute_views import ShownDispute, show_dispute, whole_dispute
from huit.referee.problems import Problem, invalid, invalid_fields
from huit.referee.referee import Referee
from huit.referee.stages import require_finished
from huit.referee.writing.drafts import next_instant
from huit.referee.writing.idempotency import Answer, Keyed, Result, keyed, once, recall
from huit.rules.readers import read_field
from huit.storage.disputes import Dispute
from huit.storage.news import News
from huit.storage.requests import Disputed
from huit.storage.rows import SavedGame, as_text
from huit.storage.side_writes import REMEDIES_TALLY, LockedGame, disputes_tally
from huit.text import BadValue, message

MAX_DISPUTES = 10  # for each person who holds a seat
MAX_OF_A_SEAT = 99  # however often it changes hands


class NewDispute(About, total=False):
    note: str


class NewRuling(TypedDict):
    decision: RulingDecision
    note: NotRequired[str]
    remedy: NotRequired[Remedy]


def open_dispute(referee: Referee, ask: Ask, asked: NewDispute) -> Answer[ShownDispute]:
    saved = referee.load(ask)
    game, seat = saved.game, ask.caller.own_seat
    subject = _subject(referee, game, seat, asked)
    request = keyed(referee, ask.caller, ask.idempotency_key, "dispute", asked)
    result = recall(referee, game.id, request) or _open(referee, saved, seat, subject, asked, request)
    return Answer(show_dispute(whole_dispute(referee, ask, game, result.of(Disputed).dispute)), result.replayed)


def close_dispute(referee: Referee, ask: Ask, dispute_id: str, asked: NewRuling) -> Answer[ShownDispute]:
    game = referee.load(ask).game
    dispute = whole_dispute(referee, ask, game, dispute_id)
    remedy, at = _remedy_for(game, asked), max(next_instant(game), dispute.opened_at)
    facts: RulingFacts = {
        "game": game.id,
        "dispute": dispute_id,
        "finding": orjson.loads(dispute.finding)["hash"],
        "at": times.to_text(at),
        "arbiter": ask.caller.key_id,
        "decision": asked["decision"],
    }

    def store(locked: LockedGame) -> Result:
        if remedy:
            facts.update({"remedy": remedy, "remedy_number": locked.count(REMEDIES_TALLY)})
            locked.set_remedy(remedy)
        ruling = as_text(referee.keyring.signer.seal("ruling", facts, ruling_format(facts)))
        if not referee.disputes.close(locked, dispute.seat, dispute.n, ruling, asked.get("note")):
            raise Problem("dispute_closed", message("This dispute has its ruling already."))
        if dispute.app_id:
            result = as_text(result_of(game, locked.remedy()))
            locked.announce(News(dispute.app_id, at, game.id, game.seq, "dispute_closed", dispute_id, result))
        return Result(Disputed(dispute_id))

    result = once(referee, game.id, keyed(referee, ask.caller, ask.idempotency_key, "ruling", dispute_id, asked), store)
    return Answer(show_dispute(whole_dispute(referee, ask, game, dispute_id)), result.replayed)


def erase_note(referee: Referee, ask: Ask, dispute_id: str) -> None:
    game = referee.load(ask).game
    dispute = whole_dispute(referee, ask, game, dispute_id)
    with_ruling_note = may(ask.caller, permissions.ARBITRATE, Case(game))
    with referee.games.locked(game.id) as locked:
        if locked:
            referee.disputes.erase_notes(locked, dispute.seat, dispute.n, with_ruling_note)


def _open(
    referee: Referee, saved: SavedGame, seat: int, subject: Json, asked: NewDispute, request: Keyed | None
) -> Result:
    game, app_id = saved.game, saved.app_id
    facts = finding_facts(referee.history(game, game.seq), seat, subject)

    def store(locked: LockedGame) -> Result:
        n, at = locked.count(disputes_tally(seat)), next_instant(game)
        their_own = locked.count(disputes_tally(seat, since)) if (since := game.held_since(seat)) else n
        if their_own > MAX_DISPUTES or n > MAX_OF_A_SEAT:
            raise Problem("too_many_disputes", message("A seat may open {most} disputes in a game.", most=MAX_DISPUTES))
        dated: DatedFinding = {**facts, "dispute": f"{seat}-{n}", "at": times.to_text(at)}
        finding = as_text(referee.keyring.signer.seal("finding", dated, subject["body"]["format"]))
        referee.disputes.add(locked, Dispute(game.id, seat, n, "open", at, finding, asked.get("note"), app_id=app_id))
        if app_id:
            locked.announce(News(app_id, at, game.id, game.seq, "dispute_opened", dated["dispute"]))
        return Result(Disputed(dated["dispute"]))

    return once(referee, game.id, request, store)


def _subject(referee: Referee, game: Game, seat: int, asked: About) -> Json:
    if "refusal" in asked:
        found = referee.games.refusals(game.id, [seat], game.seq, asked["refusal"])
        if not found:
            raise invalid("refusal", message("must be the n of one of your stored refusals"))
    else:
        found = [entry.sealed for entry in referee.games.log(game.id, asked["seq"], min(asked["seq"], game.seq))]
        if not found:
            raise invalid("seq", message("must be an entry, 0 to {last}", last=game.seq))
    sealed: Json = orjson.loads(found[0])
    return sealed


def _remedy_for(game: Game, asked: NewRuling) -> Remedy | None:
    if "remedy" not in asked:
        return None
    if asked["decision"] != "upheld":
        raise invalid("remedy", message("goes only with a dispute that is upheld"))
    try:
        remedy: Remedy = read_field("remedy", read_remedy, asked["remedy"])
        require_finished(game)
        check_winners(game, remedy)
    except BadValue as error:
        raise invalid_fields(error) from None
    return remedy
