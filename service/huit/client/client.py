"""The way in: a server's address, and the seats that are taken there."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from huit.client.connection import ApiError, Connection, game_path, log, new_key
from huit.client.keep import Keep, KeepPath
from huit.client.seat import Seat
from huit.record import keep_file
from huit.record.keep_file import Kept
from huit.record.seal import PUBLIC_KEY, Json, Signer, key_id
from huit.text import printable


class Client:
    """`key` is an app's or an arbiter's, and `language` is that of errors from the server.

    A request is sent again for `patience` seconds. A connection that is silent for `timeout` seconds is dropped.
    """

    def __init__(
        self,
        url: str,
        key: str | None = None,
        *,
        patience: float | None = None,
        timeout: float = 20,
        language: str = "en",
    ) -> None:
        self._server = Connection(url, patience, timeout, language)
        self._key = key and key.strip()

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Any operation, such as ("GET", "/v1/rulesets"). Gives the answer's JSON."""
        return self._server.request(method.upper(), path, body, self._key)

    def create_game(self, **body: object) -> Json:
        created: Json = self.request("POST", "/v1/games", body)
        return created

    def join(
        self, game_id: str, invite: str, name: str, keep: KeepPath | None = None, *, player: str | None = None
    ) -> Seat:
        """Take an open seat, which signs its moves. If `keep` has this very seat already, it is resumed."""
        invite = _secret(invite, "bad_invite", "There is no invite: a game has one only if it has an open seat.")
        with self._opened(keep) as (file, kept):
            if kept:
                if (kept["games"][0], kept["name"]) != (game_id, name):
                    raise file.error("keep_foreign", f"holds another seat, in game {kept['games'][0]}")
                return self._seated(file, kept)
            kept, private_key = self._nothing_kept(game_id), secrets.token_bytes(32)
            public_key = Signer(private_key).public_key
            # The server is already committed to its seed, so the entropy keeps it from choosing the deal.
            body = {"invite": invite, "name": name, "entropy": secrets.token_hex(32), "public_key": public_key}
            body |= {} if player is None else {"player": player}
            kept["name"], kept["private_key"], kept["public_key"] = name, private_key.hex(), public_key
            kept["unanswered"] = {"path": f"{game_path(game_id)}/seats", "body": body, "key": new_key()}
            file.write(kept)
            try:
                return self._seated(file, kept)
            except ApiError as error:
                if error.is_final and error.status != 500 and file.read() == kept:
                    file.discard()
                raise

    def seat(self, game_id: str, token: str, keep: KeepPath | None = None) -> Seat:
        """For a token that was handed out. If `keep` has this seat already, it is resumed with that token."""
        token = _secret(token, "bad_token", "There is no token: at creation, only a named seat has one.")
        with self._opened(keep) as (file, kept):
            if kept and game_id not in kept["games"]:
                raise file.error("keep_foreign", f"holds another seat, in game {kept['games'][0]}")
            kept = kept or self._nothing_kept(game_id)
            view = self._server.request("GET", game_path(game_id), token=token)
            if "you" not in view:
                raise ApiError(None, "bad_token", "This is not a seat's token.")
            if kept["seat"] not in (None, view["you"]["seat"]) or (kept["name"] and kept["seat"] is None):
                raise file.error("keep_foreign", "holds another seat of this game")
            is_new_to_the_file = kept["token"] not in (None, token)
            kept["seat"], kept["token"] = view["you"]["seat"], token
            if is_new_to_the_file and self._was_handed_over(kept):
                raise file.error("keep_foreign", "has a key that the seat lost in a handover: name another file")
            return self._seated(file, kept)

    def resume(self, keep: KeepPath, *, trust: str | None = None) -> Seat:
        """Any move that was left unanswered is sent first. `trust` is a public key that the server has taken since."""
        with self._opened(keep) as (file, kept):
            if kept is None:
                raise file.holds_no_seat()
            if trust is not None:
                if not PUBLIC_KEY.fullmatch(trust := trust.strip().lower()):
                    raise ApiError(None, "unknown_key", "Give the key to trust as 64 hex digits, and not its id.")
                kept["keys"][key_id(trust)] = trust
            return self._seated(file, kept)

    def events(self, after: str | None = None) -> Iterator[tuple[Json, str]]:
        """Each event of the app's feed, with the cursor to keep once it has been dealt with. It waits for more."""
        while True:
            asked = {"wait": min(30, self._server.timeout / 2)} | ({"after": after.strip()} if after else {})
            page = self.request("GET", f"/v1/events?{urlencode(asked)}")
            for game in page.get("unreadable", []):
                log.warning("Game %s is damaged, so its events are missing.", printable(game))
            yield from zip(page["events"], page.get("cursors", []), strict=True)
            after = page["next"]

    @contextmanager
    def _opened(self, keep: KeepPath | None) -> Iterator[tuple[Keep, Kept | None]]:
        file = Keep(keep)
        try:
            kept = file.read()
            if kept and kept["server"] != self._server.url:
                why = f'is for {kept["server"]}. If that server is now {self._server.url}, change "server" in the file'
                raise file.error("keep_foreign", why)
            self._server.is_known |= bool(kept)
            yield file, kept
        except BaseException:
            file.close()
            raise

    def _nothing_kept(self, game_id: str) -> Kept:
        return {
            "huit_keep": keep_file.FORMAT,
            "server": self._server.url,
            "keys": self._server_keys(),
            "games": [game_id],
            "seat": None,
            "joined_at": None,
            "public_key": None,
            "name": None,
            "token": None,
            "private_key": None,
            "unanswered": None,
            "receipts": [],
        }

    def _server_keys(self) -> dict[str, str]:
        """This is the first request for a seat, so it finds a wrong URL before any secret is sent there."""
        try:
            match self._server.request("GET", "/v1/keys"):
                case {"keys": dict(keys)} if keys and all(PUBLIC_KEY.fullmatch(str(key)) for key in keys.values()):
                    return keys
        except ApiError as error:
            if error.code != "not_found":
                raise
        raise ApiError(None, "not_huit", f"There is no Huit at {self._server.url}: it has no /v1/keys.")

    def _was_handed_over(self, kept: Kept) -> bool:
        """It is tried with no file, or an official's lawful act would stand there as the server's fault."""
        try:
            self._seated(Keep(None), {**kept, "receipts": list(kept["receipts"]), "unanswered": None})
        except ApiError as error:
            return error.code == "key_swapped" and "fault" not in kept
        return False

    def _seated(self, file: Keep, kept: Kept) -> Seat:
        seat = Seat(self._server, file, kept)
        seat._sit_down(self._server, self._key)
        return seat


def _secret(given: str | None, code: str, if_missing: str) -> str:
    if not given:
        raise ApiError(None, code, if_missing)
    return given.strip()
