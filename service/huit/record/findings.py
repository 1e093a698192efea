"""Statements about a game that stand beside its chain: refusals, and findings on a dispute."""

from huit.record import times
from huit.record.game import Game
from huit.record.replay import read_move
from huit.record.seal import Json
from huit.rules.actions import Action, read_action
from huit.rules.refusals import Refusal

MAX_STORED_REFUSALS = 200

_SECTIONS = {"play": "II.A", "draw": "II.B", "pass": "II.B", "carte": "II.C", "contre_carte": "II.C"}


def ruling_on(action_type: str, refusal: Refusal | None) -> Json:
    """Whether an action is legal, and the section of the rules that says so."""
    if refusal:
        return {"legal": False, "code": refusal.code, "rule": refusal.rule}
    return {"legal": True, "code": None, "rule": _SECTIONS.get(action_type, "I")}


def refusal_facts(game: Game, seat: int, n: int, at: int, action: Action, refusal: Refusal) -> Json:
    return {
        "game": game.id,
        "seat": seat,
        "n": n,
        "at": times.to_text(at),
        "seq": game.seq,
        "entry": game.head,
        "action": action.as_sent(),
        "code": refusal.code,
    }


def finding_facts(history: list[Game], seat: int, subject: Json) -> Json:
    """What a replay shows about `subject`, a sealed entry or refusal, as far as `seat` may see it.

    `history` is the replayed game after each entry so far.
    """
    body, present = subject["body"], history[-1]
    action: Action | None
    if "n" in body:
        about, actor, before = {"refusal": body["n"]}, "player", body["seq"]
        action = read_action(body["action"])
    else:
        about, actor, before = {"seq": body["seq"]}, body["actor"], body["seq"] - 1
        moved = read_move(body).action
        action = moved if isinstance(moved, Action) else None
    game = history[before] if before >= 0 else None
    credential = _credential(actor, body["action"])
    return {
        "game": present.id,
        "seat": seat,
        "seq": present.seq,
        "about": about,
        "subject": subject["hash"],
        "acted": {
            "actor": actor,
            "seat": body["seat"],
            "at": body["at"],
            "credential": credential,
            "generation": game.generations[body["seat"]] if game and credential == "seat_token" else None,
        },
        "action": body["action"],
        "before": game.view(seat) if game else None,
        "hands": [list(hand) for hand in game.position.hands] if game and game.position and present.ended else None,
        **ruling_on(body["action"]["type"], game.judge(body["seat"], action) if game and action else None),
    }


def _credential(actor: str, action: Json) -> str:
    if action.get("by") == "app":
        return "app_key"
    if actor == "player":
        return "invite" if action["type"] == "join" else "seat_token"
    if actor == "host" and action["type"] != "create":
        return "host_token"
    return "arbiter_key" if actor == "arbiter" else "none"
