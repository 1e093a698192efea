import re

import pytest

from huit.rules.actions import DRAW, Action
from huit.rules.cards import CARDS
from huit.rules.refusals import Refusal, Refused
from tests.rules.games import game, read_move

ACE = ("0 play AH",)
SEVERAL = {"several": True}
PRSI = {"preset": "prsi", "lowest_rank": "2"}
OPEN = {"wild": True, "names_suit": False}
IN_FRENCH = {
    "2S": "le 2 de pique",
    "3S": "Le 3 de pique",
    "7H": "Le 7 de cœur",
    "AH": "à l'as de cœur",
    "8H": "(le 8 de cœur)",
    "5H": "du 5 de cœur",
    "8C": "Le 8 de trèfle",
    "2H": "Le 2 de cœur",
}

# The cause; hands; options; moves before; the move refused; the section cited; a fact that both languages give.
CAUSES = [
    (Refusal.OVER, "2H | 3S", {}, ("0 play 2H",), "1 draw", "I", ""),
    (Refusal.STALE, "2H | 3S", {}, (), "0 draw ply=41", "I", "41"),
    (Refusal.RESIGNED, "2H | 3S | 4S", {}, ("2 resign",), "2 draw", "I", ""),
    (Refusal.OUT_OF_TURN, "2H | 3S", {}, (), "1 draw", "I", "0"),
    (Refusal.NOT_IN_HAND, "2H | 3S", {}, (), "0 play 3S", "II.A", "3S"),
    (Refusal.NOT_ALL_IN_HAND, "2H 3C | 3S", SEVERAL, (), "0 play 2H +2S", "II.A", "2S"),
    (Refusal.SEVERAL_OFF, "2H 2S | 3S", {}, (), "0 play 2H +2S", "II.A", ""),
    (Refusal.NOT_ALIKE, "2H 3H | 3S", SEVERAL, (), "0 play 2H +3H", "II.A", ""),
    (
        Refusal.GOES_SINGLY,
        "2H 2S | 3S",
        SEVERAL | {"effects": {"2": {"several": "no"}}},
        (),
        "0 play 2H +2S",
        "III",
        "2H",
    ),
    (Refusal.NO_ANSWER_TO_SKIP, "AH 9C | 9H", PRSI, ACE, "1 play 9H", "III", "AH"),
    (Refusal.SKIPPED, "AH 9C | 9H", PRSI, ACE, "1 draw", "III", ""),
    (Refusal.NAMES_NO_SUIT, "8C 2C | 3S", {"effects": {"8": OPEN}}, (), "0 play 8C hearts", "III", "8C"),
    (Refusal.FORBIDDEN_LAST, "7H | 3S", {"preset": "pesten"}, (), "0 play 7H", "III", "7H"),
    (Refusal.NO_ANSWER, "AH 2C | 3H", {"preset": "cumul"}, ACE, "1 play 3H", "III", "AH"),
    (Refusal.NOT_THE_DRAWN_CARD, "2H | 3S", {"after_draw": "drawn"}, ("0 draw",), "0 play 2H", "II.B", ""),
    (Refusal.WILD_ON_WILD, "8H 2C | 8S", {"wild_on_wild": False}, ("0 play 8H C",), "1 play 8S", "III", "8H"),
    (Refusal.NO_MATCH, "2C | 3S", {}, (), "0 play 2C", "II.A", "5H"),
    (Refusal.SUIT_REQUIRED, "8C 2C | 3S", {}, (), "0 play 8C", "III", "8C"),
    (Refusal.SUIT_NOT_ALLOWED, "2H | 3S", {}, (), "0 play 2H clubs", "III", "2H"),
    (Refusal.CARTE_OFF, "2H | 3S", {"carte": "off"}, (), "0 carte", "II.C", ""),
    (Refusal.CARTE_TOO_SOON, "2H 3H 4H | 3S", {}, (), "0 play 2H carte", "II.C", ""),
    (Refusal.ALREADY_DREW, "2H | 3S", {}, ("0 draw",), "0 draw", "II.B", ""),
    (Refusal.MUST_PLAY, "2H | 3S", {"voluntary_draw": False}, (), "0 draw", "II.B", ""),
    (Refusal.MUST_PLAY_DRAWN, "2H | 3S", {"stock": "KH"}, ("0 draw",), "0 pass", "II.B", ""),
    (Refusal.NOTHING_TO_DRAW, "2H | 3S", {"stock": ""}, (), "0 draw", "II.D", ""),
    (Refusal.PENALTY_OWED, "AH 2C | 3H", {"preset": "cumul"}, ACE, "1 pass", "III", "2"),
    (Refusal.MUST_DRAW, "2H | 3S", {}, (), "0 pass", "II.B", ""),
    (Refusal.NOT_ONE_CARD, "2H 3H | 3S", {}, (), "0 carte", "II.C", ""),
    (Refusal.ALREADY_SAID, "2H | 3S", {}, ("0 carte",), "0 carte", "II.C", ""),
    (Refusal.CONTRE_CARTE_OFF, "2H | 3S", {"carte": "off"}, (), "0 contre_carte 1", "II.C", ""),
    (Refusal.NO_OPPONENT, "2H | 3S", {}, (), "0 contre_carte 2", "II.C", "2"),
    (Refusal.TARGET_NOT_ON_ONE_CARD, "2H | 3S 4S", {}, (), "0 contre_carte 1", "II.C", "1"),
    (Refusal.TARGET_SAID_CARTE, "2H | 3S", {}, ("1 carte",), "0 contre_carte 1", "II.C", "1"),
    (Refusal.TARGET_SAFE, "2H | 3S", {"stock": ""}, ("0 contre_carte 1",), "0 contre_carte 1", "II.C", "1"),
]


