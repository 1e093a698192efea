"""Games, their logs, what stands beside them, and keys."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", Id, primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("deadline", sa.BigInteger),
        sa.Column("app_id", Id),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("updated_at", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("terms", "secret", "bots", "names", "snapshot")),
    )
    _index_where_set("games_by_deadline", "games", "deadline")
    _index_where_set("games_by_app", "games", "app_id", "created_at", "id")
    _index_where_set("games_by_app_and_status", "games", "app_id", "status", "created_at", "id")
    _create_game_table("tallies", [], sa.Column("counts", sa.Text, nullable=False))
    _create_game_table(
        "entries",
        ["seq"],
        sa.Column("tx", sa.BigInteger),
        sa.Column("sealed", sa.Text, nullable=False),
        sa.Column("private", sa.Text),
    )
    _index_where_set("entries_by_tx", "entries", "tx")
    op.create_table(
        "requests",
        sa.Column("game_id", Id, primary_key=True),
        sa.Column("key", Id, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    _create_game_table(
        "refusals",
        ["seat", "n"],
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("sealed", sa.Text, nullable=False),
    )
    _create_game_table(
        "disputes",
        ["seat", "n"],
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("opened_at", sa.BigInteger, nullable=False),
        sa.Column("finding", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("note", "ruling", "ruling_note")),
    )
    op.create_index("disputes_by_status", "disputes", ["status", "opened_at", "game_id", "seat", "n"])
    op.create_table(
        "api_keys",
        sa.Column("id", Id, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("label", sa.Text),
        sa.Column("hash", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("revoked_at", sa.BigInteger),
    )
    op.create_table(
        "signing_keys",
        sa.Column("id", Id, primary_key=True),
        sa.Column("public_key", sa.Text, nullable=False),
        sa.Column("wrapped_token_key", sa.Text),
        sa.Column("created_at", sa.BigInteger, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE entries ALTER tx SET DEFAULT pg_current_xact_id()::text::bigint")
        # Room on the page lets a move rewrite its game's row without touching an index.
        op.execute("ALTER TABLE games SET (fillfactor = 70)")


def _create_game_table(name: str, numbers: list[str], *columns: sa.schema.SchemaItem) -> None:
    key = [sa.Column(number, sa.Integer, primary_key=True, autoincrement=False) for number in numbers]
    op.create_table(name, sa.Column("game_id", Id, primary_key=True), *key, *columns)


def _index_where_set(name: str, table: str, *columns: str) -> None:
    condition = sa.text(f"{columns[0]} IS NOT NULL")
    op.create_index(name, table, list(columns), sqlite_where=condition, postgresql_where=condition)
