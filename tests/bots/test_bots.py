import random
from collections import Counter

import pytest

import huit
from huit.bots import BOTS
from huit.library import arena
from huit.rules.cards import RANKS
from tests.rules.games import PRESETS, game
from tests.rules.generators import random_table


def choice(table, bot="strong", seed=0):
    return BOTS[bot](table.rules, table.view(table.position.turn), random.Random(seed))


def play(rules, bots, seed):
    """The winners of a game in which each bot moves on its own turn, from its own view."""
    table, chance = huit.Game(len(bots), rules, seed), random.Random(seed)
    while not table.winners:
        seen = table.view(table.turn)
        action = BOTS[bots[table.turn]](table.rules, seen, chance)
        assert action in seen["you"]["legal_actions"]
        table.apply(table.turn, action)
    return table.winners


def test_strong_beats_random_in_a_seeded_sample():
    duel = arena.Contest(("strong", "random"), {}, "sample")
    assert sum(arena.play(duel, number) == (0,) for number in range(800)) >= 0.62 * 800


@pytest.mark.parametrize("preset", PRESETS)
def test_the_bots_finish_a_game_of_each_preset_with_listed_actions(preset):
    assert play(preset, ["strong", "random", "strong"], preset)


@pytest.mark.parametrize("seed", range(40))
def test_the_bots_finish_a_game_under_random_rules_with_listed_actions(seed):
    rules, players = random_table(random.Random(f"bots {seed}"))
    assert play(rules.options, ["random" if seat % 3 == 1 else "strong" for seat in range(players)], seed)


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_says_carte_with_its_play(bot):
    assert choice(game("2H 3C | 3S 4S"), bot) == {"type": "play", "card": "2H", "carte": True}


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_that_cannot_play_draws_then_passes(bot):
    table = game("2C 3C | 3S 4S")
    assert choice(table, bot) == {"type": "draw"}
    assert choice(table.do("0 draw"), bot) == {"type": "pass"}


def test_random_gives_a_wild_card_no_more_weight_than_another_and_catches_nobody():
    table = game("8C 2H 3C | 3S")
    picks = Counter(choice(table, "random", seed)["card"] for seed in range(400))
    assert 160 < picks["8C"] < 240


def test_strong_catches_a_silent_player_before_it_plays():
    table = game("2H 3C 4C | 3S 4S | 9C")
    assert choice(table) == {"type": "contre_carte", "target": 2}
    assert choice(table.do("0 contre_carte 2"))["type"] == "play"


def test_strong_says_carte_for_a_single_card_that_it_was_dealt():
    assert choice(game("2C | 3S 4S")) == {"type": "carte"}


def test_strong_finds_the_run_that_goes_out():
    table = game("7H 10H 7C 2C | 3S 4S")
    for card in ("10H", "7H", "7C", "2C"):
        assert choice(table)["card"] == card
        table.do(f"0 play {card}" + " carte" * (card == "7C"))
    assert table.position.winners == (0,)


def test_strong_saves_its_wild_card_and_names_the_suit_that_it_holds():
    assert choice(game("8C 2H 3S 4S | 9S 9D"))["card"] == "2H"
    assert choice(game("8C 3D 4D | 9S 9D")) == {"type": "play", "card": "8C", "suit": "diamonds"}


def test_strong_does_not_keep_a_card_that_it_may_not_finish_on():
    assert choice(game("JC 2H | 9S 9D", effects={"J": {"wild": True, "last": "forbidden"}}))["card"] == "JC"


def test_strong_answers_a_penalty_rather_than_take_it():
    assert choice(game("AH 2C 3C | AS 4S 6S", preset="cumul").do("0 play AH"))["card"] == "AS"


def test_strong_plays_on_when_a_seat_has_resigned():
    assert choice(game("AH 2H 3C | 3S 4S | 9S 9D").do("1 resign"))["type"] == "play"


def test_strong_bounds_its_search_when_every_card_keeps_the_turn():
    hand = " ".join(rank + suit for rank in RANKS for suit in "CDS")
    table = game(f"{hand} | 2H 3H", stock="KH", effects={rank: {"replay": True} for rank in RANKS})
    assert choice(table)["card"] in ("5C", "5D", "5S")


@pytest.mark.parametrize("stopper", ["7H", "JH", "AH"])
def test_strong_stops_a_rival_who_is_about_to_go_out(stopper):
    table = game(f"{stopper} 9H 3H 4C | 3S | 4S 6S 9S 2D 6D").do("1 carte")
    assert choice(table)["card"] == stopper


@pytest.mark.parametrize("card", ["7H", "JH"])
def test_strong_does_not_hand_the_turn_to_a_rival_who_is_about_to_go_out(card):
    table = game(f"{card} 9H 3H 4C | 4S 6S 9S 2D 6D | 3S").do("2 carte")
    assert choice(table)["card"] != card


@pytest.mark.parametrize("rivals", ["3S 4S", "3S 4S | 3D 4D"])
def test_strong_sheds_several_cards_and_ends_on_a_suit_that_it_holds(rivals):
    assert choice(game(f"9H 9S 9C 2C 4C | {rivals}", several=True))["also"] == ["9S", "9C"]


def test_strong_finds_a_run_that_ends_on_several_cards():
    assert choice(game("10H 2H 2C 2S | 3S 4S | 3D 4D", several=True))["card"] == "10H"


def test_strong_answers_a_skip_or_else_passes():
    for hand, answer in (("AS 9S 9D", "AS"), ("KS 9S 9D", None)):
        table = game(f"AH 9C 7C | {hand}", discard="KH", stock="QS", preset="prsi").do("0 play AH")
        assert choice(table) == ({"type": "play", "card": answer} if answer else {"type": "pass"})


@pytest.mark.parametrize(
    ("hands", "card"),
    [
        ("JH JS KS 9C | 3S | 2D 3D 4D 6D 9D", "JH"),
        ("7H 7S KS 9C | 2C 3C 4C | 2D 3D 4D 6D 9D | 3S", "7H"),
        ("AH 9H 9S 9C KS | 3S", "AH"),
    ],
)
def test_strong_gives_up_a_set_to_stop_a_rival(hands, card):
    assert choice(game(hands, stock="QS QD", several=True, carte="off")) == {"type": "play", "card": card}
