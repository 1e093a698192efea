"""Slow bots, turns given back after an outage, remedies, next games and matches. Older games have none of them."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("games", sa.Column("bot_ms", sa.Integer()))
    op.add_column("games", sa.Column("missed_deadline", sa.BigInteger()))
    op.add_column("games", sa.Column("extended_to", sa.BigInteger()))
    op.add_column("games", sa.Column("remedy", sa.Text()))
    op.add_column("games", sa.Column("next_id", Id))
    op.add_column("games", sa.Column("match_id", Id))
    in_a_match = sa.text("match_id IS NOT NULL")
    op.create_index("games_by_match", "games", ["match_id"], sqlite_where=in_a_match, postgresql_where=in_a_match)
