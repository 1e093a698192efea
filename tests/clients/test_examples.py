"""The manual's programs, with the JavaScript client as `npm pack` builds it."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import huit
from huit import bundled
from tests.clients.players import HERE, ROOT, install_packed, node, run
from tests.harness.environment import clean_environment

EXAMPLES = ROOT / "docs" / "examples"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A folder outside the checkout, in which the package is installed."""
    return install_packed(tmp_path_factory.mktemp("app"))


def test_a_player_that_is_killed_goes_on_when_it_is_run_again(language, app, sqlite_server, keep):
    program = shutil.copy(EXAMPLES / ("play.py" if language == "python" else "play.mjs"), app)
    command = [*([sys.executable, "-u"] if language == "python" else [node()]), program, sqlite_server.url, keep]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=clean_environment()) as first:
        assert first.stdout.readline() and first.stdout.readline()
        first.kill()
    games = json.loads(keep.read_text())["games"]
    run(app, *command)
    verdict = huit.verify(keep)
    assert (verdict.verdict, verdict.signed_throughout, verdict.details["game"]) == ("valid", [0], games[0])


def test_the_manuals_javascript_runs(app, sqlite_server):
    [program] = re.findall(r"^```js\n(.*?)^```", (ROOT / "docs/integrating.md").read_text("utf-8"), re.S | re.M)
    (app / "manual.mjs").write_text(program.replace("http://127.0.0.1:8000", sqlite_server.url))
    run(app, node(), "manual.mjs")
    assert huit.verify(app / "south.huit").signed_throughout == [0]


def test_the_club_evening_has_standings_with_its_no_show_and_its_fine(sqlite_server, tmp_path):
    keys = {f"HUIT_{role.upper()}_KEY": sqlite_server.api_key(role) for role in ("app", "arbiter")}
    *standings, absent = run(
        tmp_path, sys.executable, EXAMPLES / "club_evening.py", sqlite_server.url, **keys
    ).splitlines()
    client, totals = sqlite_server.client(), {}
    for game in client.get("/v1/games", keys["HUIT_APP_KEY"]).ok()["games"]:
        deals = client.get(f"/v1/games/{game['id']}/match").ok()["deals"]
        for seat in filter(lambda seat: seat["player"], game["seats"]):
            totals[seat["player"]] = sum(deal["points"][seat["seat"]] for deal in deals) + 25 * (seat["player"] == "m2")
    assert [line.split()[:2] for line in standings] == [
        [member, str(totals[member])] for member in sorted(sorted(totals), key=totals.get)
    ]
    assert (len(standings), absent) == (4, "m5  did not come")


def test_the_python_programs_pass_strict_mypy():
    run(ROOT, "mypy", "--strict", "--cache-dir", ROOT / ".mypy_cache", *EXAMPLES.glob("*.py"))


def test_the_package_is_the_served_module_with_its_types_and_no_dependency(app, sqlite_server):
    package = app / "node_modules" / "huit"
    assert sorted(path.name for path in package.iterdir()) == ["huit.d.ts", "huit.js", "package.json"]
    about, served = json.loads((package / "package.json").read_text()), sqlite_server.client().get("/client/huit.js")
    assert (about["version"], "dependencies" in about) == (bundled.version(), False)
    assert (served.raw, served.headers.get_content_type()) == ((package / "huit.js").read_bytes(), "text/javascript")


@pytest.mark.installs
def test_a_typescript_program_compiles_against_the_package_and_the_contract_and_plays(sqlite_server, tmp_path):
    for name in ("package.json", "package-lock.json", "tsconfig.json", "typed.ts"):
        shutil.copy(HERE / name, tmp_path)
    run(tmp_path, node("npm"), "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
    tools = install_packed(tmp_path) / "node_modules/.bin"
    run(tmp_path, tools / "openapi-typescript", ROOT / "openapi.yaml", "-o", "contract.ts")
    run(tmp_path, tools / "tsc")
    output = run(tmp_path, node(), "--no-warnings", "dist/typed.js", sqlite_server.url, sqlite_server.api_key("app"))
    record, receipts = json.loads(output).values()
    verdict = huit.verify(record, keys=receipts, receipts=receipts, seat_keys={0: receipts["public_key"]})
    assert (verdict.verdict, verdict.signed_throughout) == ("valid", [0])
