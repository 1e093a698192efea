"""Matches and rematches: the score sheet, the record, and taking one's place in the next game."""

from typing import NotRequired, TypedDict

import orjson

from huit import times
from huit.access.credentials import Caller
from huit.problems import Invalid, Problem, game_over, refused
from huit.record.bodies import FileFacts, Sealed
from huit.record.file_seal import seal_of
from huit.record.game import Game
from huit.record.matches import ScoreSheet, deals_before
from huit.record.moves import Formality, Move, done_by
from huit.record.waiting import may_be_given_a_deadline
from huit.referee import new_games
from huit.referee.games import require_finished
from huit.referee.new_games import CreatedGame
from huit.referee.next_games import next_game_of
from huit.referee.records import Record, record_of, record_of_ended
from huit.referee.referee import Ask, Referee
from huit.referee.seats import TakenSeat, taken_seat
from huit.referee.views import ShownEntry, show_entries
from huit.referee.writing.commit_loop import Accept, AlreadyDone, ClockFirst, Decision, Written, write
from huit.referee.writing.idempotency import Answer, Keyed, keyed
from huit.rules.refusals import Refusal
from huit.storage.matches import SavedMatch
from huit.storage.saved_game import SavedGame
from huit.text import message

MAX_ENTRIES = 50_000  # about 28 MB, and `huit verify` reads 32


class MatchRecord(TypedDict):
    format: int
    deals: list[Record]
    rematch: NotRequired[ShownEntry]
    seal: NotRequired[Sealed[FileFacts]]


class GoingOn(TypedDict, total=False):
    entropy: str
    public_key: str


def sheet_of(referee: Referee, ask: Ask) -> ScoreSheet:
    return _match(referee, ask).sheet


def record_of_match(referee: Referee, ask: Ask) -> MatchRecord:
    at, match = times.now(), _match(referee, ask)
    games = [deal.game for deal in match.deals]
    if sum(game.seq + 1 for game in games) > MAX_ENTRIES:
        why = message("This match has more than {most} entries: get each deal's record by itself.", most=MAX_ENTRIES)
        raise Problem("match_too_long", why)
    # The host's token holds for its own deal alone, and opens nothing here that a spectator lacks.
    reader = ask.as_spectator_of(ask.game_id) if ask.caller.role == "host" else ask
    deals = []
    for place, saved in enumerate(match.games):
        there = reader.in_deal(place, games)
        deals.append(record_of_ended(referee, there.caller, saved) if saved.game.ended else record_of(referee, there))
    record: MatchRecord = {"format": max(2, *(deal["format"] for deal in deals)), "deals": deals}
    if match.rematch_id and (first_entry := referee.store.games.log(match.rematch_id, 0, 0)):
        [record["rematch"]] = show_entries(first_entry, None)
    return {**record, "seal": seal_of(record, referee.keyring.signer, at)}


def _match(referee: Referee, ask: Ask) -> SavedMatch:
    game = referee.load(ask).game
    if game.terms.match is None:
        raise Problem("not_found", message("This game is not a deal of a match."))
    return referee.match_of(game)


def go_on(referee: Referee, ask: Ask, asked: GoingOn) -> Answer[TakenSeat] | Answer[CreatedGame]:
    finished, caller = referee.load(ask), ask.caller
    if asked and caller.role != "seat":
        raise Invalid([(field, message("goes only with a seat's token")) for field in asked])
    if not finished.game.may_be_followed:
        require_finished(finished.game)
    following = next_game_of(referee, ask, finished).game
    # The key is kept in the next game, so it is marked: it must not stand in the way of a request sent there.
    key = ask.idempotency_key and f"previous game\n{ask.idempotency_key}"
    joining = Formality("join", asked.get("entropy"), public_key=asked.get("public_key"))
    request = keyed(referee, caller, key, "next", joining.entropy, *filter(None, [joining.public_key]))
    if caller.role == "seat" and following.terms.is_a_later_deal:
        there = ask.in_deal(deals_before(following), referee.deals_of(following))
        return _come_back(referee, there, request, finished.game, joining)
    # The caller's right was settled by the finished game. In the next they have no credential yet.
    there = ask.as_spectator_of(following.id)
    if caller.role == "seat":
        return _sit_down_again(referee, there, request, finished, caller.own_seat, joining)
    return _take_charge(referee, there, request, caller, finished.game)


