"""Everything that a use case needs, put together from the settings."""

import re

import orjson

from huit.presets import load_presets
from huit.record.game import Game
from huit.record.replay import replay
from huit.record.snapshot import as_it_was
from huit.referee.access.credentials import Credentials
from huit.referee.access.guard import Ask, admit
from huit.referee.access.keyring import open_keyring
from huit.referee.live.bot_allowance import BotAllowance
from huit.referee.live.uptime import Uptime
from huit.referee.live.watcher import Watcher
from huit.referee.long_jobs import SLICE, LongJobs
from huit.referee.owners import Owners
from huit.referee.problems import game_not_found
from huit.settings import CannotStart, Settings
from huit.storage.database import Database
from huit.storage.disputes import Disputes
from huit.storage.errors import Unavailable
from huit.storage.feeds import Feeds
from huit.storage.games import Games
from huit.storage.keys import Keys
from huit.storage.rows import Change, SavedGame
from huit.storage.webhooks import Webhooks
from huit.text import BadValue

GAME_ID_LENGTH = 24
GAME_ID = re.compile(f"[0-9a-f]{{{GAME_ID_LENGTH}}}")


class Referee:
    def __init__(self, settings: Settings, database: Database) -> None:
        """The database must be migrated."""
        try:
            self.presets = load_presets(settings.presets_dir)
        except (BadValue, OSError) as error:
            raise CannotStart(f"a preset cannot be used: {error}") from None
        self.settings = settings
        self.database = database
        self.games = Games(database)
        self.disputes = Disputes(database)
        self.feeds = Feeds(database)
        self.webhooks = Webhooks(database)
        self.keys = Keys(database)
        self.keyring = open_keyring(settings, self.keys)
        self.credentials = Credentials(self.keyring, self.keys)
        self.watcher = Watcher(database, self.games)
        self.uptime = Uptime()
        self.owners = Owners()
        self.bot_allowance = BotAllowance(settings.rate_limits)
        self._replays = LongJobs()

    def load(self, ask: Ask) -> SavedGame:
        """The game, provided that the caller has the permission that is at stake."""
        saved = self.games.load(ask.game_id) if GAME_ID.fullmatch(ask.game_id) else None
        if saved is None:
            raise game_not_found()
        self.owners.note(saved)
        saved = self.with_turn_given_back(saved)
        admit(ask, saved)
        return saved

    def with_turn_given_back(self, saved: SavedGame) -> SavedGame:
        """If an outage took it. The new deadline is stored before it is shown, unless the outage still lasts."""
        if not (extension := self.uptime.owed(saved)):
            return saved
        extended = saved._replace(extension=extension)
        try:
            if self.uptime.is_down:
                return extended
            if self.games.append(Change(extended, [], None)):
                return extended._replace(revision=saved.revision + 1)
            present = self.games.load(saved.game.id) or saved  # as a rule, another worker was first
            return present._replace(extension=self.uptime.owed(present) or present.extension)
        except Unavailable:
            self.uptime.interrupt()
            return extended

    def history(self, game: Game, up_to: int) -> list[Game]:
        """The game after each entry, replayed from the log. Only the secret is taken from `game`."""
        bodies = (
            orjson.loads(entry.sealed)["body"]
            for first in range(0, up_to + 1, SLICE)
            for entry in self.games.log(game.id, first, min(first + SLICE - 1, up_to))
        )
        history = self._replays.run(step.game for step in replay(bodies, game.secret))
        if len(history) <= up_to:
            raise game_not_found()  # purged since it was loaded
        return history

    def replayed(self, game: Game, seq: int) -> Game:
        return self.history(game, seq)[-1]

    def as_it_was(self, game: Game, seq: int, snapshot: str | None) -> Game:
        """The game after entry `seq`, for an answer. Only a request kept before schema 0003 lacks a snapshot."""
        if snapshot:
            return as_it_was(game, snapshot)
        return game if game.seq == seq else self.replayed(game, seq)

    def public_keys(self) -> dict[str, str]:
        return {key.id: key.public_key for key in self.keys.signing_keys()}

    def keys_of(self, game_id: str) -> dict[str, str]:
        """All that a game's record may need: this server's, and those of any server that it was imported from."""
        return self.games.foreign_keys(game_id) | self.public_keys()
