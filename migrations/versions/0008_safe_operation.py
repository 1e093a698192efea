"""Who is using the store, games that have moved, and what makes tokens and events unique after a restore."""

import json
import secrets
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# Earlier releases do not look at the era. But each of their writes begins with one of these columns, and so now fails.
RENAMED = (
    ("games", "revision", "row_revision"),
    ("tallies", "counts", "counted"),
    ("feeds", "last", "last_number"),
    ("webhooks", "revision", "row_revision"),
)
ADDED: dict[str, dict[str, type[sa.types.TypeEngine[Any]]]] = {
    "games": {"token_salts": sa.Text, "journeys": sa.Integer, "has_moved": sa.Integer, "moved_by": sa.Text},
    "disputes": {"ruled_at": sa.BigInteger},
    "news": {"hash": sa.Text},
    "events": {"hash": sa.Text},
    "webhooks": {"old_salts": sa.Text, "page_at": sa.BigInteger, "tried_at": sa.BigInteger, "stopped": sa.Integer},
}


def upgrade() -> None:
    for table, old, new in RENAMED:
        op.execute(f"ALTER TABLE {table} RENAME COLUMN {old} TO {new}")
    for table, columns in ADDED.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind()))
    eras = op.create_table(
        "eras",
        sa.Column("era", Id, primary_key=True),
        sa.Column("store", sa.Text, nullable=False),
        sa.Column("copied_up_to", sa.BigInteger),
    )
    op.bulk_insert(eras, [{"era": secrets.token_hex(8), "store": secrets.token_hex(8)}])
    op.create_table(
        "workers",
        sa.Column("id", Id, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("beats", sa.BigInteger, nullable=False),
        sa.Column("seen_at", sa.BigInteger, nullable=False),
        sa.Column("saw_a_jump", sa.Integer, nullable=False),
    )
    _date_the_rulings()


def _date_the_rulings() -> None:
    run = op.get_bind().execute
    date_it = sa.text("UPDATE disputes SET ruled_at = :at WHERE game_id = :game_id AND seat = :seat AND n = :n")
    for game_id, seat, n, ruling in run(sa.text("SELECT game_id, seat, n, ruling FROM disputes")).all():
        try:
            at = round(datetime.fromisoformat(json.loads(ruling)["body"]["at"]).timestamp() * 1000)
        except (ValueError, LookupError, TypeError):
            continue  # it is open, or damaged
        run(date_it, {"at": at, "game_id": game_id, "seat": seat, "n": n})
