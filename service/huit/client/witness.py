"""A seat's own copy of what the server has signed. Each statement is checked against the others, and then kept."""

import threading
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from typing import Any

from huit.client.connection import ApiError, Connection, game_path
from huit.client.keep import Keep
from huit.record.keep_file import Kept
from huit.record.seal import Json
from huit.record.seat_keys import SeatKey, is_signed, proof_in
from huit.record.verify.kept import takes_the_key_away
from huit.record.verify.server_keys import Trust, UnknownKey
from huit.record.verify.statements import Place, check_entry_shape, claims, game_of, kind_of, name_of, number_in
from huit.rules.actions import ACTIONS
from huit.text import BadValue

# An honest server has its reasons for these, but a log that is no longer the one that we hold gives them too.
_SUSPICIOUS = ("bad_token", "bad_signature", "game_not_found")
# After the others, a seat may be resumed: the right key may be given, or the true log be brought back.
_FOR_GOOD = ("log_rewritten", "key_swapped")


class Witness:
    def __init__(self, server: Connection, keep: Keep, kept: Kept) -> None:
        self.kept = kept
        self.logs: dict[str, list[Json]] = defaultdict(list)  # by game, from entry 0 and with no gap
        self._server = server
        self._keep = keep
        self._trust = Trust(kept["keys"].values(), pinned=True)
        self._lock = threading.RLock()
        self._hashes: set[str] = set()
        self._told: dict[Place, object] = {}
        self._furthest: dict[str, int] = defaultdict(int)  # the last entry that any statement speaks of
        self._early: dict[tuple[str, int], Json] = {}  # entries that wait for those before them
        self._fault: ApiError | None = None
        if fault := kept.get("fault"):
            raise ApiError(None, fault["code"], fault["detail"])
        receipts, kept["receipts"] = kept["receipts"], []
        try:
            for receipt in receipts:
                self._take_one(game_of(receipt), receipt)
        except ApiError:  # had the server been at fault, the file would say so
            raise keep.error("keep_damaged", "is damaged: its receipts do not hold, or are not this seat's") from None

    def save(self, **changes: Any) -> None:
        """If the file cannot be written, the changes are not made."""
        with self._lock:
            changed: Any = {**self.kept, **changes}
            self._keep.write(changed)
            self.kept = changed

    def ask(self, method: str, path: str, body: Json | None = None, key: str = "") -> Any:
        """With the seat's token, unless the server has been caught out."""
        self.raise_any_fault()
        try:
            return self._server.request(method, path, body, self.kept["token"], key)
        except ApiError as error:
            if error.code in _SUSPICIOUS:
                self.confirm()
            raise

    def raise_any_fault(self) -> None:
        if self._fault:
            raise self._fault

    def look(self, game: str) -> Json:
        """The view, once the log has been read that far."""
        furthest = self._furthest[game]  # before asking, since another thread may learn of more meanwhile
        view: Json = self.ask("GET", game_path(game))
        if view["seq"] < furthest:
            raise self._gone_back(game, furthest)
        self.read_up_to(game, view["seq"])
        return view

    def read_up_to(self, game: str, seq: int) -> None:
        while (known := len(self.logs[game])) <= seq:
            self.take(game, self.ask("GET", f"{game_path(game)}/log?after={known - 1}")["entries"])
            if len(self.logs[game]) == known:
                raise self._gone_back(game, known)

    def follow(self, game: str, after: int) -> Generator[Json, None, None]:
        """Each later entry as it comes, for as long as one connection lasts."""
        with closing(self._server.stream(game, after, self.kept["token"])) as entries:
            for entry in entries:
                self.take(game, [entry])
                yield entry

    def has_ended(self, game: str) -> bool:
        return any("secret" in entry["body"] for entry in self.logs[game][-1:])

    def confirm(self) -> None:
        """That the server still has the last entry that we have. It needs no token, which a restore may have killed."""
        game = self.kept["games"][-1]
        if (last := len(self.logs[game]) - 1) < 0:
            return
        try:
            entries = self._server.request("GET", f"{game_path(game)}/log?after={last - 1}&limit=1")["entries"]
        except ApiError as error:
            if error.code != "game_not_found" or self.has_ended(game):  # one that has ended may have been purged
                raise
            entries = []
        if not entries:
            raise self._gone_back(game, last)
        self.take(game, entries)

    def record(self) -> Json:
        """The server's, of the game or of its whole match."""
        first = self.kept["games"][0]
        is_match = any("match" in entry["body"]["action"] for entry in self.logs[first][:1])
        record: Json = self._server.request("GET", game_path(first) + ("/match/record" if is_match else "/record"))
        return record

    def take(self, game: str, statements: Iterable[Json]) -> None:
        with self._lock:
            self.raise_any_fault()
            try:
                for statement in statements:
                    self._take_one(game, statement)
            finally:
                self.save()  # one that proves a fault is the most worth keeping

    def take_seating(self, game: str, entries: list[Json], entropy: str, **changes: Any) -> None:
        """The entries that answer a join. Without our entropy, the server could have chosen the deal."""
        with self._lock:
            seat = changes.get("seat", self.kept["seat"])
            for body in (entry["body"] for entry in entries):
                is_ours = body["action"]["type"] == "join" and body.get("seat") == seat
                if is_ours and body["action"].get("entropy") != entropy:
                    self._stop("log_rewritten", game, f"entry {body['seq']} lacks the entropy that this seat sent")
            self.save(**changes)
            self.take(game, entries)

    def _take_one(self, game: str, statement: Json) -> None:
        self._check_seal(game, statement)
        if statement["hash"] in self._hashes:
            return
        self._hashes.add(statement["hash"])
        self.kept["receipts"].append(statement)
        if any(self._told.setdefault(place, told) != told for place, told in claims(statement)):
            raise self._stop("log_rewritten", game, f"{name_of(statement).en} contradicts what was signed before")
        seq, log = number_in(statement, "seq"), self.logs[game]
        self._furthest[game] = max(self._furthest[game], seq)
        if kind_of(statement) == "entry":
            self._early[game, seq] = statement
        while entry := self._early.pop((game, len(log)), None):
            self._check_own_seat(game, entry["body"])
            log.append(entry)

    def _check_seal(self, game: str, statement: Json) -> None:
        try:
            body = self._trust.open(kind_of(statement), statement)
            if kind_of(statement) == "entry":
                check_entry_shape(body)
        except UnknownKey:
            why = f"{name_of(statement).en} is signed with a key that the server lacked when this seat was taken"
            advice = "If its operator confirms a new key at /v1/keys, resume with that as `trust`"
            raise self._stop("unknown_key", game, f"{why}. {advice}") from None
        except BadValue as error:
            raise self._stop("bad_seal", game, f"{name_of(statement).en}: {error}") from None
        if body.get("game") != game:
            raise self._stop("bad_seal", game, f"{name_of(statement).en} is another game's")

    def _check_own_seat(self, game: str, body: Json) -> None:
        seat, public_key, seq = self.kept["seat"], self.kept["public_key"], body["seq"]
        games = self.kept["games"]
        before = self.logs[games[games.index(game) - 1]] if seq == 0 and game in games[1:] else []
        if before and body["action"].get("previous", {}).get("hash") != before[-1]["hash"]:
            raise self._stop("log_rewritten", game, "entry 0 does not follow the deal before")
        if takes_the_key_away(self.kept, body):
            raise self._stop("key_swapped", game, f"entry {seq} does not give seat {seat} its own key")
        is_our_move = body.get("seat") == seat and body["action"]["type"] in ACTIONS and body.get("actor") != "clock"
        if seat is None or public_key is None or not is_our_move:
            return
        with suppress(BadValue, IndexError):
            proof = proof_in(body, key := SeatKey(seat, public_key))
            if proof and is_signed(key, game, self.logs[game][proof["seen"]]["hash"], body["action"], proof):
                return
        raise self._stop("log_rewritten", game, f"entry {seq} is a move that this seat did not sign")

    def _gone_back(self, game: str, seq: int) -> ApiError:
        """Only the server's own sealed record can show others what it now lacks."""
        fault = self._stop("log_gone_back", game, f"the log has gone back, and no longer has entry {seq}")
        with suppress(ApiError):
            self.save(record=self.kept.get("record") or self.record())
        return fault

    def _stop(self, code: str, game: str, why: str) -> ApiError:
        self._fault = ApiError(None, code, f"In game {game}, {why}. This seat has stopped, and signs nothing more.")
        if code in _FOR_GOOD:
            self.kept["fault"] = {"code": code, "detail": self._fault.detail}
        return self._fault
