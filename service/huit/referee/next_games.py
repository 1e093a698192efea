"""Making the game that follows another: a match's next deal, or a rematch.

No transaction spans two games. So the next game is made under a key that only one can have, and the finished one is
linked to it afterwards. Whoever asks next finishes what a crash left undone.
"""

from huit.access.credentials import OPERATOR
from huit.access.permissions import FORFEIT
from huit.problems import Problem, game_not_found, too_few_players
from huit.record.formalities import can_forfeit
from huit.record.game import Game
from huit.record.matches import next_deal_terms, rematch_terms, standing_after
from huit.record.moves import Formality, done_by
from huit.record.terms import Terms
from huit.referee import new_games
from huit.referee.referee import Ask, Referee
from huit.referee.writing.commit_loop import Accept, AlreadyDone, Decision, write
from huit.referee.writing.drafts import Draft
from huit.storage.matches import SavedMatch, next_game_key
from huit.storage.saved_game import Change, SavedGame
from huit.text import BadValue, message


def next_game_of(referee: Referee, ask: Ask, finished: SavedGame) -> SavedGame:
    """It is made now, unless somebody was first."""
    games, next_id = referee.store.games, finished.next_id
    if next_id is None:
        key = next_game_key(finished.game.id)
        if not games.created_with(key):
            _make_next_game(referee, ask, finished)
        if (next_id := games.created_with(key)) is None:
            raise game_not_found()  # purged this very moment
        _settle(referee, ask, finished, next_id)
    if (following := games.load(next_id)) is None:
        raise Problem(
            "game_not_found", message("The game that followed this one has been purged, or has not been imported.")
        )
    return following


def draft_of_next_deal(referee: Referee, ask: Ask, match: SavedMatch) -> Draft:
    return _draft(referee, ask, match.games[-1], next_deal_terms(match.deals))


def store_next_deal(referee: Referee, ask: Ask, match: SavedMatch, change: Change) -> bool:
    """False if somebody was first."""
    finished = match.games[-1]
    if is_stored := referee.store.games.create(change, next_game_key(finished.game.id)):
        _settle(referee, ask, finished, change.saved.game.id)
    return is_stored


def carry_out_ruled_forfeits(referee: Referee, ask: Ask, deal: Game) -> None:
    """Put out of the deal under way whoever a ruling has put out of its match.

    Both the ruling and the making of a deal call this once they are committed, so one of them sees the other.
    """
    match = referee.match_of(deal)
    latest = match.deals[-1].game
    if latest.ended:
        return
    for seat in set(standing_after(match.deals).forfeited) - set(latest.forfeited):

        def decide(saved: SavedGame, at: int, seat: int = seat) -> Decision:
            is_due = not saved.game.ended and can_forfeit(saved.game, seat)
            return Accept(done_by("arbiter", seat, Formality("forfeit"))) if is_due else AlreadyDone()

        write(referee, Ask(OPERATOR, FORFEIT, latest.id, seat, meter=ask.meter), None, decide)


def _make_next_game(referee: Referee, ask: Ask, finished: SavedGame) -> None:
    match = referee.match_of(finished.game) if finished.game.terms.match else None
    if match and match.games[-1].game.id != finished.game.id:
        return  # somebody has just made the next deal
    goes_on = match and match.status == "playing"
    draft = draft_of_next_deal(referee, ask, match) if match and goes_on else _draft_of_rematch(referee, ask, finished)
    referee.store.games.create(draft.finish(None), next_game_key(finished.game.id))


def _draft_of_rematch(referee: Referee, ask: Ask, finished: SavedGame) -> Draft:
    terms = rematch_terms(finished.game)
    if finished.app_id and ask.caller.role != "app":
        raise Problem("forbidden", message("In an app's game, only the app may begin a rematch."))
    if all(kind == "bot" or seat in terms.vacant for seat, kind in enumerate(terms.seats)):
        raise too_few_players()
    # A later deal is spared this, or a host could stall a match by using up its creator's allowance.
    referee.limits.check_may_create(finished.payer)
    return _draft(referee, ask, finished, terms)


def _draft(referee: Referee, ask: Ask, finished: SavedGame, terms: Terms) -> Draft:
    secret = new_games.fresh_secret()
    try:
        terms.check(secret)
    except BadValue as error:  # a sandbox's position can be played under rules that allow no deal
        raise Problem("cannot_deal", message("These rules allow no deal: {why}.", why=error.text)) from None
    company = new_games.Company(
        names=finished.names,
        bots=[finished.bot_at(seat) for seat in range(len(terms.seats))],
        app_id=finished.app_id,
        bot_ms=finished.bot_ms,
        seatings=new_games.first_seatings(finished.players),
        metadata=finished.metadata,
        payer=finished.payer,
    )
    return new_games.draft_of(
        referee, terms, secret, company, ask.meter, after=finished.game if terms.is_a_later_deal else None
    )


def _settle(referee: Referee, ask: Ask, finished: SavedGame, next_id: str) -> None:
    """Catch up with any erasure or ruling that came while the next game was being made, and then link to it."""
    games = referee.store.games
    before, following = games.load(finished.game.id), games.load(next_id)
    if before and following:
        for seat, name in enumerate(following.names):
            if name and before.names[seat] is None and not following.game.handover(seat):
                with games.locked(next_id) as locked:
                    if locked:
                        locked.erase_name(seat)
        if following.game.terms.is_a_later_deal:
            carry_out_ruled_forfeits(referee, ask, following.game)
    games.link(finished.game.id, next_id)
