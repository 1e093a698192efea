"""Apps that outlive their keys, their players and metadata, their feeds and their webhooks."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

KEPT_MS = 30 * 24 * 3600 * 1000


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("holder_id", Id))
    op.execute("UPDATE api_keys SET holder_id = id")

    op.add_column("games", sa.Column("players", sa.Text()))
    op.add_column("games", sa.Column("metadata", sa.Text()))
    op.add_column("games", sa.Column("turn", sa.Integer()))
    op.create_index("games_by_age", "games", ["created_at", "id"])
    op.create_index("games_by_status", "games", ["status", "created_at", "id"])
    op.create_table(
        "players",
        sa.Column("game_id", Id, primary_key=True),
        sa.Column("seat", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("player", Id, nullable=False),
        sa.Column("app_id", Id, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
    )
    op.create_index("games_by_player", "players", ["player", "app_id", "created_at", "game_id"])

    op.add_column("disputes", sa.Column("app_id", Id))
    op.execute("UPDATE disputes SET app_id = (SELECT app_id FROM games WHERE games.id = disputes.game_id)")
    of_an_app = sa.text("app_id IS NOT NULL")
    in_order = ["app_id", "status", "opened_at", "game_id", "seat", "n"]
    op.create_index("disputes_by_app", "disputes", in_order, sqlite_where=of_an_app, postgresql_where=of_an_app)

    _create_feeds()
    _announce_recent_games()


def _create_feeds() -> None:
    op.create_table(
        "feeds",
        sa.Column("app_id", Id, primary_key=True),
        sa.Column("last", sa.BigInteger(), nullable=False),
        sa.Column("gaps", sa.Text(), nullable=False),
    )
    op.execute("INSERT INTO feeds SELECT id, 0, '[]' FROM api_keys WHERE role = 'app'")
    op.create_table(
        "news",
        sa.Column("app_id", Id, primary_key=True),
        sa.Column("at", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("game_id", Id, primary_key=True),
        sa.Column("seq", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("type", Id, primary_key=True),
        sa.Column("dispute", Id, primary_key=True),
        sa.Column("result", sa.Text()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "events",
        sa.Column("app_id", Id, primary_key=True),
        sa.Column("number", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("game_id", Id, nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("dispute", sa.Text(), nullable=False),
        sa.Column("result", sa.Text()),
        sqlite_with_rowid=False,
    )
    op.create_index("events_by_game", "events", ["game_id"])
    op.create_table(
        "webhooks",
        sa.Column("app_id", Id, primary_key=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("salt", sa.Text(), nullable=False),
        sa.Column("cursor", sa.Text(), nullable=False),
        sa.Column("page_size", sa.Integer()),
        sa.Column("not_before", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("error_at", sa.BigInteger()),
    )


def _announce_recent_games() -> None:
    """An app's feed begins with the whole past of each game that has moved within the time that events are kept."""
    since = time.time_ns() // 1_000_000 - KEPT_MS
    recent = f"games.id = game_id AND games.app_id IS NOT NULL AND updated_at > {since}"
    op.execute(
        f"INSERT INTO news SELECT app_id, updated_at, game_id, entries.seq, 'entry', '', NULL "
        f"FROM games JOIN entries ON {recent}"
    )
    at = "CASE WHEN opened_at > updated_at THEN opened_at ELSE updated_at END"
    for kind, which in (("dispute_opened", "1 = 1"), ("dispute_closed", "disputes.status = 'closed'")):
        op.execute(
            f"INSERT INTO news SELECT games.app_id, {at}, game_id, seq, '{kind}', seat || '-' || n, NULL "
            f"FROM games JOIN disputes ON {recent} AND {which}"
        )
