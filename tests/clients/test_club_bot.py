"""The manual's club bot."""

import subprocess
import sys
from pathlib import Path

from tests.harness.client import ENDLESS
from tests.harness.environment import clean_environment
from tests.harness.waiting import until

BOT = Path(__file__).parents[2] / "docs" / "examples" / "club_bot.py"


def test_it_tells_each_member_of_each_turn_and_misses_nothing_across_its_restarts(sqlite_server, tmp_path):
    app, client, chat = sqlite_server.api_key("app"), sqlite_server.client(), tmp_path / "chat"
    cursor = tmp_path / "cursor"
    command, environment = (
        [sys.executable, BOT, sqlite_server.url, cursor],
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

    def run_bot(until_it_has_told, meanwhile=lambda: None):
        with chat.open("a") as output, subprocess.Popen(command, env=environment, stdout=output) as bot:
            try:
                until(lambda: until_it_has_told <= set(told()) and cursor.exists())
                meanwhile()
            finally:
                bot.kill()

    def told():
        return chat.read_text().splitlines()

    def play():
        for table in tables.values():
            table.stall(1)

    for _ in range(2):
        run_bot(owed(), meanwhile=play)
        play()
    run_bot(earlier := owed())
    assert set(told()) == earlier and len(earlier) == 15
    assert told().count(told()[0]) == 1  # it did not begin again each time

    # With a cursor that has expired, it tells of the present turns, and of no old one.
    play()
    chat.write_text("")
    cursor.write_text("999999-0-0")
    run_bot(owed() - earlier)
    assert set(told()) == owed() - earlier
