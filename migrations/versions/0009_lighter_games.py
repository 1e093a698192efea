"""New entries are compressed, and a kept request has no snapshot. A retry is replayed from an entry's checkpoint."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("entries", sa.Column("checkpoint", sa.Text))
    if op.get_bind().dialect.name != "sqlite":
        op.drop_column("requests", "snapshot")
        op.execute("ALTER TABLE games RESET (fillfactor)")  # the room was kept for ever, and saved few moves of a row
        op.execute("ALTER TABLE entries ALTER sealed TYPE bytea USING convert_to(sealed, 'UTF8')")
        return
    # Any column of SQLite's takes bytes. And short rows are best kept in their index alone.
    op.rename_table("requests", "old_requests")
    op.create_table(
        "requests",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.execute("INSERT INTO requests SELECT game_id, key, digest, outcome FROM old_requests ORDER BY game_id, key")
    op.execute("PRAGMA secure_delete = OFF")  # it holds no name, and wiping it would write half the store again
    op.drop_table("old_requests")
    op.execute("PRAGMA secure_delete = ON")
