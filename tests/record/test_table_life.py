"""Whole evenings at random, in which every formality is tried by everyone at every moment.

Who may do what is written out here, from a model that shares nothing with the code.
"""

import json
from collections import Counter
from random import Random

import pytest

from huit.bots import BOTS
from huit.record.log import advance
from huit.record.moves import Formality, done_by
from huit.record.seal import canonical
from huit.record.terms import with_fine
from huit.record.verify.game import highest_format
from huit.record.verify.match import verify_match
from huit.rules.actions import CARTE, DRAW, RESIGN, Action
from huit.rules.refusals import Refusal, Refused
from huit.storage.saved_game import read_snapshot, write_snapshot
from huit.text import BadValue
from tests.record.making import PRESETS, Scribe
from tests.rules.generators import random_table

GOALS = [{"deals": 3}, {"wins": 2}, {"points": 300}, {"points": 90, "fine": 5, "knockout": True}]
OFFICIALS = ("app", "arbiter")
OF_A_SEAT = [
    Formality("join", "ab"),
    Formality("leave"),
    Formality("replace_token"),
    Formality("substitute"),
    Formality("substitute", bot="strong"),
    Formality("forfeit"),
]
OF_THE_TABLE = [
    Formality("start"),
    Formality("start", fill="random"),
    Formality("start", everyone=True),
    Formality("seat_all"),
    Formality("set_clock"),
    Formality("set_clock", turn_seconds=20),
]


class Model:
    """Each seat is `open`, `awaited`, `person`, `bot` or `vacant`."""

    def __init__(self, seats, is_later=False, watching=()):
        """`watching` are the vacant seats that have a person still."""
        self.seats, self.is_later, self.watching = seats, is_later, set(watching)
        self.resigned, self.forfeited = set(), set()

    @property
    def is_dealt(self):
        return not {"open", "awaited"} & set(self.seats) and not self.is_a_walkover

    @property
    def is_a_walkover(self):
        return len(self.seats) - self.seats.count("vacant") == 1

    def allows(self, who, seat, action):
        state = None if seat is None else self.seats[seat]
        own = who == "seat" and state in ("person", "awaited")
        is_in = (self.is_dealt or self.is_later) and state != "vacant"
        match action.type:
            case "join":
                return who == "seat" and state in ("open", "awaited")
            case "leave":
                return not (self.is_dealt or self.is_later) and state in ("person", "bot") and (own or who != "seat")
            case "replace_token":
                return (state in ("person", "awaited") or seat in self.watching) and who != "host"
            case "substitute":
                return is_in and seat not in self.resigned and (own or who in OFFICIALS)
            case "forfeit":
                return is_in and seat not in self.forfeited and (own or who in OFFICIALS)
            case "start" if action.everyone:
                return self.is_later and not self.is_dealt and who in OFFICIALS
            case "start" if self.is_later and not (action.fill and who in OFFICIALS):
                return False
            case "start":
                players = [one for one in self.seats if one in ("person", "bot") or (action.fill and one != "vacant")]
                return not self.is_dealt and who != "seat" and len(players) > 1 and "person" in players
            case "seat_all":
                return who == "app" and "awaited" in self.seats
        return self.is_dealt and who in OFFICIALS

    def follow(self, seat, action):
        if action.type == "forfeit":
            self.forfeited.add(seat)
            if not self.is_dealt:
                self.watching |= {seat} if self.seats[seat] != "bot" else set()
                self.seats[seat] = "vacant"
        elif action.type == "replace_token":
            pass
        elif action.type == "start" and not action.everyone:
            self.seats = [("bot" if action.fill else "vacant") if s in ("open", "awaited") else s for s in self.seats]
        elif action.type in ("seat_all", "start"):
            self.seats = ["person" if state == "awaited" else state for state in self.seats]
        elif seat is not None:
            self.seats[seat] = "open" if action.type == "leave" else "bot" if action.bot else "person"


def try_every_formality(scribe, model):
    """Those that are accepted, which must be just those that the model allows."""
    accepted = []
    tries = [(seat, action) for seat in range(len(model.seats)) for action in OF_A_SEAT]
    for seat, action in tries + [(None, action) for action in OF_THE_TABLE]:
        for who in ("seat", "host", *OFFICIALS):
            move = done_by(who, seat, action)
            try:
                advance(scribe.game, move, scribe.at, "")
                accepted.append(move)
            except BadValue:
                pass
            assert (accepted[-1:] == [move]) == model.allows(who, seat, action), (move, model.seats)
    return accepted


