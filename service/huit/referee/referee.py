"""What every use case is given: the referee, put together from the settings, and who asks it for what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from huit.access.credentials import OPERATOR, SPECTATOR, Caller, Credentials, was_lost_in_a_restore
from huit.access.keyring import open_keyring
from huit.access.match_tokens import DEAD, as_issued_in, is_current
from huit.access.permissions import SEE_GAME, Permission, admit
from huit.limits.allowances import Limits
from huit.limits.costs import UNMETERED, Meter
from huit.limits.slow_jobs import SLICE
from huit.presets import load_presets
from huit.problems import bad_token, game_moved, game_not_found
from huit.record.game import Game
from huit.record.log import replay
from huit.record.matches import deals_before
from huit.referee.background.outages import Uptime
from huit.referee.background.watcher import Watcher
from huit.settings import CannotStart, Settings
from huit.storage import Unavailable
from huit.storage.database import Database
from huit.storage.matches import SavedMatch
from huit.storage.saved_game import Change, SavedGame
from huit.storage.store import Store
from huit.text import BadValue

USUAL_CONNECTIONS = 1000  # under a server that does not say; it is gunicorn's default
GAME_ID_LENGTH = 24
GAME_ID = re.compile(f"[0-9a-f]{{{GAME_ID_LENGTH}}}")


class Ask(NamedTuple):
    """What a use case is given: who asks, with which permission at stake, and about which game."""

    caller: Caller
    needs: Permission
    game_id: str
    seat: int | None = None  # the one that is acted on, if the request names one
    idempotency_key: str | None = None
    meter: Meter = UNMETERED
    token: Caller | None = None  # as it was presented, if `caller` stands for it in another deal of its match
    writes: bool = False

    @property
    def named_seat(self) -> int:
        assert self.seat is not None
        return self.seat

    def in_deal(self, place: int, deals: Sequence[Game]) -> "Ask":
        """The same, about another deal of the match."""
        if self.caller.role != "seat":
            return self._replace(game_id=deals[place].id)
        token = self.token or self.caller
        return self._replace(game_id=deals[place].id, caller=as_issued_in(place, token, deals), token=token)

    def as_spectator_of(self, game_id: str) -> "Ask":
        """For a caller whose right is settled already, and who has no credential that holds in that game."""
        return Ask(SPECTATOR, SEE_GAME, game_id, meter=self.meter)


class Referee:
    def __init__(self, settings: Settings, database: Database, connections: int = USUAL_CONNECTIONS) -> None:
        """The database must be migrated. `connections` is the most that this worker takes."""
        try:
            self.presets = load_presets(settings.presets_dir)
        except (BadValue, OSError) as error:
            raise CannotStart(f"a preset cannot be used: {error}") from None
        self.settings = settings
        self.store = Store(database)
        self.keyring = open_keyring(settings, self.store.keys)
        self.credentials = Credentials(self.keyring, self.store.keys)
        self.watcher = Watcher(self.store)
        self.uptime = Uptime()
        self.limits = Limits(settings.rate_limits, connections, on_overload=self.uptime.note_refusal)

    def load(self, ask: Ask) -> SavedGame:
        """The game, provided that the caller has the permission that is at stake."""
        saved = self.store.games.load(ask.game_id) if GAME_ID.fullmatch(ask.game_id) else None
        if saved is None:
            raise game_not_found()
        self.limits.note_app_of(saved)
        saved = self.with_turn_given_back(saved)
        if saved.has_moved and (ask.writes or _would_see_live_cards(ask.caller, saved.game)):
            raise game_moved()
        if ask.writes and self.has_gone_with_a_copy(saved):
            raise game_moved()
        admit(ask.caller, ask.needs, saved, ask.seat)
        token = ask.token if ask.token and ask.caller.role == "seat" else ask.caller
        if was_lost_in_a_restore(token, saved) or (token.role == "seat" and not self.outlives(token, saved.game)):
            raise bad_token()
        return saved

    def has_gone_with_a_copy(self, saved: SavedGame) -> bool:
        return saved.created_at <= (self.store.database.copied_up_to or -1)

    def outlives(self, token: Caller, game: Game) -> bool:
        """For a seat's token that was good at this point of a game: whether no later deal has ended it."""
        return not (game.terms.match and game.ended) or is_current(token, self.deals_of(game))

    def across_its_match(self, ask: Ask) -> Ask:
        """Let a seat's token stand for its holder in the game that is asked about, if that is a deal of its match."""
        if ask.caller.role != "seat" or ask.caller.game_id == ask.game_id or not GAME_ID.fullmatch(ask.game_id):
            return ask
        saved = self.store.games.load(ask.game_id)
        if saved is None or saved.game.terms.match is None:
            return ask
        deals = self._saved_deals_of(saved.game)
        if any(was_lost_in_a_restore(ask.caller, deal) for deal in deals):
            ask = ask._replace(caller=ask.caller._replace(generation=DEAD))
        return ask.in_deal(deals_before(saved.game), [deal.game for deal in deals])

    def deals_of(self, deal: Game) -> list[Game]:
        """Those of its match, in order."""
        return [saved.game for saved in self._saved_deals_of(deal)]

    def _saved_deals_of(self, deal: Game) -> list[SavedGame]:
        deals = self.store.games.deals_of(deal)
        if len(deals) <= deals_before(deal):
            raise game_not_found()  # purged since it was loaded
        return deals

    def match_of(self, deal: Game) -> SavedMatch:
        match = self.store.games.match_of(deal)
        if match is None or len(match.deals) <= deals_before(deal):
            raise game_not_found()
        return match

    def token_of(self, saved: SavedGame, seat: int, present: Game) -> str | None:
        """The seat's token at that point of a game, unless it has died since."""
        then = saved.game
        claims = Caller("seat", then.id, saved.created_at, seat, then.generations[seat])
        is_alive = then.generations[seat] == present.generations[seat] and self.outlives(claims, present)
        return self.credentials.seat_token(saved, seat) if is_alive else None

    def with_turn_given_back(self, saved: SavedGame) -> SavedGame:
        """If an outage or a wrong clock changed it. It is stored before it is shown, unless the outage still lasts."""
        if (extended := self.uptime.with_what_is_owed(saved)) is saved:
            return saved
        try:
            if self.uptime.is_down:
                return extended
            if self.store.games.append(Change(extended, [], None)):
                return extended._replace(revision=saved.revision + 1)
            present = self.store.games.load(saved.game.id) or saved  # as a rule, another worker was first
            return self.uptime.with_what_is_owed(present)
        except Unavailable:
            self.uptime.interrupt()
            return extended

    def history(self, game: Game, up_to: int, meter: Meter, since: Game | None = None) -> list[Game]:
        """The game after each entry, replayed from the log, or from `since`. Only the secret is taken from `game`."""
        start = since.seq + 1 if since else 0
        bodies = (
            orjson.loads(entry.sealed)["body"]
            for first in range(start, up_to + 1, SLICE)
            for entry in self.store.games.log(game.id, first, min(first + SLICE - 1, up_to))
        )
        history = self.limits.slow_jobs.run((step.game for step in replay(bodies, game.secret, since)), meter)
        if start + len(history) <= up_to:
            raise game_not_found()  # purged since it was loaded
        return [since, *history] if since else history

    def replayed(self, game: Game, seq: int, meter: Meter) -> Game:
        return self.history(game, seq, meter)[-1]

    def as_it_was(self, game: Game, seq: int, meter: Meter) -> Game:
        """The game after entry `seq`, for a retry. From a checkpoint, its cost does not grow with the game."""
        return game if game.seq == seq else self.history(game, seq, meter, self.store.games.checkpoint(game, seq))[-1]

    def public_keys(self) -> dict[str, str]:
        return {key.id: key.public_key for key in self.store.keys.signing_keys()}

    def keys_of(self, game_id: str) -> dict[str, str]:
        """All that a game's record may need: this server's, and those of any server that it was imported from."""
        return self.store.games.keys_from_elsewhere(game_id) | self.public_keys()


def _would_see_live_cards(caller: Caller, game: Game) -> bool:
    """Any other caller is shown no more than a spectator is."""
    return not game.ended and caller.role in ("seat", "ticket", "arbiter") and caller != OPERATOR
