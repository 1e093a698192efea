"""What is allowed. `judge` alone decides: `legal_actions` and `apply` both ask it."""

from functools import cache

from huit.rules.actions import CARTE, DRAW, PASS, PLIES, Action
from huit.rules.cards import SUITS, Card, matching
from huit.rules.position import SAFE, SAID, Position
from huit.rules.refusals import Refusal
from huit.rules.ruleset import Ruleset


def judge(rules: Ruleset, position: Position, seat: int, action: Action, by_clock: bool = False) -> Refusal | None:
    """The first refusal that applies, or None if the action is legal."""
    if position.winners:
        return Refusal.OVER
    if action.ply is not None and action.ply != position.ply:
        return Refusal.STALE
    if position.resigned[seat]:
        return Refusal.RESIGNED
    if action.type in PLIES and seat != position.turn:
        return Refusal.OUT_OF_TURN
    match action.type:
        case "play":
            return _judge_play(rules, position, action)
        case "draw":
            return _judge_draw(rules, position)
        case "pass":
            return _judge_pass(rules, position, by_clock)
        case "carte":
            return _judge_carte(rules, position, seat)
        case "contre_carte":
            return _judge_contre_carte(rules, position, seat, action.target)
    return None


def legal_actions(rules: Ruleset, position: Position, seat: int) -> list[Action]:
    """Every action that would be accepted, less `resign`, plays that omit Carte, and suits on a winning card."""
    return [action for action in _candidates(rules, position, seat) if judge(rules, position, seat, action) is None]


def cards_left_after(rules: Ruleset, position: Position, card: Card) -> int:
    """How many cards the seat on turn would hold after playing this one. Zero wins."""
    left = len(position.hands[position.turn]) - 1
    if left or rules.effects[card].last != "draws":
        return left
    # Once it is covered, the whole of today's discard can be reshuffled.
    to_draw = len(position.stock) + (len(position.discard) if rules.reshuffle else 0)
    return min(rules.last_card_penalty, to_draw)


def _candidates(rules: Ruleset, position: Position, seat: int) -> list[Action]:
    """What is worth judging. This decides nothing: it only leaves out what has no chance, to save time."""
    hands, candidates = position.hands, []
    if seat == position.turn:
        top = position.discard[-1]
        matches = rules.pack if position.pending_draw else matching(top, position.suit)
        for card in dict.fromkeys(hands[seat]):
            if card in matches or card in rules.wild_cards:
                left = cards_left_after(rules, position, card)
                candidates += _plays(card, left > 0 and card in rules.wild_cards, left == 1 and rules.carte != "off")
        candidates.append(DRAW)
        if position.drawn or not position.stock:
            candidates.append(PASS)
    if 1 in map(len, hands):
        candidates += _calls(len(hands))
    return candidates


@cache
def _plays(card: Card, names_suit: bool, carte: bool) -> tuple[Action, ...]:
    return tuple(Action("play", card, suit, carte) for suit in (SUITS if names_suit else (None,)))


@cache
def _calls(players: int) -> tuple[Action, ...]:
    return CARTE, *(Action("contre_carte", target=target) for target in range(players))


def _judge_play(rules: Ruleset, position: Position, action: Action) -> Refusal | None:
    if action.card is None or action.card not in position.hands[position.turn]:
        return Refusal.NOT_IN_HAND
    if refusal := _judge_card(rules, position, action.card):
        return refusal
    left = cards_left_after(rules, position, action.card)
    wild = rules.effects[action.card].wild
    if wild and left and action.suit is None:
        return Refusal.SUIT_REQUIRED
    if not wild and action.suit is not None:
        return Refusal.SUIT_NOT_ALLOWED
    if action.carte and rules.carte == "off":
        return Refusal.CARTE_OFF
    if action.carte and left != 1:
        return Refusal.CARTE_TOO_SOON
    return None


def _judge_card(rules: Ruleset, position: Position, card: Card) -> Refusal | None:
    top = position.discard[-1]
    effect, under = rules.effects[card], rules.effects[top]
    if effect.last == "forbidden" and len(position.hands[position.turn]) == 1:
        return Refusal.FORBIDDEN_LAST
    if position.pending_draw:
        return None if card in under.stack_with or card in under.cancel_with else Refusal.NO_ANSWER
    if position.drawn and rules.after_draw == "drawn" and card != position.drawn[-1]:
        return Refusal.NOT_THE_DRAWN_CARD
    if effect.wild:
        return Refusal.WILD_ON_WILD if under.wild and not rules.wild_on_wild else None
    return None if card in matching(top, position.suit) else Refusal.NO_MATCH


def _duty_to_play(rules: Ruleset, position: Position) -> Refusal | None:
    if not rules.voluntary_draw or (position.drawn and rules.must_play_after_draw == "any"):
        if any(_judge_card(rules, position, card) is None for card in position.hands[position.turn]):
            return Refusal.MUST_PLAY
    elif position.drawn and rules.must_play_after_draw == "drawn":
        return None if _judge_card(rules, position, position.drawn[-1]) else Refusal.MUST_PLAY_DRAWN
    return None


def _has_drawn_enough(rules: Ruleset, position: Position) -> bool:
    return len(position.drawn) == rules.max_draws


def _judge_draw(rules: Ruleset, position: Position) -> Refusal | None:
    if position.pending_draw:
        return None
    if _has_drawn_enough(rules, position):
        return Refusal.ALREADY_DREW
    return _duty_to_play(rules, position) or (None if position.stock else Refusal.NOTHING_TO_DRAW)


def _judge_pass(rules: Ruleset, position: Position, by_clock: bool) -> Refusal | None:
    if position.pending_draw:
        return Refusal.PENALTY_OWED
    if refusal := _duty_to_play(rules, position):
        return refusal
    if by_clock and rules.clock_draws_once and position.drawn:
        return None
    return Refusal.MUST_DRAW if position.stock and not _has_drawn_enough(rules, position) else None


def _judge_carte(rules: Ruleset, position: Position, seat: int) -> Refusal | None:
    if rules.carte == "off":
        return Refusal.CARTE_OFF
    if len(position.hands[seat]) != 1:
        return Refusal.NOT_ONE_CARD
    return Refusal.ALREADY_SAID if position.calls[seat] == SAID else None


def _judge_contre_carte(rules: Ruleset, position: Position, seat: int, target: int | None) -> Refusal | None:
    if rules.carte == "off":
        return Refusal.CONTRE_CARTE_OFF
    if target is None or target == seat or not 0 <= target < len(position.hands):
        return Refusal.NO_OPPONENT
    if len(position.hands[target]) != 1:
        return Refusal.TARGET_NOT_ON_ONE_CARD
    if position.calls[target] == SAID:
        return Refusal.TARGET_SAID_CARTE
    return Refusal.TARGET_SAFE if position.calls[target] == SAFE else None
