"""The keys that signed an imported game elsewhere, and whom a game's bots are charged to."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("games", sa.Column("foreign_keys", sa.Text()))
    op.add_column("games", sa.Column("payer", sa.Text()))
