"""HUIT_URL_PREFIX, whether or not a proxy takes the prefix off."""

import re

import pytest

from tests.harness.client import Stream
from tests.harness.server import Server

PREFIX = "/games/huit"


@pytest.fixture(scope="module")
def under(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("prefix"), HUIT_URL_PREFIX="games/huit/") as server:
        yield server


@pytest.mark.parametrize("arrives_with", [PREFIX, ""])
def test_every_address_that_is_handed_out_is_under_the_prefix(under, arrives_with):
    client = under.client()
    created = client.post(f"{arrives_with}/v1/games", {"seats": [{"name": "North"}, {"name": "South"}]})
    path = f"/v1/games/{created.ok()['game']['id']}"
    assert created.headers["Location"] == PREFIX + path
    url = client.post(f"{arrives_with}{path}/stream-tickets", None, created.json["tokens"][0]).ok()["url"]
    assert url.startswith(f"{PREFIX}{path}/stream?")
    assert f"Path={PREFIX}{path}/stream;" in Stream(under.port, url).response.headers["Set-Cookie"]
    assert client.get(f"{arrives_with}/openapi.json").ok()["servers"] == [{"url": PREFIX}]
    assert f"- url: {PREFIX}\n".encode() in client.get(f"{arrives_with}/openapi.yaml").raw
    assert f"{PREFIX}/docs" in client.get(f"{arrives_with}/nowhere").json["detail"]
    for page in ("/", "/replay", "/docs", "/docs/"):
        links = re.findall('(?:href|src)="(/[^"]*)', client.get(arrives_with + page).raw.decode())
        assert links
        assert all(link.startswith(f"{PREFIX}/") and client.get(link).status == 200 for link in links)


def test_the_prefix_is_whole_steps_of_a_path(under):
    assert [under.client().get(path).status for path in (PREFIX, f"{PREFIX}v1/keys", "/games")] == [200, 404, 404]


def test_the_samples_hints_are_under_the_prefix(under):
    hints = re.findall(r"http://\S+", under.run("seed").stdout)
    assert {hint.removeprefix(f"http://127.0.0.1:8000{PREFIX}")[:4] for hint in hints} == {"/v1/", "/rep"}
