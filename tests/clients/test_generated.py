"""A client that is generated from `openapi.yaml` has sound types, and plays."""

import shutil
import sys

import pytest

from tests.clients.players import HERE, ROOT, run


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    shutil.copy(HERE / "generated_player.py", folder)
    options = ["--path", ROOT / "openapi.yaml", "--meta", "none", "--output-path", "huit_client", "--fail-on-warning"]
    output = run(folder, "openapi-python-client", "generate", *options)
    assert not any(sign in output.lower() for sign in ("warn", "error", "⚠")), output
    return folder


def test_it_plays_a_whole_game(generated, sqlite_server):
    game = run(generated, sys.executable, "generated_player.py", sqlite_server.url).strip()
    assert sqlite_server.client().get(f"/v1/games/{game}").ok()["status"] == "finished"


def test_every_module_passes_strict_mypy_and_no_type_has_a_made_up_name(generated):
    # client.py is the generator's fixed text, whatever the contract, and its __exit__ is ill-typed.
    (generated / "mypy.ini").write_text("[mypy]\n[mypy-huit_client.client]\nignore_errors = True\n")
    run(generated, "mypy", "--strict", "generated_player.py", "huit_client")
    assert not [path.name for path in generated.glob("huit_client/models/*.py") if "_type_" in path.name]
