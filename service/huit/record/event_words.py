"""The words for the events, cards and refusals of a log, and which line tells each event."""

from collections.abc import Sequence
from typing import Any

from huit.record.seal import Json
from huit.rules.card_names import SUIT_NAMES, card_in_a_sentence
from huit.rules.cards import CARDS, JOKER, RANK_OF, SUIT_OF, Card
from huit.text import Text, in_context, joined, listed, message, raw_or_words, verbatim

# By an event's type, or by its type and its reason.
LINES = {
    "create": message("The game is created, with the {preset} rules"),
    "joined": message("{who} joins"),
    "dealt": message("The cards are dealt, and {top_card} is turned up"),
    "played": message("{who} plays {card}"),
    "played wild": message("{who} plays {card} and asks for {suit}"),
    "played open": message("{who} plays {card}, and any card may follow"),
    "dealt open": message("The cards are dealt, and {top_card} is turned up. Any card may follow"),
    "drew": message("{who} draws {count}"),
    "drew penalty": message("{who} takes a penalty of {count}"),
    "drew last_card": message("{who} may not end on it, and draws {count}"),
    "passed": message("{who} passes"),
    "said_carte": message("{who} says Carte"),
    "caught": message("{by} calls Contre-carte on {who}"),
    "reshuffled": message("The discard is shuffled into a stock of {count}"),
    "reversed": message("Play now goes {direction}"),
    "skipped": message("{who} misses a turn"),
    "skip_pending": message("{who} must answer or miss a turn"),
    "skip_cancelled": message("The skip is dropped"),
    "penalty_pending": message("{who} must answer or draw {count}"),
    "penalty_cancelled": message("The penalty of {count} is dropped"),
    "resigned": message("{who} resigns"),
    "token_replaced": message("The token of {who} is replaced"),
    "create rematch": message("A rematch is created, with the {preset} rules"),
    "create deal": message("A deal of a match is created, with the {preset} rules"),
    "signs": message("Seat {seat} signs its moves, with the key {key}"),
    "left": message("{who} is open again"),
    "vacated": message("{who} is left vacant"),
    "absent": message("{who} is not back, and is dealt in"),
    "untimed": message("{who} has waited long, and is not timed until their next move"),
    "summoned": message("The others are called to the next deal"),
    "forfeited": message("{who} forfeits"),
    "bot_seated": message("{who} goes to the {bot} bot"),
    "substituted": message("{who} is handed to another person"),
    "substituted bot": message("{who} is handed to the {bot} bot"),
    "clock_set": message("The clock is set to {turn_seconds} s a turn"),
    "clock_set stopped": message("The clock is stopped"),
    "ended": message("The game is won by {winners}"),
    "ended blocked": message("The game is blocked; fewest cards: {winners}"),
    "ended ply_limit": message("The ply limit is reached; fewest cards: {winners}"),
    "ended blocked on points": message("The game is blocked; fewest points: {winners}"),
    "ended ply_limit on points": message("The ply limit is reached; fewest points: {winners}"),
    "ended aborted": message("The game is aborted"),
    "points": message("Points left in hand: {points}"),
    "points scored": message("Points: {points}"),
    "ended lapsed": message("Nobody has played, so the game is aborted"),
    "refusal": message("Refused to {who}: {action} ({code})"),
}
SIGNED = message("signed")
# English keeps the API's own codes for these.
_CODES = {
    "play": message("play"),
    "draw": message("draw"),
    "pass": message("pass"),
    "carte": message("say Carte"),
    "contre_carte": message("call Contre-carte"),
    "resign": message("resign"),
    "game_not_started": message("game not started"),
    "game_over": message("game over"),
    "stale": message("stale move"),
    "seat_vacant": message("seat is vacant"),
    "seat_resigned": message("player has resigned"),
    "not_your_turn": message("not their turn"),
    "card_not_in_hand": message("card not in hand"),
    "several_not_allowed": message("cards cannot go together"),
    "card_not_playable": message("card not playable"),
    "suit_required": message("suit to be named"),
    "suit_not_allowed": message("no suit to be named"),
    "carte_not_allowed": message("Carte not allowed"),
    "turn_skipped": message("turn is being skipped"),
    "already_drew": message("has drawn already"),
    "must_play": message("must play"),
    "nothing_to_draw": message("nothing to draw"),
    "must_draw_first": message("must draw first"),
    "contre_carte_unfounded": message("Contre-carte unfounded"),
}
_WORDS = {
    "bot": message("bot"),
    "clock": message("clock"),
    "arbiter": message("arbiter"),
    "host": message("host"),
    "app": message("app"),
    "clockwise": in_context("a direction, after the word for it", "clockwise"),
    "counterclockwise": in_context("a direction, after the word for it", "counterclockwise"),
    **SUIT_NAMES,
    **{card: card_in_a_sentence(card) for card in CARDS},
    **{code: raw_or_words(code, words) for code, words in _CODES.items()},
}
_CORNERS = {
    "J": in_context("in the corner of a card", "J"),
    "Q": in_context("in the corner of a card", "Q"),
    "K": in_context("in the corner of a card", "K"),
    "A": in_context("in the corner of a card", "A"),
}
_SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))


def word(code: object) -> Text:
    return _WORDS.get(str(code)) or verbatim(str(code))


def row_of(cards: Sequence[Card]) -> Text:
    return joined(raw_or_words(card, _corner(card)) for card in cards) if cards else verbatim("-")


def _corner(card: Card) -> Text:
    if card == JOKER:
        return message("Joker")
    return joined([_CORNERS.get(RANK_OF[card]) or verbatim(RANK_OF[card]), verbatim(_SYMBOLS[card[-1]])], "")


def events_to_tell(events: list[Any]) -> list[Json]:
    """The cards of one play are told together, as one event that has `also`."""
    told: list[Json] = []
    for event in events:
        match [*told[-1:], event]:
            case [{"type": "played"} as first, {"type": "played", "card": card}]:
                told[-1] = event | {"card": first.get("card"), "also": [*also_in(first), card]}
            case _ if isinstance(event, dict) and event.get("type") != "turn_began":
                told.append(event)
    return told


def also_in(play: Json) -> list[object]:
    also = play.get("also")
    return also if isinstance(also, list) else []


def cards_of(play: Json) -> Text:
    return listed([word(card) for card in (play.get("card"), *also_in(play))])


def variant_of(event: Json, action: Json) -> object:
    """The word that chooses among the lines for one type of event."""
    if event.get("suit", "") is None:
        return "open"
    if event.get("type") == "played" and ("suit" in action or SUIT_OF.get(str(event.get("card"))) is None):
        return "wild"
    if "bot" in event:
        return "bot"
    return "stopped" if event.get("turn_seconds", 0) is None else event.get("reason")
