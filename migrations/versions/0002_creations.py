"""Which game each creation's Idempotency-Key made, so that a game's id need not follow from that key."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table("creations", sa.Column("key", Id, primary_key=True), sa.Column("game_id", Id, nullable=False))
    # The request that wrote entry 0 is the one that created the game.
    creating = sa.text("INSERT INTO creations (key, game_id) SELECT key, game_id FROM requests WHERE outcome LIKE :it")
    op.execute(creating.bindparams(it='{"first":0,%'))
    op.create_index("creations_by_game", "creations", ["game_id"])
