"""What a card does, in plain words."""

from collections.abc import Iterator

from huit.rules.card_names import count_of_cards, name_cards
from huit.rules.ruleset import PLAIN, Effect, Ruleset
from huit.text import Text, counted, message


def what_it_does(rules: Ruleset, effect: Effect) -> Iterator[Text]:
    if effect == PLAIN:
        yield message("This card has no effect.")
    if effect.wild:
        yield _wild(rules, effect)
    if effect.draw:
        yield from _penalty(rules, effect)
    if effect.skip:
        yield from _skip(effect)
    if effect.reverse:
        yield message("Play changes direction.")
        if rules.reverse_with_two == "replay":
            yield message("When only two players are in, you go again.")
        else:
            yield message("When only two players are in, the turn passes as usual.")
    if effect.replay:
        yield message("You take another whole turn: play, or draw.")
    if rules.several:
        yield from _several(effect)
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


def _wild(rules: Ruleset, effect: Effect) -> Text:
    if not effect.names_suit and rules.wild_on_wild:
        return message("This card is wild: it goes on any card, and any card may follow it.")
    if not effect.names_suit:
        return message("This card is wild: it goes on any card that is not, and any such card may follow it.")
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


def _skip(effect: Effect) -> Iterator[Text]:
    yield message("The next player misses their turn.")
    if effect.stack_with:
        answer = name_cards(effect.stack_with, either=True)
        yield message("They may answer with {answer}, which hands the skip on.", answer=answer)
    if effect.cancel_with:
        answer = name_cards(effect.cancel_with, either=True)
        yield message("They may cancel the skip with {answer}, which is then played as usual.", answer=answer)
    if effect.stack_with or effect.cancel_with:
        yield message("An answer need not match the top card. A player who gives none passes, and draws nothing.")
    elif effect.waits:
        yield message("No card answers it: the player passes, and draws nothing.")


def _several(effect: Effect) -> Iterator[Text]:
    """Only what differs from the general rule."""
    if effect.several == "no":
        yield message("This card is always played by itself.")
    elif effect.times(2) == 1:
        yield message("Several of these played together count as one.")
