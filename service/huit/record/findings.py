"""Statements about a game that stand beside its chain: refusals, and findings on a dispute."""

from collections.abc import Mapping
from typing import Any

from huit import times
from huit.record.bodies import (
    About,
    Actor,
    Before,
    Credential,
    Deed,
    FindingFacts,
    HandBefore,
    Judgement,
    Proof,
    RefusalFacts,
    SeatBefore,
)
from huit.record.game import Game
from huit.record.log import read_move
from huit.record.seal import FORMAT, Json
from huit.rules.actions import ACTIONS, Action, read_action
from huit.rules.refusals import Refusal

MAX_STORED_REFUSALS = 200

_SECTIONS: dict[str, str] = {name: definition.section for name, definition in ACTIONS.items()}


def judgement_of(action_type: str, refusal: Refusal | None) -> Judgement:
    """Whether an action is legal, and the section of the rules that says so."""
    if refusal:
        return {"legal": False, "code": refusal.code, "rule": refusal.rule}
    return {"legal": True, "code": None, "rule": _SECTIONS.get(action_type, "I")}


def refusal_facts(
    game: Game, seat: int, n: int, at: int, action: Action, refusal: Refusal, proof: Proof | None = None
) -> RefusalFacts:
    facts: RefusalFacts = {
        "game": game.id,
        "seat": seat,
        "n": n,
        "at": times.to_text(at),
        "seq": game.seq,
        "entry": game.head,
        "action": action.as_sent(),
        "code": refusal.code,
    }
    return {**facts, "proof": proof} if proof else facts


def refusal_format(action: object, code: object, proof: object = None) -> int:
    if isinstance(action, dict) and "also" in action:
        return 3  # it may be refused in a game of any engine, whose verifier need not know that field
    return 2 if proof or code == Refusal.VACANT.code else FORMAT


def finding_facts(history: list[Game], seat: int, subject: Json) -> FindingFacts:
    """What a replay shows about `subject`, a sealed entry or refusal, as far as `seat` may see it.

    `history` is the replayed game after each entry so far.
    """
    body, present = subject["body"], history[-1]
    about: About
    actor: Actor
    action: Action | None
    if "n" in body:
        about, actor, before = {"refusal": body["n"]}, "player", body["seq"]
        action = read_action(body["action"])
    else:
        about, actor, before = {"seq": body["seq"]}, body["actor"], body["seq"] - 1
        moved = read_move(body).action
        action = moved if isinstance(moved, Action) else None
    game = history[before] if before >= 0 else None
    refusal = game.judge(body["seat"], action, actor == "clock", body.get("proof")) if game and action else None
    return {
        "game": present.id,
        "seat": seat,
        "seq": present.seq,
        "about": about,
        "subject": subject["hash"],
        "acted": _deed(actor, body, game),
        "action": body["action"],
        "before": _before(game, seat) if game else None,
        "hands": [list(hand) for hand in game.position.hands] if game and game.position and present.ended else None,
        **judgement_of(body["action"]["type"], refusal),
    }


def finding_format(subject: Json, by_an_arbiter: bool) -> int:
    return 3 if by_an_arbiter else int(subject["body"]["format"])


def _deed(actor: Actor, body: Json, before: Game | None) -> Deed:
    seat, credential = body["seat"], _credential(actor, body, before)
    used_this_games_token = credential == "seat_token" and body["action"]["type"] != "join"
    deed: Deed = {
        "actor": actor,
        "seat": seat,
        "at": body["at"],
        "credential": credential,
        "generation": before.generations[seat] if before and used_this_games_token else None,
    }
    public_key = before.public_key_of(seat) if before and "proof" in body else None
    return {**deed, "signed_by": public_key, "proof": body["proof"]} if public_key else deed


def _before(game: Game, seat: int) -> Before:
    """Only the fields that `Before` names, so that one added to the view changes no signature."""
    view = game.view(seat)
    before: Before = _only(Before, view)
    if not view["pending_skip"]:
        del before["pending_skip"]
    if game.position is None:
        before["deadline"] = None  # that of the wait between deals came after format 1
    before["seats"] = [_only(SeatBefore, one) for one in view["seats"]]
    before["you"] = _only(HandBefore, view["you"])
    return before


def _only(shape: type, fields: Mapping[str, object]) -> Any:
    return {name: fields[name] for name in shape.__annotations__}


def _credential(actor: Actor, body: Json, before: Game | None) -> Credential:
    action = body["action"]
    if before is None and "previous" in action:
        return "none"  # anyone at the table may have asked for it, and the log does not say who
    if action.get("by") == "app":
        return "app_key"
    if actor == "player":
        is_awaited = "returning" in action or (before is not None and body["seat"] in before.reserved_seats)
        return "invite" if action["type"] == "join" and not is_awaited else "seat_token"
    if actor == "host" and action["type"] != "create":
        return "host_token"
    return "arbiter_key" if actor == "arbiter" else "none"
