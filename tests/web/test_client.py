"""The JavaScript client in a browser, in an app's own page."""

import pytest

import huit
from tests.clients.players import QUICK, install_packed
from tests.harness.server import Server
from tests.web.visitor import PLAIN_HOST

# It makes so many moves, or plays to the end. Each call is the page's first, as after a reload.
_PLAY = """async ({module, server, game, invite, moves}) => {
    const {Client} = await import(module);
    const keep = {get: (name) => localStorage.getItem(name), set: (name, text) => localStorage.setItem(name, text)};
    const seat = await new Client(server).join(game, invite, "North", keep);
    for await (const view of seat.turns()) {
        if (moves-- === 0) break;
        await seat.act(view.you.legal_actions[0]);
    }
    return {record: await seat.record(), receipts: seat.receipts(), publicKey: seat.publicKey};
}"""


@pytest.fixture(scope="module")
def other_site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("other"), HUIT_CORS_ORIGINS="*") as server:
        yield server


def play(visitor, server, module):
    seats = [{"open": True}, {"bot": "strong"}]
    table = server.client().create(seats, rules=QUICK, match={"deals": 2}, bot_seconds=0.1)
    given = {"module": module, "server": server.url, "game": table.id, "invite": table.created["invite"]}
    visitor.may_ask.append(server.url)
    visitor.go("/static/icon.svg").page.evaluate(_PLAY, given | {"moves": 2})
    visitor.page.reload()
    return visitor.page.evaluate(_PLAY, given | {"moves": -1})


def test_the_packed_client_plays_a_signed_match_through_a_reload(visit, other_site, tmp_path):
    visitor, packed = visit(bypass_csp=True), install_packed(tmp_path) / "node_modules/huit/huit.js"
    visitor.page.route("**/vendor/huit.js", lambda route: route.fulfill(path=packed))
    got = play(visitor, other_site, "/vendor/huit.js")
    verdict = huit.verify(
        got["record"], keys=got["receipts"], receipts=got["receipts"], seat_keys={0: got["publicKey"]}
    )
    assert (verdict.verdict, verdict.signed_throughout, huit.verify(got["receipts"]).verdict) == ("valid", [0], "valid")


def test_on_plain_http_the_served_client_plays_and_says_that_it_cannot_sign(visit, other_site):
    visitor, said = visit(host=PLAIN_HOST, bypass_csp=True), []
    visitor.page.on("console", lambda message: said.append(message.text))
    got = play(visitor, other_site, f"{other_site.url}/client/huit.js")
    verdict = huit.verify(got["receipts"])
    assert (verdict.verdict, verdict.signed_throughout, got["publicKey"]) == ("valid", [], None)
    assert any("signs no move" in line for line in said)
