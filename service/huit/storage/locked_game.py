"""Writes that add no entry, such as a refusal, a remedy or an erasure. They lock a game's tallies, and moves go on."""

from collections.abc import Callable

import orjson
from sqlalchemy import Connection, bindparam, exc, insert, select, update

from huit.problems import game_moved
from huit.record.bodies import RefusalFacts, Remedy, Sealed
from huit.storage.feeds import News, announce
from huit.storage.kept_requests import FIND_REQUEST, KeptRequest, keep_request, kept_request
from huit.storage.saved_game import SAVED_COLUMNS, SavedGame, as_text, saved_game, store_players
from huit.storage.tables import games, refusals, tallies

_LOCK = select(tallies.c.counted).where(tallies.c.game_id == bindparam("game")).with_for_update()
_COUNT = update(tallies).where(tallies.c.game_id == bindparam("game"))
_REVISION = select(games.c.row_revision).where(games.c.id == bindparam("game"))
_HAS_MOVED = select(games.c.has_moved).where(games.c.id == bindparam("game"))
_INSERT_REFUSAL = insert(refusals)

REMEDIES_TALLY = "remedies"


def refusals_tally(seat: int) -> str:
    return f"refusals {seat}"


def disputes_tally(seat: int, since: int = 0) -> str:
    """Of the seat, or of the person who has held it since that entry."""
    return f"disputes {seat} since {since}" if since else f"disputes {seat}"


class KeyTaken(Exception):
    """A move with the same Idempotency-Key was committed first."""


class LockedGame:
    def __init__(self, connection: Connection, game_id: str, counts: str) -> None:
        self.connection = connection
        self.id = game_id
        self._counts: dict[str, int] = orjson.loads(counts)

    @classmethod
    def lock(cls, connection: Connection, game_id: str) -> "LockedGame | None":
        counts = connection.execute(_LOCK, {"game": game_id}).scalar()
        return None if counts is None else cls(connection, game_id, counts)

    def load(self, holding_up_moves: bool = False) -> SavedGame:
        query = select(*SAVED_COLUMNS).where(games.c.id == self.id)
        return saved_game(self.connection.execute(query.with_for_update() if holding_up_moves else query).one())

    def revision(self) -> int:
        return int(self.connection.execute(_REVISION, {"game": self.id}).scalar_one())

    def require_here(self) -> None:
        if self.connection.execute(_HAS_MOVED, {"game": self.id}).scalar():
            raise game_moved()

    def tallies(self) -> dict[str, int]:
        return self._counts

    def set_tallies(self, counts: dict[str, int]) -> None:
        self._counts = counts
        self.connection.execute(_COUNT, {"game": self.id, "counted": as_text(counts)})

    def count(self, what: str) -> int:
        """Add one to a tally, and return it."""
        self.set_tallies(self._counts | {what: self._counts.get(what, 0) + 1})
        return self._counts[what]

    def request(self, key: str) -> KeptRequest | None:
        return kept_request(self.connection.execute(FIND_REQUEST, {"game": self.id, "wanted": key}).all())

    def keep(self, request: KeptRequest) -> None:
        try:
            keep_request(self.connection, self.id, request)
        except exc.IntegrityError:
            raise KeyTaken from None

    def add_refusal(self, sealed: Sealed[RefusalFacts]) -> None:
        body = sealed["body"]
        place = {"seat": body["seat"], "n": body["n"], "seq": body["seq"]}
        self.connection.execute(_INSERT_REFUSAL, {"game_id": self.id, "sealed": as_text(sealed), **place})

    def announce(self, news: News) -> None:
        announce(self.connection, [news])

    def remedy(self) -> Remedy | None:
        stored = self.connection.execute(select(games.c.remedy).where(games.c.id == self.id)).scalar()
        return orjson.loads(stored) if stored else None

    def set_remedy(self, remedy: Remedy) -> None:
        # The new revision keeps a repair under way from writing an earlier remedy back.
        columns = {"remedy": as_text(remedy), "row_revision": games.c.row_revision + 1}
        self.connection.execute(update(games).where(games.c.id == self.id).values(columns))

    def erase_name(self, seat: int) -> None:
        """And the app's id for everyone who has held the seat."""
        self._erase(lambda saved: _without_name(_without_players(saved, seat), seat))

    def erase_first_player(self, seat: int) -> None:
        """The app's id for whoever had the seat before it changed hands. Their name went when it did."""
        self._erase(lambda saved: _without_players(saved, seat, only_since=0))

    def erase_metadata(self) -> None:
        self._erase(lambda saved: saved._replace(metadata=None))

    def _erase(self, without: Callable[[SavedGame], SavedGame]) -> None:
        if (saved := self.load()) == without(saved):
            return
        erased = without(self.load(holding_up_moves=True))
        # The new revision keeps a move under way from writing it back.
        columns = {
            "names": as_text(erased.names),
            "metadata": as_text(erased.metadata) if erased.metadata else None,
            "row_revision": erased.revision + 1,
        }
        self.connection.execute(update(games).where(games.c.id == self.id), columns)
        store_players(self.connection, erased)


def _without_name(saved: SavedGame, seat: int) -> SavedGame:
    return saved._replace(names=[None if place == seat else name for place, name in enumerate(saved.names)])


def _without_players(saved: SavedGame, seat: int, only_since: int | None = None) -> SavedGame:
    kept = [one for one in saved.seatings or () if one.seat != seat or only_since not in (None, one.since)]
    return saved._replace(seatings=saved.seatings and kept)
