"""A game's rules in plain words, written from its options alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from huit.rules.card_names import capitalised, count_of_cards, name_cards
from huit.rules.cards import JOKER, RANK_OF, RANKS, Card
from huit.rules.play import MAX_PLIES
from huit.rules.ruleset import PLAIN, Effect, Ruleset
from huit.text import Text, counted, in_context, joined, message


class Paragraph(NamedTuple):
    section: str  # as refusals cite it: I, II.A, II.B, II.C, II.D or III
    title: Text
    text: Text


def describe(rules: Ruleset) -> list[Paragraph]:
    parts: list[tuple[str, Text, Iterable[Text]]] = [
        ("I", message("Set-up"), _set_up(rules)),
        ("I", message("Winning"), _winning(rules)),
        ("I", message("Points"), _points(rules)),
        ("II.A", message("Playing"), _playing(rules)),
        ("II.B", message("Drawing"), _drawing(rules)),
        ("II.C", message("Carte"), _carte(rules)),
        ("II.D", message("Empty stock"), _empty_stock(rules)),
    ]
    special = _special_cards(rules)
    for effect, cards in special.items():
        parts.append(("III", capitalised(name_cards(cards)), _what_it_does(rules, effect)))
    if not special:
        none = message("No card is special in this game.")
        parts.append(("III", message("Special cards"), [none]))
    paragraphs = [Paragraph(section, title, joined(sentences)) for section, title, sentences in parts]
    return [paragraph for paragraph in paragraphs if paragraph.text.en]


def _special_cards(rules: Ruleset) -> dict[Effect, list[Card]]:
    groups: dict[Effect, list[Card]] = {}
    for card in sorted(rules.effects, key=lambda card: (*RANKS, JOKER).index(RANK_OF[card])):
        groups.setdefault(rules.effects[card], []).append(card)
    groups.pop(PLAIN, None)
    return groups


def _set_up(rules: Ruleset) -> Iterator[Text]:
    # The pack may seat fewer than `max_players` allows.
    most = min(rules.max_players, (len(rules.pack) - 2) // rules.hand_size)
    facts = {"pack": _pack(rules), "hand": count_of_cards(rules.hand_size)}
    if most > 2:
        yield message(
            "The game is for 2 to {most} players, with {pack}. Each player is dealt {hand}.", most=most, **facts
        )
    else:
        yield message("The game is for 2 players, with {pack}. Each player is dealt {hand}.", **facts)
    yield message("The rest is the stock, face down. Its top card is turned up to start the discard.")
    if not all(map(rules.may_start, rules.effects)):
        if rules.starter == "plain":
            yield message("If it is special, it goes under the stock and another is turned.")
        else:
            yield message("If it is wild, it goes under the stock and another is turned.")
    if any(rules.may_start(card) and effect != PLAIN for card, effect in rules.effects.items()):
        yield message("A special card that starts the discard acts as if the dealer had played it.")
    yield message("The player on the dealer's left begins, and play goes clockwise.")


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
        yield message("The suit that you name then stands for the card's own.")


def _drawing(rules: Ruleset) -> Iterator[Text]:
    if rules.voluntary_draw:
        yield message("If you cannot play, or prefer not to, draw a card.")
    else:
        yield message("Whenever you can play, you must. If you cannot, draw a card.")
    if rules.after_draw == "none":
        yield message("That ends your turn.")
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
    yield message(
        'When you are down to one card, say "Carte", as you play or afterwards. '
        'Until you do, any opponent may call "Contre-carte", even out of turn, and you draw {cards}.',
        cards=cards,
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


def _what_it_does(rules: Ruleset, effect: Effect) -> Iterator[Text]:
    if effect.wild:
        yield _wild(rules)
    if effect.draw:
        yield from _penalty(rules, effect)
    if effect.skip:
        yield message("The next player misses their turn.")
    if effect.reverse:
        yield message("Play changes direction.")
        if rules.reverse_with_two == "replay":
            yield message("When only two players are in, you go again.")
        else:
            yield message("When only two players are in, the turn passes as usual.")
    if effect.replay:
        yield message("You take another whole turn: play, or draw.")
    if effect.last == "forbidden":
        yield message("You may not finish on this card.")
    if effect.last == "draws":
        yield counted(
            "Played last, this card does not win: you draw one card, and it acts as usual.",
            "Played last, this card does not win: you draw {count} cards, or as many as there are, "
            "and it acts as usual.",
            rules.last_card_penalty,
        )
        if not rules.reshuffle:
            yield message("If there is nothing to draw, you win.")


def _wild(rules: Ruleset) -> Text:
    if rules.wild_on_wild:
        return message("This card is wild: it goes on any card, and you name the suit to follow.")
    return message("This card is wild: it goes on any card that is not, and you name the suit to follow.")


def _penalty(rules: Ruleset, effect: Effect) -> Iterator[Text]:
    cards = count_of_cards(effect.draw)
    if rules.after_penalty == "lose_turn":
        then = message("and misses their turn")
    else:
        then = message("and then takes their turn as usual")
    if not effect.waits:
        yield message("The next player draws {cards} at once, {then}.", cards=cards, then=then)
        return
    yield counted("The next player owes one card.", "The next player owes {count} cards.", effect.draw)
    if adding := [card for card in effect.stack_with if rules.effects[card].adds]:
        answer = name_cards(adding, either=True)
        yield message(
            "They may answer with {answer}, which adds its own penalty and hands the total on.", answer=answer
        )
    if not_adding := effect.stack_with.difference(adding):
        answer = name_cards(not_adding, either=True)
        yield message("They may answer with {answer}, which hands the penalty on and adds nothing.", answer=answer)
    if effect.cancel_with:
        answer = name_cards(effect.cancel_with, either=True)
        yield message("They may cancel all that they owe with {answer}, which is then played as usual.", answer=answer)
    if effect.stack_with or effect.cancel_with:
        yield message(
            "An answer need not match the top card. A player who gives none draws all that is owed, {then}.", then=then
        )
    else:
        yield message("No card answers it: the player draws all that is owed, {then}.", then=then)
