"""Tell each member of a card club when it is their turn. It keeps one cursor, and no list of games.

Usage: HUIT_APP_KEY=... python club_bot.py SERVER CURSOR_FILE
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

server, cursor_file = sys.argv[1], Path(sys.argv[2])


def tell(player: str | None, game_id: str, metadata: dict[str, str], seq: int) -> None:
    """Put your chat service here."""
    if player:
        print(f"@{player} It is your turn at {metadata.get('table', game_id)} (entry {seq}).", flush=True)


def get(path: str) -> Any:
    """The answer, once the server gives one. None for a cursor that has expired."""
    headers = {"Authorization": f"Bearer {os.environ['HUIT_APP_KEY']}"}
    while True:
        try:
            with urllib.request.urlopen(urllib.request.Request(server + path, headers=headers), timeout=60) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            if error.code == 410:
                return None
            if error.code != 429 and error.code < 500:
                raise
        except (OSError, http.client.HTTPException):
            pass  # the server is away
        time.sleep(1)


def begin_afresh() -> str:
    """Tell whoever is on turn now. The cursor is taken first, so that no turn falls between the two."""
    cursor, after = get("/v1/events?after=now")["next"], ""
    while after is not None:
        page = get(f"/v1/games?status=playing&after={after}")
        for game in page["games"]:
            tell(game["seats"][game["turn"]]["player"], game["id"], game["metadata"], game["seq"])
        after = page["next"]
    return str(cursor)


def follow(cursor: str) -> str:
    page = get(f"/v1/events?wait=30&after={cursor}")
    if page is None:
        return begin_afresh()
    for event in page["events"]:
        if event.get("turn"):
            tell(event["turn"]["player"], event["game"], event["metadata"], event["entry"]["body"]["seq"])
    return str(page["next"])


while True:
    # The cursor is saved last, and in one step: a crash may repeat a message, but never loses one.
    draft = cursor_file.with_name(f"{cursor_file.name}.new")
    draft.write_text(follow(cursor_file.read_text()) if cursor_file.exists() else begin_afresh())
    draft.replace(cursor_file)
