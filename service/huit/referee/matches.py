"""Matches and rematches: the score sheet, the record, and going on from a finished game to the next.

Going on takes three commits, each on one game: the next game is made, the finished one is linked to it, and the caller
is seated. Whoever asks next finishes what a crash left undone.
"""

from typing import TypedDict

from huit.access.credentials import SPECTATOR, Caller
from huit.problems import Invalid, Problem, game_not_found, game_over, refused, too_few_players
from huit.record.formalities import Formality, Move, done_by
from huit.record.game import Game
from huit.record.matches import Deal, ScoreSheet, deals_before, is_followed_by_a_deal, match_id, next_terms, score_sheet
from huit.referee import new_games
from huit.referee.games import require_finished
from huit.referee.new_games import Company, CreatedGame
from huit.referee.records import Record, record_of
from huit.referee.referee import Ask, Referee
from huit.referee.seats import TakenSeat, taken_seat
from huit.referee.writing.commit_loop import Accept, AlreadyDone, Decision, write
from huit.referee.writing.idempotency import Answer, Keyed, keyed
from huit.rules.refusals import Refusal
from huit.storage.games import next_game_key
from huit.storage.saved_game import SavedGame
from huit.text import BadValue, message

MAX_ENTRIES = 50_000  # about 28 MB, and `huit verify` reads 32


class MatchRecord(TypedDict):
    format: int
    deals: list[Record]


def sheet_of(referee: Referee, ask: Ask) -> ScoreSheet:
    return score_sheet([Deal(saved.game, saved.remedy) for saved in _deals(referee, ask)])


def record_of_match(referee: Referee, ask: Ask) -> MatchRecord:
    games = [saved.game for saved in _deals(referee, ask)]
    if sum(game.seq + 1 for game in games) > MAX_ENTRIES:
        why = message("This match has more than {most} entries: get each deal's record by itself.", most=MAX_ENTRIES)
        raise Problem("match_too_long", why)
    # A key holds for every deal, and a token for its own alone.
    callers = [ask.caller if ask.caller.game_id in (None, game.id) else SPECTATOR for game in games]
    asks = [Ask(caller, ask.needs, game.id) for caller, game in zip(callers, games, strict=True)]
    return {"format": 2, "deals": [record_of(referee, one) for one in asks]}


def _deals(referee: Referee, ask: Ask) -> list[SavedGame]:
    game = referee.load(ask).game
    if game.terms.match is None:
        raise Problem("not_found", message("This game is not a deal of a match."))
    deals = referee.store.games.deals_of(match_id(game))
    if not deals or len(deals) <= deals_before(deals[-1].game):
        raise game_not_found()  # the match was purged at the very moment at which it went on
    return deals


class GoingOn(TypedDict, total=False):
    entropy: str
    public_key: str


def go_on(referee: Referee, ask: Ask, asked: GoingOn) -> Answer[TakenSeat] | Answer[CreatedGame]:
    saved, caller = referee.load(ask), ask.caller
    if asked and caller.role != "seat":
        raise Invalid([(field, message("goes only with a seat's token")) for field in asked])
    require_finished(saved.game)
    # The caller's right was settled by the finished game. In the next they have no credential yet.
    there = ask.as_spectator_of(saved.next_id or _begin(referee, saved, ask))
    # The key is kept in the next game, so it is marked: it must not stand in the way of a request sent there.
    key = ask.idempotency_key and f"previous game\n{ask.idempotency_key}"
    joining = Formality("join", asked.get("entropy"), public_key=asked.get("public_key"))
    request = keyed(referee, caller, key, "next", joining.entropy, *filter(None, [joining.public_key]))
    if saved.next_id and referee.store.games.load(saved.next_id) is None:
        raise Problem("game_not_found", message("The game that followed this one has been purged."))
    if caller.role == "seat":
        return _take_same_seat(referee, there, request, caller.own_seat, joining)
    return _take_charge(referee, there, request, caller, saved.game)


def _begin(referee: Referee, saved: SavedGame, ask: Ask) -> str:
    only_once = Keyed(key=next_game_key(saved.game.id), digest="")
    if not referee.store.games.created_with(only_once.key):
        _make_next_game(referee, saved, ask, only_once)
    next_id = referee.store.games.created_with(only_once.key)
    if next_id is None:
        raise game_not_found()  # purged this very moment
    referee.store.games.link(saved.game.id, next_id)
    return next_id


def _make_next_game(referee: Referee, saved: SavedGame, ask: Ask, only_once: Keyed) -> None:
    game, terms, secret = saved.game, next_terms(saved.game), new_games.fresh_secret()
    if not is_followed_by_a_deal(game):
        if saved.app_id and ask.caller.role != "app":
            raise Problem("forbidden", message("In an app's game, only the app may begin a rematch."))
        if all(kind == "bot" or seat in terms.vacant for seat, kind in enumerate(terms.seats)):
            raise too_few_players()
    try:
        terms.check(secret)
    except BadValue as error:  # a sandbox's position can be played under rules that allow no deal
        raise Problem("cannot_deal", message("These rules allow no deal: {why}.", why=error.text)) from None
    bots = [saved.bot_at(seat) for seat in range(len(terms.seats))]
    seatings = new_games.first_seatings(saved.players)
    company = Company(saved.names, bots, saved.app_id, saved.bot_ms, seatings, saved.metadata, saved.payer)
    new_games.store_new_game(referee, terms, secret, company, only_once, ask.meter)


def _take_same_seat(
    referee: Referee, there: Ask, request: Keyed | None, seat: int, joining: Formality
) -> Answer[TakenSeat]:
    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        if game.handover(seat):
            raise Problem("seat_left", message("In the next game, this seat has been given up or handed over."))
        if seat in game.vacant and seat not in game.terms.knocked_out:
            raise refused(Refusal.VACANT)
        if game.has_person_at(seat) and joining.public_key not in (None, game.public_key_of(seat)):
            why = message("You have been seated in the next game already, and not with this public key.")
            raise Problem("already_seated", why)
        if seat not in game.open_seats:
            return AlreadyDone()
        if game.ended:
            raise game_over()
        return Accept(Move("player", seat, joining))

    written = write(referee, there, request, decide)
    return taken_seat(referee, there.caller, written, seat, new_games.first_token(referee, written, seat))


def _take_charge(
    referee: Referee, there: Ask, request: Keyed | None, caller: Caller, finished: Game
) -> Answer[CreatedGame]:
    is_app = caller.role == "app"

    def decide(saved: SavedGame, at: int) -> Decision:
        if is_app and saved.game.reserved_seats and not saved.game.ended:
            return Accept(done_by("app", None, _seating_all(saved.game, finished)))
        return AlreadyDone()

    written = write(referee, there, request, decide)
    from_the_start = written._replace(entries=referee.store.games.log(there.game_id, 0, written.saved.game.seq))
    return new_games.created(referee, caller, from_the_start, with_credentials=True, with_tokens=is_app)


def _seating_all(game: Game, finished: Game) -> Formality:
    """Whoever signed goes on signing: they have not chosen to stop, and the app is about to get their token."""
    seats = range(len(game.terms.seats))
    keys = [finished.public_key_of(seat) if seat in game.reserved_seats else None for seat in seats]
    return Formality("seat_all", public_keys=keys if any(keys) else None)
