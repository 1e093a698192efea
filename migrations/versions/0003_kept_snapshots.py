"""With each kept request, the game as its answer showed it, so that a retry replays no log. Older rows have none."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("requests", sa.Column("snapshot", sa.Text()))
