"""Creating a game."""

import secrets
from collections.abc import Iterable
from typing import Literal, NamedTuple, NotRequired, TypedDict

from huit.access import permissions
from huit.access.credentials import Caller
from huit.limits.costs import Meter
from huit.presets import resolve
from huit.problems import Problem, game_not_found, invalid, invalid_fields
from huit.record.bodies import Goal, SeatKind, Secret
from huit.record.game import Game, ShownGame
from huit.record.moves import Formality, Move
from huit.record.terms import Terms, counts_points, read_goal, with_fine
from huit.referee.referee import GAME_ID_LENGTH, Ask, Referee
from huit.referee.views import ShownEntry, show_entries, show_game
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
from huit.rules.deal import AskedPosition, with_defaults
from huit.rules.readers import read_field
from huit.storage.saved_game import SavedGame, Seating
from huit.text import BadValue, message


class NewSeat(TypedDict, total=False):
    name: str
    open: bool
    bot: str
    player: str
    public_key: str


class NewGame(TypedDict):
    seats: list[NewSeat]
    rules: NotRequired[dict[str, object]]  # a preset and options, which the rules themselves read
    dealer: NotRequired[int | Literal["random"]]
    turn_seconds: NotRequired[int]
    bot_seconds: NotRequired[float]
    match: NotRequired[Goal]
    metadata: NotRequired[dict[str, str]]
    deck: NotRequired[list[Card]]
    position: NotRequired[AskedPosition]


class Company(NamedTuple):
    """What a game is made with that is no part of its record."""

    names: list[str | None]
    bots: list[str | None]
    app_id: str | None
    bot_ms: int
    seatings: list[Seating] | None
    metadata: dict[str, str] | None
    payer: str | None


class CreatedGame(TypedDict):
    game: ShownGame
    tokens: list[str | None]
    host_token: str | None
    invite: str | None
    entries: list[ShownEntry]


def create(referee: Referee, ask: Ask, asked: NewGame) -> Answer[CreatedGame]:
    ask = ask._replace(caller=ask.caller.app_or_spectator())
    caller, key = ask.caller, ask.idempotency_key
    try:
        terms, secret = _terms_and_secret(referee, caller, asked)
    except BadValue as error:
        raise invalid_fields(error) from None
    check_key_that_recovers_tokens(caller, key)
    request = keyed(referee, caller, key, "create", asked)
    company = _company(referee, ask, asked)
    referee.limits.check_may_create(company.payer)
    change = draft_of(referee, terms, secret, company, ask.meter).finish(request)
    if referee.store.games.create(change, request.key if request else None):
        written = Written(change.saved, change.entries, change.saved.game)
    else:
        written = _created_before(referee, ask, request)
    return created(referee, caller, written, with_credentials=may_recover_tokens(caller, written.saved.created_at))


def fresh_secret() -> Secret:
    return {"seed": secrets.token_hex(32)}


def first_seatings(players: list[str | None]) -> list[Seating] | None:
    return [Seating(seat, 0, player) for seat, player in enumerate(players) if player] or None


def draft_of(
    referee: Referee, terms: Terms, secret: Secret, company: Company, meter: Meter, after: Game | None = None
) -> Draft:
    """A new game, with its entry 0. It is not dated before the end of the game that it comes `after`."""
    game = Game.before_creation(secrets.token_hex(GAME_ID_LENGTH // 2), terms, secret)
    at = next_instant(after or game)
    draft = Draft(referee, SavedGame(game, revision=0, created_at=at, **company._asdict()), at, meter)
    draft.add(Move("host", None, Formality("create")))
    return draft


def created(
    referee: Referee, caller: Caller, written: Written, with_credentials: bool, with_tokens: bool = True
) -> Answer[CreatedGame]:
    saved, issue = written.saved, referee.credentials
    body: CreatedGame = {
        "game": show_game(referee, caller, saved, None),
        "tokens": [
            first_token(referee, written, seat) if with_credentials and with_tokens else None
            for seat in range(len(saved.names))
        ],
        "host_token": issue.host_token(saved) if with_credentials else None,
        "invite": issue.invite(saved) if with_credentials and saved.game.open_seats else None,
        "entries": show_entries(written.entries, None),
    }
    return Answer(body, written.replayed)


def first_token(referee: Referee, written: Written, seat: int) -> str | None:
    """The token of whoever was first seated there, unless it has died since."""
    is_first = written.saved.game.has_a_token(seat) and not written.present.generations[seat]
    return referee.token_of(written.saved, seat, written.present) if is_first else None


def _created_before(referee: Referee, ask: Ask, request: Keyed | None) -> Written:
    game_id = request and referee.store.games.created_with(request.key)
    if game_id and (first := recall(referee, game_id, request)):
        ask = ask._replace(needs=permissions.SEE_GAME, game_id=game_id)
        return written_for(referee, ask, referee.load(ask), first)
    raise game_not_found()  # purged this very moment


def _terms_and_secret(referee: Referee, caller: Caller, asked: NewGame) -> tuple[Terms, Secret]:
    preset, rules = read_field("rules", lambda given: resolve(referee.presets, given), asked.get("rules", {}))
    kinds = tuple(map(_kind_of, asked["seats"]))
    goal = read_field("match", read_goal, asked["match"]) if "match" in asked else None
    if goal and counts_points(goal):
        rules = referee.presets[preset].with_points(rules)
        goal = with_fine(goal, rules)
    dealer = asked.get("dealer", len(kinds) - 1)
    if dealer == "random":
        dealer = secrets.randbelow(len(kinds) or 1)  # too few seats are refused below
    secret = fresh_secret()
    if "deck" in asked:
        secret["deck"] = asked["deck"]
    if "position" in asked:
        secret["position"] = with_defaults(asked["position"], len(kinds), dealer)
    by: Literal["app"] | None = "app" if caller.role == "app" else None
    terms = Terms(rules, preset, dealer, kinds, asked.get("turn_seconds"), sandbox=len(secret) > 1, by=by, match=goal)
    if any(public_keys := tuple(seat.get("public_key") for seat in asked["seats"])):
        terms = terms._replace(public_keys=public_keys)
    terms.check(secret)
    return terms, secret


def _company(referee: Referee, ask: Ask, asked: NewGame) -> Company:
    caller, seats = ask.caller, asked["seats"]
    players = [seat.get("player") for seat in seats]
    require_app(caller, "metadata", asked.get("metadata"))
    for seat, player in enumerate(players):
        require_app(caller, f"seats.{seat}.player", player)
    require_one_seat_each(players)
    return Company(
        names=[seat.get("name") for seat in seats],
        bots=[seat.get("bot") for seat in seats],
        app_id=caller.app_id,
        bot_ms=round(asked.get("bot_seconds", 0) * 1000),
        seatings=first_seatings(players),
        metadata=asked.get("metadata"),
        payer=caller.app_id or referee.keyring.mac("payer", ask.meter.payer),  # an address is not stored
    )


def _kind_of(seat: NewSeat) -> SeatKind:
    return "bot" if "bot" in seat else "open" if seat.get("open") else "named"


def require_app(caller: Caller, field: str, value: object) -> None:
    """For an app's id for a person, or its metadata, which nobody else could read back."""
    if value and caller.role != "app":
        raise invalid(field, message("goes only with an app's key"))


def require_one_seat_each(players: Iterable[str | None]) -> None:
    named = [player for player in players if player is not None]
    if len(set(named)) < len(named):
        raise Problem("already_seated", message("A player may have only one seat in a game."))
