"""Idempotency keys: a repeated request gets its first outcome, and is not applied again."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from huit.record import times
from huit.record.seal import canonical
from huit.referee.credentials import Caller
from huit.referee.problems import Problem, game_not_found, invalid
from huit.referee.referee import Referee
from huit.storage.beside import KeyTaken, LockedGame
from huit.storage.rows import KeptRequest
from huit.text import message

TOKEN_RECOVERY_MS = 24 * 3600 * 1000
MAX_KEPT_QUESTIONS = 1000

Outcome = dict[str, Any]

_RANDOM_UUID = re.compile(r"[0-9a-f]{8}-?[0-9a-f]{4}-?4[0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}", re.IGNORECASE)


class Keyed(NamedTuple):
    """A request's key and what it asked, as MACs: the key may recover tokens, and the body may hold a name."""

    key: str
    digest: str
    unguessable: bool

    def keep(self, outcome: Outcome) -> KeptRequest:
        return KeptRequest(self.key, self.digest, outcome)

    def outcome_of(self, kept: KeptRequest | None) -> Outcome | None:
        if kept and kept.digest != self.digest:
            raise Problem(
                "idempotency_key_reused", message("This Idempotency-Key was already used for a different request.")
            )
        return kept.outcome if kept else None


def keyed(referee: Referee, caller: Caller, key: str | None, *asked: object) -> Keyed | None:
    if key is None:
        return None
    unguessable = _RANDOM_UUID.fullmatch(key) is not None
    if caller.role == "spectator" and not unguessable:
        raise invalid(
            "Idempotency-Key",
            message("must be a random UUID (version 4) here, because whoever knows it can recover the tokens"),
        )
    mac = referee.keyring.mac
    return Keyed(mac("request key", f"{caller.scope}\n{key}"), mac("request", canonical(asked).decode()), unguessable)


def recall(referee: Referee, game_id: str, request: Keyed | None) -> Outcome | None:
    """The first outcome, once it is safe to acknowledge."""
    outcome = request.outcome_of(referee.games.request(game_id, request.key)) if request else None
    if outcome is not None:
        referee.games.await_standby(game_id)
    return outcome


def may_recover_tokens(caller: Caller, issued_at: int) -> bool:
    return caller.key_id is not None or times.now() - issued_at < TOKEN_RECOVERY_MS


def once(
    referee: Referee, game_id: str, request: Keyed | None, do: Callable[[LockedGame], Outcome]
) -> tuple[Outcome, bool]:
    """Write beside the chain under the game's lock, unless it was done before. Returns the outcome, and True if so."""
    try:
        with referee.games.locked(game_id) as game:
            if game is None:
                raise game_not_found()
            if request and (first := request.outcome_of(game.request(request.key))) is not None:
                return first, True
            outcome = do(game)
            if request and not outcome.get("unkept"):
                game.keep(request.keep(outcome))
    except KeyTaken:
        return once(referee, game_id, request, do)  # which now finds it
    return outcome, False


def first_answer(
    referee: Referee, game_id: str, caller: Caller, request: Keyed | None, outcome: Outcome
) -> tuple[Outcome, bool]:
    """For a POST that changes nothing. Only so many keys are kept, since anyone could send them without end."""
    if request is None:
        return outcome, False

    def keep(game: LockedGame) -> Outcome:
        return outcome | {"unkept": game.count(f"questions {caller.scope}") > MAX_KEPT_QUESTIONS}

    return once(referee, game_id, request, keep)
