"""An open dispute keeps its opener's name, since the seat may have changed hands by the time that an arbiter looks."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("disputes", sa.Column("opener", sa.Text))
