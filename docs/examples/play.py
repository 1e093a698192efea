"""Play a bot, signing each move, and print the log as it grows: python play.py URL [APP_KEY]"""

import hashlib
import json
import random
import sys
import threading
import time
import uuid
from contextlib import suppress
from typing import TypeVar

import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from huit_client import AuthenticatedClient, Client
from huit_client.api.games import act, create_game, get_game
from huit_client.api.log import get_log
from huit_client.models import Bot, Ended, Entry, Game, NewGame, NewSeat, Played, Problem, Proof, SeatGame, Status

T = TypeVar("T")
TIMEOUT = httpx.Timeout(30)  # longer than the pause between a stream's heartbeats


class Retrying(httpx.HTTPTransport):
    """Sends the very same request again, so that its Idempotency-Key makes it count once."""

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        for attempt in range(60):
            pause = min(0.1 * 2**attempt, 2) * random.uniform(0.5, 1)
            with suppress(httpx.TransportError):
                response = super().handle_request(request)
                if not response.headers.get("Content-Type", "").startswith("text/event-stream"):
                    response.read()  # an answer can be lost halfway, too
                if response.status_code not in (408, 429, 502, 503, 504):
                    return response
                pause = float(response.headers.get("Retry-After", pause))
            time.sleep(pause)
        raise ConnectionError(f"{request.url.host} does not answer")


def connect(url: str, token: str) -> AuthenticatedClient:
    return AuthenticatedClient(url, token, timeout=TIMEOUT, httpx_args={"transport": Retrying()})


def ok(answer: T | Problem | None) -> T:
    if answer is None or isinstance(answer, Problem):
        raise RuntimeError(f"{answer.code}: {answer.detail}" if answer else "an answer outside the contract")
    return answer


def hash_of(value: object) -> str:
    """For all that Huit signs, sorted keys and no spaces give RFC 8785."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def read_up_to(seq: int, seat: AuthenticatedClient, game_id: str, hashes: list[str]) -> None:
    """A signature vouches for the whole log, so check that each new entry goes on from those that we have."""
    while len(hashes) <= seq:
        for entry in ok(get_log.sync(game_id, client=seat, after=len(hashes) - 1)).entries:
            if entry.body.prev != hashes[-1]:
                raise RuntimeError("the log was rewritten")
            hashes.append(hash_of(entry.body.to_dict()))


def play(seat: AuthenticatedClient, game_id: str, key: Ed25519PrivateKey, first: Entry) -> None:
    creation = first.body.to_dict()
    if creation["action"]["public_keys"][0] != key.public_key().public_bytes_raw().hex():
        raise RuntimeError("the log gives our seat another key")
    hashes = [hash_of(creation)]
    game: Game | SeatGame = ok(get_game.sync(game_id, client=seat))
    # The bot moves within our request, so each answer gives the turn back.
    while game.status == Status.PLAYING and game.you:
        action = game.you.legal_actions[0]
        read_up_to(game.seq, seat, game_id, hashes)
        move = {"game": game_id, "seat": game.you.seat, "seen": hashes[game.seq], "action": action.to_dict()}
        action.proof = Proof(game.seq, key.sign(f"huit/move/{hash_of(move)}".encode()).hex())
        action.ply = game.ply  # only now, since it is not signed
        answer = act.sync(game_id, client=seat, body=action, idempotency_key=str(uuid.uuid4()))
        if isinstance(answer, Problem) and answer.code in ("stale", "game_over"):
            game = ok(get_game.sync(game_id, client=seat))
        else:
            game = ok(answer).game


def follow(seat: AuthenticatedClient, game_id: str) -> None:
    """The generated `stream_log` waits for the whole body, so this reads the stream with httpx."""
    path, last = f"/v1/games/{game_id}/stream", -1
    while True:
        with (
            suppress(httpx.TransportError),
            seat.get_httpx_client().stream("GET", path, headers={"Last-Event-ID": str(last)}) as response,
        ):
            if response.raise_for_status().status_code == 204:
                return
            data = ""
            for line in response.iter_lines():
                if line.startswith("data:"):
                    data = line.removeprefix("data:")
                elif data and not line:  # only the blank line proves that the event came whole
                    entry, data = Entry.from_dict(json.loads(data)), ""
                    show(entry)
                    last = entry.body.seq
        time.sleep(0.2)


def show(entry: Entry) -> None:
    words = [str(entry.body.seq), entry.body.actor, entry.body.action.type_]
    for event in entry.body.events:
        if isinstance(event, Played):
            words.append(event.card)
        elif isinstance(event, Ended):
            words.append(f"winners: {event.winners}")
    print(*words)


def main(url: str = "http://127.0.0.1:8000", app_key: str | None = None) -> None:
    host = connect(url, app_key) if app_key else Client(url, timeout=TIMEOUT, httpx_args={"transport": Retrying()})
    key = Ed25519PrivateKey.generate()  # a real client keeps it with the token: without it the seat cannot move
    seats = [NewSeat(name="North", public_key=key.public_key().public_bytes_raw().hex()), NewSeat(bot=Bot.STRONG)]
    created = ok(create_game.sync(client=host, body=NewGame(seats), idempotency_key=str(uuid.uuid4())))
    game_id, token = created.game.id, created.tokens[0]
    assert token
    print("game", game_id)
    follower = threading.Thread(target=follow, args=(connect(url, token), game_id), daemon=True)
    follower.start()
    play(connect(url, token), game_id, key, created.entries[0])
    follower.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
