"""What a special card does, in words."""

from collections.abc import Iterator

from huit.rules.ruleset import Effect, Ruleset
from huit.rules.wording import count_of_cards, name_cards
from huit.text import Text


def describe_effect(rules: Ruleset, effect: Effect) -> Iterator[Text]:
    if effect.wild:
        yield _wild(rules)
    if effect.draw:
        yield from _penalty(rules, effect)
    if effect.skip:
        yield Text("The next player misses their turn.", "Le joueur suivant passe son tour.")
    if effect.reverse:
        yield Text("Play changes direction.", "Le jeu change de sens.")
        if rules.reverse_with_two == "replay":
            yield Text("When only two players are in, you go again.", "S'il n'y a que deux joueurs, vous rejouez.")
        else:
            yield Text(
                "When only two players are in, the turn passes as usual.",
                "S'il n'y a que deux joueurs, c'est à l'autre de jouer, comme d'habitude.",
            )
    if effect.replay:
        yield Text("You take another whole turn: play, or draw.", "Vous rejouez un tour entier : posez ou piochez.")
    if effect.last == "forbidden":
        yield Text("You may not finish on this card.", "Vous ne pouvez pas terminer sur cette carte.")
    if effect.last == "draws":
        yield Text(
            "Played last, this card does not win: you draw one card, and it acts as usual.",
            "Jouée en dernier, cette carte ne fait pas gagner : vous en piochez une, et elle agit normalement.",
        )
        if not rules.reshuffle:
            yield Text("If there is nothing to draw, you win.", "S'il n'y a rien à piocher, vous gagnez.")


def _wild(rules: Ruleset) -> Text:
    if rules.wild_on_wild:
        return Text(
            "This card is wild: it goes on any card, and you name the suit to follow.",
            "Cette carte est passe-partout : elle se pose sur toute autre, et vous choisissez la couleur.",
        )
    return Text(
        "This card is wild: it goes on any card that is not, and you name the suit to follow.",
        "Cette carte est passe-partout : elle se pose sur toute carte qui ne l'est pas, et vous choisissez la couleur.",
    )


def _penalty(rules: Ruleset, effect: Effect) -> Iterator[Text]:
    cards = count_of_cards(effect.draw)
    if rules.after_penalty == "lose_turn":
        then = Text("and misses their turn", "et passe son tour")
    else:
        then = Text("and then takes their turn as usual", "puis joue normalement")
    if not effect.waits:
        yield Text(
            f"The next player draws {cards.en} at once, {then.en}.",
            f"Le joueur suivant pioche aussitôt {cards.fr}, {then.fr}.",
        )
        return
    size = "d'une carte" if effect.draw == 1 else f"de {cards.fr}"
    yield Text(f"The next player owes {cards.en}.", f"Le joueur suivant encourt une pénalité {size}.")
    if effect.stack_with:
        answer = name_cards(effect.stack_with, either=True)
        yield Text(
            f"They may answer with {answer.en}, which adds its own penalty and hands the total on.",
            f"Il peut répondre par {answer.fr}, ce qui ajoute la pénalité de cette carte et transmet le total.",
        )
    if effect.cancel_with:
        answer = name_cards(effect.cancel_with, either=True)
        yield Text(
            f"They may cancel all that they owe with {answer.en}, which is then played as usual.",
            f"Il peut annuler toute la pénalité avec {answer.fr}, qui agit ensuite normalement.",
        )
    if effect.stack_with or effect.cancel_with:
        yield Text(
            f"An answer need not match the top card. A player who gives none draws all that is owed, {then.en}.",
            f"Une réponse se pose quelle que soit la carte visible. Sans réponse, il pioche le total, {then.fr}.",
        )
    else:
        yield Text(
            f"No card answers it: the player draws all that is owed, {then.en}.",
            f"Aucune carte n'y répond : il pioche le total, {then.fr}.",
        )
