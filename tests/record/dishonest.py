"""What a server that holds the real key might write about a seat that signs. The verifier and the viewer get each."""

from typing import NamedTuple

from huit.record.moves import Formality
from huit.rules.actions import CARTE, DRAW, PASS, RESIGN, Action
from tests.harness.signing import NORTH, SOUTH, STRANGER
from tests.record.making import SIGNER, Scribe, edited, sealed_again
from tests.rules.games import ruleset

POSITION = {
    "hands": [["2H", "3H", "4C"], ["4H", "6H"]],
    "discard": ["5H"],
    "stock": ["KS", "QS", "KD", "QD", "9C", "9D"],
    "turn": 0,
}
TWO, THREE, FOUR, SIX = (Action("play", card) for card in ("2H", "3H", "4H", "6H"))


class Forgery(NamedTuple):
    record: dict
    entry: int  # the one at fault
    why: str


def table(*pens, **terms):
    """North signs and South does not, unless the pens say otherwise."""
    return Scribe(pens=pens or (NORTH, None), position=POSITION, **terms)


def played(scribe, *moves):
    """Each is a seat and an action, and perhaps a proof."""
    for move in moves:
        scribe.add("player", *move)
    return scribe


def ended(scribe):
    """By South, so that nothing after the forgery needs North's key."""
    return played(scribe, (1, RESIGN)).record()


def with_body(record, seq, change):
    return sealed_again(edited(record, ("entries", seq, "body"), change))


def without(*names):
    return lambda body: {name: value for name, value in body.items() if name not in names}


def honest():
    return played(table(), (0, TWO), (1, FOUR), (1, CARTE), (0, DRAW), (0, PASS), (1, DRAW), (1, PASS))


def forgeries():
    proofs = [entry["body"].get("proof") for entry in honest().entries]
    first = table().entries[0]
    whole, again = ended(honest()), ended(played(honest(), (0, DRAW)))
    false, unsigned, stale = "did not sign this action after this log", "did not sign this one", "repeated or moved"

    def north_plays_two(proof):
        return ended(played(table(), (0, TWO, proof)))

    yield "a move with no proof", Forgery(with_body(whole, 4, without("proof")), 4, unsigned)
    yield "a move in another key", Forgery(north_plays_two(STRANGER.proof(first, 0, TWO.canonical())), 1, false)
    by_the_server = {"seen": 0, "signature": first["signature"]}
    yield "a move in the server's key", Forgery(north_plays_two(by_the_server), 1, false)
    as_a_bot = with_body(whole, 4, lambda body: without("proof")(body) | {"actor": "bot"})
    yield "a move said to be a bot's", Forgery(as_a_bot, 4, unsigned)
    handed_over = ended(played(table(), (0, Formality("substitute", bot="random"))))
    yield "a handover with no proof", Forgery(with_body(handed_over, 1, without("proof")), 1, unsigned)

    yield "a changed card", Forgery(ended(played(table(), (0, THREE, proofs[1]))), 1, false)
    said_carte = played(table(), (0, TWO), (1, FOUR))
    proof = said_carte.proof(0, THREE._replace(carte=True))
    yield "a play that lost its Carte", Forgery(ended(played(said_carte, (0, THREE, proof))), 3, false)
    elsewhere = first | {"body": first["body"] | {"game": "f" * 24}}
    yield "a move from another game", Forgery(north_plays_two(NORTH.proof(elsewhere, 0, TWO.canonical())), 1, false)
    yield "a move for another seat", Forgery(north_plays_two(NORTH.proof(first, 1, TWO.canonical())), 1, false)

    yield "a repeated move", Forgery(with_body(again, 8, lambda body: body | {"proof": proofs[4]}), 8, stale)
    renumbered = proofs[4] | {"seen": 7}
    yield "a repeat said to be new", Forgery(with_body(again, 8, lambda body: body | {"proof": renumbered}), 8, false)
    held_back = honest().proof(0, DRAW, seen=5)  # sent out of turn, and kept until it was legal
    yield "a move held back", Forgery(with_body(again, 8, lambda body: body | {"proof": held_back}), 8, stale)
    early = proofs[4] | {"seen": 4}
    yield (
        "a proof of itself",
        Forgery(with_body(whole, 4, lambda body: body | {"proof": early}), 4, "not for an earlier entry"),
    )

    def told_as(seq, *events):
        return with_body(whole, seq, lambda body: body | {"events": [*events, *body["events"][1:]]})

    three = {"type": "played", "seat": 0, "card": "3H", "suit": "hearts"}
    yield "a signed move told as another", Forgery(told_as(1, three), 1, "not its action")
    yield "a move told in a rival's entry", Forgery(told_as(3, {"type": "passed", "seat": 0}), 3, "not its action")

    eights = POSITION | {"hands": [["8C", "8D", "8H", "4C"], ["4H", "6H"]]}
    pair = Action("play", "8C", "clubs", also=("8D",))
    together = ended(played(Scribe(rules=ruleset(several=True), pens=(NORTH, None), position=eights), (0, pair)))
    for name, change in {
        "several cards told as one": lambda events: events[1:],
        "several cards told in another order": lambda events: [events[1], events[0], *events[2:]],
        "a named suit told as another": lambda events: [events[0], events[1] | {"suit": "hearts"}, *events[2:]],
    }.items():
        yield (
            name,
            Forgery(sealed_again(edited(together, ("entries", 1, "body", "events"), change)), 1, "not its action"),
        )

    no_call = played(table(), (0, TWO), (1, FOUR), (0, DRAW, proofs[4] | {"seen": 2}))
    yield "a dropped entry", Forgery(ended(no_call), 3, false)
    other_card = played(table(), (0, TWO), (1, SIX), (1, CARTE), (0, DRAW, proofs[4]))
    yield "an altered entry", Forgery(ended(other_card), 4, false)
    yield "altered terms", Forgery(ended(played(table(turn_seconds=5), (0, TWO, proofs[1]))), 1, false)

    yield "a swapped key", Forgery(ended(played(table(STRANGER, None), (0, TWO, proofs[1]))), 1, false)
    souths = played(table(NORTH, SOUTH), (0, TWO), (1, FOUR)).entries[2]["body"]["proof"]
    swapped = played(table(STRANGER, SOUTH), (0, TWO), (1, FOUR, souths))
    yield "a swapped key, where a rival signs too", Forgery(ended(swapped), 2, false)
    removed = with_body(whole, 0, lambda body: body | {"action": without("public_keys")(body["action"]), "format": 1})
    yield "a removed key", Forgery(removed, 1, "no player's key had to sign it")
    weak = with_body(whole, 0, lambda body: body | {"action": body["action"] | {"public_keys": ["00" * 32, None]}})
    yield "a key for which anyone can sign", Forgery(weak, 0, "anyone can sign")

    accused = table()
    accused.refuse(0, PASS, proof=STRANGER.proof(first, 0, PASS.canonical()))
    yield "a refusal of what was never sent", Forgery(ended(accused), 0, false)
    accused.refusals = [SIGNER.seal("refusal", without("proof", "format")(accused.refusals[0]["body"]))]
    yield "a refusal with no proof", Forgery(accused.record(), 0, unsigned)


FORGERIES = dict(forgeries())
