"""With each kept request, the game as its answer showed it, so that a retry replays no log. Older rows have none."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    if op.get_bind().dialect.name != "sqlite":
        op.add_column("requests", sa.Column("snapshot", sa.Text()))
        return
    # The table was WITHOUT ROWID, which keeps whole rows in its index, and is slow once they are this long.
    op.rename_table("requests", "old_requests")
    op.create_table(
        "requests",
        sa.Column("game_id", sa.Text(), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("snapshot", sa.Text()),
    )
    op.execute("INSERT INTO requests SELECT game_id, key, digest, outcome, NULL FROM old_requests")
    op.drop_table("old_requests")
