"""The tables as the code expects them. Only the migrations create them.

Every row of a game is keyed by its id, but for the one in `creations` that leads to it. JSON is kept as text, byte for
byte, and instants as milliseconds since 1970.
There are no foreign keys: each write first locks its game's row or its tallies, which guarantees as much for less.
"""

from sqlalchemy import BigInteger, Column, Index, Integer, MetaData, Table, Text, text

metadata = MetaData()

Id = Text().with_variant(Text(collation="C"), "postgresql")


def _where_set(name: str, column: str, *others: str) -> Index:
    condition = text(f"{column} IS NOT NULL")
    return Index(name, column, *others, sqlite_where=condition, postgresql_where=condition)


games = Table(
    "games",
    metadata,
    Column("id", Id, primary_key=True),
    Column("revision", Integer, nullable=False),  # a write names the revision that it was decided on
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
    Column("remedy", Text),  # the latest ruling's, copied here so that a view needs one row
    Column("next_id", Id),
    Column("match_id", Id),
    _where_set("games_by_match", "match_id"),
    _where_set("games_by_deadline", "deadline"),
    _where_set("games_by_app", "app_id", "created_at", "id"),
    _where_set("games_by_app_and_status", "app_id", "status", "created_at", "id"),
)

# A side write locks this row and not the game's, so that no flood of them can hold up a move.
tallies = Table(
    "tallies",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("counts", Text, nullable=False),
)

entries = Table(
    "entries",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("tx", BigInteger),  # PostgreSQL's transaction id, for `new_entries.py`; SQLite has its rowid
    Column("sealed", Text, nullable=False),
    Column("private", Text),
    _where_set("entries_by_tx", "tx"),
)

requests = Table(
    "requests",
    metadata,
    Column("game_id", Id, primary_key=True),
    Column("key", Id, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("snapshot", Text),
)

# A repeated creation knows no id yet. Ids are random, so that none comes back after a purge or a restore.
# A game's successor is made under a key that names that game, which is why there cannot be two.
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
    Index("disputes_by_status", "status", "opened_at", "game_id", "seat", "n"),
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
)

signing_keys = Table(
    "signing_keys",
    metadata,
    Column("id", Id, primary_key=True),
    Column("public_key", Text, nullable=False),
    Column("wrapped_token_key", Text),  # opens only with the secret key; erased when the key is retired
    Column("created_at", BigInteger, nullable=False),
)
