"""Searching for games, arbiters of one app, and what a stored game must now know to be timed fairly."""

import json
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import regex
import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# As `storage/search.py` has them at this revision.
ACCENTS = regex.compile(r"[\p{Block=Combining_Diacritical_Marks}\p{Default_Ignorable_Code_Point}]")
BETWEEN_WORDS = regex.compile(r"[\s\p{Cc}\p{Dash_Punctuation}'\u2019]+")
PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"})

PAGE = sa.text("""
    SELECT id, status, created_at, terms, names, metadata, snapshot,
           (SELECT sealed FROM entries WHERE game_id = games.id AND entries.seq = games.seq) AS last_entry
    FROM games WHERE id > :after ORDER BY id LIMIT 1000
""")
DAMAGED = (ValueError, LookupError, TypeError, AttributeError)  # such a row is left for `huit db check`


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("only_app", Id))
    op.add_column("players", sa.Column("awaited", sa.Integer()))
    op.add_column("games", sa.Column("search", sa.Text()))
    run, after = op.get_bind().execute, ""
    while page := run(PAGE, {"after": after}).all():
        run(sa.text("UPDATE games SET search = :search WHERE id = :id"), list(map(_search, page)))
        for game in page:
            try:
                _bring_snapshot_up_to_date(game)
            except DAMAGED:
                continue
        after = page[-1].id


def _search(game: Any) -> dict[str, str]:
    try:
        texts = [*json.loads(game.names), *json.loads(game.metadata or "{}").values()]
        return {"id": game.id, "search": "\n".join(f" {_plain(text)}" for text in texts if text)}
    except DAMAGED:
        return {"id": game.id, "search": ""}


def _plain(text: str) -> str:
    letters = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(PLAIN)
    return BETWEEN_WORDS.sub(" ", letters).strip()


def _bring_snapshot_up_to_date(game: Any) -> None:
    """To just what a replay of its log now gives."""
    run, snapshot = op.get_bind().execute, json.loads(game.snapshot)
    if game.status == "finished":
        last = json.loads(game.last_entry)["body"]
        if (last["actor"], last["action"]["type"], last["events"][-1].get("reason")) == (
            "clock",
            "resign",
            "last_player",
        ):
            snapshot["timeouts"][last["seat"]] += 1
    elif game.status != "aborted" and not any(_is_a_persons_ply(body) for body in _log(game)):
        snapshot["awaits_a_ply"] = True
    if game.status == "waiting" and "so_far" in (terms := json.loads(game.terms)):
        handed_over = [handover[0] for handover in snapshot.get("handovers", [])]
        for seat in set(snapshot["open_seats"]) - set(handed_over):
            run(
                sa.text("UPDATE players SET awaited = 1 WHERE game_id = :id AND seat = :seat"),
                {"id": game.id, "seat": seat},
            )
        turn = 1000 * terms.get("turn_seconds", 0)
        joins = [_instant(body["at"]) for body in _log(game) if body["action"]["type"] == "join"]
        if turn and joins and joins[0] <= game.created_at + 10 * turn:
            snapshot["deadline"] = joins[0] + turn
            run(sa.text("UPDATE games SET deadline = :at WHERE id = :id"), {"id": game.id, "at": joins[0] + turn})
    if snapshot != json.loads(game.snapshot):
        written = {"id": game.id, "snapshot": json.dumps(snapshot, separators=(",", ":"))}
        run(sa.text("UPDATE games SET snapshot = :snapshot, revision = revision + 1 WHERE id = :id"), written)


def _log(game: Any) -> Iterator[dict[str, Any]]:
    query = sa.text("SELECT sealed FROM entries WHERE game_id = :id ORDER BY seq")
    return (json.loads(row.sealed)["body"] for row in op.get_bind().execute(query, {"id": game.id}).all())


def _is_a_persons_ply(body: dict[str, Any]) -> bool:
    return body["actor"] == "player" and body["action"]["type"] in ("play", "draw", "pass")


def _instant(text: str) -> int:
    return round(datetime.fromisoformat(text).timestamp() * 1000)
