"""Doing a request only once: a repeat with the same idempotency key gets the first outcome, and writes nothing."""

import re
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from huit import times
from huit.access.credentials import Caller
from huit.problems import Problem, game_not_found, invalid
from huit.record.seal import canonical
from huit.referee.referee import Referee
from huit.storage.kept_requests import KeptOutcome, KeptRequest
from huit.storage.locked_game import KeyTaken, LockedGame
from huit.text import message

TOKEN_RECOVERY_MS = 24 * 3600 * 1000
MAX_KEPT_QUESTIONS = 1000
DIGEST_LENGTH = 16  # it only tells apart two requests with one key. Before schema 0009 the whole MAC was kept

Body = TypeVar("Body")
Kind = TypeVar("Kind", bound=KeptOutcome)

_RANDOM_UUID = re.compile(r"[0-9a-f]{8}-?[0-9a-f]{4}-?4[0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}", re.IGNORECASE)


class Answer(NamedTuple, Generic[Body]):
    """What a use case that takes a key returns."""

    body: Body
    replayed: bool = False  # it repeats the answer to an earlier request


class Handled(NamedTuple):
    """What came of a request, now or the first time."""

    outcome: KeptOutcome
    keep: bool = True  # false past a bound on what one caller may have kept
    replayed: bool = False

    def of(self, kind: type[Kind]) -> Kind:
        """The digest names the operation, so a use case meets no outcome but its own."""
        assert isinstance(self.outcome, kind)
        return self.outcome


class Keyed(NamedTuple):
    """A request's key and what it asked, as MACs: the key may recover tokens, and the body may hold a name."""

    key: str
    digest: str

    def first_result(self, kept: KeptRequest | None) -> Handled | None:
        if kept and not kept.digest.startswith(self.digest):
            raise Problem(
                "idempotency_key_reused", message("This Idempotency-Key was already used for a different request.")
            )
        return Handled(kept.outcome, replayed=True) if kept else None


def keyed(referee: Referee, caller: Caller, key: str | None, *asked: object) -> Keyed | None:
    """`asked` is the operation's name and its arguments. Kept requests depend on their spelling."""
    if key is None:
        return None
    mac = referee.keyring.mac
    digest = mac("request", canonical(asked).decode())[:DIGEST_LENGTH]
    return Keyed(mac("request key", f"{caller.scope}\n{key}"), digest)


def is_unguessable(key: str | None) -> bool:
    return key is not None and _RANDOM_UUID.fullmatch(key) is not None


def check_key_that_recovers_tokens(caller: Caller, key: str | None) -> None:
    if caller.role == "spectator" and key is not None and not is_unguessable(key):
        why = message("must be a random UUID (version 4) here, because whoever knows it can recover the tokens")
        raise invalid("Idempotency-Key", why)


def may_recover_tokens(caller: Caller, issued_at: int) -> bool:
    return caller.key_id is not None or times.now() - issued_at < TOKEN_RECOVERY_MS


def recall(referee: Referee, game_id: str, request: Keyed | None) -> Handled | None:
    """The first result, once it is safe to acknowledge."""
    first = request.first_result(referee.store.games.request(game_id, request.key)) if request else None
    if first:
        referee.store.games.await_standby(game_id)
    return first


def once(referee: Referee, game_id: str, request: Keyed | None, store: Callable[[LockedGame], Handled]) -> Handled:
    """Commit a write that adds no entry, unless this request was met before."""
    try:
        with referee.store.games.locked(game_id) as game:
            if game is None:
                raise game_not_found()
            game.require_here()
            if request and (first := request.first_result(game.request(request.key))):
                return first
            result = store(game)
            if request and result.keep:
                game.keep(KeptRequest(request.key, request.digest, result.outcome))
    except KeyTaken:
        return once(referee, game_id, request, store)  # which now finds it
    return result


def keep_question(referee: Referee, game_id: str, caller: Caller, request: Keyed | None, result: Handled) -> Handled:
    """For a request that changes nothing. Only so many are kept, since anyone could send them without end."""

    def count(game: LockedGame) -> Handled:
        return result._replace(keep=game.count(f"questions {caller.scope}") <= MAX_KEPT_QUESTIONS)

    return once(referee, game_id, request, count) if request else result
