"""The manual's club bot."""

import subprocess
import sys
from pathlib import Path

from tests.harness.client import ENDLESS
from tests.harness.server import clean_environment
from tests.harness.waiting import until

BOT = Path(__file__).parents[2] / "docs" / "examples" / "club_bot.py"


def test_it_tells_each_member_of_each_turn_and_misses_nothing_across_its_restarts(sqlite_server, tmp_path):
    app, client, chat = sqlite_server.api_key("app"), sqlite_server.client(), tmp_path / "chat"
    command, environment = (
        [sys.executable, BOT, sqlite_server.url, tmp_path / "cursor"],
        clean_environment(HUIT_APP_KEY=app, no_proxy="*"),
    )
    members = {name: [f"{name}{seat}" for seat in (0, 1)] for name in "ABC"}
    tables = {
        name: client.create(
            [{"name": one, "player": one} for one in pair], app, rules=ENDLESS, metadata={"table": name}
        )
        for name, pair in members.items()
    }

    def owed():
        return {
            f"@{members[name][event['seat']]} It is your turn at {name} (entry {entry['body']['seq']})."
            for name, table in tables.items()
            for entry in table.log()
            for event in entry["body"]["events"]
            if event["type"] == "turn_began"
        }

    for is_last in (False, False, True):
        with chat.open("a") as output, subprocess.Popen(command, env=environment, stdout=output) as bot:
            try:
                until(lambda: set(chat.read_text().splitlines()) == owed())
                for table in tables.values() if not is_last else ():
                    table.stall(2)
            finally:
                bot.kill()
        for table in tables.values() if not is_last else ():
            table.stall(1)
    told = chat.read_text().splitlines()
    assert set(told) == owed() and len(owed()) == 21
    assert told.count(told[0]) < 3  # it did not begin again each time
