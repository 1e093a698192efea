"""A seat's actions: playing one, checking its proof, and reading those that were refused."""

from collections.abc import Mapping
from typing import TypedDict

import orjson

from huit.access.permissions import Case, require, seats_open_to
from huit.problems import Problem, game_not_found, game_over, invalid, refused
from huit.record.bodies import Proof
from huit.record.game import Game, ShownGame
from huit.record.moves import Move
from huit.record.seal import digest
from huit.record.seat_keys import is_of_small_order, is_signed, key_of, move_text
from huit.referee.referee import Ask, Referee
from huit.referee.views import ShownEntry, existing_seat, show_entries, show_game
from huit.referee.writing.commit_loop import Accept, ClockFirst, Decision, Refuse, write
from huit.referee.writing.idempotency import Answer, keyed
from huit.rules.actions import Action
from huit.storage.locked_game import refusals_tally
from huit.storage.saved_game import SavedGame
from huit.text import message


class Acted(TypedDict):
    game: ShownGame
    entries: list[ShownEntry]


class RefusalCount(TypedDict):
    seat: int
    count: int


class Refusals(TypedDict):
    refusals: list[orjson.Fragment]
    counts: list[RefusalCount]


def act(referee: Referee, ask: Ask, action: Action, proof: Proof | None = None) -> Answer[Acted]:
    def decide(saved: SavedGame, at: int) -> Decision:
        seat = ask.caller.own_seat
        if ask.caller.held_since > saved.game.seq:
            raise game_over()  # somebody else had the seat in this deal, so no refusal is signed in their name
        require_signature(referee, saved.game, seat, action.canonical(), proof)
        if saved.is_overdue(at):
            return ClockFirst()  # a late move is late whether or not any instance had noticed yet
        if refusal := saved.game.judge(seat, action, proof=proof):
            return Refuse(seat, action, refusal, proof)
        return Accept(Move("player", seat, action), proof=proof)

    asked = ("act", action.as_sent(), *([proof] if proof else []))  # as older requests were kept
    written = write(referee, ask, keyed(referee, ask.caller, ask.idempotency_key, *asked), decide)
    side = ask.caller.seat
    acted: Acted = {
        "game": show_game(referee, ask.caller, written.saved, side),
        "entries": show_entries(written.entries, side),
    }
    return Answer(acted, written.replayed)


def list_refusals(referee: Referee, ask: Ask, seat: int | None) -> Refusals:
    """Those of `seat`, else the caller's own, else all that the caller may read."""
    game = referee.load(ask).game
    seat = ask.caller.seat if seat is None else existing_seat(game, seat)
    require(ask.caller, ask.needs, Case(game, seat))  # again, now that the seat is known
    seats = seats_open_to(ask.caller, ask.needs, game) if seat is None else [seat]
    stored = referee.store.games.refusals(game.id, seats, game.seq)
    tallies = referee.store.games.tallies(game.id)
    return {
        "refusals": [orjson.Fragment(sealed) for sealed in stored],
        "counts": [{"seat": seat, "count": tallies.get(refusals_tally(seat), 0)} for seat in seats],
    }


def require_signature(
    referee: Referee, game: Game, seat: int, action: Mapping[str, object], proof: Proof | None
) -> None:
    """`action` is as the log would spell it. Whether the proof is stale is for `Game.judge` to say."""
    key = key_of(game.seat_keys, seat)
    if key is None:
        if proof:  # to ignore it would let the player believe that their moves are signed
            raise invalid("proof", message("is only for a seat that has a public_key, and this one has none"))
        return
    if proof is None:
        raise Problem("signature_required", message("This seat signs its moves, so the request needs a proof."))
    if proof["seen"] > game.seq:
        why = message(
            "The proof saw entry {seen}, but the log ends at entry {last}.", seen=proof["seen"], last=game.seq
        )
        raise Problem("bad_signature", why)
    if is_of_small_order(proof["signature"][:64]):  # some libraries reject it, and would then reject the record
        raise Problem("bad_signature", message("The signature's R is of small order, which no honest signer makes."))
    seen_hash = _hash_of_entry(referee, game, proof["seen"])
    if not is_signed(key, game.id, seen_hash, action, proof):
        text = move_text(game.id, seat, seen_hash, action)
        why = message(
            "This seat's key did not sign huit/move/{hash}, whose hash is that of {text}",
            hash=digest(text),
            text=text.decode(),
        )
        raise Problem("bad_signature", why)


def proof_for_current_deal(
    referee: Referee, ask: Ask, game: Game, action: Mapping[str, object], proof: Proof | None
) -> Proof | None:
    """Check the proof of what a seat asks for itself, and give it as the log of `game` will hold it.

    A request that was sent to the deal before is signed after that deal's last entry.
    """
    seat, previous = ask.named_seat, game.terms.previous
    key = key_of(game.seat_keys, seat)
    if key and proof and previous and game.id != ask.game_id:
        sent_to = referee.load(ask).game
        require_signature(referee, sent_to._replace(seat_keys=(key,)), seat, action, proof)
        if (sent_to.id, proof["seen"], game.terms.format) != (previous["game"], sent_to.seq, 3):
            raise Problem("stale", message("The match has moved on since the entry that the proof saw."), rule="I")
        proof = {"seen": 0, "signature": proof["signature"]}
    else:
        require_signature(referee, game, seat, action, proof)
    if key and proof and (stale := key.staleness(str(action["type"]), proof)):
        raise refused(stale)
    return proof


def _hash_of_entry(referee: Referee, game: Game, seq: int) -> str:
    if seq == game.seq and game.head:
        return game.head
    for entry in referee.store.games.log(game.id, seq, seq):
        return str(orjson.loads(entry.sealed)["hash"])
    raise game_not_found()  # purged since it was loaded
