"""Telling a recorded game to a person, as `huit replay` does."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from huit.record.bodies import Remedy
from huit.record.dispute_words import body_of, place_of, tell_dispute
from huit.record.event_words import LINES, SIGNED, also_in, cards_of, events_to_tell, row_of, variant_of, word
from huit.record.game import Game
from huit.record.log import Step
from huit.record.matches import ScoreSheet
from huit.record.seal import Json
from huit.record.seat_keys import keys_given
from huit.rules.position import DIRECTIONS, SAID
from huit.text import (
    PLACEHOLDER,
    Language,
    Text,
    about,
    filled,
    joined,
    message,
    printable,
    raw_or_words,
    verbatim,
)


class Narrator:
    def __init__(self, record: Json, language: Language, is_sealed: bool = False) -> None:
        self.record = record
        self._is_sealed = is_sealed
        self.language = language
        self._newcomers: set[int] = set()  # the seats whose name in the file is that of a later holder

    def story(
        self, fault: int | None, steps: Sequence[Step], remedy: Remedy | None = None, disputes: Sequence[Json] = ()
    ) -> Iterator[str]:
        """A line for each entry before the one at `fault`, and under it the refusals and the sound `disputes`.

        Hidden cards are named as far as `steps`, the replay, goes. Answers that a player kept may lack entries.
        """
        bodies = {entry["body"]["seq"]: entry["body"] for entry in self.record["entries"][:fault]}
        refusals: dict[int, list[Json]] = {}
        for refusal in self.record.get("refusals", []):
            match refusal:
                case {"body": {"seq": int(seq), "action": dict()} as body} if fault is None or seq in bodies:
                    refusals.setdefault(seq, []).append(body)
        disputed: dict[int, list[Json]] = {}
        for dispute in disputes:
            place = place_of(dispute)
            disputed.setdefault(max(bodies, default=0) if place is None else place, []).append(dispute)
        handovers, told_up_to = self._last_handovers(fault), -1
        for seq in sorted({*bodies, *refusals, *disputed}):
            self._newcomers = {seat for seat, last in handovers.items() if last >= seq}
            last_before = seq - 1 if seq in bodies else seq
            if told_up_to < last_before:
                yield f"{'…':>4}{'':12}{self._say(message('Here some entries are missing.'))}"
            told_up_to = seq
            if body := bodies.get(seq):
                told = "".join(f"{line}. " for line in self._entry(body))
                yield printable(f"{seq:4}  {body['at'][11:19]}  {self._mark(body, body.get('actor'))}{told}".rstrip())
            received = steps[seq].received if 0 <= seq < len(steps) else {}
            under = [f"{self._say(self._who(seat))} ← {self._say(row_of(cards))}" for seat, cards in received.items()]
            for refused in refusals.get(seq, []):
                line = self._line("refusal", refused | self._refusal_in_words(refused))
                under.append(f"{self._mark(refused, 'player')}{line}.")
            under += [line for dispute in disputed.get(seq, []) for line in self._dispute(dispute, handovers)]
            yield from (printable(f"{'':16}{line}") for line in under)
        if remedy:
            self._newcomers = set()
            yield printable(f"{'':16}{self._say(self.ruled(remedy))}")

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
            rows.append((joined([self._who(seat), *notes]), row_of(hand)))
        rows += [
            (message("Discard, top last"), row_of(position.discard)),
            (message("Stock, top first"), row_of(position.stock)),
            (message("Suit to follow"), word(position.suit) if position.suit else message("any")),
            (message("Direction"), word(DIRECTIONS[position.direction])),
            (message("Pending penalty"), verbatim(str(position.pending_draw))),
        ]
        if position.pending_skip:
            rows.append((message("Pending skip"), self._who(position.turn)))
        for label, value in rows:
            yield printable(f"  {self._say(about(label, value))}")

    def ruled(self, remedy: Remedy) -> Text:
        """What the remedies that stand have made of the game."""
        told = []
        if "void" in remedy:
            told.append(message("By an arbiter's ruling, the game is void."))
        if "winners" in remedy:
            winners = self.several(remedy["winners"])
            told.append(message("By an arbiter's ruling, the game is won by {winners}.", winners=winners))
        if "points" in remedy:
            scores = joined([about(self._who(seat), verbatim(str(n))) for seat, n in enumerate(remedy["points"])], ", ")
            told.append(message("By an arbiter's ruling, the deal has new scores ({scores}).", scores=scores))
        if "forfeit" in remedy:
            seats = self.several(remedy["forfeit"])
            told.append(message("By an arbiter's ruling, the match is forfeited by {seats}.", seats=seats))
        return joined(told)

    def sheet(self, sheet: ScoreSheet) -> Iterator[str]:
        """A match's totals, and how it ended."""
        yield self._say(message("Totals:"))
        for seat, total in enumerate(sheet["totals"]):
            said = message("{total} (forfeited)", total=total) if seat in sheet["forfeited"] else verbatim(str(total))
            yield printable(f"  {self._say(about(self._who(seat), said))}")
        if sheet["winners"]:
            yield printable(
                self._say(message("The match is won by {winners}.", winners=self.several(sheet["winners"])))
            )
        if sheet["status"] == "abandoned":
            yield self._say(message("The match is abandoned."))

    def several(self, seats: Iterable[Any]) -> Text:
        return joined(map(self._who, seats), ", ")

    def _dispute(self, dispute: Json, handovers: dict[int, int]) -> Iterator[str]:
        """Its opener may have taken the seat since the move that they dispute."""
        finding = body_of(dispute, "finding")
        seat, seq = finding.get("seat"), finding.get("seq")
        holds_it_last = type(seat) is int and type(seq) is int and seq >= handovers.get(seat, -1)
        opener = (self._name_in_file(seat) if holds_it_last else None) or message("Seat {seat}", seat=seat)
        return map(self._say, tell_dispute(dispute, opener, word(finding.get("code")), self.ruled, self._is_sealed))

    def _mark(self, body: Json, actor: object) -> str:
        """What stands before a line, unless a player acted on the server's word alone."""
        if "proof" in body:
            return f"[{self._say(SIGNED)}] "
        if actor == "host" and body["action"].get("by") == "app" and body["action"]["type"] != "create":
            actor = "app"
        return "" if actor == "player" else f"[{self._say(word(actor))}] "

    def _by_seat(self, numbers: Iterable[Any]) -> Text:
        return joined([joined([self._who(seat), verbatim(str(n))]) for seat, n in enumerate(numbers)], ", ")

    def _last_handovers(self, sound_entries: int | None) -> dict[int, int]:
        """For each seat that has changed hands, the entry at which it last did."""
        handovers = {}
        for entry in self.record["entries"][:sound_entries]:
            match entry:
                case {"body": {"action": {"type": "leave" | "substitute"}, "seat": int(seat), "seq": int(seq)}}:
                    handovers[seat] = seq
        return handovers

    def _entry(self, body: Json) -> Iterator[str]:
        if body["action"]["type"] == "create":
            action = body["action"]
            yield self._line(
                "create deal" if "match" in action else "create rematch" if "previous" in action else "create", action
            )
        for event in events_to_tell(body["events"]):
            kind = str(event.get("type"))
            variant = f"{kind} {variant_of(event, body['action'])}"
            if kind == "ended" and (body.get("actor"), body["action"]["type"]) == ("clock", "abort"):
                variant = "ended lapsed"
            # Engine 1 gives the points, but lets the cards decide, and counts only those still in hand.
            on_points = "points" in event and self.record["entries"][0]["body"]["action"].get("engine") != 1
            names = [f"{variant} on points", variant] if on_points else [variant]
            yield self._line(next((name for name in names if name in LINES), kind), event)
            if "points" in event:
                yield self._line("points scored" if on_points else "points", event)
        for seat, key in keys_given(body).items():
            yield self._line("signs", {"seat": seat, "key": key})

    def _refusal_in_words(self, refused: Json) -> dict[str, Text]:
        action = refused["action"]
        typed = {name: value for name, value in action.items() if name != "also"}
        if also := also_in(action):
            typed["card"] = " ".join(map(str, (action.get("card"), *also)))
        fields = sorted(typed.items(), key=lambda field: field[0] != "type")
        raw = " ".join(value if isinstance(value, str) else f"{name}={value}" for name, value in fields)
        target = action.get("target")
        details = {
            "card": cards_of(action),
            "suit": message("asking for {suit}", suit=word(action.get("suit"))),
            "carte": message("with Carte"),
            "target": message("on {who}", who=self._name(target) or message("seat {seat}", seat=target)),
            "ply": message("at ply {ply}", ply=action.get("ply")),
        }
        words = [word(action.get("type")), *(said for name, said in details.items() if name in action)]
        return {"action": raw_or_words(raw, joined(words)), "code": word(refused.get("code"))}

    def _line(self, name: str, given: Json) -> str:
        # An unfinished game's events were signed, but not replayed, so they may hold anything.
        try:
            facts = {
                **given,
                **{field: word(given.get(field)) for field in ("suit", "direction", "top_card")},
                "card": cards_of(given),
                "who": self._who(given.get("seat")),
                "by": self._who(given.get("by")),
                "winners": self.several(given.get("winners", [])),
                "points": self._by_seat(given.get("points", [])),
            }
        except TypeError:
            return str(given)[:200]
        line = LINES.get(name)
        is_whole = line and facts.keys() >= set(PLACEHOLDER.findall(line.en))
        return self._say(filled(line, facts)) if line and is_whole else str(given)[:200]

    def _who(self, seat: Any) -> Text:
        return self._name(seat) or message("Seat {seat}", seat=seat)

    def _name(self, seat: Any) -> Text | None:
        return None if type(seat) is int and seat in self._newcomers else self._name_in_file(seat)

    def _name_in_file(self, seat: Any) -> Text | None:
        names = self.record.get("names", [])
        name = names[seat] if type(seat) is int and 0 <= seat < len(names) else None
        # Names may repeat, so the seat's number is always given.
        return verbatim(f"{name[:64]} ({seat})") if isinstance(name, str) else None

    def _say(self, text: Text) -> str:
        return text.say(self.language)
