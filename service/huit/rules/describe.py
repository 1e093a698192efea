"""A game's rules in plain words, written from its options alone."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from huit.rules.actions import MOST_IN_A_PLAY
from huit.rules.card_names import capitalised, count_of_cards, name_cards
from huit.rules.cards import JOKER, RANK_OF, RANKS, Card
from huit.rules.describe_effects import what_it_does
from huit.rules.play import MAX_PLIES
from huit.rules.ruleset import PLAIN, Effect, Ruleset
from huit.text import Text, counted, in_context, joined, message

SPECIAL_CARDS = "III"

Kind = TypeVar("Kind")


class Paragraph(NamedTuple):
    section: str  # as refusals cite it: I, II.A, II.B, II.C, II.D or III
    title: Text
    sentences: list[Text]

    @property
    def text(self) -> Text:
        return joined(self.sentences)


class Difference(NamedTuple):
    section: str
    title: Text
    text: Text  # what these rules say, and the usual ones do not
    instead_of: Text  # and the other way round


def describe(rules: Ruleset) -> list[Paragraph]:
    special = _grouped(rules, rules.effects.__getitem__)
    special.pop(PLAIN, None)
    of_cards = [_of_cards(rules, cards, effect) for effect, cards in special.items()]
    none = Paragraph(SPECIAL_CARDS, message("Special cards"), [message("No card is special in this game.")])
    return [paragraph for paragraph in (*_of_the_game(rules), *(of_cards or [none])) if paragraph.sentences]


def differences(rules: Ruleset, usual: Ruleset) -> list[Difference]:
    """They are found in the words, so no option needs a line here, and one that changes nothing is not told."""
    pairs = [(ours, theirs.sentences) for ours, theirs in zip(_of_the_game(rules), _of_the_game(usual), strict=True)]
    by_effects = _grouped(rules, lambda card: (rules.effects[card], usual.effects.get(card, PLAIN)))
    for (effect, usual_effect), cards in by_effects.items():
        if usual_effect != PLAIN:
            pairs.append((_of_cards(rules, cards, effect), list(what_it_does(usual, usual_effect))))
        elif effect != PLAIN:  # that a card used to do nothing goes without saying
            pairs.append((_of_cards(rules, cards, effect), []))
    found = []
    for (section, title, sentences), usual_sentences in pairs:
        new, gone = _only_in(sentences, usual_sentences), _only_in(usual_sentences, sentences)
        if new or gone:
            found.append(Difference(section, title, joined(new), joined(gone)))
    return found


def _only_in(sentences: list[Text], others: list[Text]) -> list[Text]:
    said = {other.en for other in others}
    return [sentence for sentence in sentences if sentence.en not in said]


def _of_the_game(rules: Ruleset) -> list[Paragraph]:
    return [
        Paragraph("I", message("Set-up"), list(_set_up(rules))),
        Paragraph("I", message("Winning"), list(_winning(rules))),
        Paragraph("I", message("Points"), list(_points(rules))),
        Paragraph("II.A", message("Playing"), list(_playing(rules))),
        Paragraph("II.B", message("Drawing"), list(_drawing(rules))),
        Paragraph("II.C", message("Carte"), list(_carte(rules))),
        Paragraph("II.D", message("Empty stock"), list(_empty_stock(rules))),
    ]


def _of_cards(rules: Ruleset, cards: list[Card], effect: Effect) -> Paragraph:
    return Paragraph(SPECIAL_CARDS, capitalised(name_cards(cards)), list(what_it_does(rules, effect)))


def _grouped(rules: Ruleset, kind_of: Callable[[Card], Kind]) -> dict[Kind, list[Card]]:
    """The cards of the pack, from the lowest rank up."""
    groups: dict[Kind, list[Card]] = {}
    for card in sorted(rules.effects, key=lambda card: (*RANKS, JOKER).index(RANK_OF[card])):
        groups.setdefault(kind_of(card), []).append(card)
    return groups


def _set_up(rules: Ruleset) -> Iterator[Text]:
    most = rules.most_players
    if most > 2:
        yield message("The game is for 2 to {most} players, with {pack}.", most=most, pack=_pack(rules))
    else:
        yield message("The game is for 2 players, with {pack}.", pack=_pack(rules))
    yield message("Each player is dealt {hand}.", hand=count_of_cards(rules.hand_size))
    for players in range(2, most + 1):
        if (size := rules.hand_size_for(players)) != rules.hand_size:
            yield message("With {players} players, each is dealt {hand}.", players=players, hand=count_of_cards(size))
    yield message("The rest is the stock, face down. Its top card is turned up to start the discard.")
    yield from _starter(rules)
    yield message("The player on the dealer's left begins, and play goes clockwise.")


def _starter(rules: Ruleset) -> Iterator[Text]:
    if not all(map(rules.may_start, rules.effects)):
        if rules.starter == "plain":
            yield message("If the card turned up is special, it goes under the stock and another is turned.")
        else:
            yield message("If the card turned up is wild, it goes under the stock and another is turned.")
    if not any(rules.may_start(card) and effect != PLAIN for card, effect in rules.effects.items()):
        return
    if rules.starter == "no_effect":
        yield message("A special card that starts the discard has no effect: it gives only its suit and its rank.")
        if JOKER in rules.effects:
            yield message("If a joker starts the discard, no suit has to be followed.")
        return
    yield message("A special card that starts the discard acts as if the dealer had played it.")
    if any(map(rules.may_start, rules.wild_cards)):
        yield message("If a wild card starts the discard, no suit has to be followed.")


def _pack(rules: Ruleset) -> Text:
    packs, lowest, jokers = rules.pack.count("AS"), RANK_OF[rules.pack[0]], rules.pack.count(JOKER)
    size = (len(rules.pack) - jokers) // packs
    parts = [counted("one pack of {size} cards", "{count} packs of {size} cards", packs, size=size)]
    if lowest != RANKS[0]:
        parts.append(message("(from {lowest} to ace)", lowest=lowest))
    if jokers:
        parts.append(counted("and one joker", "and {count} jokers", jokers))
    return joined(parts)


def _winning(rules: Ruleset) -> Iterator[Text]:
    yield message("The first player with no cards left wins, and that last card has no effect.")
    if rules.fewest_points_win:
        yield message(
            "If everyone passes in a row without drawing, the game is blocked: the fewest points win, "
            "and a tie is shared."
        )
    else:
        yield message(
            "If everyone passes in a row without drawing, the game is blocked: the fewest cards win, "
            "and a tie is shared."
        )
    yield message("A game that reaches {most} moves ends in the same way.", most=MAX_PLIES)
    yield message("You may resign at any time: your hand goes under the stock, and the last player left wins.")


def _points(rules: Ruleset) -> Iterator[Text]:
    if rules.points is None:
        return
    values: list[Text] = []
    for value in sorted(set(rules.points.values()), reverse=True):
        cards = name_cards([card for card, worth in rules.points.items() if worth == value])
        if not value:
            cards = message("any other card") if values else message("every card")
        values.append(message("{value} for {cards}", value=value, cards=cards))
    table = joined(values, in_context("between the items of a list", "; "))
    yield message("At the end, the points left in each hand are counted: {values}.", values=table)
    if rules.scores_resignations:
        yield message(
            "A player who resigns scores the hand that they gave up. If all the others resign, the winner scores 0."
        )


def _playing(rules: Ruleset) -> Iterator[Text]:
    yield message("On your turn, cover the top card of the discard with one of the same suit or the same rank.")
    if wild := [card for card, effect in rules.effects.items() if effect.wild]:
        cards = name_cards(wild, either=True)
        if rules.wild_on_wild:
            yield message("You may instead play a wild card, that is {cards}.", cards=cards)
        else:
            yield message(
                "You may instead play a wild card, that is {cards}, but never on another wild card.", cards=cards
            )
    if rules.naming_cards:
        yield message("A suit that you name then stands for the card's own.")
    if rules.several:
        yield message(
            "You may play up to {most} cards of one rank at once, if they have the same effect. "
            "Only the first must fit, and the last stays on top.",
            most=MOST_IN_A_PLAY,
        )
        if any(effect.draw or effect.skip or effect.reverse or effect.replay for effect in rules.effects.values()):
            yield message(
                "Each card takes effect, but you never skip yourself, and never get more than one extra turn."
            )


def _drawing(rules: Ruleset) -> Iterator[Text]:
    if rules.voluntary_draw:
        yield message("If you cannot play, or prefer not to, draw a card.")
    else:
        yield message("Whenever you can play, you must. If you cannot, draw a card.")
    if rules.after_draw == "none":
        yield message("Drawing ends your turn.")
    else:
        yield from _after_drawing(rules)
    yield message("When there is nothing to draw, you pass instead of drawing.")


def _after_drawing(rules: Ruleset) -> Iterator[Text]:
    if rules.after_draw == "any":
        yield message("You may then play any card that fits.")
    else:
        yield message("You may then play the card just drawn, if it fits, but no other.")
    if not rules.voluntary_draw or rules.must_play_after_draw == "any":
        yield message("If you can now play, you must.")
    elif rules.must_play_after_draw == "drawn":
        yield message("If the card just drawn fits, you must play.")
    else:
        yield message("You are never made to play.")
    if rules.max_draws == 1:
        yield message("If you do not play, pass.")
    elif rules.max_draws is None:
        yield message("Until you play, go on drawing.")
    else:
        yield message(
            "Until you play, go on drawing; after {max_draws} cards, play or pass.", max_draws=rules.max_draws
        )


def _carte(rules: Ruleset) -> Iterator[Text]:
    if rules.carte == "off":
        yield message("Nobody announces their last card in this game.")
        return
    cards = count_of_cards(rules.carte_penalty)
    yield message('When you are down to one card, say "Carte", as you play or afterwards.')
    yield message(
        'Until you do, any opponent may call "Contre-carte", even out of turn, and you draw {cards}.', cards=cards
    )
    if rules.carte == "until_next_move":
        yield message("You are safe as soon as anyone next plays, draws or passes.")


def _empty_stock(rules: Ruleset) -> Iterator[Text]:
    if rules.reshuffle:
        yield message(
            "When the stock runs out, the top card of the discard stays, and the others are shuffled into a new stock."
        )
    else:
        yield message("When the stock runs out, it is not made again: play goes on without it.")
    if rules.carte != "off" or any(effect.draw for effect in rules.effects.values()):
        yield message("If there are too few cards for a penalty, you take what there is and owe nothing more.")
