"""Taking games in from an export. Each is verified, and stored or brought up to date whole or not at all.

A game lives on one server. So one that goes on comes alive here only if its server has frozen it, or is gone.
"""

from collections.abc import Sequence
from typing import Literal

from huit import times
from huit.record.export_file import Kept, compare, secret_in
from huit.record.game import Game
from huit.record.matches import deals_before, match_id
from huit.record.seal import PUBLIC_KEY, Json
from huit.record.verify.game import SOUND, verify_game
from huit.record.verify.match import check_next_deal, check_rematch
from huit.referee.records import stored_record
from huit.referee.referee import GAME_ID, Referee
from huit.referee.unpacking import laid_over, read_kept, unpack
from huit.storage import Damaged
from huit.storage.admin.export_import import WholeGame, bring_up_to_date, import_game, thaw_if_over
from huit.storage.keys import ApiKey
from huit.storage.saved_game import SavedGame
from huit.text import BadValue, message

ATTEMPTS = 3

Imported = Literal["ended", "unfinished", "updated", "already here", "lives elsewhere"]


class Importer:
    def __init__(self, referee: Referee, pinned_keys: Sequence[str], app_id: str | None, source_is_gone: bool) -> None:
        """With an `app_id`, that app gets the games of every app in the file."""
        self._referee = referee
        self._pinned_keys = pinned_keys
        self._app_id = app_id
        self._source_is_gone = source_is_gone
        self._own_keys = referee.public_keys()
        self._apps: set[str] = set()
        self.new_apps: list[str] = []
        self.unsealed = 0  # of the games that it has verified
        self.frozen_matches: set[str] = set()

    def take(self, record: Json) -> Imported:
        """Raises BadValue, with the cause, for a game that is refused."""
        try:
            for _ in range(ATTEMPTS):
                if imported := self._take(record):
                    return imported
        except Damaged:
            raise BadValue(message("what is stored here of it, or of the game before it, is damaged")) from None
        raise BadValue(message("the game before it has another successor here, or it is being played here"))

    def _take(self, record: Json) -> Imported | None:
        """None if somebody else wrote to the game meanwhile."""
        if not GAME_ID.fullmatch(record["game"]):
            raise BadValue(message("its id is not one that a server gives"))
        if found := stored_record(self._referee, record["game"]):
            return self._update(record, *found)
        whole, kept = self._unpacked(record, self._app_id)
        game = whole.saved.game
        if not game.ended:
            self._require_no_other_life(kept)
        if self._left_from_here(kept["left"]):  # and has been purged since, or lost in a restore
            whole = whole._replace(saved=whole.saved._replace(has_moved=True))
        elif self._may_go_on_elsewhere(whole.saved, kept):
            whole = whole._replace(saved=whole.saved._replace(has_moved=True, journeys=0))
        if whole.saved.app_id:
            self._make_sure_of_app(whole.saved.app_id, kept)
        if not import_game(self._referee.store.database, whole):
            return None
        self._thaw_if_over(whole.saved)
        return "ended" if game.ended else "lives elsewhere" if whole.saved.has_moved else "unfinished"

    def _update(self, record: Json, stored: SavedGame, its_record: Json) -> Imported | None:
        copy = compare(its_record, record)  # first, so that a second run need not verify it all again
        is_away = stored.has_moved and not self._source_is_gone
        match record.get("kept"):
            # The file with which it left has no more journeys than the store, so it brings nothing back to life.
            case {"journeys": int(journeys), **told} if journeys > stored.journeys:
                is_away = self._left_from_here(told.get("left")) or (is_away and told.get("moved") is not True)
        if copy == "earlier" or (copy == "same" and is_away == stored.has_moved):
            self._thaw_if_over(stored)
            return "lives elsewhere" if stored.has_moved and not stored.game.ended else "already here"
        later, kept = self._unpacked(record, stored.app_id)
        if not later.saved.game.ended:
            self._require_no_other_life(kept)
        whole = laid_over(stored, its_record, later)
        journeys = stored.journeys if is_away and stored.has_moved else max(stored.journeys, kept["journeys"])
        whole = whole._replace(saved=whole.saved._replace(has_moved=is_away, journeys=journeys))
        if not bring_up_to_date(self._referee.store.database, whole, stored.game.seq):
            return None
        self._thaw_if_over(whole.saved)
        return "lives elsewhere" if is_away and not stored.has_moved else "updated"

    def _unpacked(self, record: Json, for_app: str | None) -> tuple[WholeGame, Kept]:
        report = verify_game(record, self._pinned_keys, secret=secret_in(record))
        if report.verdict not in SOUND:
            where = message("invalid at entry {entry}: {reason}", entry=report.entry, reason=report.why)
            raise BadValue(report.why if report.why and report.entry is None else where)
        if not report.steps:
            raise BadValue(message("it has not ended, and its secret is missing"))
        game = report.steps[-1].game
        self.unsealed += not report.is_sealed
        self._check_what_it_follows(game, record["entries"])
        kept = read_kept(record, len(game.terms.seats))
        keys = [key for key in self._pinned_keys or record["keys"].values() if PUBLIC_KEY.fullmatch(str(key))]
        foreign = [key for key in keys if key not in self._own_keys.values()]
        app_id = for_app or kept["app"] if kept["app"] and game.terms.by == "app" else None
        return unpack(record, report.steps, kept, app_id, foreign), kept

    def _require_no_other_life(self, kept: Kept) -> None:
        """When a game ends, its server shows every card. Another server must not still be playing it then."""
        if not (kept["moved"] or kept["server"] in self._own_keys or self._source_is_gone):
            why = message(
                "it is under way and was only copied, so its server could still show its cards. "
                "Export it there with --move, or add --source-is-gone if that server will never run again"
            )
            raise BadValue(why)

    def _left_from_here(self, store_id: object) -> bool:
        return store_id == self._referee.store.database.store_id and not self._source_is_gone

    def _may_go_on_elsewhere(self, saved: SavedGame, kept: Kept) -> bool:
        """A copy of a match between deals must not get a next deal here too. It thaws if the match is over."""
        game = saved.game
        if kept["moved"] or self._source_is_gone or game.terms.match is None:
            return False
        if game.ended and saved.next_id is None and kept["server"] not in self._own_keys:
            return True
        previous = game.terms.previous if game.terms.is_a_later_deal else None
        before = self._referee.store.games.load(previous["game"]) if previous else None
        return before is not None and before.has_moved

    def _thaw_if_over(self, saved: SavedGame) -> None:
        if saved.has_moved and saved.game.ended:
            is_over = thaw_if_over(self._referee.store.database, saved.game.id)
            if is_over:
                self.frozen_matches.discard(match_id(saved.game))
            elif not saved.journeys:
                self.frozen_matches.add(match_id(saved.game))

    def _check_what_it_follows(self, game: Game, entries: list[Json]) -> None:
        before = game.terms.previous and self._referee.store.games.load(game.terms.previous["game"])
        if game.terms.is_a_later_deal:
            match = self._referee.store.games.match_of(before.game) if before and before.game.terms.match else None
            if match is None:
                raise BadValue(message("the deal before it is missing, or at fault"))
            check_next_deal(match.deals[: deals_before(game)], entries)
        elif before:
            check_rematch(before.game, entries)

    def _make_sure_of_app(self, app_id: str, kept: Kept) -> None:
        """One that is not known here is added with no key that works, so that it loses nothing and gains no right."""
        if app_id in self._apps:
            return
        holder = self._referee.store.keys.api_key(app_id)
        if holder is None:
            now = times.now()
            self._referee.store.keys.add_api_key(ApiKey(app_id, "app", kept["app_label"], "", now, now, app_id))
            self.new_apps.append(app_id)
        elif (holder.role, holder.holder_id) != ("app", app_id):
            raise BadValue(message("its app's id, {app}, is another key's here: name an app with --app", app=app_id))
        self._apps.add(app_id)
