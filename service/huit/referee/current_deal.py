"""A request about a match's seats, sent to any of its deals, is carried out in the deal that the match has reached.

Between deals that is the next one. If nobody has asked for it yet, it is made in the same commit, so that a request
which is refused makes none.
"""

from typing import NamedTuple

from huit.access.permissions import admit
from huit.problems import Problem
from huit.record.game import Game
from huit.record.matches import deals_before
from huit.referee.next_games import draft_of_next_deal, next_game_of, store_next_deal
from huit.referee.referee import Ask, Referee
from huit.referee.writing.commit_loop import WITHOUT_PAUSE, Accept, Decide, Written, attempts, write, written_for
from huit.referee.writing.idempotency import Keyed, keyed, recall
from huit.storage import Unavailable
from huit.storage.matches import SavedMatch

Asked = tuple[object, ...]  # the operation's name and its arguments, as `keyed` takes them


class Done(NamedTuple):
    ask: Ask  # about the game in which it was done
    written: Written


def write_in_current_deal(referee: Referee, ask: Ask, asked: Asked, decide: Decide) -> Written:
    """For a game that is in no match, this is just `write`."""
    for _ in attempts():
        game = referee.load(ask).game
        if game.terms.match is None:
            return write(referee, ask, _keyed(referee, ask, asked), decide)
        if written := _try_in_match(referee, ask, asked, decide, game):
            return written
    raise Unavailable(WITHOUT_PAUSE)


def _try_in_match(referee: Referee, ask: Ask, asked: Asked, decide: Decide, sent_to: Game) -> Written | None:
    """None if the match moved on meanwhile."""
    there, latest = ask, sent_to
    if sent_to.ended:
        match = referee.match_of(sent_to)
        deals = [deal.game for deal in match.deals]
        if repeat := _first_answer(referee, ask, asked, deals, sent_to):
            return repeat.written
        there, latest = ask.in_deal(len(deals) - 1, deals), deals[-1]
        if latest.ended and match.status == "playing":
            return _write_in_a_new_deal(referee, there, asked, decide, match)
    try:
        return write(referee, there, _keyed(referee, there, asked), decide)
    except Problem as problem:
        if problem.code == "game_over" and not latest.ended:
            return None  # it ended after it was read
        raise


def done_before(referee: Referee, ask: Ask, asked: Asked) -> Done | None:
    """What this request wrote, if it is a repeat. It does not look at the caller's right to know."""
    game = referee.load(ask.as_spectator_of(ask.game_id)).game
    return _first_answer(referee, ask, asked, referee.deals_of(game) if game.terms.match else [game], game)


def _first_answer(referee: Referee, ask: Ask, asked: Asked, deals: list[Game], first: Game) -> Done | None:
    for place in range(deals_before(first), len(deals)) if ask.idempotency_key else ():
        there = ask.in_deal(place, deals)
        if result := recall(referee, there.game_id, _keyed(referee, there, asked)):
            onlooker = ask.as_spectator_of(there.game_id)
            return Done(there, written_for(referee, onlooker, referee.load(onlooker), result))
    return None


def _write_in_a_new_deal(referee: Referee, ask: Ask, asked: Asked, decide: Decide, match: SavedMatch) -> Written | None:
    """None if another request has made the next game meanwhile."""
    if match.games[-1].next_id:
        next_game_of(referee, ask, match.games[-1])  # which says so if that is not here, rather than make a second
        return None
    draft = draft_of_next_deal(referee, ask, match)
    there = ask.in_deal(len(match.deals), [*(deal.game for deal in match.deals), draft.game])
    admit(there.caller, there.needs, draft.so_far, there.seat)
    decision = decide(draft.so_far, draft.game.at)
    assert isinstance(decision, Accept)  # no time is up in a game that is this new
    decision.add_to(draft)
    change = draft.finish(_keyed(referee, there, asked), first=1)
    if not store_next_deal(referee, ask, match, change):
        return None
    return Written(change.saved, change.entries[1:], change.saved.game)


def _keyed(referee: Referee, ask: Ask, asked: Asked) -> Keyed | None:
    return keyed(referee, ask.caller, ask.idempotency_key, *asked)
