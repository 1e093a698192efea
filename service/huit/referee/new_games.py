"""Creating a game."""

import secrets
from typing import Literal, NotRequired, TypedDict

from huit.presets import resolve
from huit.record.bodies import SeatKind, Secret
from huit.record.chain import Formality, Move
from huit.record.game import Game
from huit.record.terms import Terms
from huit.referee.access import permissions
from huit.referee.access.callers import Caller
from huit.referee.access.guard import Ask
from huit.referee.problems import Invalid, game_not_found
from huit.referee.referee import GAME_ID_LENGTH, Referee
from huit.referee.views import ShownEntry, ShownGame, show_entries, show_game
from huit.referee.writing.commit_loop import Written, written_for
from huit.referee.writing.drafts import Draft, next_instant
from huit.referee.writing.idempotency import (
    Answer,
    Keyed,
    check_key_that_recovers_tokens,
    keyed,
    may_recover_tokens,
    recall,
)
from huit.rules.cards import Card
from huit.rules.readers import read_field
from huit.rules.sandbox import AskedPosition, with_defaults
from huit.storage.rows import SavedGame
from huit.text import BadValue


class NewSeat(TypedDict, total=False):
    name: str
    open: bool
    bot: str


class NewGame(TypedDict):
    seats: list[NewSeat]
    rules: NotRequired[dict[str, object]]  # a preset and options, which the rules themselves read
    dealer: NotRequired[int]
    turn_seconds: NotRequired[int]
    deck: NotRequired[list[Card]]
    position: NotRequired[AskedPosition]


class CreatedGame(TypedDict):
    game: ShownGame
    tokens: list[str | None]
    host_token: str | None
    invite: str | None
    entries: list[ShownEntry]


def create(referee: Referee, caller: Caller, asked: NewGame, key: str | None) -> Answer[CreatedGame]:
    caller = caller.app_or_spectator()
    try:
        terms, secret = _terms_and_secret(referee, caller, asked)
    except BadValue as error:
        raise Invalid([(field, error.text) for field in error.fields]) from None
    check_key_that_recovers_tokens(caller, key)
    request = keyed(referee, caller, key, "create", asked)
    game = Game.before_creation(secrets.token_hex(GAME_ID_LENGTH // 2), terms, secret)
    names, bots = [seat.get("name") for seat in asked["seats"]], [seat.get("bot") for seat in asked["seats"]]
    at = next_instant(game)
    draft = Draft(SavedGame(game, 0, names, bots, caller.key_id, created_at=at), referee.keyring.signer, at)
    draft.add(Move("host", None, Formality("create")))
    change = draft.finish(request)
    if referee.games.create(change):
        written = Written(change.saved, change.entries, change.saved.game)
    else:
        written = _created_before(referee, caller, request)
    return Answer(_created(referee, caller, written), written.replayed)


def _created_before(referee: Referee, caller: Caller, request: Keyed | None) -> Written:
    game_id = request and referee.games.created_with(request.key)
    if game_id and (first := recall(referee, game_id, request)):
        ask = Ask(caller, permissions.SEE_GAME, game_id)
        return written_for(referee, ask, referee.load(ask), first)
    raise game_not_found()  # purged this very moment


def _terms_and_secret(referee: Referee, caller: Caller, asked: NewGame) -> tuple[Terms, Secret]:
    preset, rules = read_field("rules", lambda given: resolve(referee.presets, given), asked.get("rules", {}))
    kinds = tuple(map(_kind_of, asked["seats"]))
    dealer = asked.get("dealer", len(kinds) - 1)
    secret: Secret = {"seed": secrets.token_hex(32)}
    if "deck" in asked:
        secret["deck"] = asked["deck"]
    if "position" in asked:
        secret["position"] = with_defaults(asked["position"], len(kinds), dealer)
    by: Literal["app"] | None = "app" if caller.role == "app" else None
    terms = Terms(rules, preset, dealer, kinds, asked.get("turn_seconds"), sandbox=len(secret) > 1, by=by)
    terms.check(secret)
    return terms, secret


def _kind_of(seat: NewSeat) -> SeatKind:
    return "bot" if "bot" in seat else "open" if seat.get("open") else "named"


def _created(referee: Referee, caller: Caller, written: Written) -> CreatedGame:
    saved, issue = written.saved, referee.credentials
    in_time = may_recover_tokens(caller, saved.created_at)
    replaced = written.present.generations
    return {
        "game": show_game(saved, None),
        "tokens": [
            issue.seat_token(saved, seat) if in_time and kind == "named" and not replaced[seat] else None
            for seat, kind in enumerate(saved.game.terms.seats)
        ],
        "host_token": issue.host_token(saved) if in_time else None,
        "invite": issue.invite(saved) if in_time and saved.game.open_seats else None,
        "entries": show_entries(written.entries, None),
    }
