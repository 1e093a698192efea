"""Why an action is refused: a stable code, the section of the rules, and the cause in words."""

from enum import Enum

from huit.rules.actions import Action
from huit.rules.cards import RANK_OF, SUITS_IN_FRENCH
from huit.rules.position import Position
from huit.rules.wording import capitalised, contracted, name_card
from huit.text import Text


class Refusal(Enum):
    """Several causes may share a code. They are listed in the order in which they are checked."""

    NOT_STARTED = ("game_not_started", "I", "The game is waiting for players.", "La partie attend des joueurs.")
    OVER = ("game_over", "I", "The game has ended.", "La partie est terminée.")
    STALE = (
        "stale",
        "I",
        "The action was meant for ply {asked_ply}, but the game is at ply {ply}.",
        "L'action visait le coup {asked_ply}, mais la partie en est au coup {ply}.",
    )
    RESIGNED = ("seat_resigned", "I", "This seat has resigned.", "Ce joueur a abandonné.")
    OUT_OF_TURN = ("not_your_turn", "I", "It is seat {turn}'s turn.", "C'est au tour de la place {turn}.")
    NOT_IN_HAND = ("card_not_in_hand", "II.A", "{card} is not in your hand.", "{card} n'est pas dans votre main.")
    FORBIDDEN_LAST = (
        "card_not_playable",
        "III",
        "{card} may not be your last card.",
        "{card} ne peut pas être votre dernière carte.",
    )
    NO_ANSWER = (
        "card_not_playable",
        "III",
        "{card} does not answer {top}: answer it, or draw {pending}.",
        "{card} ne répond pas à {top} : répondez, ou piochez {pending}.",
    )
    NOT_THE_DRAWN_CARD = (
        "card_not_playable",
        "II.B",
        "After a draw, only the card just drawn may be played.",
        "Après avoir pioché, seule la carte piochée peut être jouée.",
    )
    WILD_ON_WILD = (
        "card_not_playable",
        "III",
        "{card} is wild, and may not cover the wild {top}.",
        "{card} est une carte passe-partout, et ne peut pas en couvrir une autre ({top}).",
    )
    NO_MATCH = (
        "card_not_playable",
        "II.A",
        "{card} has neither the suit to follow ({suit}) nor the rank of {top}.",
        "{card} n'a ni la couleur demandée ({couleur}) ni la valeur de {top}.",
    )
    SUIT_REQUIRED = (
        "suit_required",
        "III",
        "{card} is wild: name the suit to follow.",
        "{card} change la couleur : annoncez laquelle.",
    )
    SUIT_NOT_ALLOWED = (
        "suit_not_allowed",
        "III",
        "{card} is not wild, so it cannot name a suit.",
        "{card} ne permet pas de choisir la couleur.",
    )
    CARTE_OFF = ("carte_not_allowed", "II.C", "This game is played without Carte.", "Cette partie se joue sans Carte.")
    CARTE_TOO_SOON = (
        "carte_not_allowed",
        "II.C",
        "Carte goes only with a play that leaves you one card.",
        "Carte ne s'annonce qu'avec un coup qui vous laisse une seule carte.",
    )
    ALREADY_DREW = (
        "already_drew",
        "II.B",
        "You may draw no more this turn.",
        "Vous ne pouvez plus piocher à ce tour.",
    )
    MUST_PLAY = (
        "must_play",
        "II.B",
        "You hold a card that can be played, so you must play.",
        "Vous avez une carte jouable : vous devez jouer.",
    )
    MUST_PLAY_DRAWN = (
        "must_play",
        "II.B",
        "The card that you drew can be played, so you must play.",
        "La carte piochée est jouable : vous devez jouer.",
    )
    NOTHING_TO_DRAW = ("nothing_to_draw", "II.D", "The stock is empty.", "La pioche est vide.")
    PENALTY_OWED = (
        "must_draw_first",
        "III",
        "A penalty of {pending} is waiting: answer it, or draw.",
        "Une pénalité de {pending} vous attend : répondez, ou piochez.",
    )
    MUST_DRAW = ("must_draw_first", "II.B", "You must draw before passing.", "Vous devez piocher avant de passer.")
    NOT_ONE_CARD = (
        "carte_not_allowed",
        "II.C",
        "Carte is said when you hold exactly one card.",
        "Carte s'annonce quand il vous reste exactement une carte.",
    )
    ALREADY_SAID = ("carte_not_allowed", "II.C", "You have already said Carte.", "Vous avez déjà annoncé Carte.")
    CONTRE_CARTE_OFF = (
        "contre_carte_unfounded",
        "II.C",
        "This game is played without Carte.",
        "Cette partie se joue sans Carte.",
    )
    NO_OPPONENT = (
        "contre_carte_unfounded",
        "II.C",
        "Seat {target} is not an opponent in this game.",
        "La place {target} n'est pas celle d'un adversaire.",
    )
    TARGET_NOT_ON_ONE_CARD = (
        "contre_carte_unfounded",
        "II.C",
        "Seat {target} does not hold exactly one card.",
        "La place {target} n'a pas exactement une carte.",
    )
    TARGET_SAID_CARTE = (
        "contre_carte_unfounded",
        "II.C",
        "Seat {target} has said Carte.",
        "La place {target} a annoncé Carte.",
    )
    TARGET_SAFE = (
        "contre_carte_unfounded",
        "II.C",
        "It is too late to catch seat {target}.",
        "Il est trop tard pour prendre la place {target}.",
    )

    def __init__(self, code: str, rule: str, en: str, fr: str) -> None:
        self.code = code
        self.rule = rule
        self.template = Text(en, fr)

    def explain(self, position: Position | None, action: Action) -> Text:
        """The cause, from public facts and the action itself."""
        facts: dict[str, object] = {"card": action.card, "target": action.target, "asked_ply": action.ply}
        if position is not None:
            facts |= {
                "ply": position.ply,
                "turn": position.turn,
                "top": position.discard[-1],
                "suit": position.suit,
                "couleur": SUITS_IN_FRENCH[position.suit],
                "pending": position.pending_draw,
            }
        # A code misleads in French, where AC would be the ace of hearts.
        in_french = {name: name_card(card).fr for name in ("card", "top") if (card := str(facts.get(name))) in RANK_OF}
        french = contracted(self.template.fr.format_map(facts | in_french))
        return capitalised(Text(self.template.en.format_map(facts), french))


class Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.code)
        self.refusal = refusal