def _come_back(
    referee: Referee, there: Ask, request: Keyed | None, finished: Game, joining: Formality
) -> Answer[TakenSeat]:
    """To a match's next deal, where the caller's token holds."""
    seat = there.caller.own_seat

    def decide(saved: SavedGame, at: int) -> Decision:
        if _is_too_late(saved, at):
            return ClockFirst()
        if seat in saved.game.sitting_out and _may_summon(finished, saved.game, at):
            return Accept(Move("player", seat, Formality("summon")))
        return _take_same_seat(saved.game, seat, joining)

    written = write(referee, there, request, decide)
    # The caller's own token may be newer than the one that this deal had.
    their_own = there.token or there.caller
    token = referee.token_of(written.saved, seat, written.present) or referee.credentials.token(their_own)
    return taken_seat(referee, there.caller, written, seat, token)


def _sit_down_again(
    referee: Referee, there: Ask, request: Keyed | None, finished: SavedGame, seat: int, joining: Formality
) -> Answer[TakenSeat]:
    """In a rematch."""

    def decide(saved: SavedGame, at: int) -> Decision:
        game = saved.game
        if not game.handover(seat):
            return _take_same_seat(game, seat, joining)
        if seat in game.open_seats and not game.ended and _only_came_and_went(referee, game, seat):
            return Accept(Move("player", seat, joining._replace(returning=True)), finished.names[seat])
        raise Problem("seat_left", message("In the next game, this seat has been given up or handed over."))

    written = write(referee, there, request, decide)
    return taken_seat(referee, there.caller, written, seat, _token_for_rematch(referee, written, seat))


def _take_same_seat(game: Game, seat: int, joining: Formality) -> Decision:
    if game.is_out_for_good(seat):
        raise refused(Refusal.VACANT)
    if game.has_person_at(seat) and joining.public_key not in (None, game.public_key_of(seat)):
        why = message("You have been seated in the next game already, and not with this public key.")
        raise Problem("already_seated", why)
    if seat not in game.open_seats:
        return AlreadyDone()
    if game.ended:
        raise game_over()
    return Accept(Move("player", seat, joining))


def _may_summon(finished: Game, game: Game, at: int) -> bool:
    """Not after a deal that nobody played, or an onlooker could run the match out while its players are away."""
    return not finished.lapsed and may_be_given_a_deadline(game, at)


def _is_too_late(saved: SavedGame, at: int) -> bool:
    return saved.game.is_between_deals and saved.is_overdue(at)


def _only_came_and_went(referee: Referee, game: Game, seat: int) -> bool:
    """Whether the seat's first player has neither been removed from this rematch nor had their token replaced in it."""
    is_theirs = True
    for entry in referee.store.games.log(game.id, 1, game.seq):
        body = orjson.loads(entry.sealed)["body"]
        if body["seat"] != seat:
            continue
        kind = body["action"]["type"]
        if is_theirs and (kind == "replace_token" or (kind == "leave" and body["actor"] != "player")):
            return False
        is_theirs = "returning" in body["action"] or (is_theirs and kind != "leave")
    return True


def _token_for_rematch(referee: Referee, written: Written, seat: int) -> str | None:
    """The finished game's token must not lead to one that was made to replace it."""
    present = written.present
    if present.generations[seat] and not present.handover(seat) and _only_came_and_went(referee, present, seat):
        return referee.token_of(written.saved, seat, present)
    return new_games.first_token(referee, written, seat)


def _take_charge(
    referee: Referee, there: Ask, request: Keyed | None, caller: Caller, finished: Game
) -> Answer[CreatedGame]:
    is_app = caller.role == "app"

    def decide(saved: SavedGame, at: int) -> Decision:
        if _is_too_late(saved, at):
            return ClockFirst()
        if is_app and saved.game.reserved_seats and not saved.game.ended:
            return Accept(done_by("app", None, _seating_all(saved.game, finished)))
        if not is_app and _may_summon(finished, saved.game, at):
            return Accept(Move("host", None, Formality("summon")))
        return AlreadyDone()

    written = write(referee, there, request, decide)
    from_the_start = written._replace(entries=referee.store.games.log(there.game_id, 0, written.saved.game.seq))
    return new_games.created(referee, caller, from_the_start, with_credentials=True, with_tokens=is_app)


def _seating_all(game: Game, finished: Game) -> Formality:
    """Whoever signed goes on signing: they have not chosen to stop, and the app is about to get their token."""
    lacking = [seat for seat in game.reserved_seats if not game.public_key_of(seat)]
    keys = [finished.public_key_of(seat) if seat in lacking else None for seat in range(len(game.terms.seats))]
    return Formality("seat_all", public_keys=keys if any(keys) else None)