def check(scribe, model):
    game, view = scribe.game, scribe.game.view(None)
    assert (
        read_snapshot(
            game.id,
            canonical(game.terms.action()).decode(),
            json.dumps(game.secret),
            game.created_at,
            write_snapshot(game),
        )
        == game
    )
    assert game.format == highest_format(scribe.entries, [])
    assert [seat["vacant"] for seat in view["seats"]] == [state == "vacant" for state in model.seats]
    assert [seat["open"] for seat in view["seats"]] == [
        state in ("open", "awaited") and not game.ended for state in model.seats
    ]
    assert {seat["seat"] for seat in view["seats"] if seat["resigned"]} == model.resigned
    if not (model.is_later and game.status == "waiting"):
        assert (game.deadline is not None) == (game.status == "playing" and game.turn_seconds is not None)
    assert (game.position is not None) == model.is_dealt
    if not (position := game.position):
        return
    cards = [*position.stock, *position.discard, *(card for hand in position.hands for card in hand)]
    assert Counter(cards) == Counter(game.terms.rules.pack)
    for seat in game.vacant:
        assert seat not in (position.turn, *position.winners)
        assert game.view(seat)["you"] == {"seat": seat, "hand": [], "legal_actions": []}
        assert not any(
            event.get("seat") == seat and event["type"] not in ("vacated", "forfeited", "token_replaced")
            for event in scribe.entries[-1]["body"]["events"]
        )
        for action in (DRAW, CARTE, RESIGN) if not game.ended else ():
            assert game.judge(seat, action) == Refusal.VACANT
            with pytest.raises(Refused):
                scribe.add("player", seat, action)


def live_one_game(chance, scribe, model, done):
    while not scribe.game.ended:
        game, accepted = scribe.game, try_every_formality(scribe, model)
        if not model.is_dealt or chance.random() < 0.25:
            kinds = {move.action.type for move in accepted} - {"forfeit" if chance.random() < 0.8 else None}
            kind = chance.choice(sorted(kinds))
            move = chance.choice([move for move in accepted if move.action.type == kind])
            scribe.add(*move)
            model.follow(move.seat, move.action)
            done[kind] += 1
        elif game.deadline and not game.bot_is_on_turn and chance.random() < 0.2:
            scribe.time_out()
        else:
            turn = game.position.turn
            choice = Action(**BOTS["strong"](game.terms.rules, game.view(turn), chance))
            scribe.add("bot" if model.seats[turn] == "bot" else "player", turn, RESIGN if game.seq > 20 else choice)
        events = [event for entry in scribe.entries for event in entry["body"]["events"]]
        model.resigned = {event["seat"] for event in events if event["type"] == "resigned"}
        check(scribe, model)


def live_a_match(seed, done):
    chance = Random(seed)
    rules, players = random_table(chance)
    kinds = ("open", *chance.choices(("named", "open", "bot"), k=players - 1))
    rules = PRESETS["base"].with_points(rules)
    scribe = Scribe(kinds, rules, chance.randbytes(32).hex(), 30, "app", with_fine(GOALS[seed % len(GOALS)], rules))
    model, deals = Model([{"named": "person"}.get(kind, kind) for kind in kinds]), []
    while len(deals) < 6:
        live_one_game(chance, scribe, model, done)
        deals.append(scribe.record())
        if not scribe.goes_on:
            break
        scribe = scribe.successor()
        out = scribe.game.terms.knocked_out
        done["knockout"] += bool(out)
        out = {*out, *model.forfeited}
        watching = model.watching | {seat for seat in out if model.seats[seat] == "person"}
        seats = ["vacant" if n in out else {"person": "awaited"}.get(s, s) for n, s in enumerate(model.seats)]
        model = Model(seats, True, watching)
    report = verify_match({"format": 3, "deals": deals})
    assert [deal.verdict for deal in report.deals] == ["valid"] * len(deals)
    assert (report.overall.verdict == "valid") == (len(deals) < 6 or scribe.game.ended)


def test_every_formality_is_accepted_just_when_it_should_be_and_no_card_is_lost():
    done = Counter()
    for seed in range(32):
        live_a_match(seed, done)
    assert {kind for kind, count in done.items() if count >= 3} == {
        action.type for action in OF_A_SEAT + OF_THE_TABLE
    } | {"knockout"}


def test_a_short_table_is_dealt_and_played_as_if_the_vacant_seats_were_not_there():
    for seed in range(20):
        chance = Random(seed)
        deck = chance.sample(Scribe().game.terms.rules.pack, 52)
        full, short = Scribe(deck=deck), Scribe(("open", "named", "open", "named", "open"), deck=deck)
        short.add("host", None, Formality("start"))
        while not full.game.ended and not full.game.position.shuffles:
            one, other = full.game.position, short.game.position
            assert (other.hands[1::2], other.stock, other.turn) == (one.hands, one.stock, 2 * one.turn + 1)
            action = Action(**BOTS["random"](full.game.terms.rules, full.game.view(one.turn), chance))
            full.add("player", one.turn, action)
            short.add("player", other.turn, action)
