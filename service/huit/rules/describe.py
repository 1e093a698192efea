"""A game's rules in plain English and French, written from its options alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from huit.rules.cards import JOKER, RANK_OF, RANKS, Card
from huit.rules.describe_effects import describe_effect
from huit.rules.engine import MAX_PLIES
from huit.rules.ruleset import PLAIN, Effect, Ruleset
from huit.rules.wording import capitalised, count_of_cards, joined, name_cards
from huit.text import Text


class Paragraph(NamedTuple):
    section: str  # as refusals cite it: I, II.A, II.B, II.C, II.D or III
    title: Text
    text: Text


def describe(rules: Ruleset) -> list[Paragraph]:
    parts: list[tuple[str, Text, Iterable[Text]]] = [
        ("I", Text("Set-up", "Mise en place"), _set_up(rules)),
        ("I", Text("Winning", "Fin de la partie"), _winning()),
        ("I", Text("Points", "Points"), _points(rules)),
        ("II.A", Text("Playing", "Jouer"), _playing(rules)),
        ("II.B", Text("Drawing", "Piocher"), _drawing(rules)),
        ("II.C", Text("Carte", "Carte"), _carte(rules)),
        ("II.D", Text("Empty stock", "Pioche épuisée"), _empty_stock(rules)),
    ]
    special = _special_cards(rules)
    for effect, cards in special.items():
        parts.append(("III", capitalised(name_cards(cards)), describe_effect(rules, effect)))
    if not special:
        none = Text("No card is special in this game.", "Aucune carte n'est spéciale dans cette partie.")
        parts.append(("III", Text("Special cards", "Cartes spéciales"), [none]))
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
    players = Text(f"2 to {most}", f"de 2 à {most}") if most > 2 else Text("2", "à 2")
    pack, hand = _pack(rules), count_of_cards(rules.hand_size)
    yield Text(
        f"The game is for {players.en} players, with {pack.en}. Each player is dealt {hand.en}.",
        f"On joue {players.fr} joueurs, avec {pack.fr}. Chacun reçoit {hand.fr}.",
    )
    yield Text(
        "The rest is the stock, face down. Its top card is turned up to start the discard.",
        "Le reste forme la pioche, face cachée. On en retourne la première carte pour ouvrir le talon.",
    )
    if not all(map(rules.may_start, rules.effects)):
        kind = Text("special", "spéciale") if rules.starter == "plain" else Text("wild", "passe-partout")
        yield Text(
            f"If it is {kind.en}, it goes under the stock and another is turned.",
            f"Si elle est {kind.fr}, on la glisse sous la pioche et on en retourne une autre.",
        )
    if any(rules.may_start(card) and effect != PLAIN for card, effect in rules.effects.items()):
        yield Text(
            "A special card that starts the discard acts as if the dealer had played it.",
            "Une carte spéciale qui ouvre le talon agit comme si le donneur l'avait jouée.",
        )
    yield Text(
        "The player on the dealer's left begins, and play goes clockwise.",
        "Le joueur à gauche du donneur commence, et l'on tourne dans le sens des aiguilles d'une montre.",
    )


def _pack(rules: Ruleset) -> Text:
    packs, lowest, jokers = (rules.options[name] for name in ("packs", "lowest_rank", "jokers"))
    size = (len(rules.pack) - jokers) // packs
    count = Text("one pack", "un jeu") if packs == 1 else Text(f"{packs} packs", f"{packs} jeux")
    parts = [count, Text(f"of {size} cards", f"de {size} cartes")]
    if lowest != RANKS[0]:
        parts.append(Text(f"(from {lowest} to ace)", f"(du {lowest} à l'as)"))
    if jokers == 1:
        parts.append(Text("and one joker", "et un joker"))
    elif jokers:
        parts.append(Text(f"and {jokers} jokers", f"et {jokers} jokers"))
    return joined(parts)


def _winning() -> Iterator[Text]:
    yield Text(
        "The first player with no cards left wins, and that last card has no effect. "
        "If everyone passes in a row without drawing, the game is blocked: the fewest cards win, and a tie is shared. "
        f"A game that reaches {MAX_PLIES} moves ends in the same way. "
        "You may resign at any time: your hand goes under the stock, and the last player left wins.",
        "Le premier qui n'a plus de cartes gagne, et sa dernière carte est sans effet. "
        "Si tous passent à la suite sans piocher, la partie est bloquée : celui qui a le moins de cartes gagne, "
        f"et les ex æquo se partagent la victoire. Il en va de même au bout de {MAX_PLIES} coups. "
        "Vous pouvez abandonner à tout moment : votre main va sous la pioche, et le dernier joueur en lice gagne.",
    )


def _points(rules: Ruleset) -> Iterator[Text]:
    if rules.points is None:
        return
    values: list[Text] = []
    for value in sorted(set(rules.points.values()), reverse=True):
        cards = name_cards([card for card, worth in rules.points.items() if worth == value])
        if not value:
            cards = Text("any other card", "toute autre carte") if values else Text("every card", "chaque carte")
        values.append(Text(f"{value} for {cards.en}", f"{value} pour {cards.fr}"))
    en, fr = "; ".join(value.en for value in values), " ; ".join(value.fr for value in values)
    yield Text(
        f"At the end, the points left in each hand are counted: {en}.",
        f"À la fin, on compte les points restés dans chaque main : {fr}.",
    )


def _playing(rules: Ruleset) -> Iterator[Text]:
    yield Text(
        "On your turn, cover the top card of the discard with one of the same suit or the same rank.",
        "À votre tour, couvrez la carte visible du talon d'une carte de même couleur ou de même valeur.",
    )
    if wild := [card for card, effect in rules.effects.items() if effect.wild]:
        cards = name_cards(wild, either=True)
        unless = Text("", "")
        if not rules.wild_on_wild:
            unless = Text(", but never on another wild card", ", mais jamais sur une autre carte passe-partout")
        yield Text(
            f"You may instead play a wild card, that is {cards.en}{unless.en}. "
            "The suit that you name then stands for the card's own.",
            f"Vous pouvez aussi poser une carte passe-partout, c'est-à-dire {cards.fr}{unless.fr}. "
            "La couleur que vous annoncez remplace alors la sienne.",
        )


def _drawing(rules: Ruleset) -> Iterator[Text]:
    if rules.voluntary_draw:
        yield Text(
            "If you cannot play, or prefer not to, draw a card.",
            "Si vous ne pouvez pas jouer, ou ne le voulez pas, piochez une carte.",
        )
    else:
        yield Text(
            "Whenever you can play, you must. If you cannot, draw a card.",
            "Dès que vous pouvez jouer, vous le devez. Sinon, piochez une carte.",
        )
    if rules.after_draw == "none":
        yield Text("That ends your turn.", "Cela met fin à votre tour.")
    else:
        yield from _after_drawing(rules)
    yield Text(
        "When there is nothing to draw, you pass instead of drawing.",
        "S'il n'y a rien à piocher, vous passez au lieu de piocher.",
    )


def _after_drawing(rules: Ruleset) -> Iterator[Text]:
    if rules.after_draw == "any":
        yield Text("You may then play any card that fits.", "Vous pouvez alors poser toute carte jouable.")
    else:
        yield Text(
            "You may then play the card just drawn, if it fits, but no other.",
            "Vous pouvez alors poser la carte piochée, si elle est jouable, mais aucune autre.",
        )
    if not rules.voluntary_draw or rules.must_play_after_draw == "any":
        yield Text("If you can now play, you must.", "Si vous pouvez désormais jouer, vous le devez.")
    elif rules.must_play_after_draw == "drawn":
        yield Text("If the card just drawn fits, you must play.", "Si la carte piochée est jouable, vous devez jouer.")
    else:
        yield Text("You are never made to play.", "Vous n'êtes jamais obligé de jouer.")
    if rules.max_draws == 1:
        yield Text("If you do not play, pass.", "Si vous ne jouez pas, passez.")
    elif rules.max_draws is None:
        yield Text("Until you play, go on drawing.", "Tant que vous ne jouez pas, continuez à piocher.")
    else:
        yield Text(
            f"Until you play, go on drawing; after {rules.max_draws} cards, play or pass.",
            f"Tant que vous ne jouez pas, continuez à piocher ; après {rules.max_draws} cartes, jouez ou passez.",
        )


def _carte(rules: Ruleset) -> Iterator[Text]:
    if rules.carte == "off":
        yield Text("Nobody announces their last card in this game.", "On n'annonce pas sa dernière carte.")
        return
    cards = count_of_cards(rules.carte_penalty)
    yield Text(
        'When you are down to one card, say "Carte", as you play or afterwards. '
        f'Until you do, any opponent may call "Contre-carte", even out of turn, and you draw {cards.en}.',
        "Quand il ne vous reste qu'une carte, dites « Carte », en jouant ou ensuite. Tant que vous ne l'avez pas dit, "
        f"tout adversaire peut dire « Contre-carte », même hors de son tour, et vous piochez {cards.fr}.",
    )
    if rules.carte == "until_next_move":
        yield Text(
            "You are safe as soon as anyone next plays, draws or passes.",
            "Vous ne risquez plus rien dès que quelqu'un joue, pioche ou passe.",
        )


def _empty_stock(rules: Ruleset) -> Iterator[Text]:
    if rules.reshuffle:
        yield Text(
            "When the stock runs out, the top card of the discard stays, and the others are shuffled into a new stock.",
            "Quand la pioche est épuisée, la carte visible du talon reste, et l'on bat les autres pour la refaire.",
        )
    else:
        yield Text(
            "When the stock runs out, it is not made again: play goes on without it.",
            "Quand la pioche est épuisée, on ne la refait pas : la partie continue sans elle.",
        )
    if rules.carte != "off" or any(effect.draw for effect in rules.effects.values()):
        yield Text(
            "If there are too few cards for a penalty, you take what there is and owe nothing more.",
            "S'il manque des cartes pour une pénalité, vous prenez ce qu'il y a et ne devez plus rien.",
        )
