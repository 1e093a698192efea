"""Tell each member of a card club when it is their turn. It keeps one cursor, and no list of games.

Usage: HUIT_APP_KEY=... python club_bot.py URL CURSOR_FILE
"""

import math
import os
import sys
from pathlib import Path

import huit

club = huit.Client(sys.argv[1], os.environ["HUIT_APP_KEY"], patience=math.inf)
cursor_file = Path(sys.argv[2])


def tell(player: str | None, game_id: str, metadata: dict[str, str], seq: int) -> None:
    """Put your chat service here."""
    if player:
        print(f"@{player} It is your turn at {metadata.get('table', game_id)} (entry {seq}).", flush=True)


def save(cursor: str) -> None:
    """After speaking, and in one step: a crash may repeat a message, but never loses one."""
    draft = cursor_file.with_name(f"{cursor_file.name}.new")
    draft.write_text(cursor)
    draft.replace(cursor_file)


def begin_afresh() -> None:
    """Tell whoever is on turn now. The cursor is taken first, so that no turn falls between the two."""
    cursor, after = club.request("GET", "/v1/events?after=now")["next"], ""
    while after is not None:
        page = club.request("GET", f"/v1/games?status=playing&after={after}")
        for game in page["games"]:
            tell(game["seats"][game["turn"]]["player"], game["id"], game["metadata"], game["seq"])
        after = page["next"]
    save(cursor)


if not cursor_file.exists():
    begin_afresh()
while True:
    try:
        for event, cursor in club.events(after=cursor_file.read_text()):
            if event.get("turn"):
                tell(event["turn"]["player"], event["game"], event["metadata"], event["entry"]["body"]["seq"])
            save(cursor)
    except huit.ApiError as error:
        if error.code != "cursor_expired":
            raise
        begin_afresh()
