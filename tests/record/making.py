"""Records made without a server, and the tools of a forger who holds the real key."""

import copy
import json

from huit.presets import load_presets
from huit.record.chain import Formality, Move, advance, overdue_move
from huit.record.findings import refusal_facts
from huit.record.game import Game
from huit.record.seal import Signer, canonical, digest
from huit.record.terms import Terms
from huit.rules.actions import RESIGN
from huit.rules.legality import legal_actions

SIGNER = Signer(bytes(range(32)))
PRESETS = load_presets()
START = 1_798_192_800_000


class Scribe:
    def __init__(self, seats=("named", "named"), rules=None, seed="ab" * 32, turn_seconds=None, by=None, **sandbox):
        terms = Terms(rules or PRESETS["base"].rules, "base", len(seats) - 1, seats, turn_seconds, bool(sandbox), by)
        self.game = Game.before_creation("0123456789abcdef01234567", terms, {"seed": seed, **sandbox})
        self.at = START
        self.entries, self.refusals = [], []
        self.add("host", None, Formality("create"))

    def add(self, actor, seat, action):
        step = advance(self.game, Move(actor, seat, action), self.at, SIGNER.key_id)
        self.entries.append({"body": step.body, "hash": step.hash, "signature": SIGNER.sign("entry", step.hash)})
        self.game = step.game
        return step.body

    def refuse(self, seat, action, refusal=None):
        n = 1 + sum(sealed["body"]["seat"] == seat for sealed in self.refusals)
        facts = refusal_facts(self.game, seat, n, self.at, action, refusal or self.game.judge(seat, action))
        self.refusals.append(SIGNER.seal("refusal", facts))
        return self.refusals[-1]

    def time_out(self):
        self.at = self.game.deadline
        bodies = []
        while move := overdue_move(self.game, self.at):
            bodies.append(self.add(*move))
        return bodies

    def play(self, chance, moves=10_000):
        for _ in range(moves):
            if self.game.ended:
                break
            seat = self.game.position.turn
            actions = legal_actions(self.game.terms.rules, self.game.position, seat)
            plays = [action for action in actions if action.type == "play"]
            self.at += 1
            actor = "bot" if self.game.terms.seats[seat] == "bot" else "player"
            self.add(actor, seat, chance.choice(plays if plays and chance.random() < 0.9 else actions))
        return self

    def finish_by_resigning(self):
        while not self.game.ended:
            self.add("player", self.game.position.turn, RESIGN)
        return self

    def record(self):
        parts = {"entries": self.entries, "refusals": self.refusals, "keys": {SIGNER.key_id: SIGNER.public_key}}
        return json.loads(json.dumps({"format": 1, "game": self.game.id, **parts}))


def sealed_again(record, signer=SIGNER):
    """Renumber, link, hash and sign every entry anew, so that only the replay can object."""
    forged = copy.deepcopy(record) | {"refusals": [], "keys": {signer.key_id: signer.public_key}}
    previous = None
    for seq, entry in enumerate(forged["entries"]):
        entry["body"] |= {"seq": seq, "prev": previous, "key": signer.key_id}
        previous = entry["hash"] = digest(canonical(entry["body"]))
        entry["signature"] = signer.sign("entry", previous)
    return forged


def paths(value, path=()):
    """The path of every part of a JSON value."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, part in parts:
        yield (*path, name)
        yield from paths(part, (*path, name))


def edited(value, path, change):
    """A copy in which `change` has made a new part from the one at `path`."""
    copied = copy.copy(value)
    copied[path[0]] = edited(value[path[0]], path[1:], change) if path[1:] else change(value[path[0]])
    return copied
