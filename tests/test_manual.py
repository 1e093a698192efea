"""The manual's examples run, and its links and tables match the code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from huit.api.schemas.events import event
from huit.api.schemas.formalities import logged_action
from tests import needs
from tests.harness.server import Server

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script_of(page):
    """Its `sh` blocks. Those fenced as `shell` start servers or need one's own values, and are not run."""
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path):
    for name in ("curl", "jq"):
        needs.program(name, how=f"`apt-get install {name}` or `brew install {name}`")
    with Server(tmp_path, HUIT_RATE_LIMITS="on") as server:
        script = script_of(page).replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
        path = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
        (tmp_path / ".venv").symlink_to(sys.prefix)
        (tmp_path / "docs").symlink_to(ROOT / "docs")
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            env=server.environment | path,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=180,
        )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    for promised in re.findall("# prints: (.+)", script):
        assert re.search(rf"(?<!\w){re.escape(promised)}", done.stdout + done.stderr), promised


def test_every_link_leads_somewhere():
    links = [
        (page, target) for page in PAGES for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []


def test_the_format_page_has_a_row_for_every_action_and_event():
    rows = (ROOT / "docs" / "record.md").read_text("utf-8").splitlines()
    for kind, schema in (logged_action().variants | event().variants).items():
        fields = [f"`{name}`" for name in schema.fields if name not in ("type", "ply")]
        assert any(row.startswith(f"| `{kind}` |") and all(field in row for field in fields) for row in rows), kind


def test_the_operations_page_has_every_setting():
    settings = set(re.findall("HUIT_[A-Z_]+", (ROOT / "service" / "huit" / "settings.py").read_text("utf-8")))
    assert settings <= set(re.findall("HUIT_[A-Z_]+", (ROOT / "docs" / "operations.md").read_text("utf-8")))
