"""All that is stored in one database, by kind."""

from huit.storage.citus.sharded import ShardedFeeds, ShardedGames
from huit.storage.database import Database
from huit.storage.disputes import Disputes
from huit.storage.feeds import Feeds
from huit.storage.games import Games
from huit.storage.keys import Keys
from huit.storage.new_entries import NewEntries
from huit.storage.webhooks import Webhooks
from huit.storage.workers import Workers


class Store:
    """A database may be distributed while it is in use, so which games and feeds to use is asked each time."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.disputes = Disputes(database)
        self.keys = Keys(database)
        self.webhooks = Webhooks(database)
        self.workers = Workers(database)
        self._games, self._sharded_games = Games(database), ShardedGames(database)
        self._feeds, self._sharded_feeds = Feeds(database), ShardedFeeds(database)

    @property
    def games(self) -> Games:
        return self._sharded_games if self.database.is_sharded else self._games

    @property
    def feeds(self) -> Feeds:
        return self._sharded_feeds if self.database.is_sharded else self._feeds

    def new_entries(self) -> NewEntries | None:
        """None once it is sharded, since each node has its own transaction ids."""
        return None if self.database.is_sharded or self.database.look_for_shards() else NewEntries(self.database)
