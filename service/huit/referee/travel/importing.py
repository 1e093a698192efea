"""Taking games in from an export. Each is verified, and stored whole or not at all."""

from collections.abc import Sequence
from typing import Literal

import orjson

from huit.record import times
from huit.record.exports import secret_in
from huit.record.files import PUBLIC_KEY
from huit.record.game import Game
from huit.record.seal import Json
from huit.record.verify import SOUND, verify
from huit.record.verify_match import check_successor
from huit.referee.access import permissions
from huit.referee.access.callers import OPERATOR
from huit.referee.access.guard import Ask
from huit.referee.records import record_of
from huit.referee.referee import GAME_ID, Referee
from huit.referee.travel.kept import Kept, read_kept
from huit.referee.travel.unpacking import statements_in, unpack
from huit.storage.errors import Damaged
from huit.storage.inserting import import_game
from huit.storage.keys import ApiKey
from huit.text import BadValue, message

Fate = Literal["ended", "unfinished", "already here"]


class Importer:
    def __init__(self, referee: Referee, pinned_keys: Sequence[str], app_id: str | None) -> None:
        """With an `app_id`, that app gets the games of every app in the file."""
        self._referee = referee
        self._pinned_keys = pinned_keys
        self._app_id = app_id
        self._own_keys = referee.public_keys()
        self._apps: set[str] = set()
        self.new_apps: list[str] = []

    def take(self, record: Json) -> Fate:
        """Raises BadValue, with the cause, for a game that is refused."""
        try:
            return self._take(record)
        except Damaged:
            raise BadValue(message("what is stored here of it, or of the game before it, is damaged")) from None

    def _take(self, record: Json) -> Fate:
        if not GAME_ID.fullmatch(record["game"]):
            raise BadValue(message("its id is not one that a server gives"))
        if self._is_here(record):  # asked first, so that a second run need not verify it all again
            return "already here"
        report = verify(record, self._pinned_keys, secret=secret_in(record))
        if report.verdict not in SOUND:
            where = message("invalid at entry {entry}: {reason}", entry=report.entry, reason=report.why)
            raise BadValue(report.why if report.why and report.entry is None else where)
        if not report.steps:
            raise BadValue(message("it has not ended, and its secret is missing"))
        game = report.steps[-1].game
        self._check_what_it_follows(game)
        kept = read_kept(record.get("kept"), len(game.terms.seats))
        keys = [key for key in self._pinned_keys or record["keys"].values() if PUBLIC_KEY.fullmatch(str(key))]
        foreign = [key for key in keys if key not in self._own_keys.values()]
        app_id = self._app_id or kept["app"] if kept["app"] and game.terms.by == "app" else None
        whole = unpack(record, report.steps, kept, app_id, foreign)
        if app_id:
            self._make_sure_of_app(app_id, kept)
        if import_game(self._referee.database, whole):
            return "ended" if game.ended else "unfinished"
        if self._is_here(record):
            return "already here"  # another import was first
        raise BadValue(message("the game before it has another successor here"))

    def _is_here(self, record: Json) -> bool:
        """Raises BadValue if another version is. Names and notes are not compared: they may have been erased."""
        if self._referee.games.load(record["game"]) is None:
            return False
        here = orjson.loads(orjson.dumps(record_of(self._referee, Ask(OPERATOR, permissions.SEE_GAME, record["game"]))))
        ours, theirs = here["entries"], record["entries"]
        for seq, (our, their) in enumerate(zip(ours, theirs, strict=False)):
            if our != their:
                raise BadValue(message("it differs from the game that is here, from entry {seq} on", seq=seq))
        if len(ours) != len(theirs):
            why = message(
                "it differs from the game that is here: it ends at entry {theirs}, and that one at entry {ours}",
                theirs=len(theirs) - 1,
                ours=len(ours) - 1,
            )
            raise BadValue(why)
        if list(statements_in(here)) != list(statements_in(record)):
            raise BadValue(message("it differs from the game that is here, in its refusals or its disputes"))
        return True

    def _check_what_it_follows(self, game: Game) -> None:
        before = game.terms.previous and self._referee.games.load(game.terms.previous["game"])
        if before:
            check_successor(before.game, dict(game.terms.action()))
        elif game.terms.so_far:
            raise BadValue(message("the deal before it is missing, or at fault"))

    def _make_sure_of_app(self, app_id: str, kept: Kept) -> None:
        """One that is not known here is added with no key that works, so that it loses nothing and gains no right."""
        if app_id in self._apps:
            return
        holder = self._referee.keys.api_key(app_id)
        if holder is None:
            now = times.now()
            self._referee.keys.add_api_key(ApiKey(app_id, "app", kept["app_label"], "", now, now, app_id))
            self.new_apps.append(app_id)
        elif (holder.role, holder.holder_id) != ("app", app_id):
            raise BadValue(message("its app's id, {app}, is another key's here: name an app with --app", app=app_id))
        self._apps.add(app_id)
