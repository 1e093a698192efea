"""What is allowed. `judge` alone decides: `legal_actions` and `apply` both ask it."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations

from huit.rules.actions import CARTE, DRAW, MOST_IN_A_PLAY, PASS, PLIES, Action
from huit.rules.cards import RANK_OF, SUIT_OF, SUITS, Card, matching
from huit.rules.position import SAFE, SAID, Position
from huit.rules.refusals import Refusal
from huit.rules.ruleset import Effect, Ruleset

Alike = tuple[Action, ...]  # one is as legal as another, such as a wild card with each suit


def judge(rules: Ruleset, position: Position, seat: int, action: Action, by_clock: bool = False) -> Refusal | None:
    """The first refusal that applies, or None if the action is legal."""
    if position.winners:
        return Refusal.OVER
    if action.ply is not None and action.ply != position.ply:
        return Refusal.STALE
    if position.resigned[seat]:
        return Refusal.RESIGNED
    if seat != position.turn and action.type in PLIES:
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
    """Every action that would be accepted, less `resign`, plays that omit Carte, and suits on a winning card.

    Of the orders in which some cards may be played, it gives one for each card on top.
    """
    legal: list[Action] = []
    for alike in _candidates(rules, position, seat):
        if judge(rules, position, seat, alike[0]) is None:
            legal += alike
    return legal


def cards_left_after(rules: Ruleset, position: Position, card: Card, more: int = 0) -> int:
    """How many cards the seat on turn would hold after playing this one, and `more` like it. Zero wins."""
    left = len(position.hands[position.turn]) - 1 - more
    if left or rules.effects[card].last != "draws":
        return left
    # Once it is covered, the whole of today's discard can be reshuffled.
    to_draw = len(position.stock) + (len(position.discard) + more if rules.reshuffle else 0)
    return min(rules.last_card_penalty, to_draw)


def _candidates(rules: Ruleset, position: Position, seat: int) -> list[Alike]:
    """What is worth judging. This decides nothing: it only leaves out what has no chance, to save time."""
    hands, with_carte = position.hands, rules.carte != "off"
    candidates: list[Alike] = []
    if seat == position.turn:
        hand, previous = hands[seat], None
        must_answer = position.pending_draw or position.pending_skip
        matches = hand if must_answer else matching(position.discard[-1], position.suit, rules.wild_cards)
        for card in hand:
            if card in matches and card != previous:
                left, previous = len(hand) - 1 or cards_left_after(rules, position, card), card
                candidates.append(_plays(card, left > 0 and card in rules.naming_cards, left == 1 and with_carte))
        if rules.several:
            candidates += _plays_of_several(rules, position)
        may_draw = position.stock and len(position.drawn) != rules.max_draws
        if must_answer or may_draw:
            candidates.append((DRAW,))
        if must_answer or not may_draw:
            candidates.append((PASS,))
    if with_carte and 1 in map(len, hands):
        silent = [one for one, held in enumerate(hands) if len(held) == 1 and position.calls[one] != SAID]
        if seat in silent:
            candidates.append((CARTE,))
        candidates += [(Action("contre_carte", target=other),) for other in silent]
    return candidates


@cache
def _plays(card: Card, names_suit: bool, carte: bool) -> Alike:
    return tuple(Action("play", card, suit, carte) for suit in (SUITS if names_suit else (None,)))


def _plays_of_several(rules: Ruleset, position: Position) -> Iterator[Alike]:
    kinds: dict[tuple[str, Effect], list[Card]] = {}
    for card in position.hands[position.turn]:
        kinds.setdefault((RANK_OF[card], rules.effects[card]), []).append(card)
    for cards in (cards for cards in kinds.values() if len(cards) > 1):
        leads = frozenset(card for card in cards if _judge_card(rules, position, card) is None)
        for count in range(2, min(len(cards), MOST_IN_A_PLAY) + 1) if leads else ():
            left = cards_left_after(rules, position, cards[0], count - 1)
            names_suit, carte = left > 0 and cards[0] in rules.naming_cards, left == 1 and rules.carte != "off"
            yield _sets(tuple(cards), leads, count, names_suit, carte)


@lru_cache(maxsize=1024)
def _sets(cards: tuple[Card, ...], leads: frozenset[Card], count: int, names_suit: bool, carte: bool) -> Alike:
    """A play for each `count` of these cards and each card on top, provided that one of `leads` can go first."""
    plays: list[Action] = []
    for chosen in dict.fromkeys(combinations(cards, count)):
        for top in dict.fromkeys(chosen):
            under = sorted(chosen, key=lambda card: card not in leads)
            under.remove(top)
            if under[0] in leads:
                plays += [play._replace(also=(*under[1:], top)) for play in _plays(under[0], names_suit, carte)]
    return tuple(plays)


def _judge_play(rules: Ruleset, position: Position, action: Action) -> Refusal | None:
    card, also = action.card, action.also
    if card is None or card not in position.hands[position.turn]:
        return Refusal.NOT_IN_HAND
    if refusal := (also and _judge_several(rules, position, card, also)) or _judge_card(rules, position, card):
        return refusal
    if card not in rules.naming_cards:
        if action.suit is not None:
            return Refusal.NAMES_NO_SUIT if card in rules.wild_cards else Refusal.SUIT_NOT_ALLOWED
    elif action.suit is None and cards_left_after(rules, position, card, len(also)):
        return Refusal.SUIT_REQUIRED
    if action.carte and rules.carte == "off":
        return Refusal.CARTE_OFF
    if action.carte and cards_left_after(rules, position, card, len(also)) != 1:
        return Refusal.CARTE_TOO_SOON
    return None


def _judge_several(rules: Ruleset, position: Position, card: Card, also: tuple[Card, ...]) -> Refusal | None:
    hand, effect = position.hands[position.turn], rules.effects[card]
    if any(hand.count(one) < wanted for one, wanted in Counter((card, *also)).items()):
        return Refusal.NOT_ALL_IN_HAND
    if not rules.several:
        return Refusal.SEVERAL_OFF
    if any(RANK_OF[other] != RANK_OF[card] or rules.effects[other] != effect for other in also):
        return Refusal.NOT_ALIKE
    if effect.several == "no":
        return Refusal.GOES_SINGLY
    return Refusal.FORBIDDEN_LAST if effect.last == "forbidden" and len(hand) == 1 + len(also) else None


def _judge_card(rules: Ruleset, position: Position, card: Card) -> Refusal | None:
    top, effect = position.discard[-1], rules.effects[card]
    if effect.last == "forbidden" and len(position.hands[position.turn]) == 1:
        return Refusal.FORBIDDEN_LAST
    if position.pending_draw or position.pending_skip:
        waiting = rules.effects[top]
        if card in waiting.stack_with or card in waiting.cancel_with:
            return None
        return Refusal.NO_ANSWER if position.pending_draw else Refusal.NO_ANSWER_TO_SKIP
    if rules.after_draw == "drawn" and position.drawn and card != position.drawn[-1]:
        return Refusal.NOT_THE_DRAWN_CARD
    if effect.wild:
        return Refusal.WILD_ON_WILD if not rules.wild_on_wild and top in rules.wild_cards else None
    fits = SUIT_OF[card] == position.suit or RANK_OF[card] == RANK_OF[top] or position.suit is None
    return None if fits else Refusal.NO_MATCH


def _duty_to_play(rules: Ruleset, position: Position) -> Refusal | None:
    if not rules.voluntary_draw or (position.drawn and rules.must_play_after_draw == "any"):
        if any(_judge_card(rules, position, card) is None for card in position.hands[position.turn]):
            return Refusal.MUST_PLAY
    elif position.drawn and rules.must_play_after_draw == "drawn":
        return None if _judge_card(rules, position, position.drawn[-1]) else Refusal.MUST_PLAY_DRAWN
    return None


def _judge_draw(rules: Ruleset, position: Position) -> Refusal | None:
    if position.pending_draw:
        return None
    if position.pending_skip:
        return Refusal.SKIPPED
    if len(position.drawn) == rules.max_draws:
        return Refusal.ALREADY_DREW
    return _duty_to_play(rules, position) or (None if position.stock else Refusal.NOTHING_TO_DRAW)


def _judge_pass(rules: Ruleset, position: Position, by_clock: bool) -> Refusal | None:
    if position.pending_draw:
        return Refusal.PENALTY_OWED
    if position.pending_skip:
        return None
    if refusal := _duty_to_play(rules, position):
        return refusal
    if by_clock and rules.clock_draws_once and position.drawn:
        return None
    return Refusal.MUST_DRAW if position.stock and len(position.drawn) != rules.max_draws else None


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
