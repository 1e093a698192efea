"""Telling a recorded game to a person."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from huit.record import narration
from huit.record.chain import Step
from huit.record.game import Game
from huit.record.matches import ScoreSheet
from huit.record.results import GameResult
from huit.record.seal import Json
from huit.record.seat_keys import keys_given
from huit.rules.cards import SUIT_OF
from huit.rules.position import DIRECTIONS, SAID
from huit.text import PLACEHOLDER, Language, Text, about, filled, joined, message, printable, raw_or_words, verbatim


class Narrator:
    def __init__(self, record: Json, language: Language) -> None:
        self.record = record
        self.language = language
        self._newcomers: set[int] = set()  # the seats whose name in the file is that of a later holder

    def story(self, sound_entries: int, steps: Sequence[Step], result: GameResult | None = None) -> Iterator[str]:
        """A line for each entry, refusal and remedy. Hidden cards are named as far as `steps`, the replay, goes."""
        refusals: dict[int, list[Json]] = {}
        for refusal in self.record.get("refusals", []):
            match refusal:
                case {"body": {"seq": int(seq), "action": dict()} as body}:
                    refusals.setdefault(seq, []).append(body)
        handovers = self._last_handovers(sound_entries)
        for seq, entry in enumerate(self.record["entries"][:sound_entries]):
            body = entry["body"]
            self._newcomers = {seat for seat, last in handovers.items() if last >= seq}
            told = "".join(f"{line}. " for line in self._entry(body))
            yield printable(f"{seq:4}  {body['at'][11:19]}  {self._mark(body, body.get('actor'))}{told}".rstrip())
            for seat, cards in steps[seq].received.items() if seq < len(steps) else ():
                yield printable(f"{'':16}{self._say(self._who(seat))} ← {self._say(narration.row_of(cards))}")
            for refused in refusals.get(seq, []):
                line = self._line("refusal", refused | self._refusal_in_words(refused))
                yield printable(f"{'':16}{self._mark(refused, 'player')}{line}.")
        if result and result["ruled"]:
            self._newcomers = set()
            yield printable(f"{'':16}{self._say(self.ruled(result))}")

    def table(self, game: Game) -> Iterator[str]:
        """Every card, after one entry."""
        yield self._say(message("After entry {seq}, ply {ply}:", seq=game.seq, ply=game.ply))
        self._newcomers = {seat for seat, last in self._last_handovers(None).items() if last > game.seq}
        position = game.position
        if position is None:
            yield self._say(message("The cards are not dealt yet."))
            return
        rows = []
        for seat, hand in enumerate(position.hands):
            marks = [
                (seat == position.turn and not game.ended, message("to play")),
                (position.calls[seat] == SAID, message("said Carte")),
                (position.resigned[seat] and seat not in game.vacant, message("resigned")),
                (seat in game.vacant, message("vacant")),
                (seat in position.winners, message("wins")),
            ]
            notes = [verbatim(f"({self._say(mark)})") for holds, mark in marks if holds]
            rows.append((joined([self._who(seat), *notes]), narration.row_of(hand)))
        rows += [
            (message("Discard, top last"), narration.row_of(position.discard)),
            (message("Stock, top first"), narration.row_of(position.stock)),
            (message("Suit to follow"), narration.word(position.suit)),
            (message("Direction"), narration.word(DIRECTIONS[position.direction])),
            (message("Pending penalty"), verbatim(str(position.pending_draw))),
        ]
        for label, value in rows:
            yield printable(f"  {self._say(about(label, value))}")

    def ruled(self, result: GameResult) -> Text:
        """What a remedy made of the game."""
        if result["void"]:
            return message("By an arbiter's ruling, the game is void.")
        return message("By an arbiter's ruling, the game is won by {winners}.", winners=self.several(result["winners"]))

    def sheet(self, sheet: ScoreSheet) -> Iterator[str]:
        """A match's totals, and how it ended."""
        yield self._say(message("Totals:"))
        for seat, total in enumerate(sheet["totals"]):
            yield printable(f"  {self._say(about(self._who(seat), verbatim(str(total))))}")
        if sheet["winners"]:
            yield printable(
                self._say(message("The match is won by {winners}.", winners=self.several(sheet["winners"])))
            )
        if sheet["status"] == "abandoned":
            yield self._say(message("The match is abandoned."))

    def several(self, seats: Iterable[Any]) -> Text:
        return joined(map(self._who, seats), ", ")

    def _mark(self, body: Json, actor: object) -> str:
        """What stands before a line, unless a player acted on the server's word alone."""
        if "proof" in body:
            return f"[{self._say(narration.SIGNED)}] "
        return "" if actor == "player" else f"[{self._say(narration.word(actor))}] "

    def _by_seat(self, numbers: Iterable[Any]) -> Text:
        return joined([joined([self._who(seat), verbatim(str(n))]) for seat, n in enumerate(numbers)], ", ")

    def _last_handovers(self, sound_entries: int | None) -> dict[int, int]:
        """For each seat that has changed hands, the entry at which it last did."""
        handovers = {}
        for seq, entry in enumerate(self.record["entries"][:sound_entries]):
            match entry:
                case {"body": {"action": {"type": "leave" | "substitute"}, "seat": int(seat)}}:
                    handovers[seat] = seq
        return handovers

    def _entry(self, body: Json) -> Iterator[str]:
        if body["action"]["type"] == "create":
            action = body["action"]
            yield self._line(
                "create deal" if "match" in action else "create rematch" if "previous" in action else "create", action
            )
        for event in body["events"]:
            if not isinstance(event, dict) or event.get("type") == "turn_began":
                continue
            kind = str(event.get("type"))
            named_suit = kind == "played" and ("suit" in body["action"] or SUIT_OF.get(str(event.get("card"))) is None)
            variant = f"{kind} {'wild' if named_suit else _variant_of(event)}"
            # Engine 1 gives the points, but lets the cards decide, and counts only those still in hand.
            on_points = "points" in event and self.record["entries"][0]["body"]["action"].get("engine") != 1
            names = [f"{variant} on points", variant] if on_points else [variant]
            yield self._line(next((name for name in names if name in narration.LINES), kind), event)
            if "points" in event:
                yield self._line("points scored" if on_points else "points", event)
        for seat, key in keys_given(body).items():
            yield self._line("signs", {"seat": seat, "key": key})

    def _refusal_in_words(self, refused: Json) -> dict[str, Text]:
        action = refused["action"]
        fields = sorted(action.items(), key=lambda field: field[0] != "type")
        raw = " ".join(value if isinstance(value, str) else f"{name}={value}" for name, value in fields)
        target = action.get("target")
        details = {
            "card": narration.word(action.get("card")),
            "suit": message("asking for {suit}", suit=narration.word(action.get("suit"))),
            "carte": message("with Carte"),
            "target": message("on {who}", who=self._name(target) or message("seat {seat}", seat=target)),
            "ply": message("at ply {ply}", ply=action.get("ply")),
        }
        words = [narration.word(action.get("type")), *(said for name, said in details.items() if name in action)]
        return {"action": raw_or_words(raw, joined(words)), "code": narration.word(refused.get("code"))}

    def _line(self, name: str, given: Json) -> str:
        # An unfinished game's events were signed, but not replayed, so they may hold anything.
        try:
            facts = {
                **given,
                **{field: narration.word(given.get(field)) for field in ("suit", "direction", "card", "top_card")},
                "who": self._who(given.get("seat")),
                "by": self._who(given.get("by")),
                "winners": self.several(given.get("winners", [])),
                "points": self._by_seat(given.get("points", [])),
            }
        except TypeError:
            return str(given)[:200]
        line = narration.LINES.get(name)
        is_whole = line and facts.keys() >= set(PLACEHOLDER.findall(line.en))
        return self._say(filled(line, facts)) if line and is_whole else str(given)[:200]

    def _who(self, seat: Any) -> Text:
        return self._name(seat) or message("Seat {seat}", seat=seat)

    def _name(self, seat: Any) -> Text | None:
        names = self.record.get("names", [])
        name = names[seat] if type(seat) is int and 0 <= seat < len(names) and seat not in self._newcomers else None
        # Names are not signed and may repeat, so the seat's number is always given.
        return verbatim(f"{name[:64]} ({seat})") if isinstance(name, str) else None

    def _say(self, text: Text) -> str:
        return text.say(self.language)


def _variant_of(event: Json) -> object:
    """The word that chooses among the lines for one type of event."""
    if "bot" in event:
        return "bot"
    return "stopped" if event.get("turn_seconds", 0) is None else event.get("reason")
