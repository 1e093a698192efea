"""Applying an action: a position in, a new position and its events out."""

from huit.rules.actions import PLIES, Action
from huit.rules.cards import SUIT_OF
from huit.rules.legality import cards_left_after, judge
from huit.rules.position import SAFE, SAID, SILENT, Position
from huit.rules.refusals import Refused
from huit.rules.ruleset import Ruleset
from huit.rules.scoring import given_up_with
from huit.rules.shuffle import Shuffle
from huit.rules.table import Outcome, Table

MAX_PLIES = 5000


def apply(
    rules: Ruleset, position: Position, seat: int, action: Action, shuffle: Shuffle, by_clock: bool = False
) -> Outcome:
    """Raises Refused if `judge` refuses. `position` is never changed."""
    if refusal := judge(rules, position, seat, action, by_clock):
        raise Refused(refusal)
    table = Table(rules, position, shuffle)
    kind = action.type
    if kind in PLIES:
        _begin_ply(table)
    if kind == "play" and action.card:
        _play(table, seat, action.card, action, wins=not cards_left_after(rules, position, action.card))
    elif kind == "draw":
        _draw(table, seat)
    elif kind == "pass":
        _pass(table, seat)
    elif kind == "carte":
        _say_carte(table, seat)
    elif kind == "contre_carte" and action.target is not None:
        _catch(table, seat, action.target)
    elif kind == "resign":
        _resign(table, seat)
    else:
        raise ValueError(f"not an action: {action}")
    if table.ply >= MAX_PLIES and not table.winners:
        table.end_with_nobody_out("ply_limit")
    return table.outcome()


def _begin_ply(table: Table) -> None:
    table.ply += 1
    if table.rules.carte == "until_next_move":
        table.calls = [SAFE if call == SILENT else call for call in table.calls]


def _play(table: Table, seat: int, card: str, action: Action, wins: bool) -> None:
    answered = table.rules.effects[table.discard[-1]]
    hand = table.hands[seat]
    place = hand.index(card)
    table.set_hand(seat, hand[:place] + hand[place + 1 :])
    table.discard += (card,)
    # A winning joker that names no suit leaves the old one.
    table.suit = action.suit or SUIT_OF.get(card, table.suit)
    table.passes = 0
    table.tell({"type": "played", "seat": seat, "card": card, "suit": table.suit})
    if wins:
        table.end("out", [seat])  # R10
        return
    table.restock()
    if not table.hands[seat]:
        table.give(seat, table.rules.last_card_penalty, reason="last_card")
    if action.carte:
        _say_carte(table, seat)
    if table.pending_draw and card in answered.cancel_with:
        table.tell({"type": "penalty_cancelled", "count": table.pending_draw})
        table.pending_draw = 0
    table.take_effect(seat, table.rules.effects[card])


def _draw(table: Table, seat: int) -> None:
    table.passes = 0
    if table.pending_draw:
        table.take_penalty(seat)
        turn_ends = table.rules.after_penalty == "lose_turn"
    else:
        table.drawn += table.stock[:1]
        table.give(seat, 1)
        turn_ends = table.rules.after_draw == "none"
    if turn_ends:
        table.begin_turn(table.seat_after(seat))


def _pass(table: Table, seat: int) -> None:
    table.tell({"type": "passed", "seat": seat})
    if not table.drawn:
        table.passes += 1
    if table.passes == len(table.still_in()):
        table.end_with_nobody_out("blocked")
    else:
        table.begin_turn(table.seat_after(seat))


def _say_carte(table: Table, seat: int) -> None:
    table.calls[seat] = SAID
    table.tell({"type": "said_carte", "seat": seat})


def _catch(table: Table, seat: int, target: int) -> None:
    table.tell({"type": "caught", "seat": target, "by": seat})
    table.give(target, table.rules.carte_penalty, reason="contre_carte")
    table.calls[target] = SAFE


def _resign(table: Table, seat: int) -> None:
    """R17."""
    table.tell({"type": "resigned", "seat": seat, "count": len(table.hands[seat])})
    table.given_up = given_up_with(table.rules, table.position(), seat)
    table.stock += table.hands[seat]
    table.set_hand(seat, ())
    table.resigned[seat] = True
    table.passes = 0
    if len(table.still_in()) == 1:
        table.end("last_player", table.still_in())
    elif seat == table.turn:
        if table.pending_draw:
            table.tell({"type": "penalty_cancelled", "count": table.pending_draw})
            table.pending_draw = 0
        table.begin_turn(table.seat_after(seat))
