"""Either client in a process of its own, and the games that it is tried in."""

import json
import os
import subprocess
import sys
from pathlib import Path

from huit import bundled
from tests import needs
from tests.harness.client import ENDLESS
from tests.harness.environment import clean_environment

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
QUICK = ENDLESS | {"hand_size": 4}  # nearly every card can be played and none skips, so a deal is soon over


def node(name="node"):
    return needs.program(name, how="install Node.js 20 or later")


def run(folder, *command, **variables):
    """What it printed, on either stream."""
    # The Python generator formats its output with the ruff on PATH. A proxy must not get the loopback requests.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "NO_COLOR": "1", "no_proxy": f"127.0.0.1,{os.getenv('no_proxy', '')}"}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=folder, env=environment | variables, text=True, timeout=200, **output)
    assert done.returncode == 0, done.stdout
    return done.stdout


def install_packed(folder):
    """The package has no dependency, so no index is asked."""
    if not (folder / "package.json").exists():
        (folder / "package.json").write_text("{}")
    run(folder, node("npm"), "pack", bundled.WEB / "client")
    run(folder, node("npm"), "install", "--offline", "--no-audit", "--no-fund", *folder.glob("huit-*.tgz"))
    return folder


def command_for(language):
    if language == "python":
        return [sys.executable, HERE / "driven.py"]
    return [node(), HERE / "driven.mjs", (bundled.WEB / "client" / "huit.js").as_uri()]


class Raised(Exception):
    def __init__(self, text, kind, code, status=None, rule=None):
        super().__init__(text)
        self.kind, self.code, self.status, self.rule = kind, code, status, rule


class Killed(Exception):
    pass


class Player:
    """Each of its methods is the call of that name in `driven.py`."""

    def __init__(self, command, url, key=None, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=clean_environment(), text=True, **pipes)
        self.client(url, key, options)

    def __getattr__(self, name):
        def call(*given):
            print(json.dumps([name, *given], default=str), file=self.process.stdin, flush=True)
            if not (line := self.process.stdout.readline()):
                assert self.process.wait() == -9, "the client crashed"
                raise Killed
            if raised := json.loads(line).get("raises"):
                raise Raised(**raised)
            return json.loads(line)["gives"]

        return call

    def fails(self, name, *given):
        try:
            getattr(self, name)(*given)
        except Raised as raised:
            return raised
        raise AssertionError(f"{name} raised nothing")

    def sit_at(self, table, keep=None):
        """In the first open seat."""
        seated = self.join(table.id, table.created["invite"], "North", keep)
        table.tokens[seated["seat"]] = seated["token"]
        return seated

    def kill(self):
        self.process.kill()
        self.process.wait()


def table_for(server, rival=None, **fields):
    """Seat 0 is open, and begins."""
    return server.client().create([{"open": True}, rival or {"name": "South"}], **{"rules": QUICK} | fields)


def play_south(table):
    """Whatever the match now awaits of seat 1."""
    deals = [deal["game"] for deal in table.sheet()["deals"]]
    client, token, game = table.client, table.tokens[1], f"/v1/games/{deals[-1]}"
    if client.get(game).ok()["seats"][1]["open"]:
        client.post(f"/v1/games/{deals[-2]}/next", None, token).ok()
    while (view := client.get(game, token).ok())["turn"] == 1:
        client.post(f"{game}/actions", view["you"]["legal_actions"][0], token).ok()
