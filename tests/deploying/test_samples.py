"""The Dockerfile's and the systemd unit's own commands, run with their paths and ports moved, and with no engine."""

import configparser
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import needs
from tests.deploying.installing import NO_COMPILER, ROOT, assert_serves, run
from tests.harness.server import Server

pytestmark = pytest.mark.installs


class Image:
    """The Dockerfile, carried out in a folder that stands for the root."""

    def __init__(self, root):
        self.root = root
        text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
        self.steps = re.findall("^([A-Z]+) (.+)", text, re.MULTILINE)
        self.said = dict(self.steps)

    def moved(self, text, port=8000):
        text = re.sub(r"(?<![\w/])/(src|opt|data|var)\b", rf"{self.root}/\1", text)
        return text.replace("10008", str(os.getuid())).replace("0.0.0.0", "127.0.0.1").replace("8000", str(port))

    def build(self):
        (tools := self.root / "bin").mkdir()
        (tools / "python").symlink_to(Path(sys.executable).resolve())
        for name in ("rm", "install"):
            (tools / name).symlink_to(shutil.which(name))
        sent = re.findall("^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
        for word, rest in self.steps:
            if word == "COPY":
                *sources, target = self.moved(rest).split()
                assert set(sources) <= set(sent)
                Path(target).mkdir(parents=True, exist_ok=True)
                for source in (ROOT / name for name in sources):
                    shutil.copytree(source, target, dirs_exist_ok=True) if source.is_dir() else shutil.copy(
                        source, target
                    )
            elif word == "RUN":
                run(
                    "/bin/sh",
                    "-c",
                    self.moved(rest),
                    env=os.environ | NO_COMPILER | {"PATH": str(tools), "PIP_COMPILE": "false"},
                )
        return self

    @property
    def environment(self):
        return dict(pair.split("=") for pair in self.moved(self.said["ENV"]).replace("$PATH", "/nonexistent").split())


class Started(Server):
    def __init__(self, folder, command, environment):
        super().__init__(folder)
        self.serving = lambda: command(self.port)
        self.environment = environment


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return Image(tmp_path_factory.mktemp("image")).build()


def test_the_image_starts_is_healthy_and_keeps_its_games_on_its_volume(image, tmp_path):
    server = Started(tmp_path, lambda port: json.loads(image.moved(image.said["CMD"], port)), image.environment)
    check = json.loads(image.moved(image.said["HEALTHCHECK"].partition("CMD")[2], server.port))
    with server:
        assert_serves(server)
        run(*check, env=image.environment)
        assert server.stop() == 0
    assert subprocess.run(check, env=image.environment, capture_output=True).returncode == 1
    assert sorted(os.listdir(image.moved(image.said["VOLUME"]))) == ["huit.db", "secret.key"]  # noqa: PTH208
    user = image.said["USER"].partition(":")[0]
    assert (int(user) > 0, f"-o {user} " in image.said["RUN"]) == (True, True)


def test_the_unit_is_valid_and_its_command_serves(image, tmp_path):
    sample = (ROOT / "docs" / "samples" / "huit.service").read_text("utf-8")
    (tmp_path / "huit.service").write_text(image.moved(sample), "utf-8")
    analyze = needs.program("systemd-analyze", how="`apt-get install systemd`")
    checked = subprocess.run([analyze, "verify", tmp_path / "huit.service"], capture_output=True, text=True)
    assert (checked.returncode, "huit.service" in checked.stderr) == (0, False), checked.stderr
    (unit := configparser.ConfigParser()).read_string(sample)
    service = unit["Service"]
    assert service["Environment"] == f"HUIT_DATA_DIR=/var/lib/{service['StateDirectory']}"  # all that it may write to
    environment = dict([image.moved(service["Environment"]).split("=")])
    with Started(tmp_path, lambda port: shlex.split(image.moved(service["ExecStart"], port)), environment) as server:
        assert_serves(server)
        assert server.stop() == 0
