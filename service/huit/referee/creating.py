"""Creating a game."""

import secrets
from typing import Any

from huit.presets import resolve
from huit.record.chain import Formality, Move
from huit.record.game import Game
from huit.record.terms import Terms
from huit.referee.access import forbidden, show_entries, show_game
from huit.referee.credentials import SPECTATOR, Caller
from huit.referee.idempotency import Keyed, keyed, may_recover_tokens, recall
from huit.referee.problems import Invalid, game_not_found
from huit.referee.referee import GAME_ID_LENGTH, Referee
from huit.referee.writing import Answer, Draft, Written, written_before
from huit.rules.readers import read_field
from huit.storage.rows import SavedGame
from huit.text import BadValue, message


def create(referee: Referee, caller: Caller, asked: dict[str, Any], key: str | None, local: bool) -> Answer:
    """`asked` is a body that fits the NewGame schema. `local` says that the caller is on the server's own machine."""
    if caller.role != "app":
        if not (local or referee.settings.open_creation):
            raise forbidden(caller, message("Creating a game on this server needs an app's key."))
        caller = SPECTATOR
    try:
        terms, secret = _terms_and_secret(referee, caller, asked)
    except BadValue as error:
        raise Invalid([(field, error.text) for field in error.fields]) from None
    request = keyed(referee, caller, key, "create", asked)
    game_id = secrets.token_hex(GAME_ID_LENGTH // 2)
    names, bots = ([seat.get(field) for seat in asked["seats"]] for field in ("name", "bot"))
    unborn = SavedGame(Game.before_creation(game_id, terms, secret), 0, names, bots, caller.key_id, 0)
    draft = Draft(unborn, referee.keyring.signer)
    draft.saved = unborn._replace(created_at=draft.at)
    draft.add(Move("host", None, Formality("create")))
    change = draft.change(request)
    if referee.games.create(change):
        written = Written(change.saved, change.entries, {}, change.saved)
    else:
        written = _created_before(referee, caller, request)
    return Answer(_created(referee, caller, written), written.replayed)


def _created_before(referee: Referee, caller: Caller, request: Keyed | None) -> Written:
    game_id = request and referee.games.created_with(request.key)
    if game_id and (outcome := recall(referee, game_id, request)):
        return written_before(referee, game_id, caller, outcome)
    raise game_not_found()  # purged this very moment


def _terms_and_secret(referee: Referee, caller: Caller, asked: dict[str, Any]) -> tuple[Terms, dict[str, Any]]:
    preset, rules = read_field("rules", lambda given: resolve(referee.presets, given), asked.get("rules", {}))
    kinds = tuple("bot" if "bot" in seat else "open" if seat.get("open") else "named" for seat in asked["seats"])
    dealer = asked.get("dealer", len(kinds) - 1)
    secret: dict[str, Any] = {"seed": secrets.token_hex(32)}
    if "deck" in asked:
        secret["deck"] = asked["deck"]
    if "position" in asked:
        secret["position"] = {"stock": [], "turn": dealer + 1 if dealer + 1 < len(kinds) else 0, **asked["position"]}
    by = "app" if caller.role == "app" else None
    terms = Terms(rules, preset, dealer, kinds, asked.get("turn_seconds"), sandbox=len(secret) > 1, by=by)
    terms.check(secret)
    return terms, secret


def _created(referee: Referee, caller: Caller, written: Written) -> dict[str, object]:
    saved, issue = written.saved, referee.credentials
    in_time = may_recover_tokens(caller, saved.created_at)
    replaced = written.present.game.generations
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
