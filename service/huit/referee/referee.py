"""The composition root: everything that a use case needs, put together from the settings."""

import re

import orjson

from huit.presets import load_presets
from huit.record.game import Game
from huit.record.replay import replay
from huit.referee.access import admit
from huit.referee.credentials import Caller, Credentials
from huit.referee.keyring import open_keyring
from huit.referee.pacing import SLICE, Pacer
from huit.referee.problems import game_not_found
from huit.referee.watcher import Watcher
from huit.settings import CannotStart, Settings
from huit.storage.database import Database
from huit.storage.disputes import Disputes
from huit.storage.games import Games
from huit.storage.keys import Keys
from huit.storage.rows import SavedGame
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
        self.keys = Keys(database)
        self.keyring = open_keyring(settings, self.keys)
        self.credentials = Credentials(self.keyring, self.keys)
        self.watcher = Watcher(database)
        self._replays = Pacer()

    def load(self, game_id: str, caller: Caller) -> SavedGame:
        saved = self.games.load(game_id) if GAME_ID.fullmatch(game_id) else None
        if saved is None:
            raise game_not_found()
        admit(saved, caller)
        return saved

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

    def public_keys(self) -> dict[str, str]:
        return {key.id: key.public_key for key in self.keys.signing_keys()}
