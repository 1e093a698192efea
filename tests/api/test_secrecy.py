"""No reader learns a card that they could not see at a real table, by any route."""

import json
import re
from contextlib import closing
from random import Random

import pytest

from huit.api import routes  # noqa: F401 (registers the operations)
from huit.api.operations import OPERATIONS
from huit.presets import load_presets
from huit.rules.actions import Action
from huit.rules.cards import CARDS
from huit.rules.deal import deal
from huit.rules.legality import legal_actions
from huit.rules.play import apply
from huit.rules.refusals import Refused
from tests.harness.client import Table
from tests.harness.feed import Feed

CARD = re.compile(r"\b(?:(?:10|[2-9JQKA])[CDHS]|JK)\b")
VARYING = re.compile(r"[0-9a-f]{16,}|\d{4}-\d\d-\d\dT[\d:.]+Z")
PRESETS = load_presets()


def answers(table, token, seats):
    """All that a reader gets from every route that reads this game, asking for each seat's side too."""
    client, seq = table.client, table.view()["seq"]
    known = {"game_id": table.id, "seq": seq // 2}
    found = {}
    for operation in OPERATIONS:
        if operation.method != "GET" or not re.match("/v1/(games|disputes|events)", operation.path):
            continue
        for seat in (None, *range(seats)) if "seat" in operation.query or "{dispute_id}" in operation.path else (None,):
            path = operation.path.format(**known, dispute_id=f"{seat}-1") + ("" if seat is None else f"?seat={seat}")
            if operation.name == "streamLog":
                with closing(client.stream(path, token)) as stream:
                    got = [stream.entry() for _ in range(seq + 1)] if stream.status == 200 else stream.status
            elif operation.name == "listEvents" and client.get(f"{path}?limit=1", token).status == 200:
                got = [event for event in Feed.through(client, token).rest("limit=1000") if event["game"] == table.id]
            else:
                got = client.get(path, token).json
            if operation.name == "listDisputes" and "disputes" in got:
                got = [dispute for dispute in got["disputes"] if dispute["game"] == table.id]
            if operation.name == "listGames" and "games" in got:
                got = [game for game in got["games"] if game["id"] == table.id]
            if operation.name == "getMatchRecord" and "deals" in got:
                got = [
                    deal for deal in got["deals"] if deal["game"] == table.id
                ]  # the others have ended, and are public
            found[operation.name, seat] = got
    for seat in range(seats):
        found["judgeAction", seat] = client.post(
            f"{table.path}/verdicts?seat={seat}", {"action": {"type": "pass"}}, token
        ).json
    return json.dumps(list(found.items()))


def readers(table, app):
    """Each kind of reader's credential, and the seat whose hand it may see."""
    return [(None, None), (table.created["host_token"], None), (app, None), *zip(table.tokens, range(9), strict=False)]


def stir(table, seat, hand):
    """Leave a refusal and a dispute about: both tell of this seat's hand."""
    assert table.act(seat, {"type": "play", "card": hand[0], "ply": 999}).status == 409
    table.post("/disputes", {"refusal": 1}, seat).ok()


# Each case takes thousands of requests, so the two databases share them out.
@pytest.mark.parametrize(
    ("database", "seed", "preset", "seats"), [("postgres", 1, "base", 2), ("sqlite", 2, "mau_mau", 3)]
)
def test_no_route_shows_a_hidden_card_or_the_seed(server, seed, preset, seats):
    chance, app = Random(seed), server.api_key("app")
    with closing(server.client(checked=False)) as client:
        table = client.create(seats, app, rules={"preset": preset})
        [(secret,)] = server.sql("SELECT secret FROM games WHERE id = :game", game=table.id)
        seen = {seat: set(table.view(seat)["you"]["hand"]) for seat in range(seats)} | {None: set()}
        for seat in range(seats):
            stir(table, seat, sorted(seen[seat]))
        for _ in range(16):
            if (view := table.view())["status"] != "playing":
                break
            for token, seat in readers(table, app):
                seen[seat] |= {view["top_card"], *([] if seat is None else table.view(seat)["you"]["hand"])}
                told = answers(table, token, seats)
                assert view["top_card"] in told
                assert set(CARD.findall(told)) <= seen[seat]
                assert json.loads(secret)["seed"] not in told
            table.act(view["turn"], chance.choice(table.view(view["turn"])["you"]["legal_actions"])).ok()


@pytest.mark.parametrize("database", ["sqlite"])
def test_no_change_of_the_table_shows_a_hidden_card_and_whoever_has_gone_sees_none(server):
    app, gone, streams, public = server.api_key("app"), [], [], set()
    with closing(server.client(checked=False)) as client:

        def look_around(table, answer, side=None):
            """`answer` was given to the reader who may see that side."""
            events = [event for entry in table.log() for event in entry["body"]["events"]]
            public.update(event[name] for event in events for name in ("card", "top_card") if name in event)
            dealt = {
                seat: set(CARD.findall(json.dumps(table.log(seat)))) for seat, held in enumerate(table.tokens) if held
            }
            assert set(CARD.findall(json.dumps(answer))) <= public | dealt.get(side, set())
            for token, seat in [*readers(table, app), *((token, None) for token in gone)]:
                assert set(CARD.findall(answers(table, token, 4))) <= public | dealt.get(seat, set())

        def goes(table, seat):
            streams.append(client.stream(f"{table.path}/stream", table.tokens[seat], table.view()["seq"]))
            gone.append(table.tokens[seat])
            table.tokens[seat] = None
            return gone[-1]

        table = client.create([{"name": "North"}, *[{"open": True}] * 3], app, match={"wins": 2})
        table.join().ok()
        look_around(table, table.leave(1, goes(table, 1)).ok())
        table.join().ok(), table.join().ok()
        look_around(table, table.as_host("/start").ok())
        look_around(table, client.post(f"{table.path}/clock", {"turn_seconds": 600}, app).ok())
        handed = client.post(f"{table.path}/seats/1/substitute", {"name": "East"}, goes(table, 1)).ok()
        table.tokens[1] = handed["token"]
        look_around(table, handed)
        look_around(table, client.post(f"{table.path}/seats/0/substitute", {"bot": "strong"}, goes(table, 0)).ok())
        assert [stream.rest() for stream in streams] == [[]] * 3

        table.act(1, "resign"), table.act(2, "resign")
        public.clear()
        following = Table(client, table.as_host("/next").ok())
        following.tokens[1] = table.post("/next", None, 1).ok()["token"]
        seated = client.post(f"{table.path}/next", None, app).ok()
        following.tokens[2] = seated["tokens"][2]
        look_around(following, seated)
        look_around(following, table.post("/next", None, 1).ok(), side=1)


@pytest.mark.parametrize("change", [("/seats/1/substitute", {"name": "East"}), ("/start", {"fill": "strong"})])
def test_an_entry_that_both_takes_a_seat_and_deals_shows_its_old_holder_no_card(client, api_key, change):
    first = client.create(match={"wins": 2}, bot_seconds=10).won_by(0)
    path = f"/v1/games/{first.post('/next', None, 0).ok()['game']['id']}"
    with closing(client.stream(f"{path}/stream", first.tokens[1], 1)) as stream:
        assert client.post(path + change[0], change[1], api_key("arbiter")).ok()["game"]["status"] == "playing"
        assert (stream.status, stream.rest()) == (200, [])


class Reshuffle(Exception):
    """Twins have different seeds, so they would part here."""


def no_shuffle(cards, number):
    raise Reshuffle


def play_out(rules, seats, deck, moves):
    """The outcome of the deal, and of each move."""
    outcomes = [deal(rules, seats, seats - 1, no_shuffle, deck)]
    for seat, action in moves:
        outcomes.append(apply(rules, outcomes[-1].position, seat, action, no_shuffle))
    return outcomes


def twins(chance, rules, seats, reader, length):
    """Two decks that differ only in cards that `reader` does not see during the same legal moves."""
    while True:
        deck, moves = chance.sample(rules.pack, len(rules.pack)), []
        try:
            for _ in range(length):
                position = play_out(rules, seats, deck, moves)[-1].position
                moves.append(
                    (position.turn, chance.choice(legal_actions(rules, position, position.turn) or [Action("pass")]))
                )
            outcomes = play_out(rules, seats, deck, moves)
            shown = {outcome.position.discard[-1] for outcome in outcomes}
            shown |= {card for outcome in outcomes for card in outcome.received.get(reader, ())}
            hidden = [card for card in deck if card not in shown]
            swap = dict(zip(hidden, chance.sample(hidden, len(hidden)), strict=True))
            other = [swap.get(card, card) for card in deck]
            others = play_out(rules, seats, other, moves)
        except (Refused, Reshuffle):
            continue
        same_in_public = [outcome.events for outcome in outcomes] == [outcome.events for outcome in others]
        if same_in_public and not outcomes[-1].position.winners:
            assert outcomes[-1].position.hands != others[-1].position.hands
            return deck, other, moves


@pytest.mark.parametrize(
    ("database", "seed", "preset", "seats", "reader"),
    [("sqlite", 1, "base", 2, None), ("postgres", 2, "base", 3, 1), ("sqlite", 3, "cumul", 2, 0)],
)
def test_games_that_differ_only_in_hidden_cards_give_the_same_answers(server, seed, preset, seats, reader):
    chance, app = Random(seed), server.api_key("app")
    *decks, moves = twins(chance, PRESETS[preset].rules, seats, reader, 10)
    with closing(server.client(checked=False)) as client:
        tables = [client.create(seats, app, rules={"preset": preset}, deck=deck) for deck in decks]
        for seat in range(seats):
            for table in tables:
                stir(table, seat, table.view(seat)["you"]["hand"])
        # What is hidden may also differ in how often it was tried.
        tables[0].act(0 if reader != 0 else 1, {"type": "pass", "ply": 999})
        for seat, action in moves:
            probe = {"type": "play", "card": chance.choice(CARDS), "ply": None}
            told = []
            for table in tables:
                own = [answers(table, token, seats) for token, side in readers(table, app) if side == reader]
                if reader is not None:
                    own.append(table.post("/verdicts", {"action": probe}, reader).raw.decode())
                acted = table.act(seat, action.canonical()).ok()
                told.append(VARYING.sub("", "\n".join([*own, json.dumps(acted) if seat == reader else ""])))
            assert told[0] == told[1]
