"""Telling a recorded game to a person."""

from collections.abc import Iterator, Sequence
from typing import Any

from huit.record.chain import Step
from huit.record.game import Game
from huit.record.seal import Json
from huit.rules.cards import CARDS, JOKER, SUIT_OF, SUITS_IN_FRENCH
from huit.rules.position import DIRECTIONS, SAID
from huit.rules.wording import name_card
from huit.text import Language, Text, printable

_LINES = {
    "create": Text("The game is created, with the {preset} rules", "La partie est créée, avec les règles {preset}"),
    "joined": Text("{who} joins", "{who} rejoint la partie"),
    "dealt": Text(
        "The cards are dealt, and {top_card} is turned up", "Les cartes sont données, et on retourne {top_card}"
    ),
    "played": Text("{who} plays {card}", "{who} joue {card}"),
    "played wild": Text("{who} plays {card} and asks for {suit}", "{who} joue {card} et demande {suit}"),
    "drew": Text("{who} draws {count}", "{who} pioche {count}"),
    "drew penalty": Text("{who} takes a penalty of {count}", "{who} prend une pénalité de {count}"),
    "drew last_card": Text(
        "{who} may not end on it, and draws {count}", "{who} ne peut pas finir ainsi, et pioche {count}"
    ),
    "passed": Text("{who} passes", "{who} passe"),
    "said_carte": Text("{who} says Carte", "{who} annonce Carte"),
    "caught": Text("{by} calls Contre-carte on {who}", "{by} dit Contre-carte à {who}"),
    "reshuffled": Text("The discard is shuffled into a stock of {count}", "Le talon est battu : pioche de {count}"),
    "reversed": Text("Play now goes {direction}", "Le jeu tourne désormais en sens {direction}"),
    "skipped": Text("{who} misses a turn", "{who} perd son tour"),
    "penalty_pending": Text("{who} must answer or draw {count}", "{who} doit répondre ou piocher {count}"),
    "penalty_cancelled": Text("The penalty of {count} is dropped", "La pénalité de {count} tombe"),
    "resigned": Text("{who} resigns", "{who} abandonne"),
    "token_replaced": Text("The token of {who} is replaced", "Le jeton de {who} est remplacé"),
    "ended": Text("The game is won by {winners}", "La partie est gagnée par {winners}"),
    "ended blocked": Text(
        "The game is blocked; fewest cards: {winners}", "Partie bloquée ; le moins de cartes : {winners}"
    ),
    "ended ply_limit": Text(
        "The ply limit is reached; fewest cards: {winners}", "Limite atteinte ; le moins de cartes : {winners}"
    ),
    "ended aborted": Text("The game is aborted", "La partie est annulée"),
    "points": Text("Points left in hand: {points}", "Points restant en main : {points}"),
    "refusal": Text("Refused to {who}: {action} ({code})", "Refusé à {who} : {action} ({code})"),
}
_WORDS = {
    "bot": Text("bot", "robot"),
    "clock": Text("clock", "horloge"),
    "arbiter": Text("arbiter", "arbitre"),
    "host": Text("host", "hôte"),
    "clockwise": Text("clockwise", "horaire"),
    "counterclockwise": Text("counterclockwise", "antihoraire"),
    **{suit: Text(suit, french) for suit, french in SUITS_IN_FRENCH.items()},
    # English keeps the API's own codes. In French they would mislead: AC would be the ace of hearts.
    **{card: Text(card, name_card(card).fr) for card in CARDS},
}
_CODES_IN_FRENCH = {
    "game_not_started": "partie non commencée",
    "game_over": "partie terminée",
    "stale": "coup périmé",
    "seat_resigned": "joueur ayant abandonné",
    "not_your_turn": "pas son tour",
    "card_not_in_hand": "carte absente de la main",
    "card_not_playable": "carte injouable",
    "suit_required": "couleur à annoncer",
    "suit_not_allowed": "pas de couleur à annoncer",
    "carte_not_allowed": "annonce non permise",
    "already_drew": "a déjà pioché",
    "must_play": "doit jouer",
    "nothing_to_draw": "pioche vide",
    "must_draw_first": "doit d'abord piocher",
    "contre_carte_unfounded": "Contre-carte sans fondement",
}
_ACTIONS_IN_FRENCH = {
    "play": "jouer",
    "draw": "piocher",
    "pass": "passer",
    "carte": "annoncer Carte",
    "contre_carte": "dire Contre-carte",
    "resign": "abandonner",
}
_FRENCH_INDICES = str.maketrans("JQKCDHS", "VDR♣♦♥♠")


