"""A seat at a table, from its first turn to the end of its match."""

import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple, Self, cast

from huit.client.connection import ApiError, Connection, game_path, new_key
from huit.client.keep import Keep
from huit.client.witness import Witness
from huit.library import Refused, Verdict, View, verify
from huit.library.game import action_from
from huit.record.bodies import Proof
from huit.record.keep_file import Evidence, Kept, Request, evidence_in
from huit.record.seal import Json, Signer, digest
from huit.record.seat_keys import move_text
from huit.rules.actions import PLIES
from huit.rules.refusals import Refusal
from huit.text import BadValue, printable, verbatim

_REFUSALS = {(refusal.code, refusal.rule): refusal for refusal in Refusal}
# The next deal exists, but has no place to take. Its log says why.
_NO_PLACE = ("already_seated", "game_over", "seat_vacant")


class Turn(NamedTuple):
    """The moment for which a player chose their move."""

    game: str
    seq: int
    ply: int


class Seat:
    """`Client.join`, `Client.seat` and `Client.resume` give one. Threads may share it."""

    def __init__(self, server: Connection, keep: Keep, kept: Kept) -> None:
        self._keep = keep
        self._witness = Witness(server, keep, kept)
        self._signer = Signer(bytes.fromhex(kept["private_key"])) if kept["private_key"] else None
        if (self._signer and self._signer.public_key) != kept["public_key"]:
            raise keep.error("keep_damaged", "is damaged: its private key does not fit its public key")
        self._sending = threading.RLock()
        self._turn: Turn | None = None
        self._is_choosing = False  # `turns` has offered that turn, and no other look may take its place

    @property
    def game_id(self) -> str:
        """Of the deal that it has reached."""
        return self._witness.kept["games"][-1]

    @property
    def number(self) -> int:
        return cast(int, self._witness.kept["seat"])

    @property
    def token(self) -> str:
        return cast(str, self._witness.kept["token"])

    @property
    def public_key(self) -> str | None:
        return self._witness.kept["public_key"]

    def view(self) -> View:
        return self._shown(self._witness.look(self.game_id))

    def turns(self) -> Iterator[View]:
        """A fresh view on each of this seat's turns, to the end of the game or of its match."""
        began = {"type": "turn_began", "seat": self.number}
        while True:
            self._send_what_was_left()
            view = self._witness.look(game := self.game_id)
            if self._witness.has_ended(game):
                if not self._deal_after(view):
                    return
            elif view["turn"] == self.number:
                self._is_choosing, self._turn = True, _turn_in(view)
                yield cast(View, view)
                self._is_choosing = False
            else:
                for entry in self._witness.follow(game, view["seq"]):
                    if began in entry["body"]["events"] or "secret" in entry["body"]:
                        break

    def entries(self) -> Iterator[Json]:
        """Each entry once, in order, from the first. Like `turns`, it goes on to each next deal."""
        game: str | None = self._witness.kept["games"][0]
        given = 0
        while game:
            view, log = self._witness.look(game), self._witness.logs[game]
            coming = self._witness.follow(game, len(log) - 1)
            while given < len(log) or (not self._witness.has_ended(game) and next(coming, None)):
                for entry in log[given:]:
                    given += 1
                    yield deepcopy(entry)
            coming.close()
            if self._witness.has_ended(game) and given == len(log):
                game, given = self._deal_after(view), 0

    def act(self, action: Mapping[str, Any]) -> View:
        """Gives the new view. Raises Refused if the rules say no, or if the turn that it was chosen for has gone."""
        try:
            move = action_from(action)
        except BadValue as error:
            raise ApiError(422, "invalid_request", str(error)) from None
        with self._sending:
            left = self._witness.kept["unanswered"]
            if not (left and action_from(left["body"]).canonical() == move.canonical()):  # or it is that one again
                self._send_what_was_left()
                turn = self._turn_to_play() if move.type in PLIES else None
                game = turn.game if turn else self.game_id
                body: Json = {"ply": turn.ply, **move.as_sent()} if turn else {**move.as_sent()}
                if self._signer:
                    body["proof"] = self._proof(game, turn.seq if turn else -1, move.canonical())
                self._witness.save(unanswered={"path": f"{game_path(game)}/actions", "body": body, "key": new_key()})
            return self._shown(self._send())

    def proof(self, action: Mapping[str, Any]) -> Proof:
        """For what a seat signs beside its moves: a forfeit or a handover, sent to `game_id`."""
        self._witness.look(self.game_id)
        return self._proof(self.game_id, -1, action)

    def receipts(self) -> Evidence:
        """All that is kept but the secrets, for `huit verify` or for whoever must judge."""
        return deepcopy(evidence_in(self._witness.kept))

    def verify(self) -> Verdict:
        """The server's record, held against its keys at the join and this seat's own key and receipts."""
        kept = self.receipts()  # first, so that none is newer than the record
        record = self._witness.record()
        if (together := verify(kept | {"record": record})).verdict == "invalid":
            self._witness.save(record=kept.get("record") or record)
            return together
        pin = {self.number: self.public_key} if self.public_key else None
        verdict = verify(record, keys=kept["keys"], receipts=kept["receipts"], seat_keys=pin)
        return verify(kept) if verdict and "record" in kept else verdict  # a fault that was caught is not undone

    def close(self) -> None:
        """Let another process have the seat's file."""
        self._keep.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _sit_down(self, server: Connection, app_key: str | None) -> None:
        """Finish the join or the move that is kept, and catch up."""
        witness, request = self._witness, self._witness.kept["unanswered"]
        if request and witness.kept["token"] is None:
            body = request["body"]
            credential = app_key if "player" in body else None  # so that any client can repeat a plain join
            answer = server.request("POST", request["path"], body, credential, request["key"])
            if answer["token"] is None:
                raise ApiError(None, "bad_token", "The seat was taken too long ago, or its token has been replaced.")
            seating = {
                "seat": answer["seat"],
                "token": answer["token"],
                "joined_at": answer["entries"][0]["body"]["seq"],
            }
            witness.take_seating(self.game_id, answer["entries"], body["entropy"], **seating, unanswered=None)
        witness.confirm()
        self._send_what_was_left()
        witness.look(self.game_id)

    def _shown(self, view: Json) -> View:
        if not self._is_choosing:
            self._turn = _turn_in(view) if view["turn"] == self.number else None
        return cast(View, view)

    def _turn_to_play(self) -> Turn:
        """That of the last view which the caller was given. If it offered no move, the choice is about the present."""
        return self._turn or _turn_in(self.view())

    def _proof(self, game: str, seq: int, action: Mapping[str, object]) -> Proof:
        self._witness.raise_any_fault()
        if self._signer is None:
            raise ApiError(None, "cannot_sign", "This seat has no key of its own.")
        seen = self._witness.logs[game][seq]
        signature = self._signer.sign("move", digest(move_text(game, self.number, seen["hash"], action)))
        return {"seen": seen["body"]["seq"], "signature": signature}

    def _send_what_was_left(self) -> None:
        """Its refusal is kept as a receipt, and the next view shows what came of it."""
        with self._sending, suppress(Refused):
            if self._witness.kept["unanswered"]:
                self._send()

    def _send(self) -> Json:
        witness, request = self._witness, cast(Request, self._witness.kept["unanswered"])
        game = request["path"].split("/")[3]
        try:
            answer = witness.ask("POST", request["path"], request["body"], request["key"])
        except ApiError as error:
            if receipt := error.problem.get("receipt"):
                witness.take(game, [receipt])
            if error.is_final:
                witness.save(unanswered=None)
            if receipt and (refusal := _REFUSALS.get((error.code, error.problem["rule"]))):
                witness.read_up_to(game, receipt["body"]["seq"])
                self._is_choosing &= error.code not in ("stale", "game_over")
                raise Refused(refusal, verbatim(printable(error.detail))) from None
            raise
        witness.take(game, answer["entries"])
        witness.read_up_to(game, answer["game"]["seq"])
        witness.save(unanswered=None)
        self._is_choosing &= request["body"]["type"] not in PLIES
        return cast(Json, answer["game"])

    def _deal_after(self, view: Json) -> str | None:
        """Take this seat's place in the match's next deal. None if there is none: a rematch is not begun."""
        witness, game = self._witness, view["id"]
        with self._sending:
            if view["match"] and game == self.game_id:
                seating = {"entropy": secrets.token_hex(32)}
                # Without it the seat would stop signing, even if the key is another program's.
                if public_key := self.public_key or view["seats"][self.number]["public_key"]:
                    seating["public_key"] = public_key
                answer = self._ask_for_next(game, seating)
                deals = [deal["game"] for deal in witness.ask("GET", f"{game_path(game)}/match")["deals"]]
                if following := _after(game, deals):
                    there = {"games": [*witness.kept["games"], following], "token": answer.get("token") or self.token}
                    witness.take_seating(following, answer.get("entries", []), seating["entropy"], **there)
            return _after(game, witness.kept["games"])

    def _ask_for_next(self, game: str, seating: dict[str, str]) -> Json:
        if self._witness.ask("GET", f"{game_path(game)}/match")["status"] == "playing":
            try:
                return cast(Json, self._witness.ask("POST", f"{game_path(game)}/next", seating))
            except ApiError as error:
                if error.code not in _NO_PLACE:
                    raise
        return {}


def _turn_in(view: Mapping[str, Any]) -> Turn:
    return Turn(view["id"], view["seq"], view["ply"])


def _after(game: str, games: list[str]) -> str | None:
    return dict(pairwise(games)).get(game)
