"""Installing Huit apart from the checkout, and seeing that it serves."""

import os
import shutil
import subprocess
from pathlib import Path

from huit.record.verify.game import verify_game
from tests.harness.client import Stream

ROOT = Path(__file__).parents[2]
NO_COMPILER = {"CC": "/nonexistent", "CXX": "/nonexistent", "CARGO": "/nonexistent", "RUSTC": "/nonexistent"}


def run(*command, **options):
    options.setdefault("env", os.environ | NO_COMPILER)
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_source(folder):
    for name in ("service", "migrations", "seeds"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


def assert_its_client_plays(python, server):
    """The bot waits, so that the client has a stream to read."""
    program = (ROOT / "docs/examples/play.py").read_text().replace('"deals": 3}', '"deals": 1}, bot_seconds=0.02')
    assert "signed throughout" in run(python, "-c", program, server.url, "north.huit", cwd=server.folder)


def assert_serves(server):
    client = server.client()
    table = client.create([{"name": "Sœur\u200b"}, {"bot": "strong"}], rules={"preset": "pesten"})
    stream = Stream(server.port, table.post("/stream-tickets", seat=0).ok()["url"])
    assert table.act(0, {"type": "pass", "ply": 9}, key="late").problem == (409, "stale")
    table.play(2).act(0, "resign").ok()
    assert stream.rest() == table.log(0)
    assert (verify_game(record := table.record(0)).verdict, record["names"][0]) == ("valid", "Sœur")
    assert [client.get(path).status for path in ("/", "/replay", "/docs", "/openapi.yaml", "/metrics")] == [200] * 5
    assert "export class Client" in client.get("/client/huit.js").raw.decode()
    assert client.get("/v1/rulesets/cumul?lang=fr").ok()["title"] == "8 Américain avec cumul des as"
    assert "Nouvelle partie" in client.get("/static/catalogues.js").raw.decode()
