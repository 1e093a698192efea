"""Why an action is refused: a stable code, the section of the rules, and the cause in words."""

from enum import Enum

from huit.rules.actions import Action
from huit.rules.card_names import SUIT_NAMES, capitalised, card_in_a_sentence, contracted
from huit.rules.position import Position
from huit.text import Text, filled, joined, message


class Refusal(Enum):
    """Several causes may share a code. They are listed in the order in which they are checked."""

    NOT_STARTED = ("game_not_started", "I", message("The game is waiting for players."))
    OVER = ("game_over", "I", message("The game has ended."))
    VACANT = ("seat_vacant", "I", message("This seat is vacant: it is not dealt into this game."))
    SIGNED_SINCE = ("stale", "I", message("The proof is older than this seat's last signed entry or handover."))
    PLY_SINCE = ("stale", "I", message("Somebody has played, drawn or passed since the entry that the proof saw."))
    STALE = ("stale", "I", message("The action was meant for ply {asked_ply}, but the game is at ply {ply}."))
    RESIGNED = ("seat_resigned", "I", message("This seat has resigned."))
    OUT_OF_TURN = ("not_your_turn", "I", message("It is seat {turn}'s turn."))
    NOT_IN_HAND = ("card_not_in_hand", "II.A", message("{card} is not in your hand."))
    NOT_ALL_IN_HAND = ("card_not_in_hand", "II.A", message("You do not hold all of these cards: {cards}."))
    SEVERAL_OFF = ("several_not_allowed", "II.A", message("In this game, cards are played one at a time."))
    NOT_ALIKE = (
        "several_not_allowed",
        "II.A",
        message("Cards that are played together must be of one rank, and have the same effect."),
    )
    GOES_SINGLY = ("several_not_allowed", "III", message("{card} cannot be played with another card."))
    FORBIDDEN_LAST = ("card_not_playable", "III", message("{card} may not be your last card."))
    NO_ANSWER = ("card_not_playable", "III", message("{card} does not answer {top}: answer it, or draw {pending}."))
    NO_ANSWER_TO_SKIP = (
        "card_not_playable",
        "III",
        message("{card} does not answer {top}: answer it, or pass and miss your turn."),
    )
    NOT_THE_DRAWN_CARD = ("card_not_playable", "II.B", message("After a draw, only the card just drawn may be played."))
    WILD_ON_WILD = ("card_not_playable", "III", message("{card} is wild, and may not cover the wild {top}."))
    NO_MATCH = (
        "card_not_playable",
        "II.A",
        message("{card} has neither the suit to follow ({suit}) nor the rank of {top}."),
    )
    SUIT_REQUIRED = ("suit_required", "III", message("{card} is wild: name the suit to follow."))
    SUIT_NOT_ALLOWED = ("suit_not_allowed", "III", message("{card} is not wild, so it cannot name a suit."))
    NAMES_NO_SUIT = ("suit_not_allowed", "III", message("{card} names no suit: it leaves the play open."))
    CARTE_OFF = ("carte_not_allowed", "II.C", message("This game is played without Carte."))
    CARTE_TOO_SOON = ("carte_not_allowed", "II.C", message("Carte goes only with a play that leaves you one card."))
    SKIPPED = ("turn_skipped", "III", message("A skip is waiting, so you may not draw: answer it, or pass."))
    ALREADY_DREW = ("already_drew", "II.B", message("You may draw no more this turn."))
    MUST_PLAY = ("must_play", "II.B", message("You hold a card that can be played, so you must play."))
    MUST_PLAY_DRAWN = ("must_play", "II.B", message("The card that you drew can be played, so you must play."))
    NOTHING_TO_DRAW = ("nothing_to_draw", "II.D", message("The stock is empty."))
    PENALTY_OWED = ("must_draw_first", "III", message("A penalty of {pending} is waiting: answer it, or draw."))
    MUST_DRAW = ("must_draw_first", "II.B", message("You must draw before passing."))
    NOT_ONE_CARD = ("carte_not_allowed", "II.C", message("Carte is said when you hold exactly one card."))
    ALREADY_SAID = ("carte_not_allowed", "II.C", message("You have already said Carte."))
    CONTRE_CARTE_OFF = ("contre_carte_unfounded", "II.C", message("This game is played without Carte."))
    NO_OPPONENT = ("contre_carte_unfounded", "II.C", message("Seat {target} is not an opponent in this game."))
    TARGET_NOT_ON_ONE_CARD = (
        "contre_carte_unfounded",
        "II.C",
        message("Seat {target} does not hold exactly one card."),
    )
    TARGET_SAID_CARTE = ("contre_carte_unfounded", "II.C", message("Seat {target} has said Carte."))
    TARGET_SAFE = ("contre_carte_unfounded", "II.C", message("It is too late to catch seat {target}."))

    def __init__(self, code: str, rule: str, template: Text) -> None:
        self.code = code
        self.rule = rule
        self.template = template

    def explain(self, position: Position | None, action: Action) -> Text:
        """The cause, from public facts and the action itself."""
        card = action.card and card_in_a_sentence(action.card)
        cards = card and joined([card, *map(card_in_a_sentence, action.also)], ", ")
        facts: dict[str, object] = {"card": card, "cards": cards, "target": action.target, "asked_ply": action.ply}
        if position is not None:
            facts |= {
                "ply": position.ply,
                "turn": position.turn,
                "top": card_in_a_sentence(position.discard[-1]),
                "suit": position.suit and SUIT_NAMES[position.suit],
                "pending": position.pending_draw,
            }
        return capitalised(contracted(filled(self.template, facts)))


class Refused(Exception):
    """The rules do not allow an action. Its text is `why` if that is given, and otherwise the code."""

    def __init__(self, refusal: Refusal, why: Text | None = None) -> None:
        super().__init__(refusal.code)
        self.refusal = refusal
        self.code = refusal.code
        self.rule = refusal.rule  # the section of the rules
        self.why = why

    def __reduce__(self) -> tuple[type["Refused"], tuple[Refusal, Text | None]]:
        return Refused, (self.refusal, self.why)  # so that it can leave a pool's worker

    def __str__(self) -> str:
        return f"{self.code} (rule {self.rule}): {self.why.en}" if self.why else self.code
