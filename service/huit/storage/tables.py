"""The tables as the code expects them. Only the migrations create them.

Every row of a game is keyed by its id, but for those in `creations` and `events`, which lead to it. JSON is kept as
text, byte for byte, and instants as milliseconds since 1970.
There are no foreign keys: each write first locks its game's row or its tallies, which guarantees as much for less.
"""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, MetaData, Table, Text, text

metadata = MetaData()

ENDED = ("finished", "aborted")  # of a game's statuses

Id = Text().with_variant(Text(collation="C"), "postgresql")


def _where_set(name: str, column: str, *others: str) -> Index:
    condition = text(f"{column} IS NOT NULL")
    return Index(name, column, *others, sqlite_where=condition, postgresql_where=condition)


games = Table(
    "games",
    metadata,
    Column("id", Id, primary_key=True),
    Column("row_revision", Integer, nullable=False),  # a write names the revision that it was decided on
    Column("seq", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("deadline", BigInteger),  # when the server must next move, for the clock or for a slow bot
    Column("app_id", Id),
    Column("created_at", BigInteger, nullable=False),
    Column("updated_at", BigInteger, nullable=False),
    Column("terms", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("bots", Text, nullable=False),  # as it was created: the log names any that came later
    Column("names", Text, nullable=False),
    Column("snapshot", Text, nullable=False),
    Column("bot_ms", Integer),
    Column("missed_deadline", BigInteger),
    Column("extended_to", BigInteger),
    Column("remedy", Text),  # what stands of its rulings, copied here so that a view needs one row
    Column("next_id", Id),
    Column("match_id", Id),
    Column("players", Text),  # the app's id for each person who has held a seat
    Column("metadata", Text),
    Column("turn", Integer),  # only where there are players, to find their games by
    # An imported game's own, since a file from anywhere must not add to the keys that this server publishes.
    Column("foreign_keys", Text),
    Column("payer", Text),  # whom its bots' moves are charged to, when no request asks for them
    Column("search", Text),  # its names and metadata, as `search.py` writes them
    Column("token_salts", Text),  # by seat, a random part of its token, so that none comes again after a restore
    Column("journeys", Integer),  # how often it has been moved from one server to another
    Column("has_moved", Integer),  # 1 while it lives on another server
    Column("moved_by", Text),  # the options of the export that last froze it
    Index("games_by_age", "created_at", "id"),
    Index("games_by_status", "status", "created_at", "id"),
    _where_set("games_by_match", "match_id"),
    _where_set("games_by_deadline", "deadline"),
    _where_set("games_by_app", "app_id", "created_at", "id"),
    _where_set("games_by_app_and_status", "app_id", "status", "created_at", "id"),
)

# Who holds a seat now, to find a player's games by. It follows from the game's row, and is written with it.
players = Table(
    "players",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("player", Id, nullable=False),
    Column("app_id", Id, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("awaited", Integer),  # 1 while its match waits for this player, between deals
    Index("games_by_player", "player", "app_id", "created_at", "game_id"),
)

# A write that adds no entry locks this row and not the game's, so that no flood of them holds up a move.
tallies = Table(
    "tallies",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("counted", Text, nullable=False),
)

entries = Table(
    "entries",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("tx", BigInteger),  # PostgreSQL's transaction id, for `new_entries.py`; SQLite has its rowid
    Column("sealed", LargeBinary().with_variant(Text, "sqlite"), nullable=False),  # as `entries.py` packs it
    Column("private", Text),
    Column("checkpoint", Text),
    _where_set("entries_by_tx", "tx"),
)

requests = Table(
    "requests",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("key", Id, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("outcome", Text, nullable=False),
)

# A repeated creation knows no id yet. Ids are random, so that none comes back after a purge or a restore.
# The next game is made under a key that names the finished one, which is why there cannot be two.
creations = Table(
    "creations",
    metadata,
    Column("key", Id, primary_key=True),
    Column("game_id", Id, nullable=False),
    Index("creations_by_game", "game_id"),
)

refusals = Table(
    "refusals",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("n", Integer, primary_key=True, autoincrement=False),
    Column("seq", Integer, nullable=False),
    Column("sealed", Text, nullable=False),
)

disputes = Table(
    "disputes",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("n", Integer, primary_key=True, autoincrement=False),
    Column("status", Text, nullable=False),
    Column("opened_at", BigInteger, nullable=False),
    Column("finding", Text, nullable=False),
    Column("note", Text),
    Column("ruling", Text),
    Column("ruling_note", Text),
    Column("app_id", Id),
    Column("ruled_at", BigInteger),
    Column("opener", Text),  # their name, until the ruling or an erasure
    Index("disputes_by_status", "status", "opened_at", "game_id", "seat", "n"),
    _where_set("disputes_by_app", "app_id", "status", "opened_at", "game_id", "seat", "n"),
)

# What a commit has done in an app's game, until it is numbered and moved to `events`. See `feeds.py`.
news = Table(
    "news",
    metadata,
    Column("app_id", Id, primary_key=True),
    Column("at", BigInteger, primary_key=True, autoincrement=False),
    Column("game_id", Id, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("type", Id, primary_key=True),
    Column("dispute", Id, primary_key=True),
    Column("result", Text),
    Column("hash", Text),
)

events = Table(
    "events",
    metadata,
    Column("app_id", Id, primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("stamp", Text, nullable=False),  # random, since a number is given again after a restore
    Column("at", BigInteger, nullable=False),
    Column("game_id", Id, nullable=False),
    Column("seq", Integer, nullable=False),
    Column("type", Text, nullable=False),
    Column("dispute", Text, nullable=False),
    Column("result", Text),
    Column("hash", Text),
    Index("events_by_game", "game_id"),
)

# Whoever numbers or deletes an app's events locks this row. No move does.
feeds = Table(
    "feeds",
    metadata,
    Column("app_id", Id, primary_key=True),
    Column("last_number", BigInteger, nullable=False),
    Column("gaps", Text, nullable=False),
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("app_id", Id, primary_key=True),
    Column("row_revision", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("salt", Text, nullable=False),  # with the token key, it gives the secret
    Column("cursor", Text, nullable=False),
    Column("page_size", Integer),  # of the page that was sent and not acknowledged, so that its retry is the same
    Column("not_before", BigInteger, nullable=False),  # the end of a worker's lease, or of the wait for a retry
    Column("failures", Integer, nullable=False),
    Column("error", Text),
    Column("error_at", BigInteger),
    Column("old_salts", Text),
    Column("page_at", BigInteger),
    Column("tried_at", BigInteger),
    Column("stopped", Integer),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Id, primary_key=True),
    Column("role", Text, nullable=False),
    Column("label", Text),
    Column("hash", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("revoked_at", BigInteger),
    Column("holder_id", Id),  # the id of its holder's first key. An `app_id` is one of these.
    Column("only_app", Id),  # for an arbiter of one app's games
)

signing_keys = Table(
    "signing_keys",
    metadata,
    Column("id", Id, primary_key=True),
    Column("public_key", Text, nullable=False),
    Column("wrapped_token_key", Text),  # opens only with the secret key; erased when the key is retired
    Column("created_at", BigInteger, nullable=False),
)

# One row. A command that takes the store for itself changes it, and whoever opened the store before may write no more.
eras = Table(
    "eras",
    metadata,
    Column("era", Id, primary_key=True),
    Column("store", Text, nullable=False),  # the store's own id, which its backups share
    Column("copied_up_to", BigInteger),  # the games created up to then went to another store with `huit db copy`
)

# Each running worker, and those that were killed. See `workers.py`.
workers = Table(
    "workers",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("beats", BigInteger, nullable=False),
    Column("seen_at", BigInteger, nullable=False),
    Column("saw_a_jump", Integer, nullable=False),
)

# Those whose key holds a game's id, as `game_id`. On Citus they are distributed by it, beside `games`.
OF_A_GAME = tuple(table for table in metadata.tables.values() if "game_id" in table.primary_key.columns)
