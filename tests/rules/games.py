"""Games to test with, on the engine alone."""

from functools import partial

from huit.presets import load_presets
from huit.rules.actions import read_action
from huit.rules.cards import in_pack_order
from huit.rules.deal import check_position, set_position
from huit.rules.legality import judge, legal_actions
from huit.rules.play import apply
from huit.rules.ruleset import Ruleset
from huit.rules.shuffle import shuffled
from huit.rules.view import view
from tests.rules.notation import parse_action, parse_position

PRESETS = load_presets()


def ruleset(preset="base", **options):
    return Ruleset.parse(PRESETS[preset].rules.options | options)


def seeded(seed):
    """The real shuffle, under a key made from `seed`."""
    return partial(shuffled, str(seed).encode())


def unshuffled(cards, number):
    return in_pack_order(cards)


def read_move(move):
    """The seat and action of `0 play 8C hearts`."""
    seat, *words = move.split()
    return int(seat), read_action(parse_action(*words))


class Game:
    """A sandbox game whose reshuffles give pack order."""

    def __init__(self, rules, given):
        check_position(rules, len(given["hands"]), given)
        self.rules = rules
        self.position, self.events, self.received = set_position(rules, given, unshuffled)

    def act(self, seat, action):
        self.position, self.events, self.received = apply(self.rules, self.position, seat, action, unshuffled)

    def do(self, *moves):
        for move in moves:
            self.act(*read_move(move))
        return self

    def refusal(self, move):
        return judge(self.rules, self.position, *read_move(move))

    def legal(self, seat):
        """The seat's legal actions, in the notation."""
        actions = [action.canonical() for action in legal_actions(self.rules, self.position, seat)]
        return [" ".join(_in_notation(key, value) for key, value in each.items()) for each in actions]

    def view(self, seat):
        return view(self.rules, self.position, seat)


def _in_notation(key, value):
    return " ".join(f"+{card}" for card in value) if key == "also" else key if value is True else str(value)


def game(hands, discard="5H", stock="KS QS KD QD", turn=0, **options):
    return Game(ruleset(**options), parse_position(hands, discard, stock, turn))
