import pytest

from tests.clients.players import Player, command_for


@pytest.fixture(params=["python", "javascript"])
def language(request):
    return request.param


@pytest.fixture
def start(language):
    """Each call starts another process of the client."""
    started = []

    def new(url, key=None, language=language, **options):
        started.append(Player(command_for(language), url, key, **options))
        return started[-1]

    yield new
    for player in started:
        with player.process:
            player.kill()


@pytest.fixture
def keep(tmp_path):
    return tmp_path / "north.huit"
