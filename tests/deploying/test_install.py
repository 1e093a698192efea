"""Huit installs with no compiler, and then serves from any folder, with its migrations, presets, samples and pages."""

import itertools
import os
import pty
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv

import pytest

from tests import needs
from tests.deploying.installing import ROOT, assert_its_client_plays, assert_serves, copy_source, run
from tests.harness.server import Server

pytestmark = pytest.mark.installs

PIP = [sys.executable, "-m", "pip", "--quiet"]
UV = [sys.executable, "-m", "uv", "--quiet", "pip"]
WHEELS_ONLY = ["--only-binary", ":all:"]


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
    source, home = copy_source(tmp_path / "source"), tmp_path / "venv"
    venv.create(home, symlinks=True)
    run(*PIP, "--python", home / "bin" / "python", "install", "--no-deps", package(source))
    shutil.rmtree(source)
    # The dependencies are borrowed. A folder added this way brings none of its own .pth files, so not the checkout.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(home) in run(home / "bin" / "python", "-c", "import huit.bundled as b; print(b.SEEDS)", cwd=home)
    server = Server(tmp_path / "elsewhere")
    server.command = [home / "bin" / "huit"]
    with server:
        assert_serves(server)
        assert "A finished game" in server.run("seed").stdout
        assert_its_client_plays(home / "bin" / "python", server)


@pytest.mark.parametrize(
    ("platform", "python"),
    [
        *itertools.product(("x86_64-manylinux_2_28", "aarch64-manylinux_2_28"), ("3.11", "3.13")),
        ("aarch64-apple-darwin", "3.12"),
    ],
)
def test_every_pinned_dependency_has_a_wheel(platform, python):
    target = ["--python-platform", platform, "--python-version", python]
    pinned = ["--extra", "dev", "--constraint", ROOT / "constraints.txt", ROOT / "pyproject.toml"]
    resolved = run(
        *UV, "compile", *WHEELS_ONLY, *target, *pinned, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "15.0"}
    )
    assert "cryptography==" in resolved


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    """The `bin` folder of an installation that has the lowest version allowed of each dependency."""
    folder = tmp_path_factory.mktemp("lowest")
    venv.create(folder / "venv", symlinks=True)
    install = [*UV, "install", "--python", folder / "venv" / "bin" / "python"]
    run(*install, *WHEELS_ONLY, "--resolution", "lowest-direct", "--requirement", ROOT / "pyproject.toml")
    run(*install, "--no-deps", copy_source(folder / "source"))
    return folder / "venv" / "bin"


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the oldest releases have no wheels for a later Python")
def test_the_lowest_versions_are_the_declared_ones(lowest):
    installed = dict(re.findall("(.+)==(.+)", run(*UV, "freeze", "--python", lowest / "python")))
    for requirement in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]:
        name, least = re.match(r"([\w-]+).*?>=([\d.]+)", requirement).groups()
        assert re.fullmatch(rf"{re.escape(least)}(\.0)*", installed[name]), name


def test_the_lowest_versions_give_the_same_contract(lowest):
    is_same = run(lowest / "huit", "openapi") == (ROOT / "openapi.yaml").read_text("utf-8")
    assert is_same


def test_the_lowest_versions_serve(lowest, tmp_path, database_url):
    server = Server(tmp_path, database_url, HUIT_CORS_ORIGINS="https://app.example", HUIT_RATE_LIMITS="on")
    server.command = [lowest / "huit"]
    with server:
        assert_serves(server)
        assert_its_client_plays(lowest / "python", server)
        assert server.run("db", "check").returncode == 0
    # On a terminal, logs take another form.
    screen, terminal = pty.openpty()
    subprocess.run([lowest / "python", "-c", "import huit.wsgi"], env=server.environment, stderr=terminal, check=True)
    assert b"database_in_use" in os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