@pytest.mark.parametrize("row", CAUSES, ids=lambda row: row[0].name)
def test_a_refusal_gives_its_cause_in_both_languages_and_cites_its_section(row):
    cause, hands, options, before, move, section, fact = row
    table = game(hands, **options).do(*before)
    with pytest.raises(Refused, match=cause.code) as raised:
        table.do(move)
    assert (raised.value.refusal, cause.rule) == (cause, section)
    text = cause.explain(table.position, read_move(move)[1])
    assert text.en != text.say("fr")
    assert (fact in text.en, IN_FRENCH.get(fact, fact) in text.say("fr")) == (True, True)
    assert not re.search("None", text.en + text.say("fr"))
    assert not re.search(r"\b(10|[2-9JQKA])[CDHS]\b| (de|à) le ", text.say("fr"))


def test_every_cause_is_tested():
    from_no_position = {Refusal.NOT_STARTED, Refusal.VACANT, Refusal.SIGNED_SINCE, Refusal.PLY_SINCE}
    assert {row[0] for row in CAUSES} == set(Refusal) - from_no_position


def test_a_game_that_has_not_started_is_explained_without_a_position():
    assert Refusal.NOT_STARTED.code == "game_not_started"
    assert Refusal.NOT_STARTED.explain(None, DRAW).en == "The game is waiting for players."


def test_the_suit_to_follow_is_named_in_the_readers_language():
    text = Refusal.NO_MATCH.explain(game("2C | 3S", discard="9D 6D 5H").position, Action("play", "2C"))
    assert text.en == "2C has neither the suit to follow (hearts) nor the rank of 5H."
    assert text.say("fr") == "Le 2 de trèfle n'a ni la couleur demandée (cœur) ni la valeur du 5 de cœur."


def test_every_card_has_its_french_name():
    position = game("2C | 3S").position
    names = {
        card: Refusal.NOT_IN_HAND.explain(position, Action("play", card)).say("fr").partition(" n'est")[0]
        for card in CARDS
    }
    assert [names[card] for card in ("QS", "AC", "JK")] == ["La dame de pique", "L'as de trèfle", "Le joker"]
    assert len(set(names.values())) == len(CARDS)
