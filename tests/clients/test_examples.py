"""The manual's two programs, on clients generated as the manual says."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import huit
from tests import needs
from tests.clients.proxy import RETRY_AFTER, FaultyProxy
from tests.harness.server import Server

ROOT = Path(__file__).parents[2]
GET_NODE = "install Node.js 20 or later"


def run(folder, *command):
    """What it printed, on either stream."""
    # The Python generator formats its output with the ruff on PATH. A proxy must not get the loopback requests.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "NO_COLOR": "1", "no_proxy": f"127.0.0.1,{os.getenv('no_proxy', '')}"}
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=200
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def copy_examples(folder):
    generated = shutil.ignore_patterns("node_modules", "dist", "huit_client", "huit.ts", ".*")
    return shutil.copytree(ROOT / "docs/examples", folder / "examples", ignore=generated)


def assert_no_warning(output):
    assert not any(sign in output.lower() for sign in ("warn", "error", "⚠")), output


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = copy_examples(tmp_path_factory.mktemp("python"))
    options = ["--path", ROOT / "openapi.yaml", "--meta", "none", "--output-path", "huit_client", "--fail-on-warning"]
    assert_no_warning(run(folder, "openapi-python-client", "generate", *options))
    return folder, [sys.executable, "play.py"]


@pytest.fixture(scope="module")
def typescript(tmp_path_factory):
    """Compiling is the type check, since tsconfig.json is strict."""
    node, npm = (needs.program(name, how=GET_NODE) for name in ("node", "npm"))
    folder = copy_examples(tmp_path_factory.mktemp("typescript"))
    run(folder, npm, "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
    tools = folder / "node_modules/.bin"
    assert_no_warning(run(folder, tools / "openapi-typescript", ROOT / "openapi.yaml", "-o", "huit.ts"))
    run(folder, tools / "tsc", "--strict")
    return folder, [node, "dist/play.js"]


@pytest.fixture(params=["python", pytest.param("typescript", marks=pytest.mark.installs)])
def example(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


def played(server, output):
    """The log of the game that an example printed: each entry once, in order, to the end."""
    first, *lines = output.splitlines()
    with closing(server.client()) as client:
        game = client.get(f"/v1/games/{first.removeprefix('game ')}").ok()
        record = client.get(f"/v1/games/{game['id']}/record").ok()
    log = [entry["body"] for entry in record["entries"]]
    assert game["status"] == "finished"
    verdict = huit.verify(record)
    assert (verdict.verdict, verdict.signed_throughout) == ("valid", [0])
    assert [line.split()[:3] for line in lines] == [[str(at["seq"]), at["actor"], at["action"]["type"]] for at in log]
    assert lines[-1].endswith(f"winners: {game['winners']}")
    return log


def test_the_python_example_and_every_generated_module_pass_strict_mypy(python):
    folder, _ = python
    # client.py is the generator's fixed text, whatever the contract, and its __exit__ is ill-typed.
    (folder / "mypy.ini").write_text("[mypy]\n[mypy-huit_client.client]\nignore_errors = True\n")
    run(folder, "mypy", "--strict", "play.py", "huit_client")


def test_no_generated_python_type_has_a_made_up_name(python):
    folder, _ = python
    assert not [path.name for path in folder.glob("huit_client/models/*.py") if "_type_" in path.name]


def test_an_example_plays_a_whole_game_with_an_app_key(example, own_server):
    folder, command = example
    own_server.wait_until_ready()
    log = played(own_server, run(folder, *command, own_server.url, own_server.api_key("app")))
    assert log[0]["action"]["by"] == "app"


def test_an_example_plays_each_move_once_through_lost_answers_and_a_restart(example, own_server):
    folder, command = example
    with FaultyProxy(own_server.wait_until_ready()) as proxy:
        log = played(own_server, run(folder, *command, proxy.url))
    assert proxy.restarted
    assert proxy.replayed == set(proxy.tries)
    assert all(len({attempt.body for attempt in tries}) == 1 for tries in proxy.tries.values())
    _, *moves = proxy.tries.values()
    assert len(moves) == sum(entry["actor"] == "player" for entry in log)
    assert all("ply" in json.loads(tries[0].body) for tries in moves)
    assert moves[0][1].at - moves[0][0].at > RETRY_AFTER - 0.05
    assert max(proxy.resumed_after) > 0
