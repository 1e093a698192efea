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


def tell(member: str, text: str) -> None:
    """Put your chat service here."""
    print(f"@{member} {text}", flush=True)


def next_page(cursor: str) -> Any:
    headers = {"Authorization": f"Bearer {os.environ['HUIT_APP_KEY']}"}
    while True:
        try:
            request = urllib.request.Request(f"{server}/v1/events?wait=30&after={cursor}", headers=headers)
            with urllib.request.urlopen(request, timeout=60) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            if error.code == 410:
                cursor = ""  # some events are gone, so begin again at the oldest
            elif error.code != 429 and error.code < 500:
                raise
        except (OSError, http.client.HTTPException):
            pass  # the server is away
        time.sleep(1)


while True:
    page = next_page(cursor_file.read_text() if cursor_file.exists() else "")
    for event in page["events"]:
        if (turn := event.get("turn")) and turn["player"]:
            where = event["metadata"].get("table", event["game"])
            tell(turn["player"], f"It is your turn at {where} (entry {event['entry']['body']['seq']}).")
    # The cursor is saved last, and in one step: a crash may repeat a message, but never loses one.
    draft = cursor_file.with_name(f"{cursor_file.name}.new")
    draft.write_text(page["next"])
    draft.replace(cursor_file)
