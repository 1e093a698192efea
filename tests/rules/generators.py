"""Random rulesets. Each depends on nothing but the `random.Random` given."""

from huit.rules.cards import CARDS, JOKER, RANK_OF, RANKS
from huit.rules.ruleset import Ruleset, key_for
from huit.text import BadValue


def random_options(chance):
    """A full set of options that `Ruleset.parse` accepts. Extreme values are more common than at a real table."""
    jokers = chance.choice([0, 0, 0, 1, 2, 6])
    points = {name: chance.choice([0, 1, 10, 1000]) for name in _names(chance, chance.randint(0, 8))}
    sizes = {str(players): chance.randint(1, 13) for players in range(2, 11) if chance.random() < 0.3}
    later = chance.choice([{}, {}, {"last_card_penalty": 2}, {"last_card_penalty": 10}])
    later |= chance.choice([{}, {"several": True}]) | (
        {"hand_size_with": sizes} if sizes and chance.random() < 0.3 else {}
    )
    return {
        "packs": chance.choice([1, 1, 1, 2, 3]),
        "lowest_rank": chance.choice(["2", "2", "6", "7"]),
        "jokers": jokers,
        "max_players": chance.randint(2, 10),
        "hand_size": chance.randint(1, 13),
        "effects": _effects(chance, jokers),
        "after_penalty": chance.choice(["play", "lose_turn"]),
        "reverse_with_two": chance.choice(["nothing", "replay"]),
        "wild_on_wild": chance.random() < 0.5,
        "max_draws": chance.choice([1, 1, 1, 2, 3, 200, None]),
        "voluntary_draw": chance.random() < 0.6,
        "after_draw": chance.choice(["any", "drawn", "none"]),
        "must_play_after_draw": chance.choice(["drawn", "any", "no"]),
        "starter": chance.choice(["plain", "plain", "not_wild", "not_wild", "any", "no_effect"]),
        "reshuffle": chance.random() < 0.7,
        "carte": chance.choice(["until_caught", "until_next_move", "off"]),
        "carte_penalty": chance.choice([1, 2, 2, 3, 10]),
        "points": chance.choice([None, points]),
    } | later


def random_table(chance):
    """A ruleset, and a number of players that it can deal to."""
    while True:
        rules = Ruleset.parse(random_options(chance))
        players = chance.randint(2, rules.max_players)
        try:
            rules.check_deal(players)
        except BadValue:
            continue
        return rules, players


def _names(chance, count):
    return list(dict.fromkeys(chance.choice(RANKS if chance.random() < 0.7 else CARDS) for _ in range(count)))


def _effects(chance, jokers):
    effects = {name: _effect(chance) for name in _names(chance, chance.choice([0, 2, 4, 6, 8, 20]))}
    if jokers:
        effects[JOKER] = _effect(chance) | {"wild": True}
    for power in ("draw", "skip"):
        having_it = {card for card in CARDS if power in effects.get(key_for(card, effects), {})}
        may_stack = [name for name in effects if _matched([name]) <= having_it]
        for effect in (effect for effect in effects.values() if power in effect):
            stack = [name for name in may_stack if chance.random() < 0.5]
            cancel = [name for name in _names(chance, chance.randint(0, 2)) if not _matched([name]) & _matched(stack)]
            effect |= {part: names for part, names in (("stack_with", stack), ("cancel_with", cancel)) if names}
            effect |= {"adds": False} if power == "draw" and chance.random() < 0.25 else {}
    for effect in effects.values():
        effect |= {"names_suit": False} if "wild" in effect and chance.random() < 0.3 else {}
        effect |= {"several": chance.choice(["once", "no"])} if chance.random() < 0.2 else {}
    return effects


def _effect(chance):
    draw = {"draw": chance.choice([1, 2, 2, 2, 4, 20])}
    effect = chance.choice([{}, draw, draw, {"skip": True}, {"reverse": True}, {"replay": True}])
    if chance.random() < 0.25:
        effect["wild"] = True
    if chance.random() < 0.3:
        effect["last"] = chance.choice(["forbidden", "draws"])
    return effect


def _matched(names):
    return {card for card in CARDS if card in names or RANK_OF[card] in names}
