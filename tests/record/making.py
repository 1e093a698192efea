"""Records made without a server, and the tools of a forger who holds the real key."""

import copy
import json

from huit import times
from huit.presets import load_presets
from huit.record.clock import overdue_move
from huit.record.findings import finding_facts, refusal_facts, refusal_format
from huit.record.game import Game
from huit.record.log import advance
from huit.record.matches import Deal, match_status, next_deal_terms, rematch_terms
from huit.record.moves import Formality, Move
from huit.record.remedies import remedied_rulings, ruling_format
from huit.record.seal import Signer, canonical, digest
from huit.record.terms import Terms
from huit.record.verify.game import highest_format
from huit.rules.actions import RESIGN
from huit.rules.legality import legal_actions
from tests.harness.signing import NORTH, SOUTH, STRANGER

SIGNER = Signer(bytes(range(32)))
PRESETS = load_presets()
START = 1_798_192_800_000


class Scribe:
    def __init__(
        self,
        seats=("named", "named"),
        rules=None,
        seed="ab" * 32,
        turn_seconds=None,
        by=None,
        match=None,
        pens=(),
        **sandbox,
    ):
        """`pens` are by seat, for those that sign."""
        rules = rules or PRESETS["base"].rules
        terms = Terms(rules, "base", len(seats) - 1, seats, turn_seconds, bool(sandbox), by, match)
        terms = terms._replace(public_keys=tuple(pen and pen.public_key for pen in pens))
        self.at, self.earlier = START, []
        self.create("0123456789abcdef01234567", terms, {"seed": seed, **sandbox})

    def create(self, game_id, terms, secret):
        self.game = Game.before_creation(game_id, terms, secret)
        self.entries, self.refusals, self.disputes, self.history = [], [], [], []
        self.add("host", None, Formality("create"))

    @property
    def deals(self):
        return [Deal(scribe.game, remedied_rulings(scribe.disputes)) for scribe in (*self.earlier, self)]

    @property
    def goes_on(self):
        return bool(self.game.terms.match) and match_status(self.deals) == "playing"

    def successor(self, in_format=3, **forged_terms):
        """The next game, which waits for its people."""
        following, seed = copy.copy(self), digest(self.game.head.encode())
        terms = next_deal_terms(self.deals) if self.goes_on else rematch_terms(self.game)
        if in_format == 2:
            so_far = terms.so_far and {name: terms.so_far[name] for name in ("first", "deals", "totals")}
            terms = terms._replace(match=self.game.terms.match, so_far=so_far, public_keys=())
        following.earlier = [*self.earlier, self] if self.goes_on else []
        following.create(seed[:24], terms._replace(**forged_terms), {"seed": seed})
        return following

    def seat_everyone(self):
        for seat in self.game.open_seats:
            self.add("player", seat, Formality("join"))
        return self

    def dispute(self, seat, subject, remedy=None, in_format=3, **forged_facts):
        """One that an arbiter upholds."""
        name, at = f"{seat}-{len(self.disputes) + 1}", times.to_text(self.at)
        facts = finding_facts(self.history, seat, subject) | {"dispute": name, "at": at}
        finding = SIGNER.seal("finding", facts, subject["body"]["format"])
        ruled = {"game": self.game.id, "dispute": name, "finding": finding["hash"], "at": at, "arbiter": "0" * 12}
        ruled |= {"decision": "upheld"}
        if remedy:
            ruled |= {"remedy": remedy, "remedy_number": len(remedied_rulings(self.disputes)) + 1}
        ruling = SIGNER.seal(
            "ruling", ruled | forged_facts, ruling_format(remedy, in_format == 3 and bool(self.game.terms.match))
        )
        about = {"id": name, "game": self.game.id, "seat": seat, "status": "closed", "opened_at": at}
        self.disputes.append(about | {"finding": finding, "ruling": ruling})
        return self

    def add(self, actor, seat, action, proof=None):
        """A player who has a key signs, unless a proof is given."""
        if actor == "player" and action.type not in ("join", "leave", "replace_token", "start", "summon"):
            proof = proof or self.proof(seat, action)
        step = advance(self.game, Move(actor, seat, action), self.at, SIGNER.key_id, proof)
        self.entries.append({"body": step.body, "hash": step.hash, "signature": SIGNER.sign("entry", step.hash)})
        self.game = step.game
        self.history.append(step.game)
        return step.body

    def proof(self, seat, action, seen=-1):
        pen = next((pen for pen in (NORTH, SOUTH, STRANGER) if pen.public_key == self.game.public_key_of(seat)), None)
        return pen and pen.proof(self.entries[seen], seat, action.canonical())

    def refuse(self, seat, action, refusal=None, proof=None):
        proof = proof or self.proof(seat, action)
        n = 1 + sum(sealed["body"]["seat"] == seat for sealed in self.refusals)
        refusal = refusal or self.game.judge(seat, action, proof=proof)
        facts = refusal_facts(self.game, seat, n, self.at, action, refusal, proof)
        self.refusals.append(SIGNER.seal("refusal", facts, refusal_format(facts["action"], facts["code"], proof)))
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
            actor = "bot" if self.game.bot_is_on_turn else "player"
            self.add(actor, seat, chance.choice(plays if plays and chance.random() < 0.9 else actions))
        return self

    def finish_by_resigning(self):
        while not self.game.ended:
            self.add("bot" if self.game.bot_is_on_turn else "player", self.game.position.turn, RESIGN)
        return self

    def record(self):
        parts = {"entries": self.entries, "refusals": self.refusals, "disputes": self.disputes}
        heading = {"format": highest_format(self.entries + self.refusals, self.disputes), "game": self.game.id}
        return json.loads(json.dumps({**heading, **parts, "keys": {SIGNER.key_id: SIGNER.public_key}}))


def sealed_again(record, signer=SIGNER):
    """Renumber, link, hash and sign every entry anew, so that only the replay can object."""
    forged = copy.deepcopy(record) | {"refusals": [], "keys": {signer.key_id: signer.public_key}}
    forged.pop("seal", None)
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