class Narrator:
    def __init__(self, record: Json, language: Language) -> None:
        self.record = record
        self.language = language

    def story(self, sound_entries: int, steps: Sequence[Step]) -> Iterator[str]:
        """A line for each entry and refusal. Hidden cards are named as far as `steps`, the replay, goes."""
        refusals: dict[int, list[Json]] = {}
        for refusal in self.record.get("refusals", []):
            match refusal:
                case {"body": {"seq": int(seq), "action": dict()} as body}:
                    refusals.setdefault(seq, []).append(body)
        for seq, entry in enumerate(self.record["entries"][:sound_entries]):
            body = entry["body"]
            actor = "" if body.get("actor") == "player" else f"[{self._word(body.get('actor'))}] "
            told = "".join(f"{line}. " for line in self._entry(body))
            yield printable(f"{seq:4}  {body['at'][11:19]}  {actor}{told}".rstrip())
            for seat, cards in steps[seq].received.items() if seq < len(steps) else ():
                yield printable(f"{'':16}{self._who(seat)} ← {self._cards(cards)}")
            for refused in refusals.get(seq, []):
                yield printable(f"{'':16}{self._line('refusal', refused | self._refusal_in_words(refused))}.")

    def table(self, game: Game) -> Iterator[str]:
        """Every card, after one entry."""
        yield self._say(f"After entry {game.seq}, ply {game.ply}:", f"Après l'entrée {game.seq}, coup {game.ply} :")
        position = game.position
        if position is None:
            yield self._say("The cards are not dealt yet.", "Les cartes ne sont pas encore données.")
            return
        colon = self._say(":", " :")
        for seat, hand in enumerate(position.hands):
            marks = [
                (seat == position.turn and not game.ended, Text("to play", "à jouer")),
                (position.calls[seat] == SAID, Text("said Carte", "a annoncé Carte")),
                (position.resigned[seat], Text("resigned", "a abandonné")),
                (seat in position.winners, Text("wins", "gagne")),
            ]
            notes = "".join(f" ({mark.say(self.language)})" for holds, mark in marks if holds)
            yield printable(f"  {self._who(seat)}{notes}{colon} {self._cards(hand)}")
        rows = [
            (Text("Discard, top last", "Talon, dessus en dernier"), self._cards(position.discard)),
            (Text("Stock, top first", "Pioche, dessus en premier"), self._cards(position.stock)),
            (Text("Suit to follow", "Couleur demandée"), self._word(position.suit)),
            (Text("Direction", "Sens"), self._word(DIRECTIONS[position.direction])),
            (Text("Pending penalty", "Pénalité en attente"), str(position.pending_draw)),
        ]
        for label, value in rows:
            yield f"  {label.say(self.language)}{colon} {value}"

    def _entry(self, body: Json) -> Iterator[str]:
        if body["action"]["type"] == "create":
            yield self._line("create", body["action"])
        for event in body["events"]:
            if not isinstance(event, dict) or event.get("type") == "turn_began":
                continue
            kind = str(event.get("type"))
            named_suit = kind == "played" and ("suit" in body["action"] or SUIT_OF.get(str(event.get("card"))) is None)
            variant = f"{kind} {'wild' if named_suit else event.get('reason')}"
            yield self._line(variant if variant in _LINES else kind, event)
            if "points" in event:
                yield self._line("points", event)

    def _refusal_in_words(self, refused: Json) -> Json:
        action, code = refused["action"], str(refused.get("code"))
        if self.language != "fr":
            fields = sorted(action.items(), key=lambda field: field[0] != "type")
            return {
                "action": " ".join(value if isinstance(value, str) else f"{name}={value}" for name, value in fields)
            }
        details = {
            "card": self._word(action.get("card")),
            "suit": f"en demandant {self._word(action.get('suit'))}",
            "carte": "avec Carte",
            "target": f"à {self._who(action.get('target'))}".replace("à Place ", "à la place "),
            "ply": f"au coup {action.get('ply')}",
        }
        kind = str(action.get("type"))
        words = [_ACTIONS_IN_FRENCH.get(kind, kind), *(said for name, said in details.items() if name in action)]
        return {"action": " ".join(words), "code": _CODES_IN_FRENCH.get(code, code)}

    def _cards(self, cards: Sequence[str]) -> str:
        if self.language == "fr":
            cards = ["Joker" if card == JOKER else card.translate(_FRENCH_INDICES) for card in cards]
        return " ".join(cards) or "-"

    def _line(self, name: str, facts: Json) -> str:
        # An unfinished game's events were signed, but not replayed, so they may hold anything.
        try:
            return (
                _LINES[name]
                .say(self.language)
                .format_map(
                    facts
                    | {field: self._word(facts.get(field)) for field in ("suit", "direction", "card", "top_card")}
                    | {
                        "who": self._who(facts.get("seat")),
                        "by": self._who(facts.get("by")),
                        "winners": ", ".join(map(self._who, facts.get("winners", []))),
                        "points": ", ".join(f"{self._who(seat)} {n}" for seat, n in enumerate(facts.get("points", []))),
                    }
                )
            )
        except (KeyError, TypeError):
            return str(facts)[:200]

    def _who(self, seat: Any) -> str:
        names = self.record.get("names", [])
        name = names[seat] if type(seat) is int and 0 <= seat < len(names) else None
        # Names are not signed and may repeat, so the seat's number is always given.
        return f"{name[:64]} ({seat})" if isinstance(name, str) else self._say(f"Seat {seat}", f"Place {seat}")

    def _word(self, word: object) -> str:
        return _WORDS[str(word)].say(self.language) if str(word) in _WORDS else str(word)

    def _say(self, en: str, fr: str) -> str:
        return Text(en, fr).say(self.language)
