"""The manual's examples run, and its links and tables match the code."""

import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from huit.api.schemas.entries import event, logged_action
from huit.bundled import version
from tests import needs
from tests.harness.server import Server
from tests.harness.signing import NORTH

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_PYTHON = ("README.md", "clients.md", "integrating.md", "library.md", "signing.md")


def blocks(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))


def script_of(page):
    """Its `sh` blocks, then its Python. `shell` blocks start servers or need one's own values, and are not run."""
    program = blocks(page, "python") if page.name in WITH_PYTHON else ""
    return blocks(page, "sh") + (program and f"python - <<'END_OF_PROGRAM'\n{program}END_OF_PROGRAM\n")


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path):
    for name in ("curl", "jq"):
        needs.program(name, how=f"`apt-get install {name}` or `brew install {name}`")
    with Server(tmp_path, HUIT_RATE_LIMITS="on") as server:
        script = script_of(page).replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
        path = {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "no_proxy": "127.0.0.1",
        }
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


def test_the_test_vector_is_what_the_libraries_give_and_what_the_golden_record_holds():
    rows = dict(
        re.findall(
            r"^\| ([a-z ]+) \| `([^`]+)` \|$", (ROOT / "docs/reference/signing.md").read_text("utf-8"), re.MULTILINE
        )
    )
    seen, entry = json.loads((ROOT / "tests/record/golden/format_2_signed_moves.json").read_bytes())["entries"][1:3]
    assert rows["public key"] == NORTH.public_key
    assert rows["what is signed"] == f"huit/move/{hashlib.sha256(rows['what is hashed'].encode()).hexdigest()}"
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(rows["public key"])).verify(
        bytes.fromhex(rows["signature"]), rows["what is signed"].encode()
    )
    proof = {"seen": 1, "signature": rows["signature"]}
    assert proof == NORTH.proof(seen, 0, entry["body"]["action"]) == entry["body"]["proof"]


def prose_of(page):
    """Without its code blocks, where a comment would pass for a heading."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    """As GitHub makes them: lower case, no punctuation, hyphens for spaces, and a number after a repeat."""
    anchors = set()
    for heading in re.findall(r"^#{1,6} +(.+?) *$", prose_of(page), re.MULTILINE):
        text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", heading)
        anchor = slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        repeats = 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        anchors.add(anchor)
    return anchors


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_every_link_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)]+)\)", prose_of(page))]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_the_format_page_has_a_row_for_every_action_and_event():
    rows = (ROOT / "docs/reference" / "record.md").read_text("utf-8").splitlines()
    for kind, schema in (logged_action().variants | event().variants).items():
        fields = [f"`{name}`" for name in schema.fields if name not in ("type", "ply", "proof")]
        assert any(row.startswith(f"| `{kind}` |") and all(field in row for field in fields) for row in rows), kind


def test_the_changelog_begins_with_this_version():
    assert re.findall(r"^## ([\d.]+)$", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[0] == version()


def test_every_file_that_the_architecture_page_names_exists():
    named = re.findall(r"`([\w./]+/[\w.]*)`", prose_of(ROOT / "docs" / "architecture.md"))
    folders = [ROOT, ROOT / "service" / "huit", ROOT / "service" / "huit" / "web"]
    missing = {name for name in named if not any((folder / name).exists() for folder in folders)}
    assert (len(named) > 50, missing) == (True, {"locales/de.po"})  # which `make messages ARGS=de` would start


def test_the_operations_page_has_every_setting():
    settings = set(re.findall("HUIT_[A-Z_]+", (ROOT / "service" / "huit" / "settings.py").read_text("utf-8")))
    assert settings <= set(re.findall("HUIT_[A-Z_]+", (ROOT / "docs/reference" / "operations.md").read_text("utf-8")))
