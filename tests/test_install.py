"""An installed Huit serves from any folder, with its migrations, presets, samples and pages."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests import needs
from tests.harness.server import Server

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("*.whl"))


def repository(source):
    git = [needs.program("git", how="install git"), "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "A copy"]):
        run(*git, *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, repository])
def test_an_installed_huit_serves_from_any_folder(tmp_path, package):
    source, home = tmp_path / "source", tmp_path / "venv"
    for name in ("service", "migrations", "seeds"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    venv.create(home, symlinks=True)
    run(*PIP, "--python", home / "bin" / "python", "install", "--no-deps", package(source))
    shutil.rmtree(source)
    # The dependencies are borrowed. A folder added this way brings none of its own .pth files, so not the checkout.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(home) in run(home / "bin" / "python", "-c", "import huit.bundled as b; print(b.SEEDS)", cwd=home)
    server = Server(tmp_path / "elsewhere")
    server.command = [home / "bin" / "huit"]
    with server:
        client = server.client()
        assert client.create(rules={"preset": "pesten"}).play(2).view()["seq"] == 2
        assert [client.get(path).status for path in ("/", "/replay", "/docs", "/openapi.yaml")] == [200] * 4
        assert "A finished game" in run(*server.command, "seed", env=server.environment, cwd=server.folder)
